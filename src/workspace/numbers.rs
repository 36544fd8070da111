//! Gives out the numbers of handoffs and milestones. The caller holds the lock.

use super::Workspace;
use crate::io::store::{files, scan};
use crate::model::{Catalog, FileKind, Place, name};
use crate::text::paths;
use std::collections::BTreeMap;

/// For each store of the clone, the highest number given out on any branch.
const HINTS: &str = "numbers.json";

/// The next free number, and the width to write it with.
#[derive(Clone, Copy)]
pub struct Counter {
    next: u32,
    width: usize,
}

impl Counter {
    fn after<'a>(names: impl Iterator<Item = &'a str>, floor: u32) -> Self {
        let (mut highest, mut width) = (floor, 0);
        for (name, numbered) in names.filter_map(|name| Some((name, name::numbered(name)?))) {
            highest = highest.max(numbered.number);
            width = width.max(if name.starts_with('0') { numbered.width } else { 0 });
        }
        Self { next: highest + 1, width }
    }

    pub fn for_handoffs(ws: &Workspace, catalog: &Catalog) -> Self {
        let elsewhere = scan::in_other_worktrees(&ws.project);
        let numbered = |path: &&String| {
            FileKind::of(path) == Some(FileKind::Handoff)
                && name::number_of(path, &Place::of(paths::parent(path))).is_some()
        };
        let own = catalog
            .handoffs
            .iter()
            .filter(|handoff| handoff.number.is_some())
            .map(|handoff| handoff.stem());
        let hints: BTreeMap<String, u32> = ws.project.clone_state.read(HINTS);
        let hint = ws.project.store_in_git().and_then(|(_, folder)| hints.get(&folder).copied());
        Self::after(
            own.chain(
                elsewhere
                    .iter()
                    .map(|(_, path)| path)
                    .filter(numbered)
                    .map(|path| paths::stem(path)),
            ),
            hint.unwrap_or(0),
        )
    }

    pub fn for_milestones(ws: &Workspace, catalog: &Catalog) -> Self {
        let elsewhere: Vec<Place> = scan::in_other_worktrees(&ws.project)
            .iter()
            .map(|(_, path)| Place::of(paths::parent(path)))
            .collect();
        let folders =
            catalog.files().map(|file| &file.place).chain(&elsewhere).filter_map(Place::milestone);
        // A numbered folder that holds no Markdown still has its number, unless it is empty.
        let mut bare = files::names(&ws.project.real_store);
        let known: std::collections::HashSet<&str> =
            folders.clone().map(|(_, folder)| folder).collect();
        bare.retain(|name| {
            !known.contains(name.as_str())
                && !name::is_reserved(name)
                && !files::names(&ws.project.path(name))
                    .iter()
                    .all(|inner| FileKind::of(inner).is_some() || inner.starts_with('.'))
        });
        Self::after(
            folders
                .map(|(_, folder)| paths::file_name(folder))
                .chain(bare.iter().map(String::as_str)),
            0,
        )
    }

    /// The next number, and the name made of it and `slug`.
    pub fn take(&mut self, slug: &str) -> (u32, String) {
        self.next += 1;
        (self.next - 1, name::with_number(self.next - 1, self.width, slug))
    }

    /// Keeps other branches of this clone from using the handoff numbers taken so far.
    pub fn remember(self, ws: &Workspace) {
        if let Some((_, folder)) = ws.project.store_in_git() {
            let mut hints: BTreeMap<String, u32> = ws.project.clone_state.read(HINTS);
            hints.insert(folder, self.next - 1);
            // Only a hint: without it, `check --fix` renumbers after the merge.
            drop(ws.project.clone_state.write(HINTS, &hints));
        }
    }
}
