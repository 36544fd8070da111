//! What the watcher asks: has anything changed, and how do things stand?

use crate::io::store::scan::{self, Listed, Stamp};
use crate::io::store::{lock::Lock, project::Project, project::SETTINGS_FILES};
use crate::model::{Code, HandoffView, Result};
use crate::workspace::{Scope, Workspace, verdicts, verdicts::Due};
use jiff::Timestamp;
use std::{path::PathBuf, time::Duration};

/// Changes whenever a verdict could, and costs only a few `stat` calls.
#[derive(Clone, Default, PartialEq)]
pub struct Fingerprint {
    handoffs: Vec<Listed>,
    outside_files: Vec<Option<Stamp>>,
}

impl Fingerprint {
    pub fn of(ws: &Workspace) -> Self {
        let mut handoffs = scan::list(&ws.project, Scope::Active).files;
        handoffs.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            handoffs,
            outside_files: outside_files(ws).iter().map(|path| Stamp::at(path)).collect(),
        }
    }

    pub fn same_handoffs(&self, other: &Self) -> bool {
        self.handoffs == other.handoffs
    }

    /// When an active handoff was last written.
    pub fn last_write(&self) -> Option<Timestamp> {
        let newest = self
            .handoffs
            .iter()
            .filter_map(|file| file.stamp.ok())
            .map(|stamp| stamp.modified)
            .max()?;
        Timestamp::from_nanosecond(newest.into()).ok()
    }
}

/// The files outside the store that bear on a verdict.
pub fn outside_files(ws: &Workspace) -> Vec<PathBuf> {
    let Project { root, package, .. } = &ws.project;
    let folders =
        [root.clone()].into_iter().chain(package.as_ref().map(|package| root.join(package)));
    let mut paths =
        Vec::from_iter(folders.flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name))));
    if let Some(repo) = &ws.project.repo {
        paths.extend(
            ["HEAD", "logs/HEAD", "MERGE_HEAD", "REVERT_HEAD", "rebase-merge"]
                .map(|name| repo.git_dir.join(name)),
        );
        paths.extend(
            ["refs/tags", "packed-refs", "reftable/tables.list"]
                .map(|name| repo.common_dir.join(name)),
        );
        paths.extend(repo.branch().map(|branch| repo.common_dir.join("refs/heads").join(branch)));
    }
    paths
}

/// The store's folder, with links resolved.
pub fn folder(ws: &Workspace) -> PathBuf {
    ws.project.real_store.clone()
}

/// Whether a merge waits for its commit, when nothing may be staged.
pub fn is_merging(ws: &Workspace) -> bool {
    ws.project.repo.as_ref().is_some_and(|repo| repo.is_merging())
}

/// Held for as long as a store is watched.
pub struct WatchLock(#[expect(dead_code, reason = "dropping it releases the lock")] Lock);

pub fn claim(ws: &Workspace) -> Result<WatchLock> {
    if ws.project.only_file.is_some() {
        return Code::Invalid.hinted("--dir names one file", "name a folder to watch");
    }
    Lock::exclusive(&ws.project.state.path("watch.lock"), Duration::ZERO, |_| {})
        .map(WatchLock)
        .map_err(|error| match error.code {
            Code::Locked => Code::Locked
                .error(format!("another watcher is already running on {}", ws.shown(ws.store()))),
            _ => error,
        })
}

pub struct Survey {
    /// Each active handoff, with its flaws as `line: message`.
    pub active: Vec<(HandoffView, Vec<String>)>,
    pub due: Due,
}

pub fn run(ws: &Workspace) -> Result<Survey> {
    // A folder that was removed may come back.
    let catalog = if ws.project.has_store() { ws.load(Scope::Recent)? } else { Default::default() };
    crate::workspace::plans::catch_up(ws, &catalog);
    let active = catalog.active().map(|handoff| {
        (
            handoff.view(),
            handoff
                .doc
                .flaws
                .iter()
                .map(|flaw| format!("{}: {}", flaw.line, flaw.message))
                .collect(),
        )
    });
    Ok(Survey { active: active.collect(), due: verdicts::judge(ws, &catalog, Default::default()) })
}
