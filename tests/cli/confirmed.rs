//! When open work stops being confirmed, and what affirms it.

use crate::common::{Sandbox, has, lacks, section};

const QUIET: &str = "## Summary\nOther work.\n";
const WORK: &str = "## Next Steps\n- Ship the importer\n## Blockers\n- No staging access\n";

/// `confirmed`, `unconfirmed` or `stale`, for the open item that holds `part`.
#[track_caller]
fn standing(s: &Sandbox, part: &str) -> &'static str {
    let items = s.json("items")["items"].take();
    let holds = |item: &&serde_json::Value| item["text"].as_str().unwrap().contains(part);
    let item = items.as_array().unwrap().iter().find(holds).unwrap();
    match (item["confirmed"].as_bool().unwrap(), item["stale"].as_bool().unwrap()) {
        (true, false) => "confirmed",
        (false, false) => "unconfirmed",
        (false, true) => "stale",
        (true, true) => panic!("both confirmed and stale: {item}"),
    }
}

/// Writes a handoff with the tool, without its Carried Over.
fn pass_over(s: &Sandbox) {
    let path = s.hand_off("other", QUIET)["path"].take();
    let path = format!("handoffs/{}", path.as_str().unwrap());
    s.write(&path, s.read(&path).split("## Carried Over").next().unwrap());
}

#[test]
fn one_handoff_written_by_hand_passes_work_over() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", WORK);
    assert_eq!([standing(&s, "importer"), standing(&s, "staging")], ["confirmed"; 2]);
    for (n, expected) in [(2, "unconfirmed"), (3, "unconfirmed"), (4, "stale")] {
        s.write(&format!("handoffs/{n}-b.md"), format!("## Summary\nPart {n}.\n"));
        assert_eq!([standing(&s, "importer"), standing(&s, "staging")], [expected; 2], "{n}");
    }
    let brief = s.out("resume");
    has(section(&brief, "Unconfirmed"), &["2 older items", "importer", "staging"]);
    assert_eq!(section(&brief, "Open"), "");
}

#[test]
fn three_handoffs_written_with_the_tool_pass_work_over() {
    let s = Sandbox::new();
    s.hand_off("one", WORK);
    for expected in ["confirmed", "confirmed", "stale"] {
        pass_over(&s);
        assert_eq!([standing(&s, "importer"), standing(&s, "staging")], [expected; 2]);
    }
    s.write(".handoff.yaml", "brief:\n  stale_after: 4\n");
    assert_eq!(standing(&s, "importer"), "confirmed");
}

#[test]
fn reopening_pinning_and_restating_affirm() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Next Steps\n- Alpha\n- Bravo\n- Charlie\n- Delta\n");
    s.write("handoffs/2-b.md", "## Next Steps\n- Charlie\n");
    s.out(&format!("reopen {}", s.id("Alpha")));
    s.out(&format!("pin {}", s.id("Bravo")));
    assert_eq!(
        ["Alpha", "Bravo", "Charlie", "Delta"].map(|step| standing(&s, step)),
        ["confirmed", "confirmed", "confirmed", "unconfirmed"]
    );
}

#[test]
fn a_step_left_unticked_through_five_handoffs_is_still_confirmed() {
    let s = Sandbox::new();
    s.hand_off("one", WORK);
    for n in 0..5 {
        let path = s.out(&format!("new part{n}"));
        has(&s.read(path.trim()), &["- [ ] Ship the importer (^"]);
        s.edit(path.trim(), "## Summary\n", QUIET);
    }
    assert_eq!(standing(&s, "importer"), "confirmed");
    let brief = s.out("resume");
    has(&brief, &["## Latest: part4"]);
    assert_eq!(brief.matches("Ship the importer").count(), 1, "{brief}");
    lacks(&brief, &["## Unconfirmed"]);
}

#[test]
fn carried_over_lists_confirmed_work_only() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", WORK).write("handoffs/2-b.md", "## Next Steps\n- Add retries\n");
    let draft = s.read(s.out("new three").trim());
    has(&draft, &["- [ ] Add retries (^"]);
    lacks(&draft, &["importer", "staging"]);
}

#[test]
fn only_its_own_ticket_folder_passes_work_over() {
    let s = Sandbox::new();
    s.write("handoffs/ENG-1/2026-03-01-a.md", WORK).write("handoffs/ENG-2/2026-03-02-b.md", QUIET);
    assert_eq!(standing(&s, "importer"), "confirmed");
    s.write("handoffs/ENG-1/2026-03-03-c.md", "## Summary\nMore of it.\n");
    assert_eq!(standing(&s, "importer"), "unconfirmed");
}

#[test]
fn only_its_own_task_passes_work_over() {
    let s = Sandbox::new();
    let write = |n: u8, task: &str, body: &str| {
        s.write(&format!("handoffs/{n}-a.md"), format!("---\ntask: {task}\n---\n{body}"));
    };
    write(1, "import", WORK);
    write(2, "billing", QUIET);
    assert_eq!(standing(&s, "importer"), "confirmed");
    write(3, "import", QUIET);
    assert_eq!(standing(&s, "importer"), "unconfirmed");
}

#[test]
fn delegated_results_neither_lead_nor_pass_work_over() {
    let s = Sandbox::new();
    s.hand_off("main", &format!("## Summary\nHalf way there.\n{WORK}"));
    for n in 0..3 {
        s.feed(&format!("spawn audit{n} --parent 1 --body-file -"), "## Summary\nAudit.\n").ok();
        let results = format!("new audited{n} --kind results --parent latest --body-file -");
        s.feed(&results, "## Summary\nAll clean.\n").ok();
    }
    assert_eq!(standing(&s, "importer"), "confirmed");
    let brief = s.out("resume");
    has(section(&brief, "Latest: main"), &["Half way there.", "Ship the importer"]);
    has(section(&brief, "Since then"), &["- Results: audited2"]);
}

#[test]
fn an_undated_handoff_passes_over_what_was_noted_or_kept_before_it() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "First.").out("note \"Translate the mails\" --kind next");
    for next in ["handoffs/2-b.md", "handoffs/3-c.md"] {
        assert_eq!(s.standings(), ["Translate the mails: open confirmed"]);
        s.write(next, next);
        assert_eq!(s.standings(), ["Translate the mails: open"]);
        s.out(&format!("keep {}", s.id("Translate")));
    }
}
