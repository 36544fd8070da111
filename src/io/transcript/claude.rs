//! Claude Code's JSON lines.

use super::message::{self, string, sum, tagged};
use crate::model::{Event, Sink, Usage};
use crate::text::is_one_of;
use serde_json::Value;

const BOOKKEEPING: &str = "summary|file-history-snapshot|queue-operation|progress|last-prompt|ai-title|custom-title|agent-name|mode|permission-mode|pr-link";
/// Lines of the role `user` that no person typed as a request.
const INJECTED: [&str; 6] = [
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
        sink(Event::Text(said));
    }
}

/// False for a record of an unknown type.
pub fn record(record: &Value, sink: Sink) -> bool {
    let (main, attachment) = (record["isSidechain"] != true, &record["attachment"]);
    match string(&record["type"]) {
        "assistant" => reply(record, main, sink),
        "user" if main => {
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
