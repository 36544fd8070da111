//! The events that we hook into, and how each agent is told to call us at them.

use super::target::Target;
use crate::model::item::named_enum;
use serde_json::{Value, json};

/// Opens every call of ours, which is how it is known in someone's settings.
pub const CALL: &str = "handoff hook ";

named_enum! {
    /// The events, by our names.
    HookEvent {
        SessionStart = "session-start",
        Prompt = "user-prompt-submit",
        BeforeTool = "pre-tool-use",
        AfterTool = "post-tool-use",
        Stop = "stop",
        PreCompact = "pre-compact",
        SessionEnd = "session-end",
    }
}
use HookEvent::*;

/// The shape of the answers that a caller reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Claude,
    Gemini,
    Copilot,
    Vscode,
    Cursor,
    Cline,
    /// One of our own plugins.
    Plugin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Groups of hooks with a matcher for tools, and how many units of a timeout make a second.
    Grouped {
        tools: &'static str,
        per_second: u32,
    },
    Copilot,
    Cursor,
}

/// A JSON file that lists hooks.
#[derive(Clone, Copy)]
pub struct HookFile {
    pub path: &'static str,
    pub layout: Layout,
    /// The agent's name for each event.
    pub events: &'static [(&'static str, HookEvent)],
}

const CLAUDE_EVENTS: &[(&str, HookEvent)] = &[
    ("SessionStart", SessionStart),
    ("UserPromptSubmit", Prompt),
    ("PostToolUse", AfterTool),
    ("Stop", Stop),
    ("PreCompact", PreCompact),
    ("SessionEnd", SessionEnd),
];

pub const CLAUDE: HookFile = HookFile {
    path: ".claude/settings.json",
    layout: Layout::Grouped {
        tools: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|TodoWrite|TaskCreate|TaskUpdate|mcp__handoff__new",
        per_second: 1,
    },
    events: CLAUDE_EVENTS,
};

pub const CODEX: HookFile = HookFile {
    path: ".codex/hooks.json",
    // Codex reads files through its shell.
    layout: Layout::Grouped {
        tools: "Bash|apply_patch|update_plan|mcp__handoff__new",
        per_second: 1,
    },
    events: CLAUDE_EVENTS,
};

pub const GEMINI: HookFile = HookFile {
    path: ".gemini/settings.json",
    layout: Layout::Grouped {
        tools: "read_file|write_file|replace|run_shell_command|write_todos|mcp_handoff_new",
        per_second: 1000,
    },
    events: &[
        ("SessionStart", SessionStart),
        ("BeforeAgent", Prompt),
        ("AfterTool", AfterTool),
        ("AfterAgent", Stop),
        ("PreCompress", PreCompact),
        ("SessionEnd", SessionEnd),
    ],
};

pub const COPILOT: HookFile = HookFile {
    path: ".github/hooks/handoff.json",
    layout: Layout::Copilot,
    events: &[
        ("sessionStart", SessionStart),
        ("userPromptSubmitted", Prompt),
        ("preToolUse", BeforeTool),
        ("postToolUse", AfterTool),
        ("agentStop", Stop),
        ("preCompact", PreCompact),
        ("sessionEnd", SessionEnd),
    ],
};

pub const CURSOR: HookFile = HookFile {
    path: ".cursor/hooks.json",
    layout: Layout::Cursor,
    events: &[
        ("sessionStart", SessionStart),
        ("beforeSubmitPrompt", Prompt),
        ("postToolUse", AfterTool),
        ("stop", Stop),
        ("preCompact", PreCompact),
        ("sessionEnd", SessionEnd),
    ],
};

/// Each of Cline's scripts: its name, the event as the script passes it, and what that is to us.
pub const CLINE_EVENTS: [(&str, &str, HookEvent); 6] = [
    ("TaskStart", "task-start", SessionStart),
    ("TaskResume", "task-resume", SessionStart),
    ("UserPromptSubmit", "user-prompt-submit", Prompt),
    ("PostToolUse", "post-tool-use", AfterTool),
    ("TaskComplete", "task-complete", SessionEnd),
    ("PreCompact", "pre-compact", PreCompact),
];

impl HookEvent {
    /// By our name or an agent's, in any case and with any joining marks.
    pub fn named(name: &str) -> Option<Self> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '_'], "");
        let theirs = [CLAUDE, GEMINI, COPILOT, CURSOR].into_iter().flat_map(|file| file.events);
        let mut all = theirs.copied().chain(CLINE_EVENTS.map(|(name, _, event)| (name, event)));
        all.find(|(other, _)| plain(other) == plain(name)).map(|(_, event)| event)
    }
}

/// The bare call, which is what earlier versions installed.
pub fn call(target: Target, event: HookEvent) -> String {
    format!("{CALL}{target} {event}")
}

/// The call for a POSIX shell. A teammate without the program gets no error.
fn guarded(call: &str) -> String {
    format!("command -v handoff >/dev/null || exit 0; {call}")
}

fn for_powershell(call: &str) -> String {
    format!(
        "if (Get-Command handoff -ErrorAction SilentlyContinue) {{ [Console]::In.ReadToEnd() | {call} }}"
    )
}

/// The command line for the shell that the agent uses here. Claude Code uses bash everywhere.
pub fn command(target: Target, event: HookEvent) -> String {
    let call = call(target, event);
    if cfg!(windows) && target != Target::Claude { call } else { guarded(&call) }
}

impl HookFile {
    /// What goes into the list of `event`.
    pub fn entry(&self, target: Target, event: HookEvent) -> Value {
        let (call, command) = (call(target, event), command(target, event));
        // Codex allows the end of a session no more than three seconds.
        let seconds = if event == SessionEnd { 3 } else { 20 };
        match self.layout {
            Layout::Grouped { tools, per_second } => {
                let mut hook = json!({ "type": "command", "command": command, "timeout": seconds * per_second });
                if target == Target::Codex {
                    hook["commandWindows"] = call.into();
                }
                match event {
                    AfterTool => json!({ "matcher": tools, "hooks": [hook] }),
                    _ => json!({ "hooks": [hook] }),
                }
            }
            // Any failure before a tool would deny that tool.
            Layout::Copilot => json!({
                "type": "command",
                "bash": guarded(&call) + "; exit 0",
                "powershell": for_powershell(&call) + "; exit 0",
                "timeoutSec": seconds,
            }),
            Layout::Cursor => json!({ "command": command, "timeout": seconds }),
        }
    }
}

/// The file name and text of one of Cline's scripts.
pub fn cline_script(name: &str, event: &str) -> (String, String) {
    let (note, call) = ("# Written by `handoff install cline`.", format!("{CALL}cline {event}"));
    if cfg!(windows) {
        (format!("{name}.ps1"), format!("{note}\n{}\n", for_powershell(&call)))
    } else {
        (
            name.to_owned(),
            format!("#!/bin/sh\n{note}\ncommand -v handoff >/dev/null || exit 0\nexec {call}\n"),
        )
    }
}
