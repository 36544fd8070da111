//! Applies a change set completely or not at all. The caller holds the lock.

use super::{files, journal::Journal, journal::Phase, project::Project, steps, steps::Mode};
use crate::model::{Change, ChangeSet, Code, Doing, Result};
use std::{collections::BTreeSet, path::Path, path::PathBuf};

/// What to do with a file that is in the way of a rollback.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacles {
    Refuse,
    Leave,
}

/// Where a file's new content waits, on the same file system as the file.
fn temporary(path: &Path) -> PathBuf {
    path.with_file_name(format!(
        ".handoff-{:016x}.tmp",
        crate::text::hash::bits(&[&path.file_name().unwrap_or_default().to_string_lossy()])
    ))
}

pub(super) fn holds(path: &Path, bytes: &[u8]) -> bool {
    std::fs::metadata(path)
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|found| found == bytes)
}

fn expect(path: &Path, bytes: &[u8]) -> Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    Code::Conflict.hinted(
        format!("{} was changed while this command ran, and is left as it is", path.display()),
        "run the command again",
    )
}

fn apply_step(change: &Change) -> Result<()> {
    let (path, waiting) = (change.path(), temporary(change.path()));
    match change {
        Change::Create { bytes, executable, .. } => {
            let mode = if *executable { Mode::Executable } else { Mode::Plain };
            steps::write(&waiting, bytes, mode)
                .and_then(|()| steps::rename(&waiting, path))
                .doing("create", path)
        }
        Change::Replace { old, new, .. } => {
            let permissions = std::fs::metadata(path).doing("edit", path)?.permissions();
            steps::write(&waiting, new, Mode::Like(permissions))
                .and_then(|()| steps::checkpoint())
                .doing("edit", path)?;
            // Checked last, to leave an editor the least time to slip in.
            expect(path, old)?;
            std::fs::rename(&waiting, path).doing("edit", path)
        }
        Change::Remove { old, .. } => {
            steps::checkpoint().doing("remove", path)?;
            expect(path, old)?;
            std::fs::remove_file(path).doing("remove", path)
        }
        Change::Move { from, to } => steps::rename(from, to).doing("move", from),
    }
}

/// Takes a step back if it was taken. Safe to repeat.
fn undo_step(change: &Change, obstacles: Obstacles) -> Result<()> {
    let path = change.path();
    let mismatch = |what: &str| match obstacles {
        Obstacles::Refuse => Code::Recovery.fail(format!("{} {what}", path.display())),
        Obstacles::Leave => Ok(()),
    };
    let text =
        |path: &Path| files::read_io(path).ok().map(|bytes| crate::text::encoding::text_of(&bytes));
    let result = match change {
        Change::Create { .. } if !files::exists(path) => Ok(()),
        Change::Create { bytes, .. } if holds(path, bytes) => {
            steps::remove(path).doing("remove", path)
        }
        Change::Create { .. } => mismatch("was changed after the interrupted command wrote it"),
        Change::Replace { old, new, .. } if holds(path, new) => apply_step(&Change::Replace {
            path: path.to_owned(),
            old: new.clone(),
            new: old.clone(),
        }),
        Change::Replace { old, .. } if files::exists(path) && !holds(path, old) => {
            mismatch("was changed after the interrupted command began to edit it")
        }
        Change::Replace { .. } => Ok(()),
        Change::Remove { old, .. } if !files::exists(path) => {
            apply_step(&Change::create(path.to_owned(), old.clone()))
        }
        Change::Remove { .. } => Ok(()),
        Change::Move { from, to } => match (files::exists(from), files::exists(to)) {
            (false, true) => from
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| steps::rename(to, from))
                .doing("move back", to),
            // Git has restored it.
            (true, true) if text(from).is_some() && text(from) == text(to) => {
                steps::remove(to).doing("remove", to)
            }
            (true, true) => {
                mismatch(&format!("cannot move back, because {} exists too", from.display()))
            }
            (_, false) => Ok(()),
        },
    };
    drop(std::fs::remove_file(temporary(path)));
    result
}

fn remove_if_empty<'a>(folders: impl Iterator<Item = &'a PathBuf>) {
    folders.for_each(|folder| drop(std::fs::remove_dir(folder)));
}

/// Undoes the first `taken` steps, and drops the journal.
pub(super) fn roll_back(
    journal: &Journal,
    taken: usize,
    project: &Project,
    obstacles: Obstacles,
) -> Result<()> {
    journal
        .set
        .changes
        .iter()
        .for_each(|change| drop(std::fs::remove_file(temporary(change.path()))));
    let path = journal.path(project, Phase::Prepared);
    journal.set.changes[..taken]
        .iter()
        .rev()
        .try_for_each(|change| undo_step(change, obstacles))?;
    remove_if_empty(journal.folders.iter().rev());
    journal.discard(project, Phase::Prepared).doing("remove the journal", &path)?;
    // The journal may have been the last thing in a new store.
    remove_if_empty(journal.folders.iter().rev());
    Ok(())
}

pub(super) fn stage(set: &ChangeSet, project: &Project) -> Result<()> {
    match &project.repo {
        Some(repo) if !set.index.is_empty() && files::is_writable(&repo.git_dir) => {
            steps::checkpoint().doing("stage in", &repo.root).and_then(|()| repo.stage(&set.index))
        }
        _ => Ok(()),
    }
}

/// After the commit nothing can fail: a journal that stays is dropped by the next writer.
pub(super) fn tidy(journal: &Journal, project: &Project) {
    remove_if_empty(journal.set.prune.iter());
    drop(journal.discard(project, Phase::Committed));
}

/// Refuses a change that would collide with something. A dry run goes this far too.
pub fn check(set: &ChangeSet) -> Result<()> {
    let mut vacated = BTreeSet::new();
    for change in &set.changes {
        let path = change.path();
        if matches!(change, Change::Create { .. } | Change::Move { .. })
            && files::exists(path)
            && !vacated.contains(path)
        {
            let cause =
                format!("{} already exists, and nothing is ever overwritten", path.display());
            return Code::Conflict.hinted(
                cause,
                format!("move it away first: {}", crate::text::paths::move_away(path)),
            );
        }
        vacated.extend(change.source().or(matches!(change, Change::Remove { .. }).then_some(path)));
    }
    Ok(())
}

pub fn apply(set: ChangeSet, project: &Project) -> Result<()> {
    let touched: BTreeSet<PathBuf> = set
        .changes
        .iter()
        .flat_map(|change| [Some(change.path()), change.source()])
        .filter_map(|path| Some(path?.parent()?.to_owned()))
        .collect();
    let missing: BTreeSet<&Path> = touched
        .iter()
        .flat_map(|folder| folder.ancestors().take_while(|folder| !files::exists(folder)))
        .collect();
    let journal = Journal::new(set, missing.into_iter().map(Path::to_owned).collect(), project);
    journal.write(project)?;
    let (prepared, committed) =
        (journal.path(project, Phase::Prepared), journal.path(project, Phase::Committed));
    let mut taken = 0;
    let mut run = || -> Result<()> {
        steps::sync_folder(journal.folder(project)).doing("sync", journal.folder(project))?;
        journal
            .folders
            .iter()
            .try_for_each(|folder| std::fs::create_dir_all(folder).doing("create", folder))?;
        for change in &journal.set.changes {
            apply_step(change)?;
            taken += 1;
        }
        touched.iter().try_for_each(|folder| steps::sync_folder(folder).doing("sync", folder))?;
        steps::replace(&prepared, &committed).doing("commit the journal", &prepared)?;
        stage(&journal.set, project).inspect_err(|_| drop(std::fs::rename(&committed, &prepared)))
    };
    let Err(error) = run() else {
        tidy(&journal, project);
        return Ok(());
    };
    let outcome = match roll_back(&journal, taken, project, Obstacles::Refuse) {
        Ok(()) => "Nothing was changed".to_owned(),
        Err(second) => format!(
            "Undoing the change failed too ({second}); the next command that writes will try again"
        ),
    };
    Err(error.outcome(outcome))
}
