//! Finds the items whose id has changed, by the text that records hold of them. A new title or name,
//! a formatter and another decoding all change ids.

use crate::model::{Catalog, Item, ItemId, Shape, StoreFile, name};
use crate::text::{self, dates::When, encoding, paths};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many letters a text and its item must share at least, unless they are the same throughout.
const OPENING: usize = 30;

/// The letters and digits of `text`. A wiki link counts by its slug, which no move changes.
fn letters(text: &str) -> String {
    let composed = text::composed(text);
    let mut parts = composed.split("[[");
    let linked = |part| {
        let (target, rest) = str::split_at(part, part.find([']', '|', '#']).unwrap_or(0));
        [name::slug_of(paths::file_name(target)), rest]
    };
    let parts = parts.next().into_iter().chain(parts.flat_map(linked));
    parts
        .flat_map(str::chars)
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn opening(letters: &str) -> String {
    letters.chars().take(OPENING).collect()
}

/// The ASCII letters and digits that a text opens with, which most decodings of it share.
fn skeleton(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).take(60).collect()
}

/// What is known of an item that no file has.
struct Lost<'a> {
    id: ItemId,
    text: &'a str,
    letters: String,
    /// When the item was first named.
    named: Option<When>,
}

type Candidate<'a> = (&'a StoreFile, &'a Item);

impl Lost<'_> {
    /// A record may hold only the start of a long text.
    fn has_text_of(&self, item: &Item) -> bool {
        let own = letters(&item.full());
        let is_cut = self.text.ends_with('…') || item.full().len() > 200;
        own == self.letters
            || (is_cut && self.letters.chars().count() >= OPENING && own.starts_with(&self.letters))
    }

    /// The same words in a later handoff are new work. So where dates cannot tell, the oldest is meant.
    fn choose<'a>(&self, mut candidates: Vec<Candidate<'a>>) -> Option<Candidate<'a>> {
        let is_dated = |file: &StoreFile| {
            file.added.is_none() && (file.shape == Shape::Single || file.doc.extent.is_some())
        };
        let written = |file: &StoreFile| file.time.filter(|_| is_dated(file));
        let second = |time: When| time.timestamp().as_second();
        candidates.retain(|(file, _)| {
            written(file).zip(self.named).is_none_or(|(own, named)| second(own) <= second(named))
        });
        candidates.sort_by_key(|(file, _)| file.age);
        let are_dated = candidates.iter().all(|(file, _)| written(file).is_some());
        if are_dated { candidates.first() } else { candidates.last() }.copied()
    }
}

/// For each of `ids` that can be found: its item's present id, and that of its file.
fn find(catalog: &Catalog, ids: &FxHashSet<ItemId>) -> Vec<(ItemId, ItemId, String)> {
    let mut lost = std::collections::BTreeMap::<ItemId, Lost>::new();
    for file in catalog.handoffs.iter().chain(&catalog.records).chain(&catalog.milestone_files) {
        let whole = file
            .doc
            .marks
            .iter()
            .filter(|mark| mark.tick.is_some() || !file.file_kind.is_milestone_page());
        for mark in whole.filter(|mark| mark.text.contains(char::is_alphanumeric)) {
            let Some(id) = ItemId::whole(&mark.id).filter(|id| ids.contains(id)) else { continue };
            let own = lost.entry(id).or_insert_with(|| Lost {
                id,
                text: &mark.text,
                letters: letters(&mark.text),
                named: file.time,
            });
            own.named = own.named.into_iter().chain(file.time).min();
        }
    }
    let any_misread = lost.values().any(|lost| encoding::may_be_misread(lost.text));
    let (mut by_opening, mut by_decoding) =
        <(FxHashMap<_, Vec<Candidate>>, FxHashMap<_, Vec<Candidate>>)>::default();
    let wanted: FxHashSet<String> = lost.values().map(|lost| opening(&lost.letters)).collect();
    for file in catalog
        .handoffs
        .iter()
        .chain(&catalog.milestone_files)
        .filter(|file| !lost.is_empty() && !file.is_copy)
    {
        for item in &file.doc.items {
            let start = opening(&letters(&item.short(400)));
            if wanted.contains(&start) {
                by_opening.entry(start).or_default().push((file, item));
            }
            if any_misread && file.doc.meta.format.is_none() && !item.text.is_ascii() {
                let misread =
                    encoding::misreadings(&item.text).map(|text| opening(&letters(&text)));
                for key in misread.chain([skeleton(&item.text)]).collect::<FxHashSet<_>>() {
                    by_decoding.entry(key).or_default().push((file, item));
                }
            }
        }
    }
    let found = |lost: &Lost| {
        let same = by_opening.get(&opening(&lost.letters)).into_iter().flatten().copied();
        let only = |key: String| {
            by_decoding.get(&key).filter(|all| all.len() == 1 && key.len() >= 8).map(|all| all[0])
        };
        let (file, item) = lost
            .choose(same.filter(|(_, item)| lost.has_text_of(item)).collect())
            .or_else(|| only(skeleton(lost.text)))
            .or_else(|| only(opening(&lost.letters)))?;
        Some((lost.id, item.id, file.doc.file_id().to_owned()))
    };
    lost.values().filter_map(found).collect()
}

/// Gives each item that is found one id, in its file and wherever it is named. That is the one it
/// had, unless something names it by the new one already.
pub fn by_text(catalog: &mut Catalog, lost: &FxHashSet<ItemId>) {
    let found = find(catalog, lost);
    if found.is_empty() {
        return;
    }
    let marks = catalog.files().flat_map(|file| &file.doc.marks);
    let named: FxHashSet<ItemId> = marks.filter_map(|mark| ItemId::whole(&mark.id)).collect();
    let files: FxHashSet<String> =
        catalog.files().map(|file| file.doc.file_id().to_owned()).collect();
    let mut renamed = FxHashMap::<ItemId, (ItemId, &str)>::default();
    for (old, new, file) in &found {
        let kept =
            *renamed.entry(*new).or_insert((if named.contains(new) { *new } else { *old }, file));
        renamed.insert(*old, kept);
    }
    let of = |id: &str| renamed.get(&ItemId::whole(id)?).copied();
    let rename = |id: &mut ItemId| *id = of(id.as_str()).map_or(*id, |(kept, _)| kept);
    for file in
        catalog.handoffs.iter_mut().chain(&mut catalog.records).chain(&mut catalog.milestone_files)
    {
        let doc = &mut file.doc;
        doc.items.iter_mut().for_each(|item| rename(&mut item.id));
        for mark in &mut doc.marks {
            mark.replacement.iter_mut().for_each(rename);
            mark.id = of(&mark.id).map_or(mark.id.clone(), |(kept, _)| kept.to_string());
        }
        for pair in doc.meta.cancels.iter_mut().chain(&mut doc.meta.unpins) {
            if let Some(((kept, own), by)) =
                pair.split_once('@').and_then(|(id, by)| Some((of(id)?, by)))
            {
                // A file that is no longer known is the item's own, under its old name.
                *pair = format!("{kept}@{}", if files.contains(by) { by } else { own });
            }
        }
    }
}
