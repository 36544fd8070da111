//! What git and the store say of a handoff that is about to be written.

use super::{Workspace, history, numbers::Counter};
use crate::io::git::together;
use crate::model::{Catalog, Commit, StoreFile};
use crate::text::paths;

pub struct RepoFacts<'a> {
    pub previous: Option<&'a StoreFile>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub files: Vec<String>,
    /// The commits since the previous handoff, newest first.
    pub commits: Vec<Commit>,
    pub counter: Counter,
}

impl<'a> RepoFacts<'a> {
    pub fn find(ws: &Workspace, catalog: &'a Catalog) -> Self {
        let (repo, previous) = (ws.project.repo.as_ref(), ws.last_report(catalog));
        let since = || previous.and_then(|previous| history::untold(ws, previous));
        let (files, since) = together(|| changed_files(ws, previous), since);
        Self {
            previous,
            branch: repo.and_then(|repo| repo.branch()),
            commit: repo.and_then(|repo| repo.head()),
            files,
            commits: since.map(|since| since.newest).unwrap_or_default(),
            counter: Counter::for_handoffs(ws, catalog),
        }
    }
}

/// The files changed since the previous handoff, committed or not, outside the store.
fn changed_files(ws: &Workspace, previous: Option<&StoreFile>) -> Vec<String> {
    let Some(repo) = &ws.project.repo else { return Vec::new() };
    let store = repo.relative(&ws.project.store);
    let base = previous.and_then(|previous| {
        previous.doc.meta.commit.clone().or_else(|| history::anchor(ws, previous)?.commit)
    });
    let mut files = base.map(|commit| repo.changed_since(&commit, "d")).unwrap_or_default();
    for change in history::uncommitted(ws).unwrap_or_default() {
        if change.deleted {
            files.retain(|file| *file != change.path)
        } else {
            files.push(change.path)
        }
    }
    files.retain(|file| {
        ws.project.covers(file)
            && store.as_ref().is_none_or(|store| paths::inside(store, file).is_none())
    });
    files.sort();
    files.dedup();
    files
}
