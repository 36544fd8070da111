//! What all formats share: content blocks, tool calls and their results.

use crate::model::{Event, Sink, Todo, ToolEffect};
use crate::text::is_one_of;
use regex_lite::Regex;
use rust_decimal::Decimal;
use serde_json::Value;
use std::sync::LazyLock;

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The sum of the numbers under `keys`.
pub fn sum(value: &Value, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| value[key].as_u64()).fold(0, u64::saturating_add)
}

pub fn money(value: &Value) -> Option<Decimal> {
    format!("{:.10}", value.as_f64().filter(|cost| *cost >= 0.0)?).parse().ok()
}

/// Every string in `value`, but for images and bookkeeping.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => {
            values.iter().map(text).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
        }
        Value::Object(map) => {
            let said = map.iter().filter(|(key, _)| {
                !is_one_of(
                    key,
                    "type|source|image_url|id|signature|encrypted_content|workdir|cwd|status",
                )
            });
            said.map(|(_, value)| text(value))
                .filter(|text| !text.is_empty())
                .collect::<Vec<_>>()
                .join("\n")
        }
        _ => String::new(),
    }
}

/// What stands between `<tag …>` and `</tag>`.
pub fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let start = text
        .match_indices(&format!("<{tag}"))
        .map(|(at, open)| &text[at + open.len()..])
        .find(|rest| rest.starts_with(['>', ' ']))?;
    Some(start.split_once('>')?.1.split_once(&format!("</{tag}>"))?.0.trim())
}

/// A prompt without what hooks have put before or after it.
pub fn without_hook_context(prompt: &str) -> &str {
    let opened = prompt.trim_start().strip_prefix("<hook_context>");
    let rest = opened.and_then(|rest| rest.split_once("</hook_context>")).map(|(_, rest)| rest);
    rest.map_or(
        prompt.split("<hook_context>").next().unwrap_or(prompt).trim(),
        without_hook_context,
    )
}

/// Whether output that carries no flag reports a failure in its opening.
pub fn reads_as_failure(output: &str) -> bool {
    static FAILED: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?i)(exit code|exited with code|"exit_code")[: ]+-?[1-9]|"success": ?false|tool execution failed|error executing|verification failed"#).ok()
    });
    FAILED.as_ref().is_some_and(|failed| {
        failed.is_match(&output[..output.floor_char_boundary(400)])
            || (output.starts_with('{')
                && output.contains("\"metadata\":{\"exit_code\":")
                && !output.contains("\"exit_code\":0"))
    })
}

/// A Markdown checklist as to-dos.
pub fn checklist(text: &str) -> Vec<Todo> {
    let todo = |line: &str| {
        let (mark, text) =
            line.trim().trim_start_matches("- ").strip_prefix('[')?.split_once("] ")?;
        (mark.len() == 1)
            .then(|| Todo { text: text.to_owned(), done: mark.eq_ignore_ascii_case("x") })
    };
    text.lines().filter_map(todo).collect()
}

/// A command that is a string, or a list such as `["bash", "-lc", "make"]`.
pub fn command(value: &Value) -> String {
    match list(value) {
        [_, flag, script] if matches!(string(flag), "-c" | "-lc") => string(script).to_owned(),
        _ if value.is_string() => string(value).to_owned(),
        words => words.iter().map(string).collect::<Vec<_>>().join(" "),
    }
}

fn effect(tool: &str, input: &Value) -> ToolEffect {
    let first = |keys: &[&str]| {
        keys.iter().map(|key| &input[key]).find(|value| !value.is_null()).unwrap_or(input)
    };
    let whole = text(input);
    let patched = whole.lines().filter_map(|line| {
        ["*** Update File: ", "*** Add File: ", "*** Delete File: "]
            .iter()
            .find_map(|mark| line.strip_prefix(mark))
    });
    let patched: Vec<String> = patched.map(str::to_owned).collect();
    match tool {
        _ if !patched.is_empty() && whole.contains("*** Begin Patch") => ToolEffect::Edit(patched),
        "run_commands" if input["commands"].is_array() => ToolEffect::Run(
            list(&input["commands"]).iter().map(text).collect::<Vec<_>>().join(" && "),
        ),
        _ if is_one_of(
            tool,
            "bash|shell|powershell|shell_command|local_shell|exec_command|execute_command|run_commands|run_shell_command|run_in_terminal",
        ) =>
        {
            ToolEffect::Run(command(first(&["command", "cmd", "commands"])))
        }
        _ if is_one_of(
            tool,
            "edit|write|multiedit|notebookedit|editor|write_to_file|replace_in_file|apply_diff|insert_content|search_and_replace|edit_file|write_file|replace|create|create_file|replace_string_in_file|insert_edit_into_file|strreplace",
        ) =>
        {
            ToolEffect::Edit(
                first(&["file_path", "filePath", "path", "notebook_path"])
                    .as_str()
                    .map(str::to_owned)
                    .into_iter()
                    .collect(),
            )
        }
        _ => ToolEffect::Other,
    }
}

pub fn call(id: &str, tool: &str, input: &Value, sink: Sink) {
    let tool = tool.to_lowercase();
    let todo = |entry: &Value| Todo {
        text: ["content", "step", "description"]
            .iter()
            .find_map(|key| entry[key].as_str())
            .unwrap_or_default()
            .to_owned(),
        done: entry["status"] == "completed",
    };
    match (tool.as_str(), input["task_progress"].as_str().or(input["todos"].as_str())) {
        (_, Some(progress)) => sink(Event::Todos(checklist(progress))),
        ("todowrite" | "write_todos", _) => {
            sink(Event::Todos(list(&input["todos"]).iter().map(todo).collect()))
        }
        ("update_plan", _) => sink(Event::Todos(list(&input["plan"]).iter().map(todo).collect())),
        ("taskcreate", _) => sink(Event::TodoAdded(string(&input["subject"]).to_owned())),
        ("taskupdate", _) if input["status"] == "completed" => {
            string(&input["taskId"]).parse().into_iter().for_each(|n| sink(Event::TodoDone(n)))
        }
        _ => {}
    }
    sink(Event::Call { id: id.to_owned(), effect: effect(&tool, input), tool, input: text(input) });
}

/// Emits the tool calls, results and attachments among content blocks, and returns their text.
pub fn blocks(content: &Value, sink: Sink) -> String {
    let mut said: Vec<&str> = content.as_str().into_iter().collect();
    for block in list(content) {
        match string(&block["type"]) {
            "text" => said.push(string(&block["text"])),
            "tool_use" => call(string(&block["id"]), string(&block["name"]), &block["input"], sink),
            "tool_result" => {
                let (content, output) = (&block["content"], text(&block["content"]));
                let unsuccessful = content["success"] == false
                    || list(content).iter().any(|part| part["success"] == false)
                    || (output.starts_with('{') && output.contains("\"success\":false"));
                let failed = unsuccessful
                    || block["is_error"] == true
                    || (block["is_error"].is_null()
                        && output.starts_with('[')
                        && reads_as_failure(&output));
                sink(Event::Result {
                    id: string(&block["tool_use_id"]).to_owned(),
                    failed,
                    output,
                });
            }
            "file" => sink(Event::Text(text(block))),
            _ => {}
        }
    }
    said.join("\n")
}

pub fn has_result(content: &Value) -> bool {
    list(content).iter().any(|block| block["type"] == "tool_result")
}
