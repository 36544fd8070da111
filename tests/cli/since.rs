//! What the brief says has happened since its leading handoff.

use crate::common::{Sandbox, has, lacks, section};

#[test]
fn a_session_that_left_no_handoff_is_named_by_its_commits() {
    let s = Sandbox::repo();
    s.hand_off_each("import");
    s.commit_as("Hand off the import");
    let subjects = ["Parse quoted fields", "Reject empty rows"];
    for subject in subjects {
        s.write("import.rs", subject).commit_as(subject);
    }
    let brief = s.out("resume");
    has(section(&brief, "Since then"), &["2 commits since", subjects[0], subjects[1]]);
    lacks(&brief, &["Hand off the import"]);

    has(&s.read(s.out("new next").trim()), &subjects);
    assert_eq!(s.json("show 2")["handoff"]["draft"], true);
    assert_eq!(s.items(""), ["next open: Follow up on import"]);
    has(&s.out("resume"), &["## Latest: import [1]", "not filled in: 2"]);
}

#[test]
fn a_handoff_on_another_branch_is_named_until_it_is_merged() {
    let s = Sandbox::repo();
    s.hand_off_each("base");
    s.commit();
    s.git("switch -qc exports");
    s.hand_off_each("csv");
    s.commit();
    s.git("switch -q main");
    let brief = s.out("resume");
    has(section(&brief, "Since then"), &["branch exports", "2-csv.md"]);
    lacks(&brief, &["Follow up on csv"]);
    s.git("merge -q exports");
    let brief = s.out("resume");
    has(&brief, &["Follow up on csv"]);
    lacks(&brief, &["Not here"]);
}

#[test]
fn an_uncommitted_handoff_in_another_work_tree_is_named() {
    let s = Sandbox::repo();
    s.hand_off_each("base");
    s.commit();
    s.git("worktree add -q -b exports ../second");
    s.at("../second").hand_off_each("csv");
    has(section(&s.out("resume"), "Since then"), &["work tree", "second", "2-csv.md"]);
}

#[test]
#[cfg(debug_assertions)]
fn the_same_store_gives_the_same_bytes_all_day() {
    let s = Sandbox::pinned();
    s.hand_off_each("one two");
    s.commit();
    s.write("a.txt", "edited").commit();
    let morning = s.out("resume");
    for hours in [1, 5, 7] {
        s.pass_hours(hours);
        assert_eq!(s.out("resume"), morning);
    }
    s.pass_hours(1);
    has(&morning, &["today"]);
    assert_eq!(s.out("resume"), morning.replace("today", "yesterday"));
}

#[test]
fn the_commit_that_brought_the_handoff_is_told_from_later_ones() {
    let s = Sandbox::repo();
    s.hand_off_each("import");
    s.write("export.rs", "").commit_as("Add the export");
    has(&s.out("resume"), &["0 commits since", "Add the export (committed with the handoff)"]);
}
