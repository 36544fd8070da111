//! `check`, and what `--fix` does after a merge.

use crate::command_line::previews_truly;
use crate::common::{Sandbox, has};

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn handoffs_with_one_number_from_two_clones_are_renumbered() {
    let s = Sandbox::pinned();
    s.hand_off_each("a b c d e");
    s.diverge(
        |s| s.hand_off_each("ours"),
        |s| {
            s.hand_off_each("theirs");
            s.hand_off("seven", "See [it](6-theirs.md).");
            s.out(&format!("pin {}", s.id("theirs")));
        },
    );
    assert_eq!(s.git("log -1 --format=%s").split(' ').next(), Some("Merge"), "git saw no conflict");
    has(&s.out("resume"), &["Follow up on ours", "Follow up on theirs"]);
    has(&s.run("show 6").fails("6-ours.md").err, &["6-theirs.md"]);
    assert_eq!(
        (s.run("check").code, s.findings()),
        (Some(1), vec!["duplicate_number 6-theirs.md:1".to_owned()])
    );
    let id = s.id("theirs");
    previews_truly(&s, "check --fix");
    assert_eq!(s.paths("")[5..], ["6-ours.md", "7-seven.md", "8-theirs.md"]);
    has(&s.read("handoffs/7-seven.md"), &["[it](8-theirs.md)"]);
    has(&s.out("items --pinned"), &[&id]);
    assert_eq!(s.json("show 6-theirs.md")["handoff"]["number"], 8);
    has(&s.git("status --porcelain"), &["R  handoffs/6-theirs.md -> handoffs/8-theirs.md"]);
    assert_eq!(s.out("check"), "No problems found.\n");
}

#[test]
fn a_file_without_an_id_keeps_its_item_ids_through_a_renumbering() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "**Date:** 2026-01-01\n\nText.").write(
        "handoffs/001-b.md",
        "\u{feff}---\r\ndate: 2026-01-02 # ours\r\n---\r\n## Next Steps\r\n- Ship\r\n",
    );
    let (item, id) = (s.id("Ship"), s.json("show 001-b")["handoff"]["id"].take());
    s.out("check --fix");
    assert_eq!(
        s.read("handoffs/002-b.md"),
        format!(
            "\u{feff}---\r\nid: {}\r\ndate: 2026-01-02 # ours\r\n---\r\n## Next Steps\r\n- Ship\r\n",
            id.as_str().unwrap()
        )
    );
    assert_eq!(s.id("Ship"), item);
}

/// Two clones have each closed a second milestone, over different handoffs with the same numbers.
pub fn two_second_milestones() -> Sandbox {
    let s = Sandbox::pinned();
    s.hand_off_each("a");
    s.out("milestone create first");
    let close = |s: &Sandbox, name: &str| {
        s.hand_off_each(name);
        s.out(&format!("milestone create {name}"));
    };
    s.diverge(
        |s| close(s, "ours"),
        |s| {
            close(s, "theirs");
            s.write("handoffs/2-theirs/chart.png", "png")
                .hand_off("later", "[a](2-theirs/2-theirs.md) [b](2-theirs/chart.png)");
        },
    );
    s
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn milestones_with_one_number_from_two_clones_are_renumbered() {
    let s = two_second_milestones();
    assert_eq!(
        s.findings(),
        [
            "duplicate_milestone 2-theirs/0-milestone-summary.md:1",
            "duplicate_number 2-theirs/2-theirs.md:1"
        ]
    );
    let open = s.open();
    s.out("check --fix");
    assert_eq!(
        s.paths("--all"),
        ["1-first/1-a.md", "2-ours/2-ours.md", "3-later.md", "3-theirs/4-theirs.md"]
    );
    has(&s.read("handoffs/3-later.md"), &["[a](3-theirs/4-theirs.md) [b](3-theirs/chart.png)"]);
    has(&s.out("milestone show 3"), &["# Milestone 3: theirs"]);
    assert_eq!((s.findings().len(), s.open().len()), (0, open.len()));
    s.out("milestone undo 3");
    assert!(s.exists("handoffs/4-theirs.md"));
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn a_handoff_archived_by_both_clones_counts_once() {
    let s = Sandbox::pinned();
    s.hand_off("a", "## Next Steps\n- Alpha\n- Bravo\n- Charlie\n");
    s.diverge(|s| drop(s.out("milestone create ours")), |s| drop(s.out("milestone create theirs")));
    s.edit("handoffs/1-ours/1-a.md", "- Alpha", "- [x] Alpha");
    s.edit("handoffs/1-theirs/1-a.md", "- Bravo", "- [x] Bravo");
    let items = ["next done: Alpha", "next done: Bravo", "next open: Charlie"];
    assert_eq!(s.items(""), items);
    has(&s.findings().join(" "), &["duplicate_handoff 1-theirs/1-a.md"]);
    s.out("check --fix");
    assert_eq!((s.paths("--all"), s.findings()), (vec!["1-ours/1-a.md".to_owned()], vec![]));
    has(&s.read("handoffs/0-set-aside/1-theirs/1-a.md"), &["[x] Bravo"]);
    assert_eq!(s.items(""), items);
}

#[test]
fn a_copy_with_items_of_its_own_is_left_for_a_person() {
    let s = Sandbox::new();
    s.hand_off_each("a");
    s.write("handoffs/general/1-a.md", s.read("handoffs/1-a.md") + "- Only here\n");
    has(&s.run("check --fix").out, &["general/1-a.md:13: error", "only this one has this text"]);
    assert_eq!(s.open().len(), 2);
}

#[test]
fn copied_front_matter_makes_two_handoffs() {
    let s = Sandbox::new();
    s.hand_off_each("a");
    s.write("handoffs/2-b.md", s.read("handoffs/1-a.md").replace("on a", "on b"));
    assert_eq!((s.open().len(), s.findings()), (2, vec!["copied_id 2-b.md:1".to_owned()]));
    s.out("check --fix");
    assert_ne!(s.json("show 1")["handoff"]["id"], s.json("show 2")["handoff"]["id"]);
}

#[test]
fn an_archive_whose_numbers_restart_is_left_alone() {
    let s = Sandbox::new();
    for path in ["1-a/1-x.md", "1-a/001-y.md", "1-a/2-z.md", "2-b/1-p.md", "1-q.md"] {
        s.write(&format!("handoffs/{path}"), path);
    }
    let before = s.tree();
    s.out("check --fix");
    assert_eq!(s.tree(), before);
}

#[test]
fn links_that_broke_are_reported_and_those_in_the_store_are_mended() {
    let s = Sandbox::repo();
    s.write("docs/guide.md", "Intro\n[why](../handoffs/1-a.md) [other](gone.md)\n")
        .hand_off_each("a");
    s.out("milestone create m");
    s.write(
        "handoffs/2-b.md",
        "[a](1-a.md) [cited](../a.txt:1) [from the root](a.txt)\n\n[gone](../gone.rs)",
    );
    assert_eq!(
        s.findings(),
        ["broken_link ../docs/guide.md:2", "broken_link 2-b.md:1", "broken_link 2-b.md:3"]
    );
    has(&s.out("check --fix"), &["docs/guide.md:2: warning", "now 1-m/1-a.md"]);
    has(&s.read("handoffs/2-b.md"), &["[a](1-m/1-a.md)"]);
}

#[test]
fn each_fault_has_a_place_and_only_errors_fail() {
    let s = Sandbox::new();
    s.write("handoffs/1-old/1-a.md", "Text.\n\n- [x] Gone (^aaaaaaaa)")
        .write("handoffs/2-draft.md", "---\ncreated: 2020-01-01\n---\n## Summary\n");
    s.out("new fresh");
    assert_eq!(
        s.findings(),
        ["missing_summary 1-old:1", "dangling_closure 1-old/1-a.md:3", "old_draft 2-draft.md:1"]
    );
    s.out("check");
    s.write("handoffs/4-a.md", "---\nhandoff_format: 1\nparent: nobody\nkind: memo\n---\n<<<<<<< a\nx\n=======\n>>>>>>> b\n");
    assert_eq!(
        s.findings()[..3],
        ["dangling_parent 4-a.md:3", "bad_front_matter 4-a.md:4", "conflict_markers 4-a.md:6"]
    );
    assert_eq!(s.run("check").code, Some(1));
}

#[cfg(unix)]
#[test]
fn hooks_that_cannot_run_are_reported() {
    let s = Sandbox::repo();
    s.out("init");
    crate::common::lacks(&s.out("check"), &["hook"]);
    std::fs::set_permissions(
        s.root.join(".git/hooks/pre-commit"),
        std::os::unix::fs::PermissionsExt::from_mode(0o644),
    )
    .unwrap();
    has(&s.out("check"), &[".git/hooks/pre-commit:5: warning", "not executable"]);
    s.git("config core.hooksPath .githooks");
    assert_eq!(s.out("check").matches("core.hooksPath points elsewhere").count(), 3);
}
