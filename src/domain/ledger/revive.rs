//! Lets records overrule the parser: a note that someone has finished or opened by its id is work,
//! and an item that an earlier version read differently is still the one that a record names.

use super::refs::named;
use crate::model::{Action, Catalog, ItemId, Mark, StoreFile, Tick};
use rustc_hash::FxHashSet;

fn treats_as_work(file: &StoreFile, mark: &Mark) -> bool {
    let meta = &file.doc.meta;
    match meta.action {
        Some(Action::Done) => true,
        // Taking back a drop only restores what was there.
        Some(Action::Reopen) => !meta.cancels.iter().any(|closure| closure.starts_with(&mark.id)),
        Some(Action::Drop | Action::Pin | Action::Keep | Action::Unpin | Action::Note) => false,
        None => mark.tick == Some(Tick::Checked),
    }
}

/// Brings back the former items that are named, and finds those whose id has changed.
pub fn former_items(catalog: &mut Catalog) {
    let mut lost: FxHashSet<ItemId> = catalog
        .files()
        .flat_map(|file| {
            file.doc
                .marks
                .iter()
                .filter(|mark| mark.tick.is_some() || !file.file_kind.is_milestone_page())
        })
        .filter_map(|mark| ItemId::whole(&mark.id))
        .collect();
    if lost.is_empty() {
        return;
    }
    catalog.files().flat_map(|file| &file.doc.items).for_each(|item| _ = lost.remove(&item.id));
    for doc in
        catalog.handoffs.iter_mut().chain(&mut catalog.milestone_files).map(|file| &mut file.doc)
    {
        for item in doc.former_items.extract_if(.., |item| lost.remove(&item.id)) {
            doc.items.insert(doc.items.partition_point(|other| other.line < item.line), item);
        }
    }
    super::refind::by_text(catalog, &lost);
}

/// Turns the notes that were treated as work, and their twins, into work.
pub fn work(catalog: &mut Catalog) {
    let ids: FxHashSet<ItemId> = catalog
        .files()
        .flat_map(|file| file.doc.marks.iter().filter(move |mark| treats_as_work(file, mark)))
        .filter_map(|mark| named(catalog, &mark.id))
        .collect();
    if ids.is_empty() {
        return;
    }
    let files = catalog.handoffs.iter_mut().chain(&mut catalog.milestone_files);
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
