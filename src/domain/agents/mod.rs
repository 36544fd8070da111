//! What `install` writes for git and for each agent: text in, text out.

pub mod block;
pub mod git;
pub mod json;
pub mod rules;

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

/// An agent's project files.
pub struct Agent {
    pub target: Target,
    /// The file for the rules.
    pub rules: &'static str,
    /// Files that take the rules instead when they hold someone's text, since the agent reads them
    /// in place of `rules`, or would stop reading them once `rules` exists.
    pub rivals: &'static [&'static str],
    /// A JSON file that takes hooks in Claude Code's shape.
    pub hooks: Option<&'static str>,
    pub mcp: Registry,
    /// Paths that show that a project uses this agent.
    pub signs: &'static [&'static str],
}

const fn agent(
    target: Target,
    rules: &'static str,
    mcp: Registry,
    signs: &'static [&'static str],
) -> Agent {
    Agent { target, rules, rivals: &[], hooks: None, mcp, signs }
}

pub const AGENTS: [Agent; 9] = {
    use Registry::{ByHand, Json, Toml};
    use Target::*;
    [
        Agent {
            hooks: Some(".claude/settings.json"),
            ..agent(Claude, "CLAUDE.md", Json(".mcp.json", "mcpServers"), &["CLAUDE.md", ".claude"])
        },
        Agent {
            hooks: Some(".codex/hooks.json"),
            rivals: &["AGENTS.override.md"],
            ..agent(Codex, "AGENTS.md", Toml(".codex/config.toml"), &[".codex"])
        },
        agent(
            Cline,
            ".clinerules",
            ByHand("cline_mcp_settings.json (MCP Servers, then Configure, in Cline)"),
            &[".clinerules", ".cline"],
        ),
        agent(Agents, "AGENTS.md", ByHand("your agent's MCP settings"), &["AGENTS.md"]),
        agent(
            Cursor,
            ".cursor/rules/handoff.mdc",
            Json(".cursor/mcp.json", "mcpServers"),
            &[".cursor", ".cursorrules"],
        ),
        agent(
            Gemini,
            "GEMINI.md",
            Json(".gemini/settings.json", "mcpServers"),
            &["GEMINI.md", ".gemini"],
        ),
        agent(
            Copilot,
            ".github/copilot-instructions.md",
            Json(".vscode/mcp.json", "servers"),
            &[".github/copilot-instructions.md"],
        ),
        Agent {
            rivals: &["AGENTS.md", "CLAUDE.md"],
            ..agent(
                Opencode,
                "AGENTS.md",
                Json("opencode.json", "mcp"),
                &["opencode.json", "opencode.jsonc", ".opencode"],
            )
        },
        Agent {
            rivals: &[".roorules", ".clinerules"],
            ..agent(
                Roo,
                ".roo/rules/handoff.md",
                Json(".roo/mcp.json", "mcpServers"),
                &[".roo", ".roorules", ".roomodes"],
            )
        },
    ]
};

/// Each event that we hook into, by the agents' name for it and by ours.
pub const EVENTS: [(&str, &str); 5] = [
    ("SessionStart", "session-start"),
    ("UserPromptSubmit", "user-prompt-submit"),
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

/// Codex's settings with our server, unless they name one already.
pub fn with_toml_server(text: Option<&str>) -> Result<String, block::Fault> {
    let parse = |text: &str| {
        let fault = |error: toml_edit::TomlError| {
            (
                crate::text::line_at(text, error.span().map_or(0, |span| span.start)),
                format!(
                    "not valid TOML, or not open to another server ({})",
                    error.message().trim()
                ),
            )
        };
        toml_edit::Document::parse(text)
            .map(|settings| {
                settings.get("mcp_servers").is_some_and(|servers| servers.get("handoff").is_some())
            })
            .map_err(fault)
    };
    if parse(text.unwrap_or_default())? {
        return Ok(text.unwrap_or_default().to_owned());
    }
    let with_server =
        block::HASH.put(text, "[mcp_servers.handoff]\ncommand = \"handoff\"\nargs = [\"mcp\"]")?;
    parse(&with_server).map(|_| with_server)
}
