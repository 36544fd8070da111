//! What hooks recall in one session: each passage once, and nothing that its brief had.

use crate::domain::recall::{self, Recalled, find::Bar};
use crate::model::Result;
use crate::text::{self, tokens};
use crate::workspace::Workspace;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

pub const FOLDER: &str = "given";
/// The most tokens for one prompt or one call of a tool.
const BUDGET: usize = 300;
const MOST_FILES: usize = 8;

/// What a context holds already. A compaction empties it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Given {
    /// The words of the brief.
    brief: Option<String>,
    pub is_owed_brief: bool,
    /// What could not be delivered yet.
    pub waiting: Option<String>,
    passages: Vec<u64>,
    /// From the project's root.
    files: Vec<String>,
    tokens: usize,
}

impl Given {
    pub fn after_compaction() -> Self {
        Self { is_owed_brief: true, ..Self::default() }
    }

    pub fn add_brief(&mut self, brief: &str) {
        (self.brief, self.is_owed_brief) = (Some(text::words(brief)), false);
    }

    pub fn is_briefed(&self) -> bool {
        self.brief.is_some()
    }

    pub fn holds_brief(&self, brief: &str) -> bool {
        self.brief == Some(text::words(brief))
    }

    /// Those of `files` that belong to the project, are not the store's and were not met before.
    pub fn new_files(&mut self, ws: &Workspace, files: &[PathBuf]) -> Vec<String> {
        let mut new: Vec<String> = files.iter().filter_map(|path| ws.work_file(path)).collect();
        new.retain(|path| !self.files.contains(path));
        new.dedup();
        new.truncate(MOST_FILES);
        self.files.extend(new.iter().cloned());
        new
    }

    /// What bears strongly on `task` or on `files`, and is news.
    pub fn recall(
        &mut self,
        ws: &Workspace,
        task: &str,
        files: &[String],
    ) -> Result<Option<String>> {
        let budget = ws.settings().recall.session_budget.saturating_sub(self.tokens).min(BUDGET);
        if budget <= tokens::estimate(recall::LABEL) || (task.is_empty() && files.is_empty()) {
            return Ok(None);
        }
        let is_news = |passage: &Recalled| {
            !self.passages.contains(&passage.key())
                && !passage.is_in(self.brief.as_deref().unwrap_or_default())
        };
        let passages = ws.recall((task, files), Bar::Unasked, budget, &is_news)?;
        let text = recall::text(&passages);
        self.passages.extend(passages.iter().map(Recalled::key));
        self.tokens += tokens::estimate(&text);
        Ok((!passages.is_empty()).then_some(text))
    }
}
