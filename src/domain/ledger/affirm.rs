//! Whether open work is still confirmed: when it was last affirmed, and who has passed it over since.
//!
//! A moment is given as the number of handoffs that are newer than it.

use super::refs::named;
use crate::model::{Action, Catalog, ItemId, StoreFile};
use rustc_hash::FxHashMap;

/// The ages of one line of work's session handoffs, newest first.
#[derive(Default)]
struct Line {
    all: Vec<u32>,
    /// The newest that was written without the tool, whose writer had no way to close anything.
    by_hand: Option<u32>,
}

pub struct Sessions<'a> {
    lines: FxHashMap<Option<&'a str>, Line>,
    stale_after: usize,
}

impl<'a> Sessions<'a> {
    pub fn new(newest_first: &[&'a StoreFile], stale_after: usize) -> Self {
        let mut lines = FxHashMap::<_, Line>::default();
        for handoff in newest_first.iter().filter(|handoff| handoff.is_session()) {
            let line = lines.entry(handoff.line_of_work()).or_default();
            line.all.push(handoff.age);
            line.by_hand =
                line.by_hand.or(handoff.doc.meta.format.is_none().then_some(handoff.age));
        }
        Self { lines, stale_after }
    }

    /// Whether work from `source` that was last affirmed at `moment` is confirmed, and whether it is stale.
    pub fn judge(&self, source: &StoreFile, moment: u32) -> (bool, bool) {
        let Some(line) = self.lines.get(&source.line_of_work()) else { return (true, false) };
        let stale = line.all.partition_point(|age| *age < moment) >= self.stale_after;
        (!stale && line.by_hand.is_none_or(|age| age >= moment), stale)
    }
}

/// For each item that was affirmed after it was written, the last such moment.
pub fn moments(catalog: &Catalog) -> FxHashMap<ItemId, u32> {
    let carried = catalog.handoffs.iter().filter(|handoff| handoff.is_report());
    let records = catalog.records.iter().filter(|record| {
        matches!(record.doc.meta.action, Some(Action::Pin | Action::Reopen | Action::Keep))
    });
    let mut moments = FxHashMap::default();
    for file in carried.chain(records) {
        let moment = file.age;
        for id in file
            .doc
            .marks
            .iter()
            .filter(|mark| mark.tick.is_none() && mark.replacement.is_none())
            .filter_map(|mark| named(catalog, &mark.id))
        {
            moments
                .entry(id)
                .and_modify(|last: &mut u32| *last = moment.min(*last))
                .or_insert(moment);
        }
    }
    moments
}
