//! Git's conflicts in the store, and how those are resolved that come from the tool's own work.

use crate::document::{self, Roles};
use crate::domain::check::{Finding, sides::Sides};
use crate::domain::milestone::manifest::{self, Manifest};
use crate::domain::plan::{VIEW_FILE, view};
use crate::io::{git::index::Unmerged, store::files};
use crate::model::name::{self, SUMMARY_FILE};
use crate::model::{Catalog, Change, ChangeSet, FileKind, IndexEdit, Place};
use crate::text::paths;
use crate::workspace::{Workspace, numbers::Counter};
use std::collections::BTreeMap;

enum Resolution {
    /// Both sides moved it away.
    Gone,
    /// As it is on disk.
    Keep,
    Write(String),
    /// Two files were given one name. Theirs gets a new number.
    Part(Sides),
}

struct Conflict {
    /// From the store's root.
    path: String,
    in_git: Unmerged,
    bytes: Vec<u8>,
    /// `None` where a person has to choose.
    resolution: Option<Resolution>,
}

fn resolve(catalog: &Catalog, path: &str, in_git: &Unmerged, text: &str) -> Option<Resolution> {
    let (kind, roles) = (FileKind::of(path)?, Roles::new(&Default::default()));
    let id = |text: &str| document::parse(path, text.as_bytes(), &roles).id;
    let on_both_sides = in_git.ours && in_git.theirs;
    let Some(sides) = Sides::of(text) else {
        // A handoff that one side deleted and the other changed is no doing of ours.
        let was_moved = || {
            let own = id(text);
            catalog.handoffs.iter().any(|other| other.doc.id == own && other.path != path)
        };
        let is_ours = !in_git.base || kind.is_milestone_page() || was_moved();
        return (is_ours && !on_both_sides).then_some(Resolution::Keep);
    };
    let are_two = [&sides.ours, &sides.theirs]
        .iter()
        .all(|side| document::parse(path, side.as_bytes(), &roles).meta.has_id)
        && id(&sides.ours) != id(&sides.theirs);
    let is_plan_page = paths::file_name(path) == VIEW_FILE
        && view::is_untouched(&sides.ours)
        && view::is_untouched(&sides.theirs);
    if are_two && on_both_sides {
        (kind == FileKind::Handoff || kind.is_milestone_page()).then_some(Resolution::Part(sides))
    } else {
        (are_two || is_plan_page || sides.say_the_same())
            .then_some(Resolution::Write(if in_git.ours { sides.ours } else { sides.theirs }))
    }
}

fn conflicts(ws: &Workspace, catalog: &Catalog) -> Vec<Conflict> {
    let Some((repo, store)) = ws.project.store_in_git() else { return Vec::new() };
    let conflict = |in_git: Unmerged| {
        let path = paths::inside(&store, &in_git.path)?.to_owned();
        let bytes = files::read_io(&ws.project.path(&path))
            .ok()
            .filter(|_| !files::is_link(&ws.project.path(&path)));
        let resolution = match &bytes {
            Some(bytes) => std::str::from_utf8(bytes)
                .ok()
                .and_then(|text| resolve(catalog, &path, &in_git, text)),
            None => (!in_git.ours && !in_git.theirs).then_some(Resolution::Gone),
        };
        Some(Conflict { path, in_git, bytes: bytes.unwrap_or_default(), resolution })
    };
    repo.unmerged(&store).into_iter().filter_map(conflict).collect()
}

pub fn findings(ws: &Workspace, catalog: &Catalog) -> Vec<Finding> {
    let finding = |Conflict { path, resolution, .. }: Conflict| match resolution {
        Some(_) => {
            let message = "git has a conflict here that comes from moves and numbers alone; `handoff check --fix` resolves it";
            Finding::error("merge_conflict", &path, 1, message.to_owned()).fixable()
        }
        None => {
            let file = paths::for_shell(&ws.shown_in_store(&path));
            let message =
                format!("git has a conflict here; keep what is right, then run `git add {file}`");
            Finding::warning("merge_conflict", &path, 1, message)
        }
    };
    conflicts(ws, catalog).into_iter().map(finding).collect()
}

/// The handoffs in `folder` that only their milestone of that name took.
fn only_theirs<'a>(catalog: &'a Catalog, folder: &'a str, summaries: &Sides) -> Vec<&'a str> {
    let took = |summary: &str, id: &str| {
        Manifest::read(summary.as_bytes())
            .is_some_and(|manifest| manifest.sources.iter().any(|source| source.id == id))
    };
    let inside =
        catalog.handoffs.iter().filter(|handoff| paths::inside(folder, &handoff.path).is_some());
    inside
        .filter(|handoff| {
            took(&summaries.theirs, &handoff.doc.id) && !took(&summaries.ours, &handoff.doc.id)
        })
        .map(|handoff| handoff.path.as_str())
        .collect()
}

/// The change that resolves them and stages the result. Links and copies are mended afterwards.
pub fn settle(ws: &Workspace, catalog: &Catalog) -> ChangeSet {
    let mut set = ChangeSet::new("handoff check --fix", Vec::new());
    let conflicts = conflicts(ws, catalog);
    let Some((_, store)) = ws.project.store_in_git().filter(|_| !conflicts.is_empty()) else {
        return set;
    };
    let add =
        |path: &str| IndexEdit::Add { path: paths::join(&store, path), mode: "100644".to_owned() };
    let (mut milestones, mut handoffs) =
        (Counter::for_milestones(ws, catalog), Counter::for_handoffs(ws, catalog));
    let (mut new_folders, mut moves) = (BTreeMap::new(), Vec::new());
    for Conflict { path, in_git, bytes, resolution } in &conflicts {
        let remove = |path: &str| IndexEdit::Remove {
            path: paths::join(&store, path),
            blob: in_git.blob.clone(),
        };
        let write = |text: &str| Change::Replace {
            path: ws.project.path(path),
            old: bytes.clone(),
            new: text.into(),
        };
        let Some(resolution) = resolution else { continue };
        set.index.push(if matches!(resolution, Resolution::Gone) {
            remove(path)
        } else {
            add(path)
        });
        let sides = match resolution {
            Resolution::Gone | Resolution::Keep => continue,
            Resolution::Write(text) => {
                set.changes.push(write(text));
                continue;
            }
            Resolution::Part(sides) => sides,
        };
        let (folder, file) = (paths::parent(path), paths::file_name(path));
        let is_page = FileKind::of(path).is_some_and(FileKind::is_milestone_page)
            && Place::of(folder).milestone().is_some();
        let (to, text) = if is_page {
            let (number, name) = new_folders
                .entry(folder)
                .or_insert_with(|| milestones.take(name::slug_of(paths::file_name(folder))));
            let new_folder = paths::join(paths::parent(folder), name);
            for from in only_theirs(catalog, folder, sides).into_iter().filter(|from| {
                file == SUMMARY_FILE && conflicts.iter().all(|other| other.path != *from)
            }) {
                let to = format!("{new_folder}{}", &from[folder.len()..]);
                set.index.extend([remove(from), add(&to)]);
                moves.push(Change::Move { from: ws.project.path(from), to: ws.project.path(&to) });
            }
            (paths::join(&new_folder, file), manifest::renumbered(&sides.theirs, *number))
        } else {
            (
                paths::join(folder, &(handoffs.take(name::slug_of(paths::stem(path))).1 + ".md")),
                sides.theirs.clone(),
            )
        };
        set.changes.extend([write(&sides.ours), Change::create(ws.project.path(&to), text)]);
        set.index.push(add(&to));
    }
    set.changes.extend(moves);
    set
}
