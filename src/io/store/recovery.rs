//! Finishes or undoes a change that was interrupted. Git may have moved the files since.

use super::transaction::{Obstacles, holds, roll_back, stage, tidy};
use super::{files, journal::Journal, journal::Phase, project::Project};
use crate::model::{Change, ChangeSet, Code, Doing, Error, IndexEdit, Result};
use crate::text::paths;

/// How many steps may have been taken. Where one step frees a path for a later one, the file at
/// that path tells nothing about the later step until the first is seen to be done.
fn steps_begun(set: &ChangeSet) -> usize {
    let not_taken = |change: &Change| match change {
        Change::Move { from, to } => files::exists(from) && !files::exists(to),
        Change::Remove { path, old } => holds(path, old),
        _ => false,
    };
    let frees = |change: &Change| {
        set.changes.iter().any(|later| {
            !std::ptr::eq(later, change) && later.path() == change.source().unwrap_or(change.path())
        })
    };
    set.changes
        .iter()
        .position(|change| not_taken(change) && frees(change))
        .unwrap_or(set.changes.len())
}

/// Stages a finished change, unless git has taken its files away. Gives what is left to the user.
fn stage_late(journal: &Journal, project: &Project) -> String {
    let is_there = |path: &str| files::exists(&project.root.join(path));
    let is_as_left = journal.set.index.iter().all(|edit| match edit {
        IndexEdit::Remove { path, .. } => {
            !is_there(path)
                || journal.set.changes.iter().any(|change| change.path().ends_with(path))
        }
        IndexEdit::Put { path, .. } | IndexEdit::Add { path, .. } => is_there(path),
    });
    match (is_as_left && !journal.is_from_other_branch(project))
        .then(|| stage(&journal.set, project))
    {
        Some(Err(_)) => {
            let store = paths::for_shell(&project.store.to_string_lossy());
            format!(", but git would not stage it; before you commit, run `git add -A {store}`")
        }
        _ => String::new(),
    }
}

/// Says what was done, if anything.
pub fn recover(project: &Project, obstacles: Obstacles) -> Result<Option<String>> {
    Journal::sweep(project);
    let found = match (Journal::find(project), Journal::first_file(project)) {
        (Err(_), Some((path, ..))) if obstacles == Obstacles::Leave => {
            let aside = path.with_extension("damaged");
            std::fs::rename(&path, &aside).doing("move", &path)?;
            return Ok(Some(format!(
                "set the journal aside as {}; `git status` shows what its command had changed",
                aside.display()
            )));
        }
        (found, _) => found?,
    };
    let Some((journal, phase)) = found else { return Ok(None) };
    let what = &journal.set.what;
    if phase == Phase::Committed {
        let left = stage_late(&journal, project);
        tidy(&journal, project);
        return Ok(Some(format!("finished an interrupted `{what}`{left}")));
    }
    let arrived = journal.is_lone_file()
        && journal.set.changes.iter().all(|change| files::exists(change.path()));
    let explain = |error: Error| {
        Code::Recovery
            .error(format!("cannot recover from an interrupted `{what}`: {error}"))
            .hint("`handoff check --fix` keeps that file as it is and undoes the rest")
    };
    roll_back(&journal, if arrived { 0 } else { steps_begun(&journal.set) }, project, obstacles)
        .map_err(explain)?;
    Ok(Some(format!(
        "{} an interrupted `{what}`",
        if arrived { "finished" } else { "rolled back" }
    )))
}
