//! The names that `install` takes.

use crate::model::item::named_enum;

named_enum! {
    /// What can be installed.
    Target {
        Git = "git", Claude = "claude", Codex = "codex", Cline = "cline", Agents = "agents", Cursor = "cursor",
        Gemini = "gemini", Copilot = "copilot", Opencode = "opencode", Roo = "roo",
        Vscode = "vscode",
    }
}
