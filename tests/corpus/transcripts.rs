//! Real transcripts, against counts that share no code with the program.

use crate::common::Sandbox;
use crate::samples;
use serde_json::Value;
use std::collections::HashMap;

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

/// Exchanges, tokens in context and tokens in all.
fn count(agent: &str, text: &str) -> [u64; 3] {
    let records: Vec<Value> = match agent {
        "cline" => {
            serde_json::from_str::<Value>(text).unwrap()["messages"].as_array().unwrap().clone()
        }
        _ => text.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
    };
    let (mut exchanges, mut context, mut replies) = (0, 0, HashMap::new());
    for (n, record) in records.iter().enumerate() {
        let is_result = record.to_string().contains("\"type\":\"tool_result\"");
        let (usage, metrics, info) =
            (&record["message"]["usage"], &record["metrics"], &record["payload"]["info"]);
        exchanges += u64::from(match agent {
            "cline" => {
                record["role"] == "user" && !is_result && record["metadata"]["kind"].is_null()
            }
            "codex" => record["payload"]["type"] == "user_message",
            _ => {
                record["type"] == "user"
                    && !is_result
                    && record["isMeta"] != true
                    && record["isSidechain"] != true
            }
        });
        if usage.is_object() {
            let input = number(&usage["input_tokens"])
                + number(&usage["cache_creation_input_tokens"])
                + number(&usage["cache_read_input_tokens"]);
            context = if record["isSidechain"] == true { context } else { input };
            replies.insert(
                record["message"]["id"].to_string(),
                input + number(&usage["output_tokens"]),
            );
        } else if metrics.is_object() {
            context = number(&metrics["inputTokens"]);
            replies.insert(n.to_string(), context + number(&metrics["outputTokens"]));
        } else if info.is_object() {
            context = number(&info["last_token_usage"]["input_tokens"]);
            replies.insert(String::new(), number(&info["total_token_usage"]["total_tokens"]));
        }
    }
    [exchanges, context, replies.values().sum()]
}

#[test]
fn exchanges_and_tokens_match_an_independent_count() {
    let (s, mut compared) = (Sandbox::new(), 0);
    for agent in ["claude-code", "codex", "cline"] {
        for path in std::fs::read_dir(samples(&format!("transcripts/{agent}")))
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if !path.to_string_lossy().contains(".json") {
                continue;
            }
            let due = s.json(&format!("due --transcript \"{}\"", path.display()));
            // The composites hold placeholders, and a session's description holds no messages.
            if !path.ends_with("small.jsonl") && !path.ends_with("session.json") {
                let measured = [
                    &due["facts"]["exchanges"],
                    &due["facts"]["context_tokens"],
                    &due["transcript"]["total_tokens"],
                ]
                .map(number);
                assert_eq!(
                    measured,
                    count(agent, &std::fs::read_to_string(&path).unwrap()),
                    "{}",
                    path.display()
                );
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 8);
}
