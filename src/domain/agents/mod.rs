//! What `install` writes for git and for each agent: text in, text out.

pub mod allowed;
pub mod block;
pub mod git;
pub mod hooks;
pub mod json;
pub mod rules;
mod target;
pub mod toml;

pub use target::Target;

use crate::config::template::Template;
use allowed::Allowance;
use hooks::{Dialect, HookFile};

/// Where an agent learns of an MCP server.
#[derive(Clone, Copy, PartialEq)]
pub enum Registry {
    /// A JSON file, and the key that holds its servers.
    Json(&'static str, &'static str),
    Toml(&'static str),
    /// It has no project file for that; this is what to tell the user.
    ByHand(&'static str),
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
    /// Other agents' files of rules that it reads as well.
    pub also_reads: &'static [&'static str],
    /// Files that take the rules instead when they hold someone's text, since the agent reads them
    /// in place of `rules`, or would stop reading them once `rules` exists.
    pub rivals: &'static [&'static str],
    /// How it wants its hooks answered, if it has any.
    pub dialect: Option<Dialect>,
    pub hook_file: Option<HookFile>,
    /// A script for each event goes into the first of these folders that the project allows.
    pub scripts: Option<[&'static str; 2]>,
    /// The path and the text of a plugin that calls the hooks.
    pub plugin: Option<(&'static str, &'static str)>,
    /// Whether it is sure to pass on the reminders, so that it need not call `due` itself.
    pub is_reminded: bool,
    /// How it is told not to ask before our commands.
    pub allowance: Option<Allowance>,
    pub mcp: &'static [Registry],
    /// Whether its planner submits through the server, and cannot bring its own.
    pub needs_mcp: bool,
    /// Whether its JSON files may hold comments.
    pub allows_comments: bool,
    /// The folder and the template of its read-only planner.
    pub planner: Option<(&'static str, Template)>,
    /// The folder that it loads skills from.
    pub skills: Option<&'static str>,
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
    also_reads: &[],
    rivals: &[],
    dialect: None,
    hook_file: None,
    scripts: None,
    plugin: None,
    is_reminded: false,
    allowance: None,
    mcp: &[Registry::ByHand(
        "For MCP, add this to your agent's MCP settings for this project:\n  {\"mcpServers\":{\"handoff\":{\"command\":\"handoff\",\"args\":[\"mcp\"]}}}",
    )],
    needs_mcp: false,
    allows_comments: false,
    planner: None,
    skills: None,
    note: None,
    signs: &["AGENTS.md"],
};

const HOOKED: Agent = Agent { is_reminded: true, skills: Some(".agents/skills"), ..PLAIN };

pub const AGENTS: &[Agent] = &[
    Agent {
        target: Target::Claude,
        rules: "CLAUDE.md",
        imports: Some("AGENTS.md"),
        dialect: Some(Dialect::Claude),
        hook_file: Some(hooks::CLAUDE),
        allowance: Some(Allowance::Claude),
        mcp: &[Registry::Json(".mcp.json", "mcpServers")],
        planner: Some((".claude/agents", Template::PLANNER_CLAUDE)),
        skills: Some(".claude/skills"),
        signs: &["CLAUDE.md", ".claude"],
        ..HOOKED
    },
    Agent {
        target: Target::Codex,
        rivals: &["AGENTS.override.md"],
        dialect: Some(Dialect::Claude),
        hook_file: Some(hooks::CODEX),
        mcp: &[Registry::Toml(".codex/config.toml")],
        note: Some(
            "Codex reads .codex/ only in a project that you trust, and skips new or changed hooks until you trust them with /hooks.",
        ),
        signs: &[".codex"],
        ..HOOKED
    },
    Agent {
        target: Target::Cline,
        rules: ".clinerules",
        dialect: Some(Dialect::Cline),
        scripts: Some([".clinerules/hooks", ".cline/hooks"]),
        plugin: Some((".cline/plugins/handoff.js", include_str!("../../../plugins/cline.js"))),
        mcp: &[Registry::ByHand(
            "Cline shares one MCP server among all projects, so none is offered: it runs the commands in its shell. Remove any `handoff` entry from cline_mcp_settings.json.",
        )],
        signs: &[".clinerules", ".cline"],
        ..HOOKED
    },
    PLAIN,
    Agent {
        target: Target::Cursor,
        rules: ".cursor/rules/handoff.mdc",
        // Without this, Cursor applies a rule only on request.
        rules_header: Some(
            "---\ndescription: Project memory, kept with handoff\nalwaysApply: true\n---\n",
        ),
        dialect: Some(Dialect::Cursor),
        hook_file: Some(hooks::CURSOR),
        is_reminded: false,
        mcp: &[Registry::Json(".cursor/mcp.json", "mcpServers")],
        signs: &[".cursor", ".cursorrules"],
        ..HOOKED
    },
    Agent {
        target: Target::Gemini,
        rules: "GEMINI.md",
        dialect: Some(Dialect::Gemini),
        hook_file: Some(hooks::GEMINI),
        allowance: Some(Allowance::Gemini),
        mcp: &[Registry::Json(".gemini/settings.json", "mcpServers")],
        allows_comments: true,
        note: Some("Gemini reads .gemini/ only in a folder that you trust."),
        signs: &["GEMINI.md", ".gemini"],
        ..HOOKED
    },
    Agent {
        target: Target::Copilot,
        rules: ".github/copilot-instructions.md",
        also_reads: &["AGENTS.md", "CLAUDE.md", "GEMINI.md"],
        dialect: Some(Dialect::Copilot),
        hook_file: Some(hooks::COPILOT),
        allowance: Some(Allowance::Hook),
        // The first is VS Code's, and the second the CLI's.
        mcp: &[
            Registry::Json(".vscode/mcp.json", "servers"),
            Registry::Json(".mcp.json", "mcpServers"),
        ],
        allows_comments: true,
        signs: &[".github/copilot-instructions.md"],
        ..HOOKED
    },
    Agent {
        target: Target::Opencode,
        rivals: &["AGENTS.md", "CLAUDE.md"],
        dialect: Some(Dialect::Plugin),
        plugin: Some((
            ".opencode/plugins/handoff.js",
            include_str!("../../../plugins/opencode.js"),
        )),
        mcp: &[Registry::Json("opencode.json", "mcp")],
        needs_mcp: true,
        allows_comments: true,
        planner: Some((".opencode/agents", Template::PLANNER_OPENCODE)),
        signs: &["opencode.json", "opencode.jsonc", ".opencode"],
        ..HOOKED
    },
    Agent {
        target: Target::Roo,
        rules: ".roo/rules/handoff.md",
        rivals: &[".roorules", ".clinerules"],
        mcp: &[Registry::Json(".roo/mcp.json", "mcpServers")],
        signs: &[".roo", ".roorules", ".roomodes"],
        ..PLAIN
    },
];

impl Target {
    /// `None` for git. Copilot in VS Code reads the same files as its CLI.
    pub fn agent(self) -> Option<&'static Agent> {
        let target = if self == Self::Vscode { Self::Copilot } else { self };
        AGENTS.iter().find(|agent| agent.target == target)
    }
}

/// The agent with this name, if it has hooks.
pub fn with_hooks(name: &str) -> Option<&'static Agent> {
    name.parse::<Target>().ok()?.agent().filter(|agent| agent.dialect.is_some())
}
