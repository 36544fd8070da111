//! Hooks, called as agents call them.

use crate::common::{Sandbox, has, lacks, tree};
use crate::transcripts::{bash, prompt, usage};
use serde_json::{Value, json};

#[track_caller]
fn call(s: &Sandbox, hook: &str, payload: &Value) -> String {
    s.feed(&format!("hook {hook}"), payload.to_string()).ok().out
}

fn context(output: &str) -> String {
    serde_json::from_str::<Value>(output).unwrap()["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// The prompts, counted from 1, that brought a reminder.
fn reminders(s: &Sandbox, payload: &Value, prompts: usize) -> Vec<usize> {
    (1..=prompts).filter(|_| !call(s, "claude user-prompt-submit", payload).is_empty()).collect()
}

#[test]
fn a_huge_store_gives_a_small_brief_with_its_open_items() {
    let s = Sandbox::new();
    for n in 1..200 {
        s.write(&format!("handoffs/{n}-h.md"), format!("## Summary\nPart {n}.\n## Decisions\n- Choice \"{n}\" stands\n## Next Steps\n- Step {n}\n"));
    }
    s.write(
        "handoffs/200-big.md",
        format!(
            "## Summary\n{}\n## Next Steps\n- The urgent one\n- {}\n",
            "🎉語".repeat(7000),
            "語🎉".repeat(500)
        ),
    );
    s.write(".handoff.yaml", "brief.budget: 9000");
    let output = call(&s, "claude session-start", &json!({ "session_id": "s", "source": "clear" }));
    assert!(output.chars().count() < 8000);
    has(&context(&output), &["The urgent one", "Step 199", "Left out: ", "`handoff items`"]);
}

#[test]
fn each_agent_gets_its_own_shape_from_any_folder() {
    let s = Sandbox::repo();
    assert_eq!(call(&s, "claude session-start", &json!({})), "", "there is nothing to tell");
    s.hand_off_each("a");
    let elsewhere = s.at("../elsewhere");
    has(
        &context(&call(
            &elsewhere,
            "codex session-start",
            &json!({ "cwd": s.root, "transcript_path": null }),
        )),
        &["Follow up on a"],
    );
    has(
        &call(&s, "claude session-start", &json!({ "cursor_version": "3" })),
        &["{\"additional_context\":\"# Project brief"],
    );
    let task = json!({ "taskId": "t", "workspaceRoots": [s.root] });
    has(
        &call(&elsewhere, "cline task-start", &task),
        &["{\"cancel\":false,\"contextModification\":\"# Project brief"],
    );
    assert_eq!(
        call(&elsewhere, "cline TaskStart", &task),
        "",
        "Cline repeats the event with every prompt"
    );
}

#[test]
fn ten_prompts_bring_a_reminder_that_only_a_real_handoff_clears() {
    let (s, session) = (Sandbox::repo(), json!({ "session_id": "s", "prompt": "go on" }));
    assert_eq!(reminders(&s, &session, 9), [0; 0]);
    has(
        &context(&call(&s, "claude user-prompt-submit", &session)),
        &["10 exchanges", "rule `exchanges`", "`handoff new \"title\"`"],
    );
    assert_eq!(reminders(&s, &json!({ "session_id": "other" }), 1), [0; 0]);
    s.out("new draft");
    assert_eq!(reminders(&s, &session, 6), [5]);
    s.hand_off_each("real");
    s.out("milestone create m");
    assert_eq!(reminders(&s, &session, 11), [10]);
}

#[test]
fn a_prompt_hook_reads_only_what_is_new() {
    let s = Sandbox::new();
    let session = json!({ "session_id": "s", "transcript_path": s.root.join("t"), "context_window": { "context_window_size": 1000 } });
    let early = prompt("a").repeat(7);
    s.write("t", format!("{early}{{\"type\":\"user\",\"mess"));
    assert_eq!(reminders(&s, &session, 1), [0; 0]);
    // Were these bytes read again, seven exchanges would be gone.
    s.write(
        "t",
        format!("{}\n{}{}", "#".repeat(early.len() - 1), prompt("b").repeat(3), usage("a", 800)),
    );
    has(
        &call(&s, "claude user-prompt-submit", &session),
        &["10 exchanges", "80% of the context window"],
    );
}

#[test]
fn a_stop_is_blocked_on_request_and_at_most_once() {
    let s = Sandbox::repo();
    let session = |id: &str| json!({ "session_id": id, "stop_hook_active": false, "transcript_path": s.root.join("t") });
    s.write("t", prompt("a").repeat(12));
    assert_eq!(call(&s, "claude stop", &session("a")), "");
    s.write(".handoff.yaml", "hooks.block_stop: true");
    let replies: Vec<String> = (0..5).map(|_| call(&s, "codex stop", &session("a"))).collect();
    has(&replies[0], &["{\"decision\":\"block\",\"reason\":\"A handoff is due"]);
    assert_eq!(replies[1..].concat(), "");
    assert_eq!(s.feed("hook claude stop", "{\"session_id\": ").ok().out, "");
    std::fs::remove_dir_all(s.root.join(".git/handoff")).unwrap();
    s.write(".git/handoff", "a file in the way");
    assert_eq!(call(&s, "claude stop", &session("b")), "");
}

#[test]
fn a_snapshot_outlives_compaction_until_the_next_handoff() {
    let s = Sandbox::repo();
    s.write("t", prompt("Migrate the users table") + &bash("make migrate", true)).commit();
    let session =
        json!({ "session_id": "s", "transcript_path": s.root.join("t"), "source": "compact" });
    assert_eq!(call(&s, "claude pre-compact", &session), "");
    assert_eq!(s.git("status --porcelain"), "");
    has(
        &context(&call(&s, "claude session-start", &session)),
        &["Migrate the users table", "`make migrate` failed"],
    );
    s.hand_off_each("a");
    lacks(&s.out("resume"), &["snapshot"]);
}

#[test]
fn whatever_goes_wrong_exits_0_and_is_logged() {
    let s = Sandbox::repo();
    for line in [
        "hook",
        "hook nobody start",
        "hook claude never",
        "hook claude stop --bogus",
        "--bogus hook git post-commit",
        "hook claude stop a b",
        "hook claude stop --dir nowhere",
    ] {
        assert_eq!(s.feed(line, "{}").ok().out, "", "{line}");
    }
    has(&s.out(""), &["The hook claude never failed: there is no such event"]);
    s.hand_off_each("a");
    let run = s.write(".handoff.yaml", "a: [").feed("hook claude session-start", "{}").ok();
    has(&(run.out + &run.err), &["Follow up on a", ".handoff.yaml:1"]);
}

#[test]
fn a_dry_run_of_session_start_deletes_no_old_session() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    call(&s, "claude session-start", &json!({ "session_id": "first" }));
    let state = s.root.join(".git/handoff");
    let folder = tree(&state).into_keys().find(|path| path.ends_with("given/")).unwrap();
    for n in 0..60 {
        s.write(&format!(".git/handoff/{folder}{n:016x}.json"), "{}");
    }
    let sessions = || tree(&state.join(&folder));
    let (before, payload) = (sessions(), json!({ "session_id": "new" }));
    let dry = s.feed("--dry-run hook claude session-start", payload.to_string()).ok();
    has(&context(&dry.out), &["Follow up on a"]);
    assert_eq!(sessions(), before);
    call(&s, "claude session-start", &payload);
    assert!(sessions().len() < before.len(), "a real run does delete some");
}
