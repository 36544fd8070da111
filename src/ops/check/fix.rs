//! `check --fix`: mends what a merge left behind, as one change.

use super::links::Redirects;
use crate::document::front_matter;
use crate::domain::milestone::relink::Moves;
use crate::domain::{
    chain::Tasks, check::identity::Clashes, ledger::record::Record, ledger::record::Target,
};
use crate::io::store::files;
use crate::model::{
    Action, Catalog, Change, ChangeSet, Code, ItemId, Result, State, StoreFile, name,
};
use crate::text::{encoding, paths};
use crate::workspace::{Workspace, Writer, applied::Applied, numbers::Counter, plans, relocate};
use std::collections::{BTreeMap, HashMap};

/// Records for the closures and pins that only the copies to be set aside hold.
fn keep_closures(ws: &Workspace, catalog: &Catalog, clashes: &Clashes) -> Vec<Change> {
    if clashes.set_aside.is_empty() {
        return Vec::new();
    }
    let mut without = catalog.clone();
    without
        .handoffs
        .retain(|handoff| !clashes.set_aside.iter().any(|(copy, _)| copy.path == handoff.path));
    let mut now: HashMap<ItemId, (State, bool)> = HashMap::new();
    ws.ledger(catalog).entries.iter().for_each(|entry| {
        now.entry(entry.item.id).or_insert((entry.state, false)).1 |= entry.pinned
    });
    let mut lost: BTreeMap<Action, Vec<Target>> = BTreeMap::new();
    for entry in &ws.ledger(&without).entries {
        let Some(&(state, pinned)) = now.get(&entry.item.id) else { continue };
        let closing = if state == State::Done { Action::Done } else { Action::Drop };
        for (_, action) in [(state != entry.state, closing), (pinned && !entry.pinned, Action::Pin)]
            .into_iter()
            .filter(|(differs, _)| *differs)
        {
            lost.entry(action).or_default().push(Target::new(entry.item.id, &entry.item.full()));
        }
    }
    let why = Some("marked in a copy that was set aside");
    let record = |action| Record { why, ..Record::new(action, ws.now()) };
    lost.into_iter().flat_map(|(action, targets)| ws.record(&record(action), &targets)).collect()
}

/// Adds an edit of `file`, on top of any that `set` already holds.
fn edit(
    ws: &Workspace,
    set: &mut ChangeSet,
    moves: &Moves,
    file: &StoreFile,
    change: impl FnOnce(&str) -> String,
) -> Result<()> {
    let path = ws.project.path(moves.new_path(&file.path));
    let earlier = set.changes.iter().position(
        |change| matches!(change, Change::Replace { path: edited, .. } if *edited == path),
    );
    let (old, current) = match earlier.map(|at| set.changes.remove(at)) {
        Some(Change::Replace { old, new, .. }) => (old, new),
        _ => ws.bytes(file).map(|bytes| (bytes.clone(), bytes))?,
    };
    let new =
        encoding::edit(&current, change).filter(|_| !files::is_link(&ws.project.path(&file.path)));
    let new = new.ok_or_else(|| {
        Code::Invalid
            .error(format!(
                "{} is a link or has a damaged encoding, and cannot be edited",
                file.path
            ))
            .hint("make it a plain UTF-8 file")
    })?;
    set.changes.extend((old != new).then_some(Change::Replace { path, old, new }));
    Ok(())
}

pub fn apply(
    ws: &Workspace,
    writer: &Writer,
    catalog: &Catalog,
    clashes: &Clashes,
    redirects: Redirects,
) -> Result<Applied> {
    let mut moves = Moves::new(&ws.project.store, []);
    let (mut milestones, mut handoffs) =
        (Counter::for_milestones(ws, catalog), Counter::for_handoffs(ws, catalog));
    let mut renumbered = Vec::new();
    for milestone in &clashes.renumber_milestones {
        let (number, name) = milestones.take(name::slug_of(paths::file_name(milestone.folder)));
        let folder = paths::join(paths::parent(milestone.folder), &name);
        let inside = files::walk(&ws.project.path(milestone.folder), |_| true);
        moves.paths.extend(
            inside
                .iter()
                .map(|path| (paths::join(milestone.folder, path), paths::join(&folder, path))),
        );
        moves.redirects.insert(milestone.folder.to_owned(), folder);
        renumbered.extend(
            milestone.summary.into_iter().chain(milestone.lessons).map(|summary| (summary, number)),
        );
    }
    for handoff in &clashes.renumber {
        let name = handoffs.take(name::slug_of(handoff.stem())).1
            + &paths::file_name(&handoff.path)[handoff.stem().len()..];
        moves.paths.insert(
            handoff.path.clone(),
            paths::join(paths::parent(moves.new_path(&handoff.path)), &name),
        );
    }
    let copies =
        clashes.set_aside.iter().map(|(copy, kept)| (copy.path.clone(), kept.path.clone()));
    for (from, to) in redirects.into_iter().chain(copies) {
        moves.redirects.insert(from, moves.new_path(&to).to_owned());
    }
    moves.paths.extend(
        clashes
            .set_aside
            .iter()
            .map(|(copy, _)| (copy.path.clone(), relocate::aside(ws, &copy.path))),
    );

    let kept = catalog
        .files()
        .filter(|file| !clashes.set_aside.iter().any(|(copy, _)| copy.path == file.path));
    let (mut set, _) = relocate::plan(ws, "handoff check --fix", &moves, kept, &[])?;
    // An id that comes from the name is written down before the name changes.
    for handoff in clashes.renumber.iter().filter(|handoff| !handoff.doc.meta.has_id) {
        edit(ws, &mut set, &moves, handoff, |text| front_matter::with_id(text, &handoff.doc.id))?;
    }
    for handoff in &clashes.new_id {
        edit(ws, &mut set, &moves, handoff, |text| front_matter::with_id(text, &ws.new_id()))?;
    }
    for (page, number) in renumbered {
        edit(ws, &mut set, &moves, page, |text| {
            crate::domain::milestone::manifest::renumbered(text, number)
        })?;
    }
    set.changes.extend(keep_closures(ws, catalog, clashes));
    relocate::stage(ws, &mut set)?;
    let tasks = Tasks::new(catalog);
    for plan in plans::all(ws, catalog) {
        set.changes.extend(plans::refresh(ws, &plan, &tasks)?);
    }
    if ws.project.repo.as_ref().is_some_and(|repo| repo.is_merging() || repo.is_mid_operation()) {
        relocate::stage_edits(ws, &mut set);
    }
    let applied = writer.apply(set)?;
    if !clashes.renumber.is_empty() {
        handoffs.remember(ws);
    }
    Ok(applied)
}
