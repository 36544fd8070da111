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
fn readiness_is_status_unless_it_asks_for_something() {
    kinds_under(
        "Next Phase Readiness",
        &[
            ("done", "All six routes are registered"),
            ("done", "Build finishes in a minute"),
            ("done", "Next.js serves the shop"),
            ("done", "Throttling active on every route"),
            ("done", "Each release will get its own cache"),
            ("done", "Ready for 04-03 if planned"),
            ("done", "Works with no further set-up needed"),
            ("done", "Phase 2 complete. Ready for phase 3: billing"),
            ("next", "Phase 4 will add refunds"),
            ("next", "A manual login check is still recommended"),
            ("next", "Wire the export button"),
            ("next", "Test on a real phone"),
        ],
    );
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Next Phase Readiness\nReady for the checkout page.\n\nThe next plan will provide:\n- A receipt\n");
    has(&s.out("resume"), &["Ready for the checkout page."]);
    assert_eq!(s.open(), ["The next plan will provide: A receipt"]);
    assert_eq!(
        open_in("## Next Phase Readiness\n- [x] Schema\n- [ ] Staging keys\n"),
        ["Staging keys"]
    );
}

#[test]
fn advice_and_finished_work_among_steps_are_not_open() {
    kinds_under(
        "Next Steps",
        &[
            ("done", "The import is complete. No known bugs in it."),
            ("next", "Once the import is complete, announce it"),
            ("next", "Parser is done but the printer is not"),
            ("discovery", "Keep the two schemas in sync"),
            ("next", "Keep going with the importer"),
            ("next", "Preserve comments whenever a file is saved"),
            ("discovery", "If the timeout happens again, look at the proxy"),
            ("next", "Do not forget the changelog"),
            ("done", "Ready for 02-02-PLAN.md"),
            ("discovery", "The warning at start is harmless"),
            ("next", "Check whether the delay is acceptable"),
            ("done", "The CSV reader (already implemented)"),
            ("decision", "Team sharing is outside current scope."),
            ("reference", "See `plan.md` for details"),
            ("next", "See `plan.md`: the import is still blocked"),
            ("next", "See `later.md` for what is not yet migrated"),
        ],
    );
}

#[test]
fn risks_are_told_from_the_follow_ups_beside_them() {
    kinds_under(
        "Known limits / follow-ups",
        &[
            ("discovery", "Very large files may be slow"),
            ("next", "Very large files may be slow, so they need an index"),
            ("next", "Empty names crash the export"),
        ],
    );
    kinds_under(
        "Known Issues / Notes",
        &[
            ("discovery", "The staging data is shared"),
            ("blocker", "The export crashes on empty names"),
        ],
    );
    kinds_under(
        "风险与后续事项",
        &[
            ("next", "补充导出的集成测试"),
            ("next", "当前仍未处理空文件。"),
            ("discovery", "当前缓存只在内存中。"),
            ("discovery", "若再次超时，先看代理日志。"),
            ("discovery", "不建议继续迁移按钮样式。"),
        ],
    );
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
fn a_step_that_was_read_as_a_note_can_be_opened_or_finished() {
    let s = Sandbox::new();
    let body = "## Next Steps\n- Keep the two schemas in sync\n- Never ship without notes\n\
                ## Known Issues\n- The warning is harmless\n## Lessons\n- Pools leak\n";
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
    s.write("handoffs/1-a.md", "## Next Steps\n- Never ship without notes\n");
    let id = s.id("Never");
    s.out(&format!("drop {id} --why old"));
    s.out(&format!("reopen {id}"));
    assert_eq!(s.items(""), ["discovery noted: Never ship without notes"]);
}

#[test]
fn a_passing_word_of_need_does_not_open_a_report() {
    kinds_under(
        "Next Phase Readiness",
        &[
            ("done", "The feed now provides the totals required by the dashboard"),
            ("done", "The footer is still shown on every page"),
            ("done", "The client is ready to be called from the installer"),
            ("done", "Ready for the remaining report plans"),
            ("next", "The schema is in place but has not been migrated"),
            ("next", "The old adapters can be removed in the next plan"),
            ("next", "Cannot publish until the key arrives"),
        ],
    );
}

#[test]
fn a_line_that_makes_light_of_itself_is_open_only_if_it_also_asks() {
    kinds_under(
        "Known Issues",
        &[
            ("discovery", "`next-env.d.ts` shows as changed: harmless"),
            ("discovery", "The pool warns once at start. No action needed."),
            ("blocker", "The leak is harmless today, but grows with each tenant"),
            ("blocker", "A known limitation of the driver; replace it before launch"),
            ("decision", "Offline use is out of scope"),
            ("blocker", "The dump was not read, by design; an audit has to be booked"),
            ("done", "Lost drafts — FIXED in the sync worker"),
            ("blocker", "Lost drafts — FIXED on Linux, but not on Windows"),
        ],
    );
}

#[test]
fn details_and_routines_among_steps_are_references() {
    kinds_under(
        "Next Steps",
        &[
            ("reference", "Read `AGENTS.md` and this handoff"),
            ("next", "Read the pricing proposal and confirm the tiers"),
            ("next", "Review and commit this handoff"),
            ("reference", "Pass criteria: one redirect and one new row"),
            ("next", "Target: finish the import by Friday"),
            ("reference", "Wait for new instructions"),
        ],
    );
    kinds_under(
        "Next Session Startup",
        &[("reference", "Run `./init.sh`"), ("next", "Continue with the refund form")],
    );
    let body = "## Next Steps\n1. Run the import\n\nExpected output:\n- Forty rows\n";
    assert_eq!(open_in(body), ["Run the import"]);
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
fn steps_under_another_name_need_a_hint_and_orders() {
    let orders = "1. Rotate the key\n2. Copy the icons\n3. A last look\n";
    assert_eq!(open_in(&format!("# A\n## Before going live\n{orders}")).len(), 3);
    for heading in ["Local set-up", "How to resume", "Plan (completed)"] {
        assert!(open_in(&format!("# A\n## {heading}\n{orders}")).is_empty(), "{heading}");
    }
    assert!(open_in("# A\n## Plan\n- The key is rotated\n- The icons are copied\n").is_empty());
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
    let body = "# A\n## This slice\nThe requested follow-up is implemented:\n- Added the importer\n\
                ## Plan\n- All tests pass\n### Next steps\n- Open a pull request\n- Merge it\n\
                ## Phases\n**Phase 4: Streaming (planned, next steps)**\n- The event viewer\n\
                ## Blockers\nNone - fix is complete and tested.\n";
    assert_eq!(open_in(body), ["Open a pull request", "Merge it", "Streaming: The event viewer"]);
}

#[test]
fn new_says_which_steps_it_read_as_notes() {
    let s = Sandbox::new();
    let body = "## Summary\nA start.\n## Next Steps\n- Ship it\n- Never ship on Friday\n";
    let err = s.feed("new a --body-file -", body).ok().err;
    has(&err, &["read as `discovery`", &format!("handoff reopen {}", s.id("Friday"))]);
    lacks(&err, &[&s.id("Ship it")]);
}
