//! What `install` writes for git and for each agent: text in, text out.

pub mod block;
pub mod git;
pub mod json;
pub mod rules;
pub mod toml;

use crate::config::template::Template;
use crate::model::item::named_enum;

named_enum! {
    /// What can be installed.
    Target {
        Git = "git", Claude = "claude", Codex = "codex", Cline = "cline", Agents = "agents", Cursor = "cursor",
        Gemini = "gemini", Copilot = "copilot", Opencode = "opencode", Roo = "roo",
    }
}

/// Where an agent learns of an MCP server.
#[derive(Clone, Copy)]
pub enum Registry {
    /// A JSON file, and the key that holds its servers.
    Json(&'static str, &'static str),
    Toml(&'static str),
    /// It has no project file for that; this says where to go instead.
    ByHand(&'static str),
}

/// How an agent is told to call our hooks, which also decides the shape of their answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Hooks {
    /// In a JSON file of Claude Code's shape.
    Settings(&'static str),
    /// By a script for each event, in the first of these folders that the project allows.
    Scripts([&'static str; 2]),
}

/// All that differs between agents.
pub struct Agent {
    pub target: Target,
    /// The file for the rules.
    pub rules: &'static str,
    /// What a new file of rules must open with.
    pub rules_header: Option<&'static str>,
    /// A file that the agent stops reading once `rules` exists, unless that imports it.
    pub imports: Option<&'static str>,
    /// Files that take the rules instead when they hold someone's text, since the agent reads them
    /// in place of `rules`, or would stop reading them once `rules` exists.
    pub rivals: &'static [&'static str],
    pub hooks: Option<Hooks>,
    pub mcp: Registry,
    /// Whether its planner submits through the server, and cannot bring its own.
    pub needs_mcp: bool,
    /// Whether its JSON files may hold comments.
    pub allows_comments: bool,
    /// The folder and the template of its read-only planner.
    pub planner: Option<(&'static str, Template)>,
    /// What the user has to do after installing.
    pub note: Option<&'static str>,
    /// Paths that show that a project uses this agent.
    pub signs: &'static [&'static str],
}

/// Any agent that reads `AGENTS.md`. The others are described by how they differ from it.
const PLAIN: Agent = Agent {
    target: Target::Agents,
    rules: "AGENTS.md",
    rules_header: None,
    imports: None,
    rivals: &[],
    hooks: None,
    mcp: Registry::ByHand("your agent's MCP settings"),
    needs_mcp: false,
    allows_comments: false,
    planner: None,
    note: None,
    signs: &["AGENTS.md"],
};

pub const AGENTS: &[Agent] = &[
    Agent {
        target: Target::Claude,
        rules: "CLAUDE.md",
        imports: Some("AGENTS.md"),
        hooks: Some(Hooks::Settings(".claude/settings.json")),
        mcp: Registry::Json(".mcp.json", "mcpServers"),
        planner: Some((".claude/agents", Template::PLANNER_CLAUDE)),
        signs: &["CLAUDE.md", ".claude"],
        ..PLAIN
    },
    Agent {
        target: Target::Codex,
        rivals: &["AGENTS.override.md"],
        hooks: Some(Hooks::Settings(".codex/hooks.json")),
        mcp: Registry::Toml(".codex/config.toml"),
        note: Some("Codex skips new hooks until you trust them with /hooks."),
        signs: &[".codex"],
        ..PLAIN
    },
    Agent {
        target: Target::Cline,
        rules: ".clinerules",
        hooks: Some(Hooks::Scripts([".clinerules/hooks", ".cline/hooks"])),
        mcp: Registry::ByHand("cline_mcp_settings.json (MCP Servers, then Configure, in Cline)"),
        signs: &[".clinerules", ".cline"],
        ..PLAIN
    },
    PLAIN,
    Agent {
        target: Target::Cursor,
        rules: ".cursor/rules/handoff.mdc",
        // Without this, Cursor applies a rule only on request.
        rules_header: Some(
            "---\ndescription: Project memory, kept with handoff\nalwaysApply: true\n---\n",
        ),
        mcp: Registry::Json(".cursor/mcp.json", "mcpServers"),
        signs: &[".cursor", ".cursorrules"],
        ..PLAIN
    },
    Agent {
        target: Target::Gemini,
        rules: "GEMINI.md",
        mcp: Registry::Json(".gemini/settings.json", "mcpServers"),
        allows_comments: true,
        signs: &["GEMINI.md", ".gemini"],
        ..PLAIN
    },
    Agent {
        target: Target::Copilot,
        rules: ".github/copilot-instructions.md",
        mcp: Registry::Json(".vscode/mcp.json", "servers"),
        allows_comments: true,
        signs: &[".github/copilot-instructions.md"],
        ..PLAIN
    },
    Agent {
        target: Target::Opencode,
        rivals: &["AGENTS.md", "CLAUDE.md"],
        mcp: Registry::Json("opencode.json", "mcp"),
        needs_mcp: true,
        allows_comments: true,
        planner: Some((".opencode/agents", Template::PLANNER_OPENCODE)),
        signs: &["opencode.json", "opencode.jsonc", ".opencode"],
        ..PLAIN
    },
    Agent {
        target: Target::Roo,
        rules: ".roo/rules/handoff.md",
        rivals: &[".roorules", ".clinerules"],
        mcp: Registry::Json(".roo/mcp.json", "mcpServers"),
        signs: &[".roo", ".roorules", ".roomodes"],
        ..PLAIN
    },
];

/// The hooks of the agent with this name, if it has any.
pub fn hooks_of(name: &str) -> Option<Hooks> {
    AGENTS.iter().find(|agent| agent.target.name() == name)?.hooks
}

/// Each event that we hook into, by the agents' name for it and by ours.
pub const EVENTS: [(&str, &str); 6] = [
    ("SessionStart", "session-start"),
    ("UserPromptSubmit", "user-prompt-submit"),
    ("PostToolUse", "post-tool-use"),
    ("Stop", "stop"),
    ("PreCompact", "pre-compact"),
    ("SessionEnd", "session-end"),
];
pub const CLINE_EVENTS: [(&str, &str); 5] = [
    ("TaskStart", "task-start"),
    ("TaskResume", "task-resume"),
    ("UserPromptSubmit", "user-prompt-submit"),
    ("TaskComplete", "task-complete"),
    ("PreCompact", "pre-compact"),
];

/// The file name and text of one of Cline's hooks.
pub fn cline_hook(name: &str, event: &str) -> (String, String) {
    let note = "# Written by `handoff install cline`.";
    if cfg!(windows) {
        (
            format!("{name}.ps1"),
            format!(
                "{note}\nif (Get-Command handoff -ErrorAction SilentlyContinue) {{ [Console]::In.ReadToEnd() | handoff hook cline {event} }}\n"
            ),
        )
    } else {
        (
            name.to_owned(),
            format!(
                "#!/bin/sh\n{note}\ncommand -v handoff >/dev/null || exit 0\nexec handoff hook cline {event}\n"
            ),
        )
    }
}
