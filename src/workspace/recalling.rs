//! Recall, for the commands and hooks that use it.

use super::{Workspace, index, index::Check};
use crate::domain::brief::items::LineStyle;
use crate::domain::recall::{self, Recall, Recalled, find::Bar};
use crate::io::store::files;
use crate::model::{Catalog, Result};
use crate::text::{self, mentions, paths};
use std::path::Path;

/// The tokens that a recall takes unless asked otherwise.
pub const BUDGET: usize = 500;

impl Workspace {
    /// Whether a path is known to be gone: its folder is there, and it is not.
    pub fn is_gone(&self, path: &str) -> bool {
        let folder = paths::parent(path);
        !folder.is_empty() && !paths::escapes(path) && self.has_file(folder) && !self.has_file(path)
    }

    /// A path that was typed here, from the project's root. `None` if it lies outside.
    pub fn in_project(&self, path: &Path) -> Option<String> {
        let path = files::real(&files::lexical(&self.context.origin.cwd, path));
        path.strip_prefix(&self.project.root).ok().map(paths::slashed)
    }

    /// Like [`Self::in_project`], unless the file is the store's.
    pub fn work_file(&self, path: &Path) -> Option<String> {
        let store = self.in_project(&self.project.real_store).filter(|store| !store.is_empty());
        let is_work = |path: &String| {
            !path.is_empty() && store.is_none_or(|store| paths::inside(&store, path).is_none())
        };
        self.in_project(path).filter(is_work)
    }

    pub fn recall(
        &self,
        (task, files): (&str, &[String]),
        bar: Bar,
        budget: usize,
        is_wanted: &dyn Fn(&Recalled) -> bool,
    ) -> Result<Vec<Recalled>> {
        let is_gone = &|path: &str| self.is_gone(path);
        let recall = Recall { task, files, bar, budget, now: self.now(), is_gone, is_wanted };
        let check = if bar == Bar::Asked { Check::Whole } else { Check::Quick };
        index::ask(self, check, |index| recall.from(index))
    }
}

/// A line for every pinned item.
pub fn pins(ws: &Workspace, catalog: &Catalog) -> String {
    let (ledger, style) = (ws.ledger(catalog), LineStyle { budget: usize::MAX, branch: None });
    let pins = ledger.entries.iter().filter(|entry| entry.pinned && entry.is_live());
    pins.map(|entry| style.line(entry).short + "\n").collect()
}

/// For an agent that gets no brief: every pin, and then what bears on `task` and is not in `known`.
pub fn for_delegate(ws: &Workspace, catalog: &Catalog, task: &str, known: &str) -> Result<String> {
    let pins = pins(ws, catalog);
    let said = text::words(&format!("{known} {pins}"));
    let files: Vec<String> = mentions::files(known).into_iter().take(5).collect();
    let recalled =
        ws.recall((task, &files), Bar::Asked, BUDGET, &|passage| !passage.is_in(&said))?;
    let sections =
        [("Pinned in this project", pins), ("Recalled for this task", recall::text(&recalled))];
    let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    Ok(sections.map(|(heading, lines)| format!("\n## {heading}\n{lines}")).collect())
}
