//! Codex's rollouts.

use super::message::{self, string, sum};
use crate::model::{Event, Sink, ToolEffect, Usage};
use crate::text::hash;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reader {
    /// The last prompt's hash, and whether it came as an item. Some versions record it both ways.
    last_prompt: Option<(u64, bool)>,
    /// Usage is cumulative and repeats, so only its growth is spent.
    total: u64,
}

/// A finished command or patch, which has no separate record of its call.
fn finished(tool: &str, effect: ToolEffect, failed: bool, item: &Value, sink: Sink) {
    sink(Event::Call { id: String::new(), tool: tool.to_owned(), effect, input: String::new() });
    // The output is weighed where the model received it.
    let output = if failed {
        message::text(item.get("aggregated_output").unwrap_or(&item["stderr"]))
    } else {
        String::new()
    };
    sink(Event::Result { id: String::new(), failed, output });
}

impl Reader {
    fn prompt(&mut self, text: String, as_item: bool, record: &Value, sink: Sink) {
        let key = hash::bits(&[&text]);
        if self.last_prompt.take() != Some((key, !as_item)) {
            self.last_prompt = Some((key, as_item));
            sink(Event::Prompt { text, time: string(&record["timestamp"]).parse().ok() });
        }
    }

    fn event(&mut self, record: &Value, sink: Sink) {
        let payload = &record["payload"];
        let item = if payload["type"] == "item_completed" { &payload["item"] } else { payload };
        match string(&item["type"]) {
            "user_message" => self.prompt(string(&item["message"]).to_owned(), false, record, sink),
            "UserMessage" => self.prompt(
                message::list(&item["content"]).iter().map(|part| string(&part["text"])).collect(),
                true,
                record,
                sink,
            ),
            "CommandExecution" | "exec_command_end" => finished(
                "shell",
                ToolEffect::Run(message::command(&item["command"])),
                item["exit_code"].as_i64().is_some_and(|code| code != 0),
                item,
                sink,
            ),
            "FileChange" | "patch_apply_end" => {
                let paths = item["changes"]
                    .as_object()
                    .into_iter()
                    .flat_map(|changes| changes.keys().cloned())
                    .collect();
                finished(
                    "apply_patch",
                    ToolEffect::Edit(paths),
                    item["success"] == false || item["status"] == "failed",
                    item,
                    sink,
                );
            }
            "token_count" if item["info"].is_object() => {
                let info = &item["info"];
                let total = sum(&info["total_token_usage"], &["input_tokens", "output_tokens"])
                    .max(self.total);
                let (context, window) = (
                    info["last_token_usage"]["input_tokens"].as_u64(),
                    info["model_context_window"].as_u64(),
                );
                sink(Event::Usage(Usage {
                    context,
                    window,
                    spent: total - self.total,
                    ..Usage::default()
                }));
                self.total = total;
            }
            _ => {}
        }
    }

    /// False for a record of an unknown type.
    pub fn record(&mut self, record: &Value, sink: Sink) -> bool {
        let payload = &record["payload"];
        let id = string(&payload["call_id"]);
        match (string(&record["type"]), string(&payload["type"])) {
            ("event_msg", _) => self.event(record, sink),
            ("response_item", "message") if payload["role"] == "assistant" => {
                sink(Event::Answer(message::text(&payload["content"])))
            }
            ("response_item", "function_call" | "custom_tool_call") => {
                let input = payload.get("arguments").unwrap_or(&payload["input"]);
                message::call(
                    id,
                    string(&payload["name"]),
                    &serde_json::from_str(string(input)).unwrap_or_else(|_| input.clone()),
                    sink,
                );
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                let output = message::text(&payload["output"]);
                // A command that is still running has neither passed nor failed.
                match output[..output.floor_char_boundary(200)]
                    .contains("Process running with session")
                {
                    true => sink(Event::Text(output)),
                    false => sink(Event::Result {
                        id: id.to_owned(),
                        failed: message::reads_as_failure(&output),
                        output,
                    }),
                }
            }
            ("compacted", _) => sink(Event::Compacted(None)),
            (
                "session_meta" | "turn_context" | "token_usage_record" | "world_state"
                | "response_item",
                _,
            ) => {}
            _ => return false,
        }
        true
    }
}
