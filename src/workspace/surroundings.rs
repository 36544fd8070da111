//! What git and the store say of a handoff that is about to be written.

use super::{Workspace, history, numbers::Counter};
use crate::io::git::history::Uncommitted;
use crate::model::{
    catalog::{Catalog, StoreFile},
    commit::Commit,
};
use crate::text::paths;

pub struct Surroundings<'a> {
    pub previous: Option<&'a StoreFile>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub files: Vec<String>,
    /// The commits since the previous handoff, newest first.
    pub commits: Vec<Commit>,
    pub counter: Counter,
}

impl<'a> Surroundings<'a> {
    pub fn find(ws: &Workspace, catalog: &'a Catalog, uncommitted: Vec<Uncommitted>) -> Self {
        let (repo, previous) = (ws.project.repo.as_ref(), ws.last_report(catalog));
        let ((counter, commit), (files, commits)) = rayon::join(
            || (Counter::for_handoffs(ws, catalog), repo.and_then(|repo| repo.head())),
            || {
                rayon::join(
                    || changed_files(ws, previous, uncommitted),
                    || commits_since(ws, previous),
                )
            },
        );
        Self {
            previous,
            branch: repo.and_then(|repo| repo.branch()),
            commit,
            files,
            commits,
            counter,
        }
    }
}

/// The files changed since the previous handoff, committed or not, outside the store.
fn changed_files(
    ws: &Workspace,
    previous: Option<&StoreFile>,
    uncommitted: Vec<Uncommitted>,
) -> Vec<String> {
    let Some(repo) = &ws.project.repo else { return Vec::new() };
    let store = repo.relative(&ws.project.store);
    let base = previous.and_then(|previous| {
        previous.doc.meta.commit.clone().or_else(|| history::since(ws, previous)?.anchor)
    });
    let mut files = base.map(|commit| repo.changed_since(&commit, "d")).unwrap_or_default();
    for change in uncommitted {
        if change.deleted {
            files.retain(|file| *file != change.path)
        } else {
            files.push(change.path)
        }
    }
    files.retain(|file| store.as_ref().is_none_or(|store| paths::inside(store, file).is_none()));
    files.sort();
    files.dedup();
    files
}

fn commits_since(ws: &Workspace, previous: Option<&StoreFile>) -> Vec<Commit> {
    let since = previous.and_then(|previous| Some((previous, history::since(ws, previous)?)));
    since.map(|(previous, since)| history::later_commits(ws, previous, &since)).unwrap_or_default()
}
