//! Gives the pieces that were found their ids and their final text.

use super::{extract::Extractor, extract::Found, wording};
use crate::model::{Item, ItemId, ItemKind, Priority, Remedy};
use crate::text::{self, clean, clip, secrets, signs};
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

fn safe(text: &str) -> String {
    secrets::mask(&clean::one_line(text)).into_owned()
}

impl Found {
    /// The topic, where it is part of the text.
    fn own_topic(&self) -> &str {
        if self.is_fragment { &self.topic } else { "" }
    }

    fn text_key(&self, normalised: &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        (normalised, text::words(self.own_topic())).hash(&mut hasher);
        for part in &self.piece.parts {
            text::words(part.trim_end_matches(" (done)")).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The id of an item that opens like an earlier one in its file, but goes on differently.
    fn second_id(&self, handoff_id: &str, kind: ItemKind) -> ItemId {
        let parts = self.piece.parts.join(" ").replace(" (done)", "");
        let rest = text::words(&format!("{} {parts}", self.own_topic()));
        ItemId::new(handoff_id, &format!("{}\n{kind}\n{rest}", self.piece.head.normalised()))
    }

    fn layout(&self) -> Option<Box<str>> {
        (self.piece.parts.len() > 1 || self.topic != self.own_topic()).then(|| {
            let mut text = self.topic.clone();
            clip::append(&mut text, &self.piece.laid_out(), ": ");
            secrets::mask(&text).into()
        })
    }

    fn item(&self, handoff_id: &str) -> Item {
        let (head, normalised) = (&self.piece.head, self.piece.head.normalised());
        let mut whole = self.own_topic().to_owned();
        clip::append(&mut whole, &self.piece.text(), ": ");
        let solved = matches!(self.kind, ItemKind::Problem | ItemKind::Deviation);
        let (text, solution) =
            if solved { wording::split_solution(&whole) } else { (whole.as_str(), "") };
        let code = if solved { &self.piece.code } else { "" };
        let remedy = Remedy {
            text: safe(solution),
            code: secrets::mask(&clean::printable(code)).into_owned(),
        };
        let is_knowledge =
            !self.kind.is_work() && !matches!(self.kind, ItemKind::Done | ItemKind::Reference);
        Item {
            id: ItemId::new(handoff_id, &normalised),
            text_key: self.text_key(&normalised),
            kind: self.kind,
            listed_as: self.listed_as,
            line: head.line,
            text: safe(text).into(),
            remedy: (remedy != Remedy::default()).then(|| Box::new(remedy)),
            layout: self.layout(),
            signs: if is_knowledge { signs::of(&whole, self.warns) } else { Default::default() },
            priority: head.priority.unwrap_or(Priority::Medium),
            tick: head.tick,
            pinned: head.pinned,
        }
    }
}

/// A file's items, and its former ones (see `Document::former_items`).
///
/// A line that is said again is one item, unless `session_of` puts it in another session.
pub fn finish(
    handoff_id: &str,
    extractor: &Extractor,
    session_of: impl Fn(u32) -> usize,
) -> (Vec<Item>, Vec<Item>) {
    let mut items: Vec<Item> = Vec::with_capacity(extractor.found.len());
    let mut former: Vec<Item> =
        extractor.denials.iter().map(|found| found.item(handoff_id)).collect();
    let mut first_with: FxHashMap<ItemId, usize> = FxHashMap::default();
    let mut in_session: FxHashMap<(ItemId, usize), usize> = FxHashMap::default();
    let taken: rustc_hash::FxHashSet<u32> =
        extractor.found.iter().map(|found| found.piece.head.line).collect();
    let hinted = extractor.hinted.iter().filter(|found| !taken.contains(&found.piece.head.line));
    for found in extractor.found.iter().chain(hinted) {
        let mut item = found.item(handoff_id);
        if let Some(&first) = first_with.get(&item.id) {
            // A second id holds the kind, and a line among steps once got its kind from its words.
            let kinds =
                [ItemKind::Decision, ItemKind::Discovery, ItemKind::Done, ItemKind::Reference];
            let was = kinds.into_iter().chain(item.work_kind()).chain([item.kind]);
            former.extend(
                was.map(|kind| Item { id: found.second_id(handoff_id, kind), ..item.clone() }),
            );
            if items[first].twin_key() != item.twin_key() {
                item.id = found.second_id(handoff_id, item.work_kind().unwrap_or(item.kind));
            }
        }
        let at = *in_session.entry((item.id, session_of(item.line))).or_insert(items.len());
        first_with.entry(item.id).or_insert(at);
        match items.get_mut(at) {
            Some(first) => {
                (first.tick, first.pinned) = (first.tick.or(item.tick), first.pinned | item.pinned)
            }
            None => items.push(item),
        }
    }
    former.retain(|item| !first_with.contains_key(&item.id));
    (items, former)
}
