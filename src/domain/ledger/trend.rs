//! How much work was open, and how much closed, after each handoff.

use super::Ledger;
use crate::model::{Catalog, State};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Point {
    /// The handoff's day, or its REF if it has none.
    pub when: String,
    pub open: usize,
    pub closed: usize,
}

/// At most `most` points, evenly spread from the first handoff to the last.
pub fn points(catalog: &Catalog, ledger: &Ledger, most: usize) -> Vec<Point> {
    let mut handoffs = Vec::from_iter(&catalog.handoffs);
    handoffs.sort_by_key(|handoff| std::cmp::Reverse(handoff.age));
    // Work that was said again counts once, from when it was first said.
    let mut first_said = FxHashMap::default();
    let work = ledger.entries.iter().filter(|entry| entry.item.kind.is_work());
    first_said
        .extend(work.clone().map(|entry| ((entry.item.twin_key(), entry.state), entry.source.age)));
    let (mut raised, mut closed) = (Vec::new(), Vec::new());
    for entry in work.filter(|entry| !entry.repeated) {
        let age = first_said[&(entry.item.twin_key(), entry.state)];
        raised.push(age);
        if entry.state != State::Open {
            closed.push(ledger.closure(entry).map_or(age, |closure| closure.by.age.min(age)));
        }
    }
    raised.sort_unstable();
    closed.sort_unstable();
    let count = handoffs.len().min(most);
    let point = |n: usize| {
        let handoff = handoffs[n * (handoffs.len() - 1) / (count - 1).max(1)];
        let by_then = |ages: &[u32]| ages.len() - ages.partition_point(|age| *age < handoff.age);
        Point {
            when: handoff.time.map_or_else(|| handoff.label.clone(), |time| time.day()),
            open: by_then(&raised) - by_then(&closed),
            closed: by_then(&closed),
        }
    };
    (0..count).map(point).collect()
}
