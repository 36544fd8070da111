//! Gemini's chats. A message is written again whenever it grows, under the same id.

use super::message::{self, list, string, sum};
use crate::model::{Event, Sink, Usage};
use crate::text::hash;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::VecDeque;

const MOST_SEEN: usize = 2000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reader {
    /// The hashed ids of the latest messages and calls.
    seen: VecDeque<u64>,
}

fn said(content: &Value) -> String {
    let parts = list(content)
        .iter()
        .filter(|part| part["thought"] != true)
        .map(|part| string(&part["text"]));
    content.as_str().into_iter().chain(parts).collect()
}

impl Reader {
    fn is_new(&mut self, id: &Value) -> bool {
        let key = hash::bits(&[string(id)]);
        let is_new = id.is_null() || !self.seen.contains(&key);
        self.seen.extend(is_new.then_some(key));
        self.seen.drain(..self.seen.len().saturating_sub(MOST_SEEN));
        is_new
    }

    fn user(&mut self, record: &Value, sink: Sink) {
        let whole = said(&record["content"]);
        let text = message::without_hook_context(&whole);
        if text.is_empty() || text.starts_with("<session_context>") || !self.is_new(&record["id"]) {
            return;
        }
        sink(match message::tagged(text, "state_snapshot") {
            Some(_) => Event::Compacted(None),
            None => Event::Prompt {
                text: text.to_owned(),
                time: string(&record["timestamp"]).parse().ok(),
            },
        });
    }

    fn reply(&mut self, record: &Value, sink: Sink) {
        let tokens = &record["tokens"];
        sink(Event::Usage(Usage {
            reply: record["id"].as_str().map(str::to_owned),
            context: tokens["input"].as_u64(),
            spent: sum(tokens, &["input", "output", "thoughts"]),
            ..Usage::default()
        }));
        if self.is_new(&record["id"]) {
            sink(Event::Answer(said(&record["content"])));
        }
        for call in list(&record["toolCalls"]) {
            let status = string(&call["status"]);
            if matches!(status, "success" | "error") && self.is_new(&call["id"]) {
                let (id, output) = (string(&call["id"]), message::text(&call["result"]));
                message::call(id, string(&call["name"]), &call["args"], sink);
                let failed = status == "error"
                    || (call["name"] == "run_shell_command"
                        && output.lines().any(message::reads_as_failure));
                sink(Event::Result { id: id.to_owned(), failed, output });
            }
        }
    }

    /// False for a record of an unknown shape.
    pub fn record(&mut self, record: &Value, sink: Sink) -> bool {
        match string(&record["type"]) {
            "user" => self.user(record, sink),
            "gemini" => self.reply(record, sink),
            "info" | "warning" | "error" => {}
            _ => {
                // The header and the lines that amend it may hold whole messages.
                let messages =
                    list(&record["messages"]).iter().chain(list(&record["$set"]["messages"]));
                messages.for_each(|message| _ = self.record(message, sink));
                return ["projectHash", "$set", "$patch", "$rewindTo"]
                    .iter()
                    .any(|key| !record[key].is_null());
            }
        }
        true
    }
}
