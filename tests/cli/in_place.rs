//! Rolling files and memory banks, which are read where they lie.

use crate::common::{Sandbox, has, lacks, section};

fn log(days: impl Iterator<Item = u8>) -> String {
    let session = |day| {
        format!(
            "## Session 2026-02-0{day}\n### Summary\nReached stage {day}.\n### Next Steps\n- Leave stage {day}\n\n"
        )
    };
    format!("# Work log\n\n{}", days.map(session).collect::<String>())
}

fn bank(s: &Sandbox) {
    for (name, text) in [
        ("projectbrief", "# Brief\nA shop for seeds.\n"),
        ("productContext", "# Product\nGardeners order in spring.\n"),
        ("systemPatterns", "# Patterns\n## Decisions\n- Prices are whole cents\n"),
        ("techContext", "# Tech\nDjango and Postgres.\n"),
        (
            "activeContext",
            "# Active\n## Current Focus\nThe basket.\n## Next Steps\n- Add vouchers\n",
        ),
        (
            "progress",
            "# Progress\n## What Works\n- The catalogue\n## Next Steps\n- Send receipts\n",
        ),
    ] {
        s.write(&format!("memory-bank/{name}.md"), text);
    }
}

#[test]
fn a_rolling_file_is_found_and_leads_with_its_newest_session_in_either_order() {
    for text in [log(1..=9), log((1..=9).rev())] {
        let s = Sandbox::new();
        s.write("HANDOFF.md", text);
        for command in ["resume", "--dir HANDOFF.md resume"] {
            let brief = s.out(command);
            has(section(&brief, "Latest"), &["Reached stage 9.", "Leave stage 9 (^"]);
            lacks(section(&brief, "Latest"), &["stage 1", "stage 8"]);
            has(section(&brief, "Unconfirmed"), &["8 older items"]);
        }
    }
}

#[test]
fn a_closure_leaves_a_rolling_file_alone_and_holds_as_it_grows() {
    let s = Sandbox::new();
    s.write("HANDOFF.md", log(1..=2));
    s.out(&format!("done {}", s.id("stage 2")));
    assert_eq!(s.read("HANDOFF.md"), log(1..=2));
    assert_eq!(s.open(), ["Leave stage 1"]);
    s.write("HANDOFF.md", log(1..=3));
    assert_eq!(s.open(), ["Leave stage 3", "Leave stage 1"]);
}

#[test]
fn a_rolling_file_is_still_read_after_the_first_new_and_is_never_archived() {
    let s = Sandbox::new();
    s.write("HANDOFF.md", log(1..=2));
    s.hand_off_each("fresh");
    assert!(s.exists("handoffs/1-fresh.md"));
    has(&s.out("resume"), &["## Latest: fresh", "Leave stage 2", "HANDOFF.md"]);
    s.out("milestone create m");
    assert!(!s.exists("handoffs/1-fresh.md"));
    assert_eq!(s.read("HANDOFF.md"), log(1..=2));
    assert_eq!(s.open(), ["Follow up on fresh", "Leave stage 2", "Leave stage 1"]);
}

#[test]
fn a_rolling_file_inside_the_store_is_never_archived() {
    let s = Sandbox::new();
    s.write("handoffs/HANDOFF.md", log(1..=2)).hand_off_each("fresh");
    s.out("milestone create m");
    assert_eq!(s.read("handoffs/HANDOFF.md"), log(1..=2));
}

#[test]
fn a_memory_bank_is_found_and_leads_with_its_context_and_progress() {
    let s = Sandbox::new();
    bank(&s);
    for command in ["resume", "--dir memory-bank resume"] {
        let brief = s.out(command);
        let latest = section(&brief, "Latest: Active");
        has(latest, &["The basket.", "Add vouchers (^", "The catalogue", "Send receipts (^"]);
        lacks(latest, &["Django"]);
        has(section(&brief, "Standing"), &["Prices are whole cents"]);
        lacks(&brief, &["## Unconfirmed"]);
    }
}

#[test]
fn a_memory_bank_is_left_alone_by_closures_handoffs_and_milestones() {
    let s = Sandbox::new();
    bank(&s);
    let files = || s.at("memory-bank").tree();
    let before = files();
    assert_eq!(s.run("--dir memory-bank milestone create m").code, Some(1));
    s.out(&format!("done {}", s.id("vouchers")));
    assert_eq!(s.open(), ["Send receipts"]);
    s.hand_off_each("fresh");
    s.out("milestone create m");
    has(&s.out("resume"), &["## Latest: fresh", "Send receipts", "Prices are whole cents"]);
    assert_eq!(s.open(), ["Follow up on fresh", "Send receipts"]);
    assert_eq!(files(), before);
}
