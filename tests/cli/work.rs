//! What counts as work to do, and what only stands near it.

use crate::common::{Sandbox, has, lacks};

/// Asserts the kind that each line gets as a bullet under `heading`.
fn kinds_under(heading: &str, lines: &[(&str, &str)]) {
    let bullets: String = lines.iter().map(|(_, line)| format!("- {line}\n")).collect();
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", format!("# Notes\n## {heading}\n{bullets}"));
    let state = |kind| if matches!(kind, "next" | "blocker") { "open" } else { "noted" };
    let expected: Vec<String> =
        lines.iter().map(|&(kind, line)| format!("{kind} {}: {line}", state(kind))).collect();
    assert_eq!(s.items(""), expected, "under {heading}");
}

fn open_in(body: &str) -> Vec<String> {
    Sandbox::new().write("handoffs/1-a.md", body).open()
}

#[test]
fn the_heading_decides_the_kind_whatever_the_words() {
    let lines = [
        "Cancelled orders are still billed",
        "Rejected uploads crash the worker",
        "Drop unnecessary indexes on orders",
        "Treat 429 as retryable in client.rs",
        "Always sort the output",
        "Don't let add accept the same person twice",
        "Raise parser coverage: 100%",
        "The warning at start is harmless",
        "See `plan.md` for details",
    ];
    for (heading, kind) in [("Next Steps", "next"), ("Blockers", "blocker")] {
        kinds_under(heading, &lines.map(|line| (kind, line)));
    }
    assert!(open_in("## Work in Progress\n- Parser: 100%\n").is_empty());
}

#[test]
fn marks_overrule_the_heading() {
    let body = "## Next Steps\n- [x] Tag it\n- ~~Sign it~~\n- DONE: Build it\n- Ship it\n## Blockers\n- None\n";
    assert_eq!(open_in(body), ["Ship it"]);
}

#[test]
fn a_mixed_heading_gives_notes_except_for_empty_boxes() {
    for heading in ["Next Phase Readiness", "Known limits / follow-ups"] {
        kinds_under(
            heading,
            &[("discovery", "All six routes are registered"), ("discovery", "Wire the button")],
        );
        let body = format!("## {heading}\n- [x] Schema\n- [ ] Staging keys\n");
        assert_eq!(open_in(&body), ["Staging keys"], "{heading}");
    }
}

#[test]
fn orders_under_an_unknown_heading_are_quoted_but_are_not_work() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "# A\n## Before going live\n1. Rotate the key\n2. Copy the icons\n");
    assert!(s.open().is_empty());
    has(&s.out("resume"), &["1. Rotate the key\n2. Copy the icons"]);
}

#[test]
fn what_a_step_should_print_is_not_a_step() {
    let body = "## Next Steps\n1. Run the import\n\nExpected output:\n- Forty rows\n";
    assert_eq!(open_in(body), ["Run the import"]);
}

#[test]
fn an_ordinary_handoff_hides_no_expected_answers() {
    let s = Sandbox::new();
    let steps = ["Expected answers: store them in Postgres", "Grade the quiz"];
    s.hand_off("quiz", &format!("## Next Steps\n- {}\n- {}\n", steps[0], steps[1]));
    assert_eq!(s.open(), steps);
    for command in ["resume", "show 1"] {
        has(&s.out(command), &steps);
    }
    has(&s.out("search grade"), &[steps[1]]);
}

#[test]
fn headings_are_known_without_accents_and_with_numbers() {
    kinds_under("Decisoes tomadas", &[("decision", "Usar SQLite")]);
    kinds_under("Next 3 steps", &[("next", "Ship it")]);
    kinds_under("✅ Próximos passos", &[("next", "Publicar")]);
    kinds_under("Next five tasks by value", &[("next", "Ship it")]);
    kinds_under("Completed This Session", &[("done", "The importer")]);
    kinds_under("Not completed", &[("next", "The audit log")]);
    kinds_under("In progress / half finished", &[("next", "The guide")]);
    kinds_under("What to Work on Next", &[("next", "Onboarding")]);
    kinds_under("Important files for next steps", &[("reference", "`src/router.ts`")]);
    kinds_under("Changes Needed", &[("next", "Drop the old column")]);
    kinds_under("Pending Questions", &[("blocker", "Who owns the domain?")]);
}

#[test]
fn background_for_the_next_session_is_not_its_work() {
    let body = "## Phase 3: Next.js shop\n- Three pages\n## Context for the Next Session\n- The shop has two regions\n\
                ## Next Story: Refunds\n**Acceptance Criteria:**\n- Partial amounts\n\
                ## Next Session\n- Add the report\n### Reference Documents\n- `docs/report.md`\n";
    assert_eq!(open_in(body), ["Refunds. Acceptance Criteria: Partial amounts", "Add the report"]);
}

#[test]
fn a_step_that_ends_in_a_colon_quotes_the_start_of_a_long_script() {
    let script: String = (1..=20).map(|n| format!("make check-{n}\n")).collect();
    assert_eq!(
        open_in(&format!("## Next Steps\nRun these:\n```sh\n# all of them\n{script}```\n")),
        ["Run these: `make check-1` …"]
    );
}

#[test]
fn progress_on_a_bracketed_task_is_no_link_definition() {
    let s = Sandbox::new();
    let body = "# A\n## Work in Progress\n- [Layout]:\u{a0}40%\n- [Phase 2: Colours]: 100%\n";
    s.write("handoffs/1-a.md", body);
    assert_eq!(s.items(""), ["next open: Layout: 40%", "next done: Phase 2: Colours: 100%"]);
    s.out("milestone create ui");
    assert_eq!(s.read("handoffs/1-ui/1-a.md"), body);
}

#[test]
fn abandoned_work_is_a_dead_end() {
    let s = Sandbox::new();
    s.write(
        "handoffs/1-a.md",
        "## Known Issues\n### Colour switching (abandoned)\n- It left pink edges\n",
    );
    assert_eq!(s.items(""), ["dead-end noted: Colour switching: It left pink edges"]);
}

#[test]
fn a_note_under_a_mixed_heading_can_be_opened_or_finished() {
    let s = Sandbox::new();
    let body = "## Next Phase Readiness\n- Keep the two schemas in sync\n- Never ship without notes\n\
                ## Known Issues / Notes\n- The warning is harmless\n## Lessons\n- Pools leak\n";
    s.write("handoffs/1-a.md", body).write("handoffs/2-b.md", body);
    assert!(s.open().is_empty());
    has(&s.out(&format!("reopen {}", s.id("schemas"))), &["Reopened"]);
    s.out(&format!("done {}", s.id("Never ship")));
    s.out(&format!("new later --closes {}", s.id("harmless")));
    assert_eq!(s.open(), ["Keep the two schemas in sync"]);
    has(&s.items("").join("\n"), &["next done: Never ship", "blocker done: The warning"]);
    lacks(&s.out("resume"), &["Never ship", "harmless"]);
    has(&s.run(&format!("reopen {}", s.id("Pools"))).ok().err, &["already noted"]);
    s.run(&format!("done {}", s.id("Pools"))).fails("not work to finish");
}

#[test]
fn taking_back_the_drop_of_a_note_does_not_make_it_work() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Next Phase Readiness\n- Never ship without notes\n");
    let id = s.id("Never");
    s.out(&format!("drop {id} --why old"));
    s.out(&format!("reopen {id}"));
    assert_eq!(s.items(""), ["discovery noted: Never ship without notes"]);
}

#[test]
fn a_heading_can_take_its_work_back() {
    kinds_under("Future Enhancements (Out of Scope)", &[("decision", "Several accounts")]);
    kinds_under("Deferred", &[("next", "Signing is not part of this release")]);
    kinds_under("Deferred / out of scope", &[("next", "Several accounts")]);
    assert_eq!(open_in("## Future work (out of scope)\n- [ ] Themes\n"), ["Themes"]);
}

#[test]
fn a_key_word_may_open_or_end_a_heading() {
    for heading in
        ["Pending one-time setup", "What to look at next", "What is incomplete", "후속 기능"]
    {
        kinds_under(heading, &[("next", "The label set")]);
    }
    kinds_under("還沒做完", &[("next", "首頁")]);
    kinds_under("Conventions to carry forward", &[("discovery", "Three runs per case")]);
    kinds_under("Issues to Fix", &[("blocker", "The chart is empty")]);
    kinds_under("Approaches Tried", &[("dead-end", "Polling the socket")]);
    kinds_under("Things that are easy to get wrong", &[("discovery", "The tool runs as root")]);
    kinds_under("Files to read next", &[("reference", "`src/pool.rs`")]);
}

#[test]
fn a_plain_line_can_head_a_list() {
    let body = "Shop notes\n\nRun commands\n- `make dev`\n\nNext steps\n- Seed the demo\n\n\
                Work left over for the mobile team:\n- Deep links\n\nStack\n- Svelte\n";
    assert_eq!(open_in(body), ["Seed the demo", "Deep links"]);
}

#[test]
fn tasks_among_steps_are_steps() {
    let body = "# A\n## Next Steps\n### Task 1: Restore the scores\n- Run the recovery script on the production database tonight, after the backup\n\
                ## Remaining Work\nTasks:\n1. Find the corrupted strings\n";
    let open = open_in(body).join("\n");
    has(&open, &["Run the recovery script", "Find the corrupted strings"]);
}

#[test]
fn a_guessed_heading_takes_no_reports_with_it() {
    let body = "# A\n## Plan\n- All tests pass\n### Next steps\n- Open a pull request\n- Merge it\n\
                ## Phases\n**Phase 4: Streaming (planned, next steps)**\n- The event viewer\n\
                ## Review\nThe requested follow-up is implemented:\n- Retries back off\n\
                ## Blockers\nNone - fix is complete and tested.\n";
    assert_eq!(open_in(body), ["Open a pull request", "Merge it", "Streaming: The event viewer"]);
}
