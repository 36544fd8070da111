//! Lets records overrule the parser: a note that someone has finished or opened by its id is work,
//! and an item that an earlier version read differently is still the one that a record names.

use super::refs::named;
use crate::model::{Action, Catalog, ItemId, Mark, StoreFile, Tick};
use crate::text::encoding;
use rustc_hash::{FxHashMap, FxHashSet};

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

/// The ASCII letters and digits that a text opens with, which most decodings of it share.
fn skeleton(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).take(60).collect()
}

/// Enough of a text to know it by, in any script; a record may hold only its start.
fn opening(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).take(30).collect()
}

/// Brings back the former items that are named, and points marks at items whose id changed because
/// their file is decoded differently.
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
    if lost.is_empty() {
        return;
    }
    let mut by_skeleton: FxHashMap<String, Vec<ItemId>> = FxHashMap::default();
    let mut by_misreading: FxHashMap<String, Vec<ItemId>> = FxHashMap::default();
    let any_misread = catalog.files().flat_map(|file| &file.doc.marks).any(|mark| {
        ItemId::whole(&mark.id).is_some_and(|id| lost.contains(&id))
            && encoding::may_be_misread(&mark.text)
    });
    for file in catalog.handoffs.iter().filter(|file| file.doc.meta.format.is_none()) {
        let affected = file
            .doc
            .items
            .iter()
            .filter(|item| !item.text.is_ascii() || !file.doc.title.is_ascii());
        for item in affected {
            by_skeleton.entry(skeleton(&item.text)).or_default().push(item.id);
            if any_misread && !item.text.is_ascii() {
                let openings: FxHashSet<String> =
                    encoding::misreadings(&item.text).map(|text| opening(&text)).collect();
                openings
                    .into_iter()
                    .for_each(|text| by_misreading.entry(text).or_default().push(item.id));
            }
        }
    }
    for doc in catalog.handoffs.iter_mut().chain(&mut catalog.records).map(|file| &mut file.doc) {
        for mark in doc
            .marks
            .iter_mut()
            .filter(|mark| ItemId::whole(&mark.id).is_some_and(|id| lost.contains(&id)))
        {
            let only =
                |items: &FxHashMap<String, Vec<ItemId>>, key: String| match items.get(&key)?[..] {
                    [id] if key.len() >= 8 => Some(id),
                    _ => None,
                };
            let found = only(&by_skeleton, skeleton(&mark.text))
                .or_else(|| only(&by_misreading, opening(&mark.text)));
            if let Some(id) = found {
                doc.meta
                    .cancels
                    .iter_mut()
                    .for_each(|closure| *closure = closure.replace(&mark.id, id.as_str()));
                mark.id = id.to_string();
            }
        }
    }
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
