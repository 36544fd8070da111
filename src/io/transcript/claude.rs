//! Claude Code's JSON lines.

use super::message::{self, string, sum, tagged};
use crate::model::{Event, Sink, Usage};
use crate::text::is_one_of;
use serde_json::Value;

const BOOKKEEPING: &str = "summary|file-history-snapshot|queue-operation|progress|last-prompt|ai-title|custom-title|agent-name|mode|permission-mode|pr-link|api-request|api-request-route|api-request-blob|api-request-shape|atis-latch|tools-used|call-started|cost-state";
/// Lines of the role `user` that no person typed as a request.
const INJECTED: [&str; 8] = [
    // A command that prompts the model opens with its message; those of the client itself do not.
    "<command-name>",
    "/compact",
    "[Request interrupted",
    "<local-command-",
    "<bash-",
    "<task-notification>",
    "Caveat: The messages below",
    "Stop hook feedback",
];

fn prompt(text: String, record: &Value, sink: Sink) {
    let command = tagged(&text, "command-name")
        .map(|name| format!("{name} {}", tagged(&text, "command-args").unwrap_or_default()));
    sink(Event::Prompt {
        text: command.unwrap_or(text),
        time: string(&record["timestamp"]).parse().ok(),
    });
}

fn reply(record: &Value, main: bool, sink: Sink) {
    let (message, usage) = (&record["message"], &record["message"]["usage"]);
    if message["model"] == "<synthetic>" || record["isApiErrorMessage"] == true {
        return;
    }
    let context =
        sum(usage, &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]);
    let (reply, cost) =
        (message["id"].as_str().map(str::to_owned), message::money(&record["costUSD"]));
    sink(Event::Usage(Usage {
        reply,
        context: main.then_some(context),
        window: None,
        spent: context.saturating_add(sum(usage, &["output_tokens"])),
        cost,
    }));
    if main {
        let said = message::blocks(&message["content"], sink);
        sink(Event::Answer(said));
    }
}

/// Whether only Claude Code would write this. Other agents have the types `user` and `assistant` too.
pub fn is_own(record: &Value) -> bool {
    match string(&record["type"]) {
        "user" | "assistant" => !record["message"]["content"].is_null(),
        "system" => record["subtype"] == "compact_boundary",
        "attachment" => record["attachment"].is_object(),
        other => is_one_of(other, BOOKKEEPING),
    }
}

/// False for a record of an unknown type.
pub fn record(record: &Value, sink: Sink) -> bool {
    let (main, attachment) = (record["isSidechain"] != true, &record["attachment"]);
    match string(&record["type"]) {
        "assistant" => reply(record, main, sink),
        // That the user has not allowed a tool is no failure of the work.
        "user" if main && record["toolDenialKind"].is_null() => {
            let content = &record["message"]["content"];
            let said = message::blocks(content, sink);
            let flagged = ["isMeta", "isCompactSummary"].iter().any(|flag| record[flag] == true)
                || record["origin"]["kind"] == "task-notification";
            if flagged
                || content.is_null()
                || message::has_result(content)
                || INJECTED.iter().any(|start| said.trim_start().starts_with(start))
            {
                sink(Event::Text(said));
            } else {
                prompt(said, record, sink);
            }
        }
        "attachment"
            if main
                && attachment["type"] == "queued_command"
                && attachment["commandMode"] != "task-notification"
                && attachment["isMeta"] != true =>
        {
            prompt(message::text(&attachment["prompt"]), record, sink);
        }
        "system" if main && record["subtype"] == "compact_boundary" => {
            sink(Event::Compacted(record["compactMetadata"]["postTokens"].as_u64()))
        }
        "user" | "attachment" | "system" => {}
        other => return is_one_of(other, BOOKKEEPING),
    }
    true
}
