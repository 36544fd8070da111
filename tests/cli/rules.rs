//! Each rule just below, at and above its threshold.

use crate::common::{Sandbox, column, has};

/// The rules that make `what` due.
#[track_caller]
pub fn fired(s: &Sandbox, what: &str, flags: &str) -> Vec<String> {
    let verdict = s.json(&format!("due {flags}"))[what].take();
    if verdict["due"] == true { column(&verdict["reasons"], "rule") } else { Vec::new() }
}

#[test]
fn stated_facts() {
    let s = Sandbox::new();
    for (flag, rule, values, due) in [
        ("exchanges", "exchanges", ["9", "10", "11"], [false, true, true]),
        ("debug-exchanges", "debugging", ["4", "5", "6"], [false, false, true]),
        ("irrelevant", "irrelevant", ["0.29", "30%", "0.31"], [false, true, true]),
    ] {
        for (value, due) in values.into_iter().zip(due) {
            assert_eq!(
                fired(&s, "handoff", &format!("--{flag} {value}")),
                if due { vec![rule] } else { vec![] },
                "{flag} {value}"
            );
        }
    }
    assert_eq!(fired(&s, "handoff", "--segment-done"), ["segment"]);
    assert_eq!(s.run("due --irrelevant 30").code, Some(2));
}

#[test]
fn context() {
    let s = Sandbox::new();
    for (tokens, due) in [(69_999, false), (70_000, true), (70_001, true)] {
        s.write("t.jsonl", crate::transcripts::usage("a", tokens));
        assert_eq!(
            fired(&s, "handoff", "--transcript t.jsonl --window 100000"),
            if due { vec!["context"] } else { vec![] }
        );
    }
}

#[test]
fn the_answer_says_why_and_what_is_unknown() {
    let s = Sandbox::new();
    has(
        &s.out("due --exchanges 12"),
        &[
            "A handoff is due: 12 exchanges",
            "`handoff new \"title\"`",
            "Unknown: debugging exchanges",
        ],
    );
    assert!(s.json("due")["facts"]["commits"].is_null());
    assert_eq!(
        (s.run("due --exit-code").code, s.run("due --exit-code --segment-done").code),
        (Some(0), Some(3))
    );
}

#[test]
fn commits_count_first_parents_since_the_handoff_and_a_draft_clears_nothing() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    s.commit();
    s.git("switch -qc side");
    (0..5).for_each(|_| _ = s.commit());
    s.git("switch -q main");
    s.git("merge -q --no-ff side -m merge");
    (0..8).for_each(|_| _ = s.commit());
    assert_eq!(
        (s.json("due")["facts"]["commits"].as_u64(), fired(&s, "handoff", "").len()),
        (Some(9), 0)
    );
    for _ in 0..2 {
        s.commit();
        assert_eq!(fired(&s, "handoff", ""), ["commits"]);
    }
    s.out("new draft");
    assert_eq!(fired(&s, "handoff", ""), ["commits"]);
    s.hand_off_each("b");
    s.out("milestone create m");
    assert_eq!(s.json("due")["facts"]["commits"], 0);
}

#[test]
fn count_suggests_at_three_and_is_due_at_five_on_the_default_branch() {
    let s = Sandbox::repo();
    s.out("new draft");
    for n in 1..=6 {
        s.hand_off_each("a");
        let verdict = s.json("due")["milestone"].take();
        assert_eq!(
            (verdict["suggested"] == true, verdict["due"] == true),
            ((3..5).contains(&n), n >= 5),
            "{n}"
        );
    }
    s.git("switch -qc side");
    assert!(fired(&s, "milestone", "").is_empty());
    s.write(".handoff.yaml", "default_branch: side");
    assert_eq!(fired(&s, "milestone", ""), ["count"]);
}

#[test]
fn completes_and_release() {
    let s = Sandbox::repo();
    s.git("tag v0");
    s.commit();
    s.hand_off_each("a");
    s.commit();
    assert!(fired(&s, "milestone", "").is_empty(), "the tag came first");
    s.git("tag v1");
    assert_eq!(fired(&s, "milestone", ""), ["release"]);
    s.out("milestone create m");
    s.hand_off_each("b");
    assert!(
        fired(&s, "milestone", "").is_empty(),
        "the tag is on the handoff's own commit, and came first"
    );
    s.feed("new c --completes phase --body-file -", "Text.").ok();
    assert_eq!(fired(&s, "milestone", ""), ["completes"]);
}

#[test]
fn thresholds_are_settings_and_are_checked() {
    let s = Sandbox::repo();
    s.write(
        ".handoff.yaml",
        "rules: {exchanges: 2, debugging: 0, irrelevant: 0.1, commits: 1}\nmilestone.due: 1\n",
    )
    .hand_off_each("a");
    s.commit();
    s.commit();
    assert_eq!(
        fired(&s, "handoff", "--exchanges 2 --debug-exchanges 1 --irrelevant 0.1"),
        ["exchanges", "debugging", "irrelevant", "commits"]
    );
    assert_eq!(fired(&s, "milestone", ""), ["count"]);
    for setting in [
        "rules.exchanges: 0",
        "rules.irrelevant: 30",
        "rules.context: 0",
        "rules.commits: -1",
        "milestone.due: 0",
        "milestone.auto: maybe",
    ] {
        s.write(".handoff.yaml", setting)
            .run("due")
            .fails(&format!(".handoff.yaml:1: `{}`", setting.split(':').next().unwrap()));
    }
}

#[test]
fn pasted_settings_work_and_a_missing_level_is_explained() {
    let s = Sandbox::new();
    has(
        &s.write(".handoff.yaml", "rules:\n  exchanges:\u{A0}2\n").out("due --exchanges 2"),
        &["is due"],
    );
    s.write(".handoff.yaml", "brief: 300\n")
        .run("due")
        .fails("expected indented `key: value` lines");
}
