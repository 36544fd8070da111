//! Lets people overrule the parser, which may take a step for a note by its wording.
//!
//! A line that someone has finished or opened by its id is work. That also keeps such records
//! true when a later release weighs the wording differently.

use super::named;
use crate::model::document::{Action, Mark};
use crate::model::handoff::{Handoff, Shelf};
use crate::model::item::{ItemId, Tick};
use rustc_hash::FxHashSet;

fn treats_as_work(file: &Handoff, mark: &Mark) -> bool {
    let meta = &file.doc.meta;
    match meta.action {
        Some(Action::Done) => true,
        // Taking back a drop only restores what was there.
        Some(Action::Reopen) => !meta.cancels.iter().any(|closure| closure.starts_with(&mark.id)),
        Some(Action::Drop | Action::Pin) => false,
        None => mark.tick == Some(Tick::Checked),
    }
}

/// Turns the notes that were treated as work, and their twins, into work.
pub fn work(shelf: &mut Shelf) {
    let ids: FxHashSet<ItemId> = shelf
        .files()
        .flat_map(|file| file.doc.marks.iter().filter(move |mark| treats_as_work(file, mark)))
        .filter_map(|mark| named(shelf, &mark.id))
        .collect();
    if ids.is_empty() {
        return;
    }
    let files = shelf.handoffs.iter_mut().chain(&mut shelf.digests);
    let asides: Vec<_> = files
        .flat_map(|file| &mut file.doc.items)
        .filter(|item| item.listed_as.is_some())
        .collect();
    let texts: FxHashSet<u64> =
        asides.iter().filter(|item| ids.contains(&item.id)).map(|item| item.text_key).collect();
    for item in asides.into_iter().filter(|item| texts.contains(&item.text_key)) {
        item.kind = item.listed_as.take().unwrap_or(item.kind);
    }
}
