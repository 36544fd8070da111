//! Which handoff leads the brief.

use crate::common::{Sandbox, column, has, lacks, section};

#[test]
fn a_ticket_that_is_asked_for_leads_and_its_closures_hold_in_the_whole_store() {
    let s = Sandbox::new();
    s.write("handoffs/ENG-1/2026-03-01-a.md", "# Import\n## Next Steps\n- Map the columns\n");
    s.write("handoffs/ENG-2/2026-03-02-b.md", "# Billing\n## Next Steps\n- Round the tax\n");
    has(&s.out("resume"), &["## Latest: Billing"]);
    has(&s.out("resume --for ENG-1"), &["## Latest: Import"]);
    let ids = column(&s.json("--dir handoffs/ENG-1 items")["items"], "id");
    s.out(&format!("--dir handoffs/ENG-1 done {}", ids[0]));
    assert_eq!(s.open(), ["Round the tax"]);
    assert_eq!(s.out("--dir handoffs/ENG-1 items"), "");
}

#[test]
fn an_old_dated_file_does_not_lead_over_newer_numbered_ones() {
    let s = Sandbox::new();
    s.write("handoffs/2025-01-05-spike.md", "# Spike\n## Summary\nLong ago.\n");
    s.hand_off_each("first second");
    has(&s.out("resume"), &["## Latest: second"]);
}

#[test]
#[cfg(debug_assertions)]
fn renumbering_does_not_make_an_older_handoff_lead() {
    let s = Sandbox::pinned();
    s.git("clone -q . ../clone");
    s.hand_off_each("oldest");
    s.commit();
    let clone = s.at("../clone");
    clone.hand_off_each("middle newest");
    clone.commit();
    clone.git("pull -q --rebase");
    has(&clone.out("resume"), &["## Latest: newest"]);
    clone.out("check --fix");
    assert!(clone.exists("handoffs/3-middle.md"), "{:?}", clone.paths(""));
    has(&clone.out("resume"), &["## Latest: newest"]);
}

#[test]
fn offsets_and_foreign_month_names_give_the_right_moment() {
    let s = Sandbox::new();
    s.write("handoffs/a.md", "---\ndate: 2026-03-04 10:15:00 +0900\n---\n# Tokyo\nText.\n");
    s.write("handoffs/b.md", "---\ndate: 2026-03-04 05:00:00 +0000\n---\n# London\nText.\n");
    s.write("handoffs/c.md", "# Lisboa\n**Date:** 07 de Fevereiro de 2026\n\nTexto.\n");
    assert_eq!(
        column(&s.json("list")["handoffs"], "created"),
        ["2026-02-07T00:00:00Z", "2026-03-04T01:15:00Z", "2026-03-04T05:00:00Z"]
    );
    has(&s.out("resume"), &["## Latest: London"]);
}

#[test]
fn a_step_from_another_branch_names_that_branch() {
    let s = Sandbox::repo();
    s.git("switch -qc exports");
    s.hand_off_each("csv");
    s.commit();
    s.git("switch -qc billing");
    s.hand_off_each("tax");
    let brief = s.out("resume");
    has(section(&brief, "Open"), &["Follow up on csv", "from branch exports"]);
    lacks(&brief, &["from branch billing"]);
}
