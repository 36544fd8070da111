//! What git says has happened since a handoff.

use super::Workspace;
use crate::domain::brief::since::{Drift, Elsewhere};
use crate::io::{git::history::Since, git::history::Uncommitted, store::files, store::scan};
use crate::model::{Catalog, Commit, FileKind, Shape, StoreFile, name};
use crate::text::paths;

pub const MOST_FILES: usize = 20;

/// How far HEAD has come since `handoff`.
pub fn since(ws: &Workspace, handoff: &StoreFile) -> Option<Since> {
    let repo = ws.project.repo.as_ref()?;
    let store = repo.relative(&ws.project.real_store).or(repo.relative(&ws.project.store))?;
    let paths = [&handoff.path, handoff.active_path()].map(|path| paths::join(&store, path));
    // A file such as `HANDOFF.md` is written again by every session.
    let is_rewritten = handoff.shape != Shape::Single
        || (handoff.doc.meta.format.is_none()
            && handoff.is_active()
            && name::may_roll(&handoff.path));
    if let Some(since) = is_rewritten.then(|| repo.since_last_change(&paths[..1])).flatten() {
        return Some(since);
    }
    repo.since(
        &paths,
        handoff.doc.meta.commit.as_deref(),
        handoff.time.map(|time| time.timestamp()),
    )
}

/// The newest of the commits that `handoff` says nothing of.
pub fn later_commits(ws: &Workspace, handoff: &StoreFile, since: &Since) -> Vec<Commit> {
    const MOST: usize = 12;
    let Some(repo) = &ws.project.repo else { return Vec::new() };
    let Some(anchor) = &since.anchor else { return repo.commits("HEAD", MOST) };
    // The next session may have committed the handoff together with its own work.
    let meta = &handoff.doc.meta;
    let store = repo.relative(&ws.project.real_store).unwrap_or_default();
    let is_new =
        |path: &String| paths::inside(&store, path).is_none() && !meta.files.contains(path);
    let brought_more = meta.format.is_some()
        && !since.commit_gone
        && meta.files.len() < MOST_FILES
        && meta.commit.as_ref().is_some_and(|commit| !anchor.starts_with(commit))
        && repo.files_of(anchor).iter().any(is_new);
    match since.commits + usize::from(brought_more) {
        0 => Vec::new(),
        count => repo.commits("HEAD", count.min(MOST)),
    }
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
    repo.uncommitted(
        repo.relative(&ws.project.path(ws.project.only_file.as_deref().unwrap_or_default()))
            .as_deref(),
    )
}

pub fn drift(
    ws: &Workspace,
    catalog: &Catalog,
    lead: &StoreFile,
    mut uncommitted: Vec<Uncommitted>,
) -> Option<Drift> {
    let repo = ws.project.repo.as_ref()?;
    let (since, elsewhere) = (since(ws, lead), elsewhere(ws, catalog));
    let log = since.as_ref().map(|since| later_commits(ws, lead, since)).unwrap_or_default();
    let meta = &lead.doc.meta;
    let is_merged = meta.format.is_some()
        && meta.commit.is_some()
        && since.as_ref().is_some_and(|since| !since.commit_gone);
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
    let bases = since.iter().filter_map(|since| since.anchor.as_ref());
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
    let commits = match since {
        Some(since) => (!since.commit_gone).then_some(since.commits),
        None => repo.head().is_none().then_some(0),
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
