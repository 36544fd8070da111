//! What git says has happened since a handoff.

use super::Workspace;
use crate::domain::brief::since::{Drift, Elsewhere};
use crate::io::git::since::{Anchor, MOST_NAMED, Since};
use crate::io::{git::history::Uncommitted, git::together, store::files, store::scan};
use crate::model::{Catalog, Commit, FileKind, Shape, StoreFile, name};
use crate::text::paths;

pub const MOST_FILES: usize = 20;

/// Where in history `handoff` stands.
pub fn anchor(ws: &Workspace, handoff: &StoreFile) -> Option<Anchor> {
    let repo = ws.project.repo.as_ref()?;
    let store = repo.relative(&ws.project.real_store).or(repo.relative(&ws.project.store))?;
    let paths = [&handoff.path, handoff.active_path()].map(|path| paths::join(&store, path));
    // A file such as `HANDOFF.md` is written again by every session.
    let is_rewritten = handoff.shape != Shape::Single
        || (handoff.doc.meta.format.is_none()
            && handoff.is_active()
            && name::may_roll(&handoff.path));
    let time = handoff.time.map(|time| time.timestamp());
    let last_change = is_rewritten.then(|| repo.last_change(&paths[..1])).flatten();
    last_change.or_else(|| repo.anchor(&paths, handoff.doc.meta.commit.as_deref(), time))
}

/// How far HEAD has come since `handoff`.
pub fn since(ws: &Workspace, handoff: &StoreFile) -> Option<Since> {
    ws.project.repo.as_ref()?.since(anchor(ws, handoff)?, ws.project.package.as_deref())
}

/// The commit that brought `handoff`, if the next session committed its own work with it.
fn brought_more(ws: &Workspace, handoff: &StoreFile, anchor: &Anchor) -> Option<Commit> {
    let (repo, meta, commit) =
        (ws.project.repo.as_ref()?, &handoff.doc.meta, anchor.commit.as_ref()?);
    let store = repo.relative(&ws.project.real_store).unwrap_or_default();
    let is_new = |path: &String| {
        paths::inside(&store, path).is_none()
            && ws.project.covers(path)
            && !meta.files.contains(path)
    };
    let is_so = meta.format.is_some()
        && anchor.is_sure
        && meta.files.len() < MOST_FILES
        && meta.commit.as_ref().is_some_and(|own| !commit.starts_with(own))
        && repo.files_of(commit).iter().any(is_new);
    is_so.then(|| repo.commits(commit, None, 1)?.pop())?
}

/// Like [`since`], with `newest` being the newest commits that `handoff` says nothing of.
pub fn untold(ws: &Workspace, handoff: &StoreFile) -> Option<Since> {
    let (repo, anchor) = (ws.project.repo.as_ref()?, anchor(ws, handoff)?);
    let (brought, since) = together(
        || brought_more(ws, handoff, &anchor),
        || repo.since(anchor.clone(), ws.project.package.as_deref()),
    );
    let mut since = since?;
    since.newest.extend(brought);
    since.newest.truncate(MOST_NAMED);
    Some(since)
}

/// The handoffs that only other branches and work trees have.
pub fn elsewhere(ws: &Workspace, catalog: &Catalog) -> Vec<Elsewhere> {
    let Some((repo, folder)) = ws.project.store_in_git().filter(|_| ws.project.only_file.is_none())
    else {
        return Vec::new();
    };
    let on_branches =
        repo.added_on_other_branches(&folder).into_iter().filter_map(|(branch, path)| {
            Some((format!("branch {branch}"), paths::inside(&folder, &path)?.to_owned()))
        });
    let in_trees = scan::in_other_worktrees(&ws.project)
        .into_iter()
        .map(|(tree, path)| (format!("work tree {}", ws.shown(&tree)), path));
    let mut found: Vec<(String, String)> = on_branches.chain(in_trees).collect();
    found.retain(|(_, path)| FileKind::of(path) == Some(FileKind::Handoff));
    if found.is_empty() {
        return Vec::new();
    }
    let mut known: rustc_hash::FxHashSet<&str> =
        catalog.handoffs.iter().map(|handoff| name::slug_of(handoff.stem())).collect();
    let mut all: Vec<Elsewhere> = Vec::new();
    for (place, path) in
        found.iter().filter(|(_, path)| known.insert(name::slug_of(paths::stem(path))))
    {
        match all.iter_mut().find(|other| other.place == *place) {
            Some(same) => same.files.push(path.clone()),
            None => all.push(Elsewhere { place: place.clone(), files: vec![path.clone()] }),
        }
    }
    all
}

pub fn uncommitted(ws: &Workspace) -> Option<Vec<Uncommitted>> {
    let repo = ws.project.repo.as_ref()?;
    let own = ws.project.path(ws.project.only_file.as_deref().unwrap_or_default());
    let mut changes = repo.uncommitted(repo.relative(&own).as_deref())?;
    changes.retain(|change| ws.project.covers(&change.path));
    Some(changes)
}

pub fn drift(
    ws: &Workspace,
    catalog: &Catalog,
    lead: &StoreFile,
    mut uncommitted: Vec<Uncommitted>,
) -> Option<Drift> {
    let repo = ws.project.repo.as_ref()?;
    let (since, elsewhere) = together(|| untold(ws, lead), || elsewhere(ws, catalog));
    let meta = &lead.doc.meta;
    let is_merged = meta.format.is_some()
        && meta.commit.is_some()
        && since.as_ref().is_some_and(|since| since.anchor.is_sure);
    let merged = meta.branch.clone().filter(|own| {
        is_merged
            && ws.side_branch().is_none()
            && repo.branch().is_some_and(|branch| branch != *own)
            && repo.has_merged(own)
    });
    let in_place: Vec<String> = catalog
        .handoffs
        .iter()
        .filter(|file| file.path.starts_with("../"))
        .filter_map(|file| repo.relative(&ws.project.path(&file.path)))
        .collect();
    uncommitted.retain(|change| !in_place.contains(&change.path));
    // Only a path that git knew counts as named, so that `and/or` is never reported as gone.
    let moved = since.iter().filter(|since| since.commits > 0);
    let bases = moved.filter_map(|since| since.anchor.commit.as_ref());
    let deleted = bases.flat_map(|anchor| repo.changed_since(anchor, "D")).chain(
        uncommitted.iter().filter(|change| change.deleted).map(|change| change.path.clone()),
    );
    let text = ws.text(lead).unwrap_or_default();
    let store = repo.relative(&ws.project.real_store).unwrap_or_default();
    let named = deleted.filter(|path| {
        (store.is_empty() || paths::inside(&store, path).is_none()) && paths::is_named(path, &text)
    });
    let mut gone: Vec<String> = named
        .chain(lead.doc.meta.files.iter().cloned())
        .filter(|path| !paths::escapes(path) && !files::exists(&repo.root.join(path)))
        .collect();
    gone.sort();
    gone.dedup();
    let (commits, log) = match since {
        Some(since) => (since.anchor.is_sure.then_some(since.commits), since.newest),
        None => (repo.head().is_none().then_some(0), Vec::new()),
    };
    Some(Drift {
        commits,
        log,
        merged,
        elsewhere,
        gone,
        uncommitted: uncommitted.into_iter().map(|change| change.path).collect(),
    })
}

/// The records that git neither tracks nor ignores, from the repository's root.
pub fn untracked_records(ws: &Workspace, catalog: &Catalog) -> Vec<String> {
    let in_git = ws.project.store_in_git().filter(|_| !catalog.records.is_empty());
    let Some((repo, store)) = in_git else { return Vec::new() };
    let mut found = repo.untracked(if store.is_empty() { "." } else { &store });
    found.retain(|path| {
        paths::inside(&store, path).and_then(FileKind::of) == Some(FileKind::Record)
    });
    found
}

/// Those of them that were there at the last commit, from the store's root. In a clone, what they
/// closed is open. A store that git has never had is nobody's oversight.
pub fn records_left_behind(ws: &Workspace, catalog: &Catalog) -> Vec<String> {
    let untracked = untracked_records(ws, catalog);
    let in_git = ws.project.store_in_git().filter(|_| !untracked.is_empty());
    let Some((repo, store)) =
        in_git.filter(|(repo, store)| !repo.staged(&[format!("./{store}")]).is_empty())
    else {
        return Vec::new();
    };
    let committed = repo.dated_commits(1).pop().map(|(time, _)| time.as_second());
    let saved = |path: &std::path::Path| scan::Stamp::at(path).map(|stamp| stamp.modified);
    // Within one second, only the files' own times can tell.
    let message_saved = saved(&repo.git_dir.join("COMMIT_EDITMSG"));
    let is_older = |record: &&StoreFile| {
        (
            record.time.map(|time| time.timestamp().as_second()),
            saved(&ws.project.path(&record.path)),
        ) < (committed, message_saved)
    };
    let untracked: rustc_hash::FxHashSet<&str> =
        untracked.iter().filter_map(|path| paths::inside(&store, path)).collect();
    let records = catalog.records.iter().filter(|record| untracked.contains(record.path.as_str()));
    records.filter(is_older).map(|record| record.path.clone()).collect()
}

/// The texts that a file of the store has had in git, newest first.
pub fn earlier_texts(ws: &Workspace, path: &str) -> Vec<String> {
    let versions =
        ws.project.store_in_git().map(|(repo, store)| repo.versions(&paths::join(&store, path)));
    versions.unwrap_or_default().iter().map(|bytes| crate::text::encoding::text_of(bytes)).collect()
}
