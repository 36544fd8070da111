//! What the files of a store do to items: close them and pin them.
//!
//! Closures and pins are sets, and an act that takes one back names it. So the result does not
//! depend on the order in which branches were merged, or on any file's number or place.

use super::refs::named;
use crate::model::{Action, Catalog, ItemId, StoreFile, Tick};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Done,
    Struck,
    Dropped,
    Replaced(ItemId),
}

impl From<Tick> for How {
    fn from(tick: Tick) -> Self {
        if tick == Tick::Struck { Self::Struck } else { Self::Done }
    }
}

/// One act of closing an item.
#[derive(Clone, Copy)]
pub struct Closure<'a> {
    pub by: &'a StoreFile,
    pub how: How,
}

/// The acts that stand.
#[derive(Default)]
pub struct Acts<'a> {
    pub closures: FxHashMap<ItemId, Vec<Closure<'a>>>,
    /// The files that pin each item.
    pub pins: FxHashMap<ItemId, Vec<&'a StoreFile>>,
    /// The newest record in which someone looked at an item and let it be.
    pub judged: FxHashMap<ItemId, &'a StoreFile>,
}

impl<'a> Acts<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let reopened: FxHashSet<(&str, &str)> = catalog.cancelled().collect();
        let unpins = catalog.records.iter().flat_map(|record| &record.doc.meta.unpins);
        let unpinned: FxHashSet<(&str, &str)> =
            unpins.filter_map(|pair| pair.split_once('@')).collect();
        let mut acts = Self::default();
        for by in catalog.handoffs.iter().chain(&catalog.milestone_files).chain(&catalog.records) {
            let mut close = |id: ItemId, how: How| {
                if !reopened.contains(&(id.as_str(), by.doc.file_id())) {
                    acts.closures.entry(id).or_default().push(Closure { by, how });
                }
            };
            let mut pin = |id: ItemId| {
                if !unpinned.contains(&(id.as_str(), by.doc.file_id())) {
                    acts.pins.entry(id).or_default().push(by);
                }
            };
            for item in &by.doc.items {
                item.tick.into_iter().for_each(|tick| close(item.id, tick.into()));
                item.pinned.then(|| pin(item.id));
            }
            for mark in &by.doc.marks {
                let Some(id) = named(catalog, &mark.id) else { continue };
                match (by.doc.meta.action, mark.replacement, mark.tick) {
                    (_, Some(new), _) if new != id => close(id, How::Replaced(new)),
                    (Some(Action::Done), ..) => close(id, How::Done),
                    (Some(Action::Drop), ..) => close(id, How::Dropped),
                    (Some(Action::Pin), ..) => pin(id),
                    (Some(Action::Keep | Action::Unpin), ..) => {
                        let last = acts.judged.entry(id).or_insert(by);
                        *last = if by.time > last.time { by } else { last };
                    }
                    (None, _, Some(tick)) => close(id, tick.into()),
                    (Some(Action::Reopen | Action::Note) | None, ..) => {}
                }
            }
        }
        acts
    }

    /// Of the closures of an item, the one that decides its state.
    pub fn closure(&self, id: ItemId) -> Option<Closure<'a>> {
        let closures = self.closures.get(&id)?.iter().copied();
        closures.max_by_key(|closure| (closure.how, closure.by.time))
    }
}
