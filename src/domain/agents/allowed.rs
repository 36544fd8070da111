//! What an agent may run without asking: reading and taking notes. Approving a plan, installing,
//! moving files and repairs stay with the user.

pub const COMMANDS: [&str; 24] = [
    "resume",
    "recall",
    "search",
    "show",
    "list",
    "items",
    "review",
    "due",
    "log",
    "load",
    "chain",
    "new",
    "note",
    "done",
    "drop",
    "keep",
    "reopen",
    "pin",
    "unpin",
    "plan list",
    "plan show",
    "plan diff",
    "plan prompt",
    "milestone list",
];

/// The MCP tools that do the same.
pub const TOOLS: [&str; 9] =
    ["resume", "recall", "search", "show", "review", "due", "items", "note", "new"];

/// How an agent is told.
#[derive(Clone, Copy, PartialEq)]
pub enum Allowance {
    Claude,
    Gemini,
    /// It has no project setting for that, so a hook answers for each call.
    Hook,
}

impl Allowance {
    /// The keys of the list in the agent's settings, and our entries in it.
    pub fn entries(self) -> Option<([&'static str; 2], Vec<String>)> {
        let (keys, commands, tool) = match self {
            Self::Claude => (
                ["permissions", "allow"],
                COMMANDS.map(|name| format!("Bash(handoff {name} *)")),
                "mcp__handoff__",
            ),
            Self::Gemini => (
                ["tools", "allowed"],
                COMMANDS.map(|name| format!("run_shell_command(handoff {name})")),
                "mcp_handoff_",
            ),
            Self::Hook => return None,
        };
        Some((
            keys,
            commands.into_iter().chain(TOOLS.map(|name| format!("{tool}{name}"))).collect(),
        ))
    }
}

/// `command` without a closing here-document whose text the shell leaves alone.
fn before_heredoc(command: &str) -> Option<&str> {
    let (first, body) = command.split_once('\n')?;
    let (line, mark) = first.rsplit_once("<<")?;
    let mark = mark.trim().strip_prefix('\'')?.strip_suffix('\'')?;
    let mut rest = body.lines().skip_while(|line| *line != mark);
    let ends_there = rest.next().is_some() && rest.next().is_none();
    (ends_there && !mark.is_empty() && mark.bytes().all(|b| b.is_ascii_alphabetic()))
        .then_some(line)
}

/// Whether a POSIX shell would run `line` as one program with literal arguments.
fn is_literal(line: &str) -> bool {
    let mut quote = None;
    let is_safe = |c: char| {
        match (quote, c) {
            (None, '\'' | '"') => quote = Some(c),
            (Some(open), _) if c == open => quote = None,
            (Some('"'), '$' | '`' | '\\' | '!') => return false,
            (Some(_), _) => {}
            (None, _) => return c.is_alphanumeric() || " -_./,:=+@%^".contains(c),
        }
        true
    };
    line.chars().all(is_safe) && quote.is_none()
}

/// Whether `command` is one call of an allowed command, and nothing else.
pub fn is_allowed(command: &str) -> bool {
    let line = before_heredoc(command.trim()).unwrap_or(command.trim());
    let is_named = |name: &&str| {
        let rest = line.strip_prefix("handoff ").and_then(|rest| rest.strip_prefix(name));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    COMMANDS.iter().any(is_named) && is_literal(line)
}
