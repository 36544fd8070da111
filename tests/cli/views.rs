//! `generate` and `activity`.

use crate::common::{Sandbox, column, has, lacks, packaged};
use serde_json::{Value, json};

const SETTINGS: &str = "generate:\n  completions: ['evidence/done-*.json']\n  work_context: [evidence/context.json]\n  health: [health.json]\n\
    roles:\n  dba: {contracts: [docs/db.md], focus: invoices, work: [blockers]}\n";

fn project() -> Sandbox {
    let s = Sandbox::repo();
    s.write(".handoff.yaml", SETTINGS)
        .write("docs/db.md", "Never lock the ledger table.\n")
        .write("health.json", r#"{"ok": false, "db": "down"}"#);
    s.write("NEXT_STEPS.md", "1. Sign the contract\n2. [x] Buy a server\n3. Move invoices\n   - Depends on: the backup\n   - Acceptance:\n     - Totals match\n");
    s.write("evidence/done-1.json", r#"{"task_id": "T-1", "status": "ok", "summary": "Loaded the rates", "next_steps": ["Check the rates"]}"#);
    s.write(
        "evidence/done-old.json",
        r#"{"time": "2020-01-01T00:00:00Z", "summary": "Ancient work"}"#,
    )
    .write("evidence/done-2.json", "{cut");
    s.write("evidence/context.json", r#"{"task_id": "T-1", "goal": "Bill in euros", "acceptance_criteria": ["Euros are shown"]}"#).commit();
    let billing = "## Summary\nInvoices add up.\n## Decisions\n- Invoices round half up\n## Dead Ends\n- Floats for invoices\n## Blockers\n- No tax rates\n## References\n- `docs/db.md`\n";
    s.feed("new Billing --task T-1 --body-file -", billing).ok();
    s.hand_off("Search", "## Summary\nThe index is built.\n## Done\n- Built the index\n## Decisions\n- The index uses trigrams\n## Next Steps\n- Rebuild the index nightly\n");
    s.commit();
    s
}

#[test]
fn the_session_view_draws_on_every_source_and_names_those_that_fail() {
    let s = project();
    s.out("activity add --tool deploy --status failed --detail \"no host\"");
    let view = s.out("generate");
    has(
        &view,
        &[
            "## Recent work",
            "Loaded the rates",
            "## Current state",
            "## Next steps",
            "Sign the contract [NEXT_STEPS:1]",
            "Check the rates",
            "## Context",
            "Bill in euros",
        ],
    );
    has(
        view.split("## Blockers and failures").nth(1).unwrap(),
        &["No tax rates", "deploy failed: no host", "health.json"],
    );
    has(&view, &["Broken: evidence/done-2.json (not JSON", "Absent: MASTER_PLAN.md"]);
    lacks(&view, &["Ancient work", "Buy a server"]);
    has(&s.out("generate --hours 999999"), &["Ancient work"]);
    let small = s.out("generate --budget 200");
    assert!(small.chars().count() <= 800 && small.contains("Broken: "), "{small}");
    has(
        &Sandbox::new().feed("generate --activity -", "").ok().out,
        &["store (no folder of handoffs)", "git (not a repository)", "piped activity (no records)"],
    );
}

#[test]
fn each_task_gets_its_own_view() {
    let s = project();
    let view = |id: &str| s.out(&format!("generate --type task --task-id {id}"));
    has(
        &view("T-1"),
        &[
            "Bill in euros",
            "Invoices round half up",
            "Loaded the rates",
            "`docs/db.md`",
            "first\n- Blocker: No tax rates",
            "criteria\n- Euros are shown",
        ],
    );
    lacks(&view("T-1"), &["trigrams"]);
    has(&view(&s.id("nightly")), &["# Task: Rebuild the index nightly", "trigrams"]);
    lacks(&view(&s.id("nightly")), &["round half up"]);
    has(
        &view("NEXT_STEPS:3"),
        &[
            "# Task: Move invoices",
            "Floats for invoices",
            "first\n- the backup\n- Sign the contract",
            "criteria\n- Totals match",
        ],
    );
    s.feed("plan submit -", crate::plans::PLAN).ok();
    s.out("plan approve limits");
    has(&view("3"), &["Add a bucket", "criteria\n- Sixth try refused"]);
    for id in ["nothing", "NEXT_STEPS:9", "NEXT_STEPS:0"] {
        s.run(&format!("generate --type task --task-id {id}")).fails("there is no task");
    }
    assert_eq!(s.run("generate --type task").code, Some(2));
}

#[test]
fn each_role_gets_its_own_view() {
    let s = project();
    let view = |role: &str| s.out(&format!("generate --type role --role {role}"));
    for (role, own, not) in [
        ("planner", "Sign the contract", "nightly"),
        ("builder", "nightly", "Sign the"),
        ("reviewer", "Built the index", "nightly"),
        ("orchestrator", "No tax rates", "Sign the"),
    ] {
        has(&view(role), &[own]);
        lacks(&view(role), &[not]);
    }
    has(
        &view("dba"),
        &["Never lock the ledger table.", "## Recent decisions\n- Invoices round half up"],
    );
    s.run("generate --role cook").fails("orchestrator, dba");
}

#[test]
fn the_system_state_fits_its_schema() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler
        .add_resource(
            "urn:state",
            serde_json::from_slice(
                &std::fs::read(packaged("docs/system-state.schema.json")).unwrap(),
            )
            .unwrap(),
        )
        .unwrap();
    let schema = compiler.compile("urn:state", &mut schemas).unwrap();
    let s = project();
    s.write("docs/db.md", "Changed.").write("handoffs/3-bad.md", "[a](gone.md)").commit();
    s.feed("plan submit -", crate::plans::PLAN).ok();
    s.out("plan approve limits");
    let row = |status: &str| {
        json!({ "time": jiff::Timestamp::now(), "tool": "lm", "status": status, "task": null, "detail": "it's \"x\"\ny", "violations": [{ "rule": 6 }] }).to_string() + "\n"
    };
    let state = s
        .feed(
            "generate --type system-state --activity -",
            row("error")
                + &row("ok").repeat(4)
                + "{\"time\": \"2020-01-01T00:00:00Z\", \"tool\": \"old\", \"status\": \"ok\"}",
        )
        .ok()
        .json();
    for state in [&state, &Sandbox::new().json("generate --type system-state")] {
        schemas.validate(state, schema).unwrap_or_else(|error| panic!("{error:#}"));
    }
    assert!(schemas.validate(&json!({ "type": "system-state" }), schema).is_err());
    let activity = &state["activity"];
    assert_eq!(
        (&activity["count"], &activity["violations"], &activity["top_tools"][0]),
        (&json!(9), &json!(5), &json!({ "tool": "lm", "count": 5 }))
    );
    assert_eq!(
        (activity["error_rate"].as_f64(), &activity["recent"][0]["detail"]),
        (Some(1.0 / 9.0), &json!("it's \"x\"\ny"))
    );
    assert_eq!(
        state["changed_documents"],
        json!([{ "path": "docs/db.md", "handoff": "1-billing.md" }])
    );
    assert_eq!(
        [
            &state["chains"][0]["pending"],
            &state["health"]["warnings"],
            &state["open_items"]["blockers"]
        ],
        [&json!(1); 3]
    );
    assert_eq!(state["indicators"][0]["data"]["db"], "down");
    has(
        &s.out("generate --type system-state --format markdown"),
        &["## Store health", "docs/db.md [1-billing.md]"],
    );
}

#[test]
fn saved_views_have_portable_names_and_replace_nothing() {
    let s = project();
    let name = regex_lite::Regex::new(
        r"^out/(session|task-next-steps-1|role-dba|system-state)-\d{8}T\d{6}Z(-\d)?\.(md|json)\n$",
    )
    .unwrap();
    s.out("generate --out out --dry-run");
    assert!(!s.exists("out"));
    for flags in ["", "", "--task-id NEXT_STEPS:1", "--role dba", "--type system-state"] {
        let path = s.out(&format!("generate --out out {flags}"));
        assert!(name.is_match(&path), "{path}");
        has(&s.read(path.trim()), &[&jiff::Timestamp::now().to_string()[..4], "NEXT_STEPS.md"]);
    }
    assert_eq!(std::fs::read_dir(s.root.join("out")).unwrap().count(), 5);
    s.run("generate --out handoffs").fails("would be read as a handoff");
}

#[test]
fn views_follow_events_where_the_settings_say_so_and_never_get_in_the_way() {
    let s = Sandbox::new();
    s.write(".handoff.yaml", "generate.after: [results, plan-approve, session-end]")
        .feed("plan submit -", crate::plans::PLAN)
        .ok();
    s.out("plan approve limits");
    s.feed("new r --kind results --parent 1 --body-file -", "Done.").ok();
    s.feed("hook claude session-end", "{}").ok();
    let saved: Vec<String> = crate::common::tree(&s.root.join("handoffs/0-generated"))
        .into_keys()
        .map(|name| name[..4].to_owned())
        .collect();
    assert_eq!((saved, s.paths("").len()), (["sess", "sess", "task"].map(str::to_owned).into(), 2));
    s.write(".handoff.yaml", "generate: {after: [results], out: file}").write("file", "");
    has(&s.run("new r --kind results --parent 1").ok().err, &["The automatic view failed"]);
}

#[test]
fn activity_records_writes_hooks_and_other_tools_within_a_bound() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    s.feed("hook codex stop", "{}").ok();
    s.feed("activity add", "{\"tool\": \"ci\", \"status\": \"ok\"}\n\nnot json").fails("line 3");
    s.feed(
        "activity add",
        json!({ "tool": "ci", "status": "ok", "detail": crate::secrets::token() }).to_string(),
    )
    .ok();
    assert_eq!(
        column(&s.json("activity")["activity"], "tool"),
        ["handoff new", "hook codex stop", "ci"]
    );
    has(&s.out("activity"), &["ci ok: [masked"]);
    let many: Value = (0..1500)
        .map(|n| json!({ "tool": n.to_string(), "status": "ok", "detail": "x ".repeat(900) }))
        .collect();
    s.feed("activity add -", many.to_string()).ok();
    let kept = column(&s.json("activity --limit 9999")["activity"], "tool");
    assert!(kept.len() < 600 && kept.last().unwrap() == "1499", "{}", kept.len());
}
