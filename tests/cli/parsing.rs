//! The ways in which people write items.

use crate::common::{Sandbox, column, copy, has, packaged};

fn fixture(name: &str) -> Sandbox {
    let s = Sandbox::new();
    copy(&packaged(&format!("tests/fixtures/{name}")), &s.root.join("handoffs"));
    s
}

fn items_of(body: &str) -> Vec<String> {
    Sandbox::new().write("handoffs/1-a.md", body).items("")
}

#[test]
fn the_numbered_and_milestone_style() {
    let s = fixture("numbered");
    assert_eq!(s.paths("--all"), ["1-core/1-tile-map.md", "1-inventory.md"]);
    assert_eq!(
        column(&s.json("list --all")["handoffs"], "created"),
        ["2025-03-30T00:00:00Z", "2025-06-13T00:00:00Z"]
    );
    assert_eq!(
        s.items(""),
        [
            "problem noted: Texture bleeding. Problem: Tiles showed seams when the camera zoomed. Solution: Pad each tile by two pixels",
            "done noted: Tile map with chunked loading",
            "decision noted: Fixed 60 Hz tick. Rationale: Replays must be deterministic",
            "next done: Chunk loading: 100%",
            "next open: Save the inventory with the game: Include stack counts",
            "next open: Animate dropped items",
            "next done: Sort by weight",
            "discovery noted: Stack counts overflow past 255",
            "problem noted: Problem: Dropped items fell through the floor. Solution: Snap them to the collision layer",
            "problem noted: Issue: Tooltips flickered. Fix: Debounce the hover",
            "problem noted: Problem: The drag ghost lagged. Solution: Draw it after the camera moves.",
            "next done: Collision layer: 100%",
            "next open: Hotbar: 75%",
            "next open: Bind the number keys",
            "next done: Draw the slots",
            "dead-end noted: A linked list of slots, which made sorting slow",
            "problem noted: Should keys stack? No.",
            "reference noted: `src/inventory.rs`",
        ]
    );
    assert_eq!(
        s.open(),
        [
            "Save the inventory with the game: Include stack counts",
            "Hotbar: 75%",
            "Bind the number keys",
            "Animate dropped items"
        ]
    );
}

#[test]
fn the_phase_summary_style() {
    let s = fixture("phases");
    assert_eq!(s.paths("--all"), ["03-search/03-02-SUMMARY.md", "03-search/03-10-SUMMARY.md"]);
    assert_eq!(
        s.items(""),
        [
            "done noted: Query parser with quoted phrases",
            "reference noted: src/query.ts",
            "decision noted: Lazy index load: keeps start-up fast",
            "discovery noted: Every parser returns a result, never throws",
            "decision noted: Trigram index: Stored beside the documents. Rationale: Handles typos without a dictionary",
            "deviation noted: [Rule 1 - Bug] Empty query crashed the parser. Issue: The tokenizer returned null. Fix: Return an empty list. Found during: Task 2",
            "discovery noted: Query parser is complete and tested",
            "discovery noted: Ready for 03-03: ranking",
            "discovery noted: Stemming still needs a German word list",
            "decision noted: @mentions are never highlighted",
            "next open: Highlight across line breaks: The snippet cutter splits matches that wrap.",
            "next open: Benchmarks: Cold cache",
        ]
    );
    has(
        &s.out("resume --dir handoffs/03-search/03-02-SUMMARY.md"),
        &["Quoted phrases and field filters"],
    );
}

#[test]
fn a_sub_heading_inherits_its_role_unless_it_names_another() {
    let body = "## Pending Work\n### Fix the summary page\nIt overflows.\n### Blockers\n- No staging access\n### This week\n- Ship it\n";
    assert_eq!(
        items_of(body),
        [
            "next open: Fix the summary page: It overflows.",
            "blocker open: No staging access",
            "next open: Ship it"
        ]
    );
}

#[test]
fn a_fence_that_is_never_closed_hides_nothing_after_it() {
    assert_eq!(
        items_of("## Notes\n```sh\n# build\nmake\n\n## Next Steps\n- Ship it\n"),
        ["next open: Ship it"]
    );
    assert_eq!(
        items_of("```sh\nmake\n\n## Next Steps\n- Ship it\n\n```sh\nls\n```\n"),
        ["next open: Ship it"]
    );
}

#[test]
fn table_rows_have_state_and_priority() {
    let body = "## Remaining Work\n| # | Task | Priority | Status |\n|-|-|-|-|\n| 1 | Docs | Low | todo |\n| 2 | API | High | ✅ |\n";
    assert_eq!(items_of(body), ["next open: Docs. Status: todo", "next done: API"]);
}

#[test]
fn an_empty_box_under_a_finished_parent_is_not_forgotten() {
    let items = items_of("## Next Steps\n- [x] Release\n  - [x] Tag\n  - [ ] Announce\n");
    assert_eq!(items, ["next done: Release: Tag (done); Announce", "next open: Announce"]);
}

#[test]
fn lead_ins_placeholders_and_criteria_are_not_work() {
    let body = "## Deferred Items\n- Tags are out of scope\n## Next Steps\nPriority order:\n- Do not touch the schema\n- [Task 1]\n\
                ## Known Issues\n- Slow start (fixed)\n- No code blocker is known.\n## Acceptance Criteria\n- [ ] Loads fast\n";
    assert_eq!(
        items_of(body),
        [
            "next open: Tags are out of scope",
            "next open: Do not touch the schema",
            "blocker done: Slow start (fixed)"
        ]
    );
}

#[test]
fn names_in_text_keep_their_marks() {
    assert_eq!(
        items_of("## Decisions\n- Keep __init__.py, Vec<T> and a*b*c\n"),
        ["decision noted: Keep __init__.py, Vec<T> and a*b*c"]
    );
}

#[test]
fn settings_extend_the_headings() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Still cooking\n- The soup\n")
        .write(".handoff.yaml", "headings:\n  next: [still cooking]\n");
    assert_eq!(s.open(), ["The soup"]);
}

/// The values were worked out apart from the program, from the format's description.
#[test]
fn item_ids_are_frozen() {
    for line in [
        "Add a [retry](http://a.example/x) `limit`.",
        "[x] **HIGH**: add a retry  limit",
        "~~Add a retry limit~~",
        "Add a retry limit: 40%",
    ] {
        let s = Sandbox::new();
        s.write("handoffs/1-a.md", format!("---\nid: k7f3a9qd\n---\n## Next Steps\n- {line}\n"));
        assert_eq!(s.id("retry"), "ig26wvnd", "{line}");
    }
    let s = Sandbox::new();
    s.write("handoffs/4-limits.md", "# Rate limits\n## Decisions\n- 使用令牌桶\n");
    assert_eq!(s.json("show 4")["handoff"]["id"], "nkogvnk5");
    assert_eq!(s.id("令牌"), "bhm2gaml");
}

#[test]
fn what_fuzzing_found() {
    // A bullet with no text of its own, and a row with no telling cell, gave items on line 0.
    for text in [
        "## Done\n-\n  - Nested\n",
        "## Done\n- - Nested\n",
        "## Next Steps\n| Phase | Status |\n|-|-|\n| 3 | todo |\n",
    ] {
        let items = handoffs::parse_items("1-a.md", text.as_bytes());
        assert!(
            matches!(&items[..], [item] if item.line == text.lines().count() as u32),
            "{items:?}"
        );
    }
}

#[test]
fn a_lead_in_and_its_list_are_one_piece_of_work() {
    let s = Sandbox::new();
    s.write(
        "handoffs/1-a.md",
        "## Blockers\nThe export test fails. The cause:\n- Dates lose their zone\n- The fixture is old\n\n\
         ## Deferred\nNot fixable in this library:\n- Long wrappers\n\n\
         ## Next Steps\n- todo.py needs a --due flag\n",
    );
    let open = s.open();
    assert_eq!(open.len(), 3, "{open:?}");
    has(&open[0], &["The export test fails", "Dates lose their zone"]);
    assert_eq!(open[1], "todo.py needs a --due flag");
    assert_eq!(open[2], "Not fixable in this library: Long wrappers");
}

#[test]
fn a_decision_in_the_front_matter_and_in_the_body_is_one_item() {
    let body = "---\nkey-decisions:\n  - Tokens expire after fifteen minutes\n  - Tokens are signed with rotating keys\n---\n\
                ## Decisions Made\n- Access tokens expire after fifteen minutes, to limit theft\n\
                ## Deviations from Plan\n**Total deviations:** 1 auto-fixed\n**Impact on plan:** Fix was needed.\n";
    assert_eq!(
        items_of(body),
        [
            "decision noted: Tokens are signed with rotating keys",
            "decision noted: Access tokens expire after fifteen minutes, to limit theft"
        ]
    );
}

#[test]
fn lessons_and_work_inside_finished_work_are_items_of_their_own() {
    let body = "## Completed\n### The importer\nIt reads CSV.\n\n**Lessons learned:**\n- Excel adds a BOM\n### Remaining formats\n- JSON\n";
    assert_eq!(
        items_of(body),
        [
            "done noted: The importer: It reads CSV.",
            "discovery noted: Excel adds a BOM",
            "next open: JSON"
        ]
    );
}

#[test]
fn a_no_break_space_after_a_mark_hides_nothing() {
    assert_eq!(
        items_of("##\u{a0}Next\u{a0}Steps\n-\u{a0}Ship it\n\n1.\u{a0}Tell ops\n"),
        ["next open: Ship it", "next open: Tell ops"]
    );
}

#[test]
fn a_duplicate_key_is_read_alike_whatever_its_name() {
    for key in ["owner", "rate_limit", "depth", "budget"] {
        let s = Sandbox::new();
        s.write(
            "handoffs/1-a.md",
            format!("---\n{key}: 1\n{key}: 2\n---\n## Next Steps\n- Ship it\n"),
        );
        assert_eq!(s.open(), ["Ship it"], "{key}");
        assert!(!s.run("items").err.contains("nests"), "{key}");
    }
}
