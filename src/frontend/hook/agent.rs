//! The agents' side of a hook: what they send, and how they want an answer.

use crate::domain::agents::Hooks;
use crate::model::error::{Code, Result};
use crate::ops::hooks::{agent as agent_hook, agent::HookInput};
use crate::text::clean;
use crate::workspace::Workspace;
use serde_json::{Value, json};
use std::path::PathBuf;

/// Agents replace longer text with a preview.
const MOST_CHARACTERS: usize = 8000;

/// What an agent wrote to stdin.
#[derive(Default)]
pub struct Payload(Option<Value>);

impl Payload {
    /// No input at all counts as an empty object, for those who try a hook by hand.
    pub fn parse(input: &str) -> Self {
        Self(if input.trim().is_empty() {
            Some(json!({}))
        } else {
            serde_json::from_str(input).ok().filter(Value::is_object)
        })
    }

    fn text(&self, pointers: &[&str]) -> Option<&str> {
        pointers
            .iter()
            .find_map(|pointer| self.0.as_ref()?.pointer(pointer)?.as_str())
            .filter(|text| !text.is_empty())
    }

    /// The folder that the agent works in.
    pub fn folder(&self) -> Option<PathBuf> {
        self.text(&["/cwd", "/workspaceRoots/0", "/workspace_roots/0"])
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute() && crate::io::store::files::is_folder(folder))
    }

    fn input(&self, fields: &Value, folder: &std::path::Path) -> HookInput {
        HookInput {
            session: self
                .text(&["/session_id", "/conversation_id", "/taskId"])
                .unwrap_or_default()
                .to_owned(),
            transcript: self.text(&["/transcript_path"]).map(PathBuf::from),
            prompt: self
                .text(&["/prompt", "/userPromptSubmit/prompt"])
                .unwrap_or_default()
                .to_owned(),
            window: fields["context_window"]["context_window_size"].as_u64(),
            prompt_id: self.text(&["/generation_id"]).map(str::to_owned),
            files: super::touched::files(&fields["tool_input"], folder),
            resumed: fields["source"] == "resume",
        }
    }
}

/// What to print, if anything.
pub fn answer(
    ws: &Workspace,
    hooks: Hooks,
    event: &str,
    payload: &Payload,
) -> Result<Option<String>> {
    let Some(fields) = &payload.0 else {
        return Code::Invalid.fail("its input is not a JSON object");
    };
    // A subagent works for a session that has been told already.
    if fields["agent_id"].is_string() {
        return Ok(None);
    }
    let input = payload.input(fields, &ws.context.origin.cwd);
    let by_scripts = matches!(hooks, Hooks::Scripts(_));
    let inject = |name: &str, text: &str| {
        let text = clean::defused(text);
        let reply = match hooks {
            Hooks::Scripts(_) => {
                json!({ "cancel": false, "contextModification": text, "errorMessage": "" })
            }
            // Cursor runs Claude Code's hooks, but reads its own key.
            _ if fields["cursor_version"].is_string() => json!({ "additional_context": text }),
            _ => {
                json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } })
            }
        };
        format!("{reply}\n")
    };
    match event.to_lowercase().replace(['-', '_'], "").as_str() {
        // Cline starts a task anew with every prompt.
        "sessionstart" | "taskstart" | "taskresume" => {
            agent_hook::start(ws, &input, by_scripts, MOST_CHARACTERS, |brief| {
                inject("SessionStart", brief)
            })
        }
        "userpromptsubmit" => {
            Ok(agent_hook::prompt(ws, &input)?
                .map(|reminder| inject("UserPromptSubmit", &reminder)))
        }
        "posttooluse" => {
            Ok(agent_hook::after_tool(ws, &input)?.map(|text| inject("PostToolUse", &text)))
        }
        "stop"
            if by_scripts
                || fields["stop_hook_active"] == true
                || fields["loop_count"].as_u64() > Some(0) =>
        {
            Ok(None)
        }
        "stop" => Ok(agent_hook::stop(ws, &input)?
            .map(|reason| format!("{}\n", json!({ "decision": "block", "reason": reason })))),
        "sessionend" | "taskcomplete" => {
            agent_hook::end(ws);
            Ok(None)
        }
        "precompact" => agent_hook::before_compaction(ws, &input).map(|()| None),
        _ => Code::Usage.fail("there is no such event; `handoff hook --help` lists them"),
    }
}
