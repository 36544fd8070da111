//! Cline's stores: a session's messages, and a task's `ui_messages.json` and
//! `api_conversation_history.json`.

use super::message::{self, string, sum, tagged};
use crate::model::{Event, Sink, ToolEffect, Usage};
use jiff::Timestamp;
use serde_json::{Value, json};

/// The tags that a person's words come in.
const SPOKEN: [&str; 5] = ["task", "feedback", "user_message", "answer", "user_input"];
const XML_TOOLS: [&str; 7] = [
    "execute_command",
    "write_to_file",
    "replace_in_file",
    "apply_diff",
    "insert_content",
    "read_file",
    "update_todo_list",
];

/// A turn of the assistant, in which older models call tools with tags.
pub fn assistant_text(text: &str, sink: Sink) {
    match XML_TOOLS.iter().find_map(|tool| Some((tool, tagged(text, tool)?))) {
        Some((tool, call)) => {
            let input = ["command", "path", "task_progress", "todos"]
                .iter()
                .filter_map(|key| Some((key.to_string(), json!(tagged(call, key)?))))
                .collect();
            message::call("", tool, &Value::Object(input), sink);
        }
        None => tagged(text, "task_progress")
            .into_iter()
            .for_each(|list| sink(Event::Todos(message::checklist(list)))),
    }
    sink(Event::Text(text.to_owned()));
}

/// Emits the tool result that `text` is, if it is one.
fn result(text: &str, sink: Sink) -> bool {
    let first = text.lines().next().unwrap_or_default();
    let is_result = first.starts_with('[')
        && (first.starts_with("[Tool")
            || text[..text.floor_char_boundary(2000)].contains("] Result:"));
    if is_result {
        // What a file says is no failure of reading it.
        let failed = first.starts_with("[Tool (Error)]")
            || (!text.contains("[read_file for") && message::reads_as_failure(text));
        let output =
            text.split_once("] Result:").map_or(&text[first.len()..], |(_, output)| output);
        sink(Event::Result { id: String::new(), failed, output: output.to_owned() });
    }
    is_result
}

/// A person's words inside a tool's result, as opposed to a file that happens to hold the tag.
fn reply_within(result: &str) -> Option<&str> {
    let cues = [
        ("feedback", "feedback"),
        ("user_message", "user_message"),
        ("answer", "ask_followup_question"),
    ];
    let opening = &result[..result.floor_char_boundary(600)];
    cues.iter().find_map(|(tag, cue)| {
        tagged(result, tag).filter(|_| {
            (opening.contains(cue) || opening.starts_with(&format!("<{tag}")))
                && !opening.contains("[read_file for")
        })
    })
}

/// A turn of the role `user`, which may be a person, a tool's result or a notice.
pub fn user_text(text: &str, time: Option<Timestamp>, sink: Sink) {
    let text = text.split("<environment_details>").next().unwrap_or(text).trim();
    let is_notice = ["[ERROR]", "[TASK RESUMPTION]", "# TODO LIST", "# task_progress"]
        .iter()
        .any(|start| text.starts_with(start));
    let spoken = match result(text, sink) {
        true => reply_within(text),
        false => SPOKEN
            .iter()
            .find_map(|tag| tagged(text, tag))
            .or(Some(text).filter(|text| !text.is_empty() && !is_notice)),
    };
    spoken.into_iter().for_each(|text| sink(Event::Prompt { text: text.to_owned(), time }));
}

#[derive(Default)]
pub struct Reader {
    started: bool,
}

impl Reader {
    /// False for a record of an unknown shape.
    pub fn record(&mut self, record: &Value, sink: Sink) -> bool {
        let time =
            record["ts"].as_i64().and_then(|millis| Timestamp::from_millisecond(millis).ok());
        let first = !std::mem::replace(&mut self.started, true);
        match (string(&record["role"]), string(&record["type"])) {
            ("user", _) => user(record, time, sink),
            ("assistant", _) => assistant(record, sink),
            (_, kind @ ("say" | "ask")) => {
                shown(string(&record[kind]), string(&record["text"]), first, time, sink)
            }
            _ => return false,
        }
        true
    }
}

fn user(record: &Value, time: Option<Timestamp>, sink: Sink) {
    let content = &record["content"];
    if record["metadata"]["kind"] == "compaction_summary" {
        return sink(Event::Compacted(None));
    }
    // Attached files belong to the exchange that the prompt opens.
    let mut attached = Vec::new();
    let said = message::blocks(content, &mut |event| attached.push(event));
    // The agent's own reminders and what hooks add take the user's role too.
    if record["metadata"]["userRunSpan"] == 0 && !message::has_result(content) {
        sink(Event::Text(said));
    } else if message::has_result(content) {
        attached.into_iter().for_each(&mut *sink);
        let all = message::text(content);
        reply_within(&all)
            .into_iter()
            .for_each(|text| sink(Event::Prompt { text: text.to_owned(), time }));
    } else {
        user_text(&said, time, sink);
        attached.into_iter().for_each(sink);
    }
}

fn assistant(record: &Value, sink: Sink) {
    let said = message::blocks(&record["content"], sink);
    assistant_text(&said, sink);
    let metrics = &record["metrics"];
    // Here the input includes the cache.
    let usage = Usage {
        context: metrics["inputTokens"].as_u64(),
        spent: sum(metrics, &["inputTokens", "outputTokens"]),
        cost: message::money(&metrics["cost"]),
        ..Usage::default()
    };
    sink(Event::Usage(usage));
}

/// An entry of `ui_messages.json`.
fn shown(kind: &str, text: &str, first: bool, time: Option<Timestamp>, sink: Sink) {
    let inner = || serde_json::from_str::<Value>(text).unwrap_or_default();
    match kind {
        "task" | "user_feedback" => sink(Event::Prompt { text: text.to_owned(), time }),
        "text" if first => sink(Event::Prompt { text: text.to_owned(), time }),
        "api_req_started" => {
            let request = inner();
            result(string(&request["request"]), sink);
            // Here the input excludes the cache.
            let context = sum(&request, &["tokensIn", "cacheWrites", "cacheReads"]);
            let spent = context.saturating_add(sum(&request, &["tokensOut"]));
            sink(Event::Usage(Usage {
                context: Some(context),
                spent,
                cost: message::money(&request["cost"]),
                ..Usage::default()
            }));
        }
        "command" => message::call(
            "",
            "execute_command",
            &json!({ "command": text.trim_end_matches("REQ_APP") }),
            sink,
        ),
        "tool" => {
            let tool = inner();
            let edits = crate::text::is_one_of(
                string(&tool["tool"]),
                "editedExistingFile|newFileCreated|appliedDiff|insertContent|searchAndReplace",
            );
            let effect = if edits {
                ToolEffect::Edit(vec![string(&tool["path"]).to_owned()])
            } else {
                ToolEffect::Other
            };
            sink(Event::Call {
                id: String::new(),
                tool: "tool".to_owned(),
                effect,
                input: message::text(&tool),
            });
            // Only a call that went through is shown with its content.
            sink(Event::Result { id: String::new(), failed: false, output: String::new() });
        }
        "task_progress" => sink(Event::Todos(message::checklist(text))),
        "text" | "completion_result" | "command_output" => sink(Event::Text(text.to_owned())),
        _ => {}
    }
}
