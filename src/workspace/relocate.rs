//! Turns moves within the store into a change set: renames, mended links and git's index.

use super::Workspace;
use crate::domain::milestone::relink::{LinkEdit, Moves};
use crate::io::store::files;
use crate::model::{
    Catalog, Change, ChangeSet, Code, IndexEdit, Result, StoreFile, name::ASIDE_FOLDER,
};
use crate::text::{self, paths};
use std::{collections::BTreeSet, collections::HashSet, path::Path};

/// The renames of `moves`, and the edits that keep the links in `files` resolving.
pub fn plan<'a>(
    ws: &Workspace,
    what: &str,
    moves: &Moves,
    files: impl Iterator<Item = &'a StoreFile>,
    undone: &[LinkEdit],
) -> Result<(ChangeSet, Vec<LinkEdit>)> {
    let at = |path: &str| ws.project.path(path);
    let mut in_order: Vec<_> = moves.paths.iter().collect();
    in_order.sort_by_cached_key(|(from, _)| crate::text::paths::natural(from));
    let mut set = ChangeSet::new(
        what,
        in_order
            .into_iter()
            .map(|(from, to)| Change::Move { from: at(from), to: at(to) })
            .collect(),
    );
    let mut edits = Vec::new();
    for file in files.filter(|file| moves.touches(file) && !files::is_link(&at(&file.path))) {
        let old = ws.bytes(file)?;
        match moves.mend(file, &old, undone) {
            Some((new, made)) if new != old => {
                set.changes.push(Change::Replace {
                    path: at(moves.new_path(&file.path)),
                    old,
                    new,
                });
                edits.extend(made);
            }
            Some(_) => {}
            None => ws.warn(format!(
                "the links in {} were not mended, because its encoding is damaged",
                file.path
            )),
        }
    }
    let emptied: BTreeSet<&Path> = moves
        .paths
        .keys()
        .flat_map(|from| Path::new(from).ancestors().skip(1))
        .filter(|folder| *folder != Path::new(""))
        .collect();
    set.prune =
        emptied.into_iter().rev().map(|folder| ws.project.real_store.join(folder)).collect();
    Ok((set, edits))
}

/// Stages the moves of tracked files as `git mv` would, and with them the files made or removed.
/// Otherwise the next `git commit -a` would drop the moved files from git.
pub fn stage(ws: &Workspace, set: &mut ChangeSet) -> Result<()> {
    let Some((repo, _)) = ws.project.store_in_git() else { return Ok(()) };
    let relative = |path: &Path| repo.relative(path).unwrap_or_default();
    let of = |verb: &'static str| set.changes.iter().filter(move |change| change.verb() == verb);
    let moved: Vec<(String, String)> = of("move")
        .filter_map(|change| Some((relative(change.source()?), relative(change.path()))))
        .collect();
    let paths_of =
        |verb| -> Vec<String> { of(verb).map(|change| relative(change.path())).collect() };
    let (created, removed, edited) = (
        paths_of("create"),
        paths_of("remove"),
        paths_of("edit").into_iter().collect::<HashSet<_>>(),
    );
    let tracked = repo
        .staged(&moved.iter().map(|(from, _)| from).chain(&removed).cloned().collect::<Vec<_>>());
    if let Some((path, _)) = tracked.iter().find(|(_, staged)| staged.unmerged) {
        let cause = format!("{path} is in a merge conflict");
        return Code::Git.hinted(cause, format!("`handoff check --fix` resolves one that comes from moves; for any other, keep what is right and run `git add {}`", paths::for_shell(&ws.shown(&repo.root.join(path)))));
    }
    let both: Vec<String> = moved
        .iter()
        .filter(|(from, to)| tracked.contains_key(from) && edited.contains(to))
        .map(|(from, _)| from.clone())
        .collect();
    let unstaged = repo.unstaged(&both);
    let mut index = Vec::new();
    for (from, to, staged) in
        moved.iter().filter_map(|(from, to)| Some((from, to.clone(), tracked.get(from)?.clone())))
    {
        index.push(IndexEdit::Remove { path: from.clone(), blob: staged.blob.clone() });
        // Mended links are staged too, unless that would stage the user's own edits with them.
        let from_disk = staged.is_empty() || (edited.contains(&to) && !unstaged.contains(from));
        index.push(if from_disk {
            IndexEdit::Add { path: to, mode: staged.mode }
        } else {
            IndexEdit::Put { path: to, mode: staged.mode, blob: staged.blob }
        });
    }
    if !index.is_empty() {
        index.extend(
            created.into_iter().map(|path| IndexEdit::Add { path, mode: "100644".to_owned() }),
        );
    }
    index.extend(removed.into_iter().filter_map(|path| {
        Some(IndexEdit::Remove { blob: tracked.get(&path)?.blob.clone(), path })
    }));
    if index.is_empty() || files::is_writable(&repo.git_dir) {
        set.index = index;
    } else {
        let store = paths::for_shell(&ws.shown(ws.store()));
        ws.warn(format!("git's folder is read-only here, so nothing was staged; before you commit, run `git add -A {store}`"));
    }
    let untracked: Vec<&(String, String)> =
        moved.iter().filter(|(from, _)| !tracked.contains_key(from)).collect();
    if !untracked.is_empty() {
        let ignored = repo.ignored(
            &untracked.iter().flat_map(|(from, to)| [from.clone(), to.clone()]).collect::<Vec<_>>(),
        );
        warn_of_ignored(
            ws,
            &untracked,
            &ignored,
            !set.index.is_empty() && set.changes.iter().any(|change| change.verb() == "create"),
        );
    }
    Ok(())
}

/// Adds the records that git does not have yet to what `set` stages, or in a clone the items that
/// they closed would be open again.
pub fn stage_records(ws: &Workspace, catalog: &Catalog, set: &mut ChangeSet) {
    if !set.index.is_empty() {
        let add = |path| IndexEdit::Add { path, mode: "100644".to_owned() };
        set.index.extend(super::history::untracked_records(ws, catalog).into_iter().map(add));
    }
}

/// Stages the edits of files that stay where they are, unless that would stage the user's with them.
pub fn stage_edits(ws: &Workspace, set: &mut ChangeSet) {
    let Some(repo) = ws.project.repo.as_ref().filter(|repo| files::is_writable(&repo.git_dir))
    else {
        return;
    };
    let edits = set.changes.iter().filter(|change| matches!(change, Change::Replace { .. }));
    let edited: Vec<String> = edits.filter_map(|change| repo.relative(change.path())).collect();
    let unstaged = repo.unstaged(&edited);
    let clean = repo
        .staged(&edited)
        .into_iter()
        .filter(|(path, staged)| !staged.unmerged && !unstaged.contains(path));
    set.index.extend(clean.map(|(path, staged)| IndexEdit::Add { path, mode: staged.mode }));
}

fn warn_of_ignored(
    ws: &Workspace,
    moved: &[&(String, String)],
    ignored: &[String],
    summaries_staged: bool,
) {
    let was_ignored = moved.iter().filter(|(from, _)| ignored.contains(from));
    let exposed: Vec<&str> = was_ignored
        .clone()
        .filter(|(_, to)| !ignored.contains(to))
        .map(|(_, to)| to.as_str())
        .collect();
    if !exposed.is_empty() {
        ws.warn(format!(
            "no longer ignored by git after the move: {}; add to .gitignore to keep it private",
            text::some_of(&exposed, 5)
        ));
    }
    let quoted: Vec<&str> = was_ignored.map(|(from, _)| paths::file_name(from)).collect();
    if summaries_staged && !quoted.is_empty() {
        ws.warn(format!(
            "the staged summaries quote {}, which git ignored; read them before you commit",
            text::some_of(&quoted, 5)
        ));
    }
}

/// A free place for `path` among the files that are kept but no longer read.
pub fn aside(ws: &Workspace, path: &str) -> String {
    let candidate = |n: usize| {
        if n == 1 {
            format!("{ASIDE_FOLDER}/{path}")
        } else {
            format!("{ASIDE_FOLDER}/again-{n}/{path}")
        }
    };
    (1..).map(candidate).find(|path| !files::exists(&ws.project.path(path))).unwrap_or_default()
}
