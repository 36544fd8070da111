//! The agents' side of a hook: which operation an event calls, and how each wants its answer.

use super::{payload::Payload, touched};
use crate::domain::agents::hooks::{Dialect, HookEvent};
use crate::domain::agents::{Agent, Target, allowed};
use crate::model::{Code, Event, Result};
use crate::ops::hooks::agent::{self as ops, HookInput, Reach, Start};
use crate::ops::install::edits::Edits;
use crate::text::clean;
use crate::workspace::Workspace;
use serde_json::{Value, json};

/// The agent that speaks `dialect`, where only one does.
fn speaker(dialect: Dialect) -> Option<&'static Agent> {
    match dialect {
        Dialect::Gemini => Target::Gemini.agent(),
        Dialect::Copilot | Dialect::Vscode => Target::Copilot.agent(),
        Dialect::Cursor => Target::Cursor.agent(),
        Dialect::Claude | Dialect::Cline | Dialect::Plugin => None,
    }
}

/// Whether the same event also reaches us by a better way: the caller's own hooks, or our plugin.
fn is_echo(ws: &Workspace, installed: &Agent, caller: Dialect, payload: &Payload) -> bool {
    let is_cline_cli = caller == Dialect::Cline && payload.0["agent_id"].is_string();
    let better = speaker(caller).filter(|own| own.target != installed.target);
    better
        .or(is_cline_cli.then_some(installed))
        .is_some_and(|agent| Edits::new(ws).has_hooks(agent))
}

/// Whether the answer to `event` gets to the model.
fn reach(caller: Dialect, event: HookEvent, payload: &Payload) -> Reach {
    let major = payload
        .text(&["/clineVersion"])
        .and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    match (caller, event) {
        (_, HookEvent::AfterTool) => Reach::Now,
        (Dialect::Cline, _) if payload.0["agent_id"].is_string() => Reach::Doubtful,
        (Dialect::Cline, _) if major >= Some(4) => Reach::WithNextTool,
        (Dialect::Vscode, HookEvent::Prompt) => Reach::WithNextTool,
        _ => Reach::Now,
    }
}

fn context(caller: Dialect, event: HookEvent, text: &str) -> Value {
    let text = clean::defused(text);
    let name = match (caller, event) {
        (Dialect::Gemini, HookEvent::Prompt) => "BeforeAgent",
        (Dialect::Gemini, HookEvent::AfterTool) => "AfterTool",
        (_, HookEvent::Prompt) => "UserPromptSubmit",
        (_, HookEvent::AfterTool) => "PostToolUse",
        _ => "SessionStart",
    };
    match caller {
        Dialect::Cline => {
            json!({ "cancel": false, "contextModification": text, "errorMessage": "" })
        }
        Dialect::Cursor => json!({ "additional_context": text }),
        Dialect::Copilot | Dialect::Plugin => json!({ "additionalContext": text }),
        // One more key at the top would void the reply for Codex.
        Dialect::Claude | Dialect::Gemini | Dialect::Vscode => {
            json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } })
        }
    }
}

/// How `caller` is kept from stopping; `None` if it cannot be, or was already.
fn blocker(caller: Dialect, payload: &Payload) -> Option<fn(String) -> Value> {
    if payload.0["stop_hook_active"] == true || payload.0["loop_count"].as_u64() > Some(0) {
        return None;
    }
    Some(match caller {
        Dialect::Cline | Dialect::Plugin => return None,
        Dialect::Claude | Dialect::Copilot => {
            |reason| json!({ "decision": "block", "reason": reason })
        }
        Dialect::Gemini => |reason| json!({ "decision": "deny", "reason": reason }),
        Dialect::Cursor => |reason| json!({ "followup_message": reason }),
        Dialect::Vscode => {
            |reason| json!({ "hookSpecificOutput": { "hookEventName": "Stop", "decision": "block", "reason": reason } })
        }
    })
}

fn permission(caller: Dialect, payload: &Payload) -> Option<Value> {
    let is_ours = |tool: &&str| {
        ["handoff-", "mcp_handoff_"]
            .iter()
            .any(|server| payload.tool().0.strip_prefix(server) == Some(tool))
    };
    let is_allowed = allowed::TOOLS.iter().any(is_ours)
        || payload.command().is_some_and(|line| allowed::is_allowed(&line));
    match caller {
        Dialect::Copilot if is_allowed => Some(json!({ "permissionDecision": "allow" })),
        Dialect::Vscode if is_allowed => Some(
            json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": "allow" } }),
        ),
        _ => None,
    }
}

/// What to print, if anything. `name` is the agent that the hook was installed for.
pub fn answer(
    ws: &Workspace,
    (name, installed): (&str, &Agent),
    event: &str,
    payload: &Payload,
) -> Result<Option<Value>> {
    let fields = &payload.0;
    if fields.is_null() {
        return Code::Invalid.fail("its input is not a JSON object");
    }
    let event = HookEvent::named(event).ok_or_else(|| {
        Code::Usage.error("there is no such event; `handoff hook --help` lists them")
    })?;
    let own =
        installed.dialect.filter(|_| name != Target::Vscode.name()).unwrap_or(Dialect::Vscode);
    let caller = payload.caller(own);
    if event == HookEvent::BeforeTool {
        return Ok(permission(caller, payload));
    } else if payload.is_from_subagent(caller) || is_echo(ws, installed, caller, payload) {
        return Ok(None);
    }
    let answer = payload.text(&[
        "/last_assistant_message",
        "/prompt_response",
        "/taskComplete/taskMetadata/result",
    ]);
    let input = HookInput {
        session: payload.session().unwrap_or_default().to_owned(),
        agent: speaker(caller).unwrap_or(installed).target.name(),
        transcript: payload.transcript(caller, ws.context.origin.home.as_deref()),
        window: fields["context_window"]["context_window_size"].as_u64(),
        events: match event {
            HookEvent::Prompt => {
                vec![Event::Prompt { text: payload.prompt().to_owned(), time: None }]
            }
            HookEvent::AfterTool => payload.tool_events(),
            _ => Vec::from_iter(answer.map(|text| Event::Answer(text.to_owned()))),
        },
        reach: reach(caller, event, payload),
    };
    let text = match event {
        HookEvent::SessionStart => {
            let start = match fields["source"].as_str() {
                // Cline starts a task anew with every prompt.
                _ if caller == Dialect::Cline => Start::Repeated,
                Some("resume") if matches!(caller, Dialect::Gemini | Dialect::Copilot) => {
                    Start::ResumedBare
                }
                Some("resume") => Start::Resumed,
                Some("compact") => Start::Compacted,
                _ => Start::Fresh,
            };
            ops::start(ws, &input, start)?
        }
        HookEvent::Prompt => {
            // Gemini's only sure sign of a compaction is in its transcript.
            let watches = caller == Dialect::Gemini;
            ops::prompt(ws, &input, payload.prompt(), payload.text(&["/generation_id"]), watches)?
        }
        HookEvent::AfterTool => {
            ops::after_tool(ws, &input, &touched::files(&payload.tool().1, &ws.context.origin.cwd))?
        }
        HookEvent::Stop => {
            let block = blocker(caller, payload);
            return Ok(ops::stop(ws, &input, block.is_some())?
                .zip(block)
                .map(|(reason, block)| block(reason)));
        }
        // Gemini announces one before every request, whether or not it follows.
        HookEvent::PreCompact if caller == Dialect::Gemini && fields["trigger"] != "manual" => None,
        HookEvent::PreCompact => ops::before_compaction(ws, &input).map(|()| None)?,
        // Cline completes a task with every answer.
        HookEvent::SessionEnd => ops::end(ws, &input, caller != Dialect::Cline).map(|()| None)?,
        HookEvent::BeforeTool => None,
    };
    Ok(text.map(|text| context(caller, event, &text)))
}
