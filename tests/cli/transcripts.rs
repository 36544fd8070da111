//! Measuring sessions. These transcripts are made up, in each agent's shape.

use crate::common::{Sandbox, has, lacks};
use serde_json::{Value, json};

pub fn prompt(text: &str) -> String {
    json!({ "type": "user", "message": { "role": "user", "content": text } }).to_string() + "\n"
}

pub fn usage(id: &str, tokens: u64) -> String {
    let usage =
        json!({ "input_tokens": 5, "cache_read_input_tokens": tokens - 5, "output_tokens": 10 });
    json!({ "type": "assistant", "message": { "id": id, "content": [], "usage": usage } })
        .to_string()
        + "\n"
}

pub fn tool(name: &str, input: Value, output: &str, failed: bool) -> String {
    let call = json!({ "type": "assistant", "message": { "content": [{ "type": "tool_use", "id": "t", "name": name, "input": input }] } });
    let result = json!({ "type": "user", "message": { "content": [{ "type": "tool_result", "tool_use_id": "t", "content": output, "is_error": failed }] } });
    format!("{call}\n{result}\n")
}

pub fn bash(command: &str, failed: bool) -> String {
    tool(
        "Bash",
        json!({ "command": command }),
        if failed { "Exit code 1\nerror: no such column" } else { "ok" },
        failed,
    )
}

fn facts(s: &Sandbox, transcript: &str) -> Value {
    s.write("t", transcript).json("due --transcript t")["facts"].take()
}

#[test]
fn only_a_persons_turns_are_exchanges_and_bad_lines_are_counted() {
    let s = Sandbox::new();
    let flagged = ["isMeta", "isSidechain", "isCompactSummary"].map(|flag| {
        json!({ "type": "user", flag: true, "message": { "content": "x" } }).to_string() + "\n"
    });
    let queued = json!({ "type": "attachment", "attachment": { "type": "queued_command", "prompt": "also this" } });
    let text = [
        prompt("one"),
        flagged.concat(),
        bash("ls", false),
        prompt("[Request interrupted by user]"),
        format!("{queued}\n{{\"type\":\"novel\"}}\nnot json\n{{\"type\":\"us"),
    ]
    .concat();
    let due = s.write("t", text).json("due --transcript t");
    assert_eq!((&due["facts"]["exchanges"], &due["transcript"]["skipped"]), (&json!(2), &json!(3)));
    s.write("t", "Just some notes.").run("due --transcript t").fails("not a transcript");
}

#[test]
fn exchanges_count_from_the_last_handoff() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "---\ncreated: 2026-01-02T12:00:00Z\n---\nText.");
    let at = |time: &str| {
        json!({ "type": "user", "timestamp": format!("2026-01-02T{time}Z"), "message": { "content": "x" } }).to_string() + "\n"
    };
    assert_eq!(
        facts(&s, &["11:00:00", "12:00:00.4", "12:00:01", "13:00:00"].map(at).concat())["exchanges"],
        2
    );
    assert_eq!(
        facts(&s, &[prompt("a"), bash("handoff new \"x\"", false), prompt("b")].concat())["exchanges"],
        1
    );
}

#[test]
fn a_failure_counts_until_its_command_passes() {
    let s = Sandbox::new();
    let failing = prompt("first")
        + &[prompt("again"), bash("cd app && cargo test db", true), bash("git status", false)]
            .concat()
            .repeat(6);
    assert_eq!(facts(&s, &failing)["debug_exchanges"], 6);
    assert_eq!(crate::rules::fired(&s, "handoff", "--transcript t"), ["debugging"]);
    assert_eq!(facts(&s, &(failing.clone() + &bash("cargo test", false)))["debug_exchanges"], 0);
    assert_eq!(facts(&s, &(failing + &prompt("something else").repeat(3)))["debug_exchanges"], 0);
    assert_eq!(facts(&s, &(prompt("a") + &bash("grep x y", true)))["debug_exchanges"], 0);
}

#[test]
fn tokens_without_a_window_give_no_percentage_and_compaction_resets_them() {
    let s = Sandbox::new();
    let long = usage("a", 190_000);
    let said = s.write("t", &long).out("due --transcript t");
    has(&said, &["Nothing is due", "context tokens 190000."]);
    lacks(&said, &["%"]);
    let compacted = long + "{\"type\":\"system\",\"subtype\":\"compact_boundary\"}\n";
    assert!(facts(&s, &compacted)["context_tokens"].is_null());
    assert_eq!(facts(&s, &(compacted + &usage("b", 20_000)))["context_tokens"], 20_000);
}

#[test]
fn relevance_is_weighed_against_the_latest_exchanges_or_a_stated_task() {
    let s = Sandbox::new();
    let themes =
        prompt("Darken the sidebar theme colours and the button borders in styles/theme.css")
            .repeat(6);
    let billing =
        prompt("Round invoice totals with VAT before charging the customer in billing/invoice.rs")
            .repeat(2);
    let shares = facts(&s, &(themes + &billing))["relevance_estimate"].take();
    assert!((0.65..0.85).contains(&shares["hardly"].as_f64().unwrap()), "{shares}");
    has(&s.out("due --transcript t"), &["A handoff is due: an estimated "]);
    assert!(
        s.json("due --transcript t --task \"sidebar theme\"")["facts"]["irrelevant"]
            .as_f64()
            .unwrap()
            < 0.3
    );
}

#[test]
fn new_fills_in_what_can_be_known_and_invents_nothing() {
    let (s, token) = (Sandbox::new(), crate::secrets::token());
    let todos = json!({ "todos": [{ "content": "Add the column", "status": "completed" }, { "content": "Backfill it", "status": "pending" }] });
    let edit = tool("Edit", json!({ "file_path": s.root.join("db/schema.sql") }), "ok", false);
    let text = [
        prompt(&format!("Decision: migrate with {token}")),
        usage("a", 50),
        usage("a", 90),
        bash("make test", true),
        edit,
        bash("make test", false),
        tool("TodoWrite", todos, "", false),
    ];
    let file = s.read(s.write("t", text.concat()).out("new Migration --transcript t").trim());
    has(&file, &["tokens: 100\n", "- Asked: \"Decision: migrate with [masked GitHub token]\""]);
    lacks(&file, &["cost:", &token]);
    assert_eq!(
        s.items(""),
        [
            "done noted: Edited `db/schema.sql`",
            "done noted: Add the column",
            "problem noted: Problem: `make test` failed with `error: no such column`. Solution: `make test` passed after edits to `db/schema.sql`.",
            "next open: Backfill it",
        ]
    );
}

/// Checks a session of two exchanges, in which `make` fails and `a.rs` is edited.
#[track_caller]
fn reads_alike(name: &str, transcript: impl AsRef<[u8]>, context_tokens: Option<u64>) -> String {
    let s = Sandbox::new();
    let facts = s.write(name, transcript).json(&format!("due --transcript {name}"))["facts"].take();
    assert_eq!(
        (&facts["exchanges"], &facts["debug_exchanges"], facts["context_tokens"].as_u64()),
        (&json!(2), &json!(2), context_tokens),
        "{name}"
    );
    let file = s.read(s.out(&format!("new x --transcript {name}")).trim());
    has(&file, &["Asked: \"Build it\"", "Asked: \"Try again\"", "Edited `a.rs`", "`make` failed"]);
    file
}

#[test]
fn codex() {
    let event = |payload: Value| json!({ "type": "event_msg", "payload": payload });
    let item = |payload: Value| json!({ "type": "response_item", "payload": payload });
    let count = event(
        json!({ "type": "token_count", "info": { "total_token_usage": { "input_tokens": 900, "output_tokens": 50 }, "last_token_usage": { "input_tokens": 500 } } }),
    );
    let lines = [
        item(
            json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": "<environment_context>" }] }),
        ),
        event(json!({ "type": "user_message", "message": "Build it" })),
        item(
            json!({ "type": "function_call", "name": "exec_command", "call_id": "1", "arguments": "{\"cmd\":\"make\"}" }),
        ),
        item(
            json!({ "type": "function_call_output", "call_id": "1", "output": "Process exited with code 2\nOutput:\nno rule" }),
        ),
        event(
            json!({ "type": "item_completed", "item": { "type": "UserMessage", "content": [{ "text": "Try again" }] } }),
        ),
        event(
            json!({ "type": "item_completed", "item": { "type": "FileChange", "changes": { "a.rs": {} } } }),
        ),
        count.clone(),
        count,
    ];
    has(
        &reads_alike("rollout.jsonl", lines.map(|line| format!("{line}\n")).concat(), Some(500)),
        &["tokens: 950\n"],
    );
}

const TURNS: [(&str, &str); 6] = [
    ("user", "<task>\nBuild it\n</task>\n<environment_details>x</environment_details>"),
    (
        "assistant",
        "A rule and a quoted name:\n\n---\n\ntext\n**User:**\n<execute_command>\n<command>make</command>\n</execute_command>",
    ),
    ("user", "[execute_command for 'make'] Result:\nCommand failed with exit code 2."),
    ("assistant", "<write_to_file>\n<path>a.rs</path>\n</write_to_file>"),
    (
        "user",
        "[write_to_file for 'a.rs'] Result:\nSaved. The user provided feedback:\n<feedback>\nTry again\n</feedback>",
    ),
    ("assistant", "Looking."),
];

#[test]
fn clines_api_history_and_markdown_export() {
    reads_alike(
        "api_conversation_history.json",
        json!(TURNS.map(
            |(role, text)| json!({ "role": role, "content": [{ "type": "text", "text": text }] })
        ))
        .to_string(),
        None,
    );
    let export = TURNS
        .map(|(role, text)| {
            format!("**{}:**\n\n{text}\n\n", if role == "user" { "User" } else { "Assistant" })
        })
        .join("---\n\n");
    let [utf8, crlf, _, bom, utf16, ..] = &crate::files::encodings(&export)[..] else { panic!() };
    [utf8, crlf, bom, utf16].iter().for_each(|saved| _ = reads_alike("cline_task.md", saved, None));
    let roo = "**User:**\n\nBuild it\n\n---\n\n**Assistant:**\n\n[Reasoning]\nHm.\n[Tool Use: execute_command]\nCommand: make\n\n---\n\n**User:**\n\n[Tool (Error)]\nno rule\n\n---\n\n\
               **Assistant:**\n\n[Tool Use: write_to_file]\nPath: a.rs\n\n---\n\n**User:**\n\n[Tool]\nSaved\n\n---\n\n**User:**\n\nTry again\n";
    reads_alike("roo_task.md", roo, None);
}

#[test]
fn clines_ui_messages_and_sessions() {
    let say = |kind: &str, text: String| json!({ "type": "say", "say": kind, "text": text });
    let request = |request: &str| {
        say("api_req_started", json!({ "request": request, "tokensIn": 10, "cacheReads": 300, "tokensOut": 5, "cost": 0.1 }).to_string())
    };
    let edit = say("tool", json!({ "tool": "newFileCreated", "path": "a.rs" }).to_string());
    let shown = json!([
        say("text", "Build it".into()),
        request(""),
        say("command", "make".into()),
        request(TURNS[2].1),
        edit,
        say("user_feedback", "Try again".into()),
        request("")
    ]);
    has(
        &reads_alike("ui_messages.json", shown.to_string(), Some(310)),
        &["tokens: 945\ncost: \"0.3\""],
    );

    let user = |block: Value| json!({ "role": "user", "content": [block] });
    let call = |name: &str, input: Value| json!({ "role": "assistant", "content": [{ "type": "tool_use", "id": "1", "name": name, "input": input }], "metrics": { "inputTokens": 400, "cacheReadTokens": 300 } });
    let result = |success: bool| {
        user(
            json!({ "type": "tool_result", "tool_use_id": "1", "content": [{ "result": "x", "success": success }] }),
        )
    };
    let said = |text: &str| {
        user(
            json!({ "type": "text", "text": format!("<user_input mode=\"act\">{text}</user_input>") }),
        )
    };
    let messages = [
        said("Build it"),
        call("run_commands", json!({ "commands": ["make"] })),
        result(false),
        said("Try again"),
        call("editor", json!({ "path": "a.rs" })),
        result(true),
    ];
    let session = format!("{:#}", json!({ "version": 1, "messages": messages }));
    reads_alike("s.messages.json", &session[..session.len() - 4], Some(400));
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

#[test]
fn geminis_repeated_messages_and_tool_results_count_once() {
    let user =
        |id: &str, text: &str| json!({ "id": id, "type": "user", "content": [{ "text": text }] });
    let reply = |status: &str| {
        let call = json!({ "id": "c", "name": "run_shell_command", "args": { "command": "make" }, "status": status });
        json!({ "id": "g", "type": "gemini", "content": "", "tokens": { "input": 700 }, "toolCalls": [call] })
    };
    let messages = [
        user("0", "<session_context>\nFolders</session_context>"),
        user("1", "<hook_context># Project brief</hook_context>\n\nFix the build"),
        reply("scheduled"),
        reply("error"),
        json!({ "id": "2", "type": "user", "content": [{ "functionResponse": { "id": "c" } }] }),
        user("1", "Fix the build"),
        user("3", "Try again"),
    ];
    let streamed =
        lines(&[json!({ "projectHash": "h" }), json!({ "$set": { "lastUpdated": "" } })])
            + &lines(&messages);
    for text in [streamed, format!("{:#}", json!({ "projectHash": "h", "messages": messages }))] {
        let facts = facts(&Sandbox::new(), &text);
        assert_eq!(
            [&facts["exchanges"], &facts["debug_exchanges"], &facts["context_tokens"]],
            [2, 2, 700]
        );
    }
}

#[test]
fn copilots_events_give_exchanges_failures_and_the_window() {
    let event = |kind: &str, data: Value| json!({ "type": kind, "data": data });
    let metrics = json!({ "metrics": { "context_token_limit": 1000.0 } });
    let facts = facts(
        &Sandbox::new(),
        &lines(&[
            event("session.start", json!({})),
            event("user.message", json!({ "content": "Fix the build" })),
            event("session.usage_record", json!({ "usage": { "inputTokens": 700 } })),
            event(
                "tool.execution_start",
                json!({ "toolCallId": "c", "toolName": "bash", "arguments": { "command": "make" } }),
            ),
            event(
                "tool.execution_complete",
                json!({ "toolCallId": "c", "shellExecution": { "exitCode": 2 }, "toolTelemetry": metrics }),
            ),
            event("user.message", json!({ "content": "Try again" })),
        ]),
    );
    let keys = ["exchanges", "debug_exchanges", "context_tokens", "context_window"];
    assert_eq!(keys.map(|key| facts[key].as_u64().unwrap()), [2, 2, 700, 1000]);
}

#[test]
fn what_no_person_typed_is_no_exchange_and_a_denial_no_failure() {
    let denied = bash("handoff new x", true)
        .replace("\"type\":\"user\"", "\"type\":\"user\",\"toolDenialKind\":\"user-rejected\"");
    let claude = prompt("a")
        + &denied
        + &prompt("<command-name>/compact</command-name>")
        + "{\"type\":\"cost-state\"}\n";
    let cline = json!({ "messages": [
        { "role": "user", "content": "a" },
        { "role": "user", "content": "A reminder", "metadata": { "userRunSpan": 0 } },
    ] });
    for text in [claude, cline.to_string()] {
        let s = Sandbox::new();
        let due = s.write("t", text).json("due --transcript t");
        assert_eq!([&due["facts"]["exchanges"], &due["facts"]["debug_exchanges"]], [1, 0]);
        assert_eq!(due["warnings"], json!([]));
    }
}

#[test]
fn json_lines_of_an_unknown_agent_are_refused_by_name() {
    let s = Sandbox::new();
    s.write(
        "other.jsonl",
        lines(&[json!({ "type": "turn", "text": "a" }), json!({ "type": "user", "text": "b" })]),
    );
    s.run("due --transcript other.jsonl").fails("other.jsonl is not a transcript of");
}
