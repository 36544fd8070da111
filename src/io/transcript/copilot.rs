//! The events of Copilot's CLI.

use super::message::{self, string, sum};
use crate::model::{Event, Sink, Usage};
use serde_json::Value;

/// Whether a record is an event such as `user.message`. New types come with every version.
pub fn is_event(record: &Value) -> bool {
    let (kind, data) = (string(&record["type"]), &record["data"]);
    data.is_object() && (kind.contains('.') || kind == "abort")
}

/// False for a record of an unknown shape.
pub fn record(record: &Value, sink: Sink) -> bool {
    let (data, id) = (&record["data"], string(&record["data"]["toolCallId"]));
    let is_main = data["parentToolCallId"].is_null() && record["agentId"].is_null();
    match string(&record["type"]) {
        "session.usage_record" => sink(Event::Usage(Usage {
            context: data["usage"]["inputTokens"].as_u64().filter(|_| is_main),
            spent: sum(&data["usage"], &["inputTokens", "outputTokens"]),
            ..Usage::default()
        })),
        _ if !is_main => {}
        // What a skill or a hook adds names its source.
        "user.message" if data["source"].is_null() || data["source"] == "user" => {
            sink(Event::Prompt {
                text: string(&data["content"]).to_owned(),
                time: string(&record["timestamp"]).parse().ok(),
            })
        }
        "assistant.message" => sink(Event::Answer(string(&data["content"]).to_owned())),
        "tool.execution_start" => {
            message::call(id, string(&data["toolName"]), &data["arguments"], sink)
        }
        "tool.execution_complete" if data["error"]["code"] != "denied" => {
            let window = data["toolTelemetry"]["metrics"]["context_token_limit"].as_f64();
            sink(Event::Usage(Usage {
                window: window.map(|tokens| tokens as u64),
                ..Usage::default()
            }));
            let failed = data["success"] == false
                || data["shellExecution"]["exitCode"].as_i64().is_some_and(|code| code != 0);
            let output = string(data["result"].get("content").unwrap_or(&data["error"]["message"]));
            sink(Event::Result { id: id.to_owned(), failed, output: output.to_owned() });
        }
        "session.compaction_complete" if data["success"] != false => {
            sink(Event::Compacted(data["postCompactionTokens"].as_u64()))
        }
        _ => {}
    }
    is_event(record)
}
