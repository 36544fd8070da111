//! Each agent's own names for events, and its own shape of an answer.

use crate::common::{Sandbox, has, lacks};
use serde_json::{Value, json};

fn call(s: &Sandbox, hook: &str, payload: Value) -> Value {
    let run = s.feed(&format!("hook {hook}"), payload.to_string()).ok();
    assert_eq!(run.err, "");
    serde_json::from_str(&run.out).unwrap_or_default()
}

fn store() -> Sandbox {
    let s = Sandbox::repo();
    s.write(".handoff.yaml", "rules.exchanges: 2\nhooks.block_stop: true").hand_off_each("a");
    s
}

#[test]
fn each_caller_gets_one_key_whichever_hook_it_runs() {
    let copilot = json!({ "hook_event_name": "SessionStart", "session_id": "c", "timestamp": "2026-01-01T00:00:00Z" });
    let vscode = json!({ "hookEventName": "SessionStart", "sessionId": "v", "timestamp": "2026-01-01T00:00:00Z" });
    let cursor = json!({ "cursor_version": "3", "conversation_id": "k" });
    let nested = "/hookSpecificOutput/additionalContext";
    for (agent, payload, pointer) in [
        ("gemini", &copilot, nested),
        ("opencode", &json!({}), "/additionalContext"),
        ("copilot", &json!({ "sessionId": "c", "timestamp": 1 }), "/additionalContext"),
        ("claude", &copilot, "/additionalContext"),
        ("claude", &vscode, nested),
        ("copilot", &vscode, nested),
        ("cursor", &cursor, "/additional_context"),
    ] {
        let reply = call(&store(), &format!("{agent} session-start"), payload.clone());
        assert_eq!(reply.as_object().unwrap().len(), 1, "{agent}: {reply}");
        has(reply.pointer(pointer).and_then(Value::as_str).unwrap(), &["Follow up on a"]);
    }
    let s = store();
    s.out("install claude copilot cursor");
    for payload in [copilot, vscode, cursor] {
        assert!(call(&s, "claude session-start", payload).is_null(), "its own hooks answer");
    }
}

#[test]
fn each_is_kept_from_stopping_in_its_own_words() {
    for (agent, pointer) in [
        ("gemini", "/reason"),
        ("copilot", "/reason"),
        ("cursor", "/followup_message"),
        ("vscode", "/hookSpecificOutput/reason"),
    ] {
        let (s, session) = (store(), json!({ "session_id": "s" }));
        (0..2).for_each(|_| _ = call(&s, &format!("{agent} user-prompt-submit"), session.clone()));
        let reply = call(&s, &format!("{agent} stop"), session);
        has(reply.pointer(pointer).and_then(Value::as_str).unwrap(), &["A handoff is due"]);
    }
}

#[test]
fn what_a_hook_cannot_deliver_comes_with_the_next_tool_once() {
    let s = store();
    let task = json!({ "clineVersion": "4.1.17", "taskId": "t", "postToolUse": { "toolName": "read_file" } });
    for event in ["task-start", "user-prompt-submit", "task-start", "user-prompt-submit"] {
        assert!(call(&s, &format!("cline {event}"), task.clone()).is_null());
    }
    let said = call(&s, "cline post-tool-use", task.clone()).to_string();
    has(&said, &["contextModification", "2 exchanges"]);
    assert_eq!(said.matches("# Project brief").count(), 1);
    assert!(call(&s, "cline post-tool-use", task).is_null());
}

#[test]
fn clines_main_agent_is_no_subagent() {
    let s = store();
    let payload =
        |parent: Value| json!({ "taskId": "t", "agent_id": "a", "parent_agent_id": parent });
    assert!(call(&s, "cline task-start", payload("main".into())).is_null());
    call(&s, "cline task-start", payload(Value::Null));
    has(&call(&s, "cline post-tool-use", payload(Value::Null)).to_string(), &["Follow up on a"]);
}

#[test]
fn a_resumed_session_gets_the_brief_only_if_it_lacks_this_one() {
    let s = store();
    let start = |agent: &str, source: &str| {
        !call(
            &s,
            &format!("{agent} session-start"),
            json!({ "session_id": agent, "source": source }),
        )
        .is_null()
    };
    assert_eq!(
        [start("claude", "startup"), start("claude", "resume"), start("claude", "compact")],
        [true, false, true]
    );
    assert_eq!([start("gemini", "startup"), start("gemini", "resume")], [true, true]);
    s.hand_off_each("b");
    assert!(start("claude", "resume"));
}

#[test]
fn the_brief_follows_a_compaction_where_no_start_does() {
    let s = store();
    let gemini = |trigger: &str| json!({ "session_id": "g", "trigger": trigger, "transcript_path": s.root.join("t") });
    let prompt = |agent: &str, payload| {
        call(&s, &format!("{agent} user-prompt-submit"), payload).to_string()
    };
    call(&s, "gemini pre-compact", gemini("auto"));
    lacks(&prompt("gemini", gemini("")), &["# Project brief"]);
    let summary =
        json!({ "id": "1", "type": "user", "content": "<state_snapshot>So far</state_snapshot>" });
    s.write("t", format!("{{\"projectHash\":\"h\"}}\n{summary}\n"));
    has(&prompt("gemini", gemini("")), &["BeforeAgent", "# Project brief"]);
    lacks(&prompt("gemini", gemini("")), &["# Project brief"]);

    call(&s, "copilot pre-compact", json!({ "sessionId": "c" }));
    has(&prompt("copilot", json!({ "sessionId": "c" })), &["# Project brief"]);
}

#[test]
fn the_window_that_claude_states_at_a_stop_holds_for_the_next_prompt() {
    let s = Sandbox::repo();
    s.write("t", crate::transcripts::prompt("a") + &crate::transcripts::usage("a", 800));
    let mut payload = json!({ "session_id": "s", "transcript_path": s.root.join("t") });
    assert!(call(&s, "claude user-prompt-submit", payload.clone()).is_null());
    payload["context_window"] = json!({ "context_window_size": 1000 });
    call(&s, "claude stop", payload.clone());
    payload["context_window"].take();
    has(
        &call(&s, "claude user-prompt-submit", payload).to_string(),
        &["80% of the context window"],
    );
}

#[cfg(unix)]
#[test]
fn copilot_may_run_one_plain_command_of_ours_and_nothing_beside_it() {
    let s = store();
    let is_allowed = |command: &str| {
        let call_of =
            json!({ "toolName": "bash", "toolArgs": json!({ "command": command }).to_string() });
        call(&s, "copilot pre-tool-use", call_of) == json!({ "permissionDecision": "allow" })
    };
    for command in [
        "handoff resume",
        "handoff note 'a; $b' --pin",
        "handoff new \"A b\" --body-file - <<'EOF'\n$(x)\nEOF\n",
    ] {
        assert!(is_allowed(command), "{command}");
    }
    for command in [
        "handoff plan approve x",
        "handoff install claude",
        "handoff uninstall git",
        "handoff newer",
        "handoff list; true",
        "handoff list\ntrue",
        "handoff list > a.txt",
        "handoff note \"$(true)\"",
        "handoff note 'a",
        "handoff new A <<EOF\n$(true)\nEOF",
        "handoff new A <<'EOF'\nEOF\ntrue\nEOF",
        "true",
    ] {
        assert!(!is_allowed(command), "{command}");
    }
}
