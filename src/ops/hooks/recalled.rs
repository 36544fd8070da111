//! What hooks recall in one session: each passage once, and nothing that its brief had.

use crate::domain::recall::{self, Recalled, find::Bar};
use crate::model::Result;
use crate::text::{self, paths, tokens};
use crate::workspace::Workspace;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The most tokens for one prompt or one call of a tool.
const BUDGET: usize = 300;
const MOST_FILES: usize = 8;

/// What a context holds already. A compaction empties it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Given {
    /// The words of the brief.
    brief: String,
    passages: Vec<u64>,
    /// From the project's root.
    files: Vec<String>,
    tokens: usize,
}

impl Given {
    pub fn add_brief(&mut self, brief: &str) {
        self.brief = text::words(brief);
    }

    /// Those of `files` that belong to the project, are not the store's and were not met before.
    pub fn new_files(&mut self, ws: &Workspace, files: &[PathBuf]) -> Vec<String> {
        let store = ws.from_root(&ws.project.real_store).filter(|store| !store.is_empty());
        let mut new: Vec<String> = files.iter().filter_map(|path| ws.from_root(path)).collect();
        new.retain(|path| {
            !path.is_empty()
                && !self.files.contains(path)
                && store.as_ref().is_none_or(|store| paths::inside(store, path).is_none())
        });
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
            !self.passages.contains(&passage.key()) && !passage.is_in(&self.brief)
        };
        let passages = ws.recall((task, files), Bar::Unasked, budget, &is_news)?;
        let text = recall::text(&passages);
        self.passages.extend(passages.iter().map(Recalled::key));
        self.tokens += tokens::estimate(&text);
        Ok((!passages.is_empty()).then_some(text))
    }
}
