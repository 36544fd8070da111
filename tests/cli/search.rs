//! `search` and `resume --for`.

use crate::common::{Sandbox, column, has, lacks};

#[track_caller]
fn hits(s: &Sandbox, line: &str) -> Vec<String> {
    column(&s.json(&format!("search {line}"))["hits"], "path")
}

#[test]
fn it_matches_word_forms_paths_identifiers_and_other_scripts() {
    let s = Sandbox::new();
    let texts = [
        "We retried the Caches.",
        "See src/auth/limit.rs",
        "RateLimiter has max_depth",
        "认证令牌已经过期",
        "データベースの移行を完了した",
        "Überprüfung der ÄNDERUNGEN",
        "A category of scattered things",
    ];
    (1..).zip(texts).for_each(|(n, text)| _ = s.write(&format!("handoffs/{n}-h.md"), text));
    for (query, n) in [
        ("RETRIES", 1),
        ("retry", 1),
        ("caching", 1),
        ("auth/limit.rs", 2),
        ("ratelimiter", 3),
        ("rate", 3),
        ("max_depth", 3),
        ("令牌", 4),
        ("令", 4),
        ("移行", 5),
        ("änderungen", 6),
    ] {
        assert_eq!(hits(&s, query)[0], format!("{n}-h.md"), "{query}");
    }
    assert_eq!(hits(&s, "cat"), [""; 0], "parts of words do not match");
    assert_eq!(s.run("search ?!").code, Some(2));
}

#[test]
fn it_covers_the_archive_milestones_and_plans_and_can_be_narrowed() {
    let s = Sandbox::new();
    s.write(
        "handoffs/1-old.md",
        "**Date:** 2020-01-01\n## Decisions\n- A bucket for each account\n",
    );
    s.out("milestone create m");
    s.hand_off(
        "Bucket sizes",
        "## Summary\nOther words.\n\nThe bucket holds five.\n## Next Steps\n- Drain the bucket\n",
    );
    s.feed("plan submit -", crate::plans::PLAN).ok();
    s.edit(s.out("new carrier").trim(), "## Done\n", "## Done\n- Unrelated\n");
    assert_eq!(hits(&s, "buckets").len(), 4, "a carried-over item is no hit");
    assert_eq!(hits(&s, "bucket --limit 1"), ["2-bucket-sizes.md"]);
    assert_eq!(hits(&s, "bucket --kind handoff --since 7d"), ["2-bucket-sizes.md"]);
    assert_eq!(hits(&s, "bucket --kind milestone"), ["1-m/0-milestone-summary.md"]);
    assert_eq!(hits(&s, "bucket --kind plan"), ["0-plans/limits/v1.md"]);
    assert_eq!(hits(&s, "bucket --kind decision"), ["1-m/1-old.md"]);
    assert_eq!(hits(&s, "bucket --kind plan,decision"), ["1-m/1-old.md", "0-plans/limits/v1.md"]);
    for hit in s.json("search bucket")["hits"].as_array().unwrap() {
        let line = s
            .out(&format!("show {}", hit["ref"].as_str().unwrap()))
            .lines()
            .nth(hit["line"].as_u64().unwrap() as usize - 1)
            .unwrap()
            .to_owned();
        assert!(
            line.contains(hit["text"].as_str().unwrap().split(" (^").next().unwrap())
                && hit["tokens"].as_u64() > Some(5),
            "{hit}"
        );
    }
}

#[test]
fn a_decision_from_200_handoffs_ago_comes_back_for_its_task() {
    let s = Sandbox::new();
    s.write("handoffs/1-h.md", "## Decisions\n- Webhooks are retried with idempotency keys\n");
    for n in 2..=201 {
        s.write(&format!("handoffs/{n}-h.md"), format!("## Summary\nPart {n}.\n## Decisions\n- The handler for screen {n} keeps its own state\n## Next Steps\n- Polish screen {n}\n"));
    }
    lacks(&s.out("resume"), &["idempotency"]);
    has(
        &s.out("resume --for \"add a retry to the webhook handler\""),
        &["## Standing\n- Webhooks are retried with idempotency keys", "Polish screen 201"],
    );
}

#[test]
fn it_finds_notes_and_the_reasons_in_records() {
    let s = Sandbox::new();
    s.hand_off("a", "## Next Steps\n- Add a captcha\n");
    assert_eq!(hits(&s, "accessibility invoices"), [""; 0]);
    s.out(&format!("drop {} --why \"it fails the accessibility audit\"", s.id("captcha")));
    s.out("note \"Invoices are numbered without gaps\"");
    has(&s.out("search accessibility"), &["(record, ", "audit (drop: Add a captcha)"]);
    let found = s.json("search invoice");
    assert_eq!(column(&found["hits"], "ref"), [s.id("Invoices")]);
    assert_eq!(column(&found["hits"], "kind"), ["note"]);
}
