//! Changes the store, under its lock.

use super::{Workspace, applied::Applied, applied::Changed};
use crate::io::store::{lock::Lock, recovery, transaction, transaction::Obstacles};
use crate::model::{Activity, Change, ChangeSet, Code, FileKind, MOST_FILE_BYTES, Result};
use std::{path::Path, time::Duration};

/// The right to change the store. In a dry run it only pretends.
pub struct Writer<'a> {
    workspace: &'a Workspace,
    _lock: Option<Lock>,
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.workspace.noticed().writing = false;
    }
}

impl Workspace {
    /// Takes the lock and recovers from any interrupted change.
    pub fn writer(&self) -> Result<Writer<'_>> {
        self.writer_within(Duration::from_secs(self.settings().lock_wait))
    }

    /// Like [`Self::writer`], but what recovery cannot take back is left as it is.
    pub fn forced_writer(&self) -> Result<Writer<'_>> {
        self.lock(Duration::from_secs(self.settings().lock_wait), Obstacles::Leave)
    }

    pub fn writer_within(&self, wait: Duration) -> Result<Writer<'_>> {
        self.lock(wait, Obstacles::Refuse)
    }

    fn lock(&self, wait: Duration, obstacles: Obstacles) -> Result<Writer<'_>> {
        if self.project.only_file.is_some() {
            return Code::Invalid.hinted(
                "--dir names one file, which can only be read",
                "name a folder to write to",
            );
        }
        let lock = if self.context.origin.dry_run {
            None
        } else {
            Some(Lock::for_store(
                self.lock_folder(),
                &self.lock_path(),
                wait,
                self.context.progress,
            )?)
        };
        if let Some(outcome) = lock
            .as_ref()
            .map(|_| recovery::recover(&self.project, obstacles))
            .transpose()?
            .flatten()
        {
            self.warn(outcome);
        }
        self.noticed().writing = true;
        Ok(Writer { workspace: self, _lock: lock })
    }
}

impl Writer<'_> {
    pub fn apply(&self, set: ChangeSet) -> Result<Applied> {
        let workspace = self.workspace;
        if let Some(path) = set
            .changes
            .iter()
            .filter_map(|change| change.path().parent())
            .find(|folder| !workspace.may_write(folder))
        {
            return Code::Invalid.fail(format!(
                "{} leads out of the project, so nothing is written there",
                path.display()
            ));
        }
        let is_unreadable = |change: &&Change| {
            let (Change::Create { bytes, path, .. } | Change::Replace { new: bytes, path, .. }) =
                change
            else {
                return false;
            };
            bytes.len() as u64 > MOST_FILE_BYTES
                && FileKind::of(&workspace.in_store(path))
                    .is_some_and(|kind| kind != FileKind::Other)
        };
        if let Some(change) = set.changes.iter().find(is_unreadable) {
            let cause = format!(
                "{} would be over 8 MiB, the most that is read back",
                workspace.shown(change.path())
            );
            return Code::Invalid.hinted(cause, "keep logs in a file of their own and link to it");
        }
        self.apply_anywhere(set)
    }

    /// For a place that the user named, which may lie outside the project.
    pub fn apply_anywhere(&self, set: ChangeSet) -> Result<Applied> {
        let (workspace, dry_run) = (self.workspace, self.workspace.context.origin.dry_run);
        let project = &workspace.project;
        // A dry run sees the store as a rollback would leave it, which the disk does not show.
        if workspace.noticed().overlay.is_empty() {
            transaction::check(&set)?;
        }
        let in_store = |path: &Path| workspace.in_store(path);
        let changes = set.changes.iter().map(|change| Changed {
            action: change.verb(),
            path: in_store(change.path()),
            from: change.source().map(in_store),
            shown: change
                .source()
                .map_or(String::new(), |from| format!("{} -> ", workspace.shown(from)))
                + &workspace.shown(change.path()),
        });
        let applied =
            Applied { dry_run, changes: changes.collect(), staged: !set.index.is_empty() };
        if !dry_run && (!set.changes.is_empty() || applied.staged) {
            let what = set.what.clone();
            let outcome = transaction::apply(set, project);
            let record = Activity::new(
                workspace.now(),
                &what,
                outcome.as_ref().err().map(ToString::to_string).as_deref(),
            );
            let paths: Vec<&str> =
                applied.changes.iter().map(|change| change.path.as_str()).collect();
            workspace.log(Activity {
                detail: record.detail.clone().or(Some(crate::text::some_of(&paths, 2))),
                ..record
            });
            outcome?;
        }
        Ok(applied)
    }
}
