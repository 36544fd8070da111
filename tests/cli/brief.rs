//! `resume`.

use crate::common::{Sandbox, has, lacks};

#[test]
fn twelve_handoffs_two_milestones_and_two_branches_fit_a_small_brief() {
    let s = Sandbox::repo();
    let topics = [
        "login", "sessions", "billing", "invoices", "search", "ranking", "exports", "imports",
        "alerts", "metrics", "backups", "restores",
    ];
    let step = |topic: &str| format!("Add an integration test for the {topic} retry path");
    let decision =
        |topic: &str| format!("Keep {topic} state in Postgres, since Redis loses it on restart");
    let lesson =
        |topic: &str| format!("The {topic} fixtures must be reloaded after each migration");
    let write = |n: usize| {
        let topic = topics[n];
        let body = format!(
            "## Summary\nThe {topic} work is merged.\n## Decisions\n- {}\n## Lessons Learned\n- {}\n## Next Steps\n- {}\n",
            decision(topic),
            lesson(topic),
            step(topic)
        );
        let closes = if n % 2 == 1 {
            format!("--closes {}", s.id(&step(topics[n - 1])))
        } else {
            String::new()
        };
        s.feed(&format!("new {topic} --body-file - {closes}"), body).ok();
        s.commit();
    };
    (0..4).for_each(write);
    s.out("milestone create Accounts");
    s.commit();
    for (branch, numbers) in [("left", 4..6), ("right", 6..8)] {
        s.git(&format!("switch -qc {branch} main"));
        numbers.for_each(write);
    }
    s.git("switch -q main");
    s.git("merge -q left");
    s.git("merge -q right -m merge");
    s.out("milestone create Data");
    (8..12).for_each(write);

    let brief = s.out("resume");
    for (n, topic) in topics.into_iter().enumerate() {
        has(&brief, &[&decision(topic), &lesson(topic)]);
        assert_eq!(brief.contains(&step(topic)), n % 2 == 1, "{topic}:\n{brief}");
    }
    println!("{} characters", brief.chars().count());
    assert!(brief.chars().count() <= 3600, "{}:\n{brief}", brief.len());
}

#[test]
fn drift_names_commits_and_missing_files() {
    let s = Sandbox::repo();
    s.write("src/gone.rs", "x").write("src/unnamed.rs", "y").commit();
    s.hand_off("one", "## Summary\nSee `src/gone.rs`.\n");
    s.commit();
    has(&s.out("resume"), &["Drift: 0 commits since."]);
    s.git("rm -rq src");
    (0..3).for_each(|_| _ = s.commit());
    s.write("a.txt", "edited");
    has(
        &s.out("resume"),
        &[
            "Drift: 3 commits since; files it names are gone: src/gone.rs; 1 uncommitted change: a.txt.",
        ],
    );
    s.out("milestone create m");
    s.commit();
    has(&s.out("resume"), &["Drift: 4 commits since"]);
    s.git("clone -q --no-local --depth 1 . ../shallow");
    has(&s.at("../shallow").out("resume"), &["Drift: unknown"]);
}

#[test]
fn drift_after_a_squash_counts_from_the_commit_that_brought_the_handoff() {
    let s = Sandbox::repo();
    s.git("switch -qc side");
    s.write("b.txt", "b").commit();
    s.hand_off_each("side");
    s.commit();
    s.git("switch -q main");
    s.git("merge -q --squash side");
    s.commit();
    s.write("c.txt", "c").commit_as("Later work");
    assert_eq!(s.json("resume")["drift"]["commits"], 1);
    has(&s.out("resume"), &["Later work"]);
    s.git("clone -q --depth 1 --no-local . ../shallow");
    assert!(s.at("../shallow").json("resume")["drift"]["commits"].is_null());
}

#[test]
fn a_branch_leads_with_its_own_handoff() {
    let s = Sandbox::repo();
    for branch in ["billing", "search"] {
        s.git(&format!("switch -qc {branch} main"));
        s.hand_off_each(branch);
        s.commit();
    }
    s.git("switch -q billing");
    s.git("merge -q search -m merge");
    has(
        &s.out("resume"),
        &["## Latest: billing [1]", "- On search: search [2]: Worked on search."],
    );
    for step in ["switch -q main", "merge -q billing", "switch -qc fresh"] {
        s.git(step);
    }
    has(&s.out("resume"), &["## Latest: search [2]"]);
    s.git("switch -q main");
    has(&s.out("resume"), &["## Latest: search [2]"]);
}

#[test]
fn reading_changes_nothing() {
    let s = Sandbox::repo();
    s.hand_off_each("a b");
    let before = crate::common::tree(&s.root.join(".git"));
    let (files, first) = (s.tree(), s.out("resume"));
    assert_eq!([s.out("resume"), s.out("resume")], [first.clone(), first]);
    assert_eq!((s.tree(), crate::common::tree(&s.root.join(".git"))), (files, before));
}

#[test]
fn what_is_left_out_is_counted_and_its_command_shows_it() {
    let s = Sandbox::new();
    s.hand_off(
        "one",
        &(0..200).fold(
            "## Summary\nMuch.\n## Next Steps\n- Ship\n## Decisions\n".to_owned(),
            |body, n| format!("{body}- Choice number {n} stands\n"),
        ),
    );
    let resumed = s.json("resume --budget 1000");
    let brief = resumed["brief"].as_str().unwrap();
    let omitted = resumed["omitted"].as_array().unwrap().last().unwrap();
    assert_eq!(
        brief.matches("Choice number").count() as u64 + omitted["count"].as_u64().unwrap(),
        200
    );
    has(
        brief,
        &[
            "Ship",
            "passages (`handoff show 1`)",
            &format!("{} decisions (`handoff items --kind decision,deviation`)", omitted["count"]),
        ],
    );
    assert_eq!(s.out("items --kind decision,deviation").lines().count(), 200);
    assert_eq!(s.run("resume --budget 5").code, Some(2));
}

#[test]
fn a_handoff_with_unknown_sections_is_quoted_and_a_draft_never_leads() {
    let s = Sandbox::new();
    s.hand_off("odd", "The importer half works.\n\n## Wiring\nText.\n\n## Plumbing\nText.\n");
    s.out("new blank");
    has(
        &s.out("resume"),
        &[
            "## Latest: odd [1]",
            "The importer half works.",
            "### Wiring\nText.\n### Plumbing\nText.",
            "not filled in: 2",
        ],
    );
}

#[test]
fn full_prints_milestone_files_and_active_handoffs() {
    let s = Sandbox::new();
    s.hand_off("old", "## Summary\nOld.\n## Wiring\nArchived detail.\n");
    s.out("milestone create m");
    s.hand_off("new", "## Wiring\nActive detail.\n");
    let full = s.out("resume --full");
    has(&full, &["# Milestone 1: m", "# Lessons from milestone 1", "Active detail."]);
    lacks(&full, &["Archived detail."]);
}
