//! What agents write to a hook's stdin. Each has its own names for the same few things.

use crate::domain::agents::hooks::Dialect;
use crate::io::{store::files, transcript::message};
use crate::model::{Event, ToolEffect};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Null if the input was no JSON object.
pub struct Payload(pub Value);

impl Payload {
    /// No input at all counts as an empty object, for those who try a hook by hand.
    pub fn parse(input: &str) -> Self {
        let parsed = crate::text::json::parse(input.as_bytes()).ok().filter(Value::is_object);
        Self(if input.trim().is_empty() { json!({}) } else { parsed.unwrap_or_default() })
    }

    fn first(&self, pointers: &[&str]) -> Option<&Value> {
        let mut values = pointers.iter().filter_map(|pointer| self.0.pointer(pointer));
        values.find(|value| !value.is_null() && *value != "")
    }

    pub fn text(&self, pointers: &[&str]) -> Option<&str> {
        self.first(pointers)?.as_str()
    }

    /// The folder that the agent works in.
    pub fn folder(&self) -> Option<PathBuf> {
        self.text(&["/cwd", "/workspaceRoots/0", "/workspace_roots/0"])
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute() && files::is_folder(folder))
    }

    pub fn session(&self) -> Option<&str> {
        self.text(&[
            "/conversation_id",
            "/session_id",
            "/sessionId",
            "/sessionContext/rootSessionId",
            "/taskId",
        ])
    }

    /// Who is calling a hook that was installed for `installed`. Several agents run Claude Code's
    /// hooks, and VS Code runs those of Copilot's CLI.
    pub fn caller(&self, installed: Dialect) -> Dialect {
        let has = |key: &str| !self.0[key].is_null();
        let transcript = self.text(&["/transcript_path"]).unwrap_or_default();
        match installed {
            _ if has("plugin") => Dialect::Plugin,
            _ if has("cursor_version") => Dialect::Cursor,
            Dialect::Claude | Dialect::Copilot if has("hookEventName") => Dialect::Vscode,
            // Claude Code and Codex send no time.
            Dialect::Claude if !has("timestamp") => Dialect::Claude,
            Dialect::Claude if transcript.contains(".gemini") => Dialect::Gemini,
            Dialect::Claude | Dialect::Copilot if transcript.contains("copilot-chat") => {
                Dialect::Vscode
            }
            Dialect::Claude => Dialect::Copilot,
            own => own,
        }
    }

    /// A subagent works for a session that has been told already. Cline gives every agent an id.
    pub fn is_from_subagent(&self, caller: Dialect) -> bool {
        self.0[if caller == Dialect::Cline { "parent_agent_id" } else { "agent_id" }].is_string()
    }

    /// What the person typed. Gemini puts what hooks have said before it, and Cline wraps it.
    pub fn prompt(&self) -> &str {
        let prompt = self.text(&["/prompt", "/userPromptSubmit/prompt"]).unwrap_or_default();
        message::tagged(prompt, "user_input").unwrap_or(message::without_hook_context(prompt))
    }

    /// The name and the arguments of the tool that was called.
    pub fn tool(&self) -> (&str, Value) {
        let name = self.text(&[
            "/tool_name",
            "/toolName",
            "/tool_call/name",
            "/tool_result/name",
            "/postToolUse/toolName",
        ]);
        let input = self.first(&[
            "/tool_input",
            "/toolArgs",
            "/tool_call/input",
            "/tool_result/input",
            "/postToolUse/parameters",
        ]);
        let input = input.cloned().unwrap_or_default();
        let inner = input.as_str().and_then(|text| serde_json::from_str(text).ok());
        (name.unwrap_or_default(), inner.unwrap_or(input))
    }

    /// What the tool did. An edit that failed is none.
    pub fn tool_events(&self) -> Vec<Event> {
        let ((name, input), mut events) = (self.tool(), Vec::new());
        let has_failed = self.first(&["/success", "/postToolUse/success"]) == Some(&json!(false))
            || self.first(&["/tool_response/error", "/tool_result/error"]).is_some();
        message::call("", name, &input, &mut |event| events.extend((!has_failed).then_some(event)));
        events
    }

    /// The command line, if the tool is a shell that quotes as POSIX does.
    pub fn command(&self) -> Option<String> {
        let is_posix = self.tool().0 != "powershell" && cfg!(unix);
        self.tool_events().into_iter().filter(|_| is_posix).find_map(|event| match event {
            Event::Call { effect: ToolEffect::Run(command), .. } => Some(command),
            _ => None,
        })
    }

    /// Copilot names its transcript only when it stops, and Cline never does.
    pub fn transcript(&self, caller: Dialect, home: Option<&Path>) -> Option<PathBuf> {
        let usual = || {
            let id = self.session().filter(|id| !id.contains(['/', '\\']))?;
            let path = match caller {
                Dialect::Copilot => format!(".copilot/session-state/{id}/events.jsonl"),
                Dialect::Cline | Dialect::Plugin => {
                    format!(".cline/data/sessions/{id}/{id}.messages.json")
                }
                _ => return None,
            };
            Some(home?.join(path)).filter(|path| files::is_regular(path))
        };
        self.text(&["/transcript_path", "/transcriptPath"]).map(PathBuf::from).or_else(usual)
    }
}
