//! What a change set did, or would do.

use serde::Serialize;

/// One file that a command changed, or would change.
#[derive(Clone, Debug, Serialize)]
pub struct Changed {
    pub action: &'static str,
    /// From the store's root.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The step with paths from the current folder.
    #[serde(skip)]
    pub shown: String,
}

/// The outcome of a change set.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Applied {
    pub dry_run: bool,
    pub changes: Vec<Changed>,
    pub staged: bool,
}

impl Applied {
    /// This and a later change of the same command.
    pub fn then(self, next: Self) -> Self {
        Self {
            changes: [self.changes, next.changes].concat(),
            staged: self.staged || next.staged,
            ..next
        }
    }

    /// A line for each file. A dry run and the real one list the same lines.
    pub fn lines(&self) -> String {
        let lines: String = self
            .changes
            .iter()
            .map(|change| format!("  {:<6} {}\n", change.action, change.shown))
            .collect();
        lines + if self.dry_run { "Dry run: nothing was changed.\n" } else { "" }
    }

    /// `done`, or in a dry run `would`.
    pub fn tense<'a>(&self, done: &'a str, would: &'a str) -> &'a str {
        if self.dry_run { would } else { done }
    }
}
