//! The Review page: what needs a judgement, and the latest answers.

use super::address::{Paged, Params};
use super::snapshot::Snapshot;
use crate::domain::ledger::{Entry, ItemView};
use crate::domain::review::candidates::{Candidate, Why};
use crate::domain::review::evidence::Evidence;
use crate::model::{Action, ItemId, Result, State, StoreFile};
use crate::ops::review::Queues;
use crate::workspace::index::{self, Check};
use serde::Serialize;

const ROWS: usize = 20;
const MOST_ANSWERS: usize = 6;

#[derive(Serialize)]
struct Question {
    item: ItemView,
    day: Option<String>,
    evidence: Vec<Evidence>,
}

/// One call that changed items.
#[derive(Serialize)]
struct Answer {
    action: Action,
    why: Option<String>,
    count: usize,
    /// The first few, as they stand now.
    items: Vec<ItemView>,
    /// The items on which it still stands, with commas between.
    standing: String,
    /// What takes it back. Nothing does so for `keep`, which a later answer overrides.
    undo: Option<Action>,
}

#[derive(Serialize)]
pub struct Review {
    why: Why,
    counts: Vec<(Why, usize)>,
    questions: Paged<Question>,
    answers: Vec<Answer>,
    /// The id of the leading handoff, for `drop --before`.
    lead: Option<String>,
}

/// Newest first. A call on very many items writes several records at one time.
fn answers(store: &Snapshot) -> Vec<Answer> {
    let mut records =
        Vec::from_iter(store.catalog.records.iter().filter(|record| record.doc.items.is_empty()));
    records.sort_by_key(|record| std::cmp::Reverse(record.time));
    let answer = |call: &[&StoreFile]| {
        let action = call[0].doc.meta.action?;
        let marks = call.iter().flat_map(|record| &record.doc.marks);
        let entries: Vec<&Entry> =
            marks.filter_map(|mark| store.ledger.get(ItemId::whole(&mark.id)?)).collect();
        let stands = |entry: &&&Entry| match action {
            Action::Done | Action::Drop => matches!(entry.state, State::Done | State::Dropped),
            Action::Pin => entry.pinned,
            _ => entry.is_live(),
        };
        let standing =
            Vec::from_iter(entries.iter().filter(stands).map(|entry| entry.item.id.as_str()));
        (!entries.is_empty()).then(|| Answer {
            action,
            why: call[0].doc.meta.why.clone(),
            count: entries.len(),
            items: entries.iter().take(3).map(|entry| ItemView::from(*entry)).collect(),
            standing: standing.join(","),
            undo: match action {
                Action::Done | Action::Drop => Some(Action::Reopen),
                Action::Pin => Some(Action::Unpin),
                _ => None,
            },
        })
    };
    let calls = records.chunk_by(|a, b| (a.time, a.doc.meta.action) == (b.time, b.doc.meta.action));
    calls.filter_map(answer).take(MOST_ANSWERS).collect()
}

/// `params.q` names the reason to list; by default the first that has entries.
pub fn page(store: &Snapshot, params: &Params) -> Result<Review> {
    let Snapshot { ws, catalog, ledger, .. } = *store;
    let queues = store.queues.get_or_init(|| Queues::new(ws, catalog, ledger));
    let counts = Vec::from_iter(
        queues.all.iter().filter_map(|queue| Some((queue.first()?.why, queue.len()))),
    );
    let named = counts.iter().find(|(why, _)| why.name() == params.q);
    let why = named.or(counts.first()).map_or(Why::Unconfirmed, |(why, _)| *why);
    let listed = || queues.all.iter().flatten().filter(|candidate| candidate.why == why).collect();
    let questions = index::ask(ws, Check::Whole, |index| {
        Paged::of(listed(), params.page, ROWS).map(|Candidate { entry, evidence, .. }| Question {
            item: ItemView::from(*entry),
            day: entry.source.time.map(|time| time.day()),
            evidence: match why {
                Why::Unconfirmed => queues.evidence(index, entry),
                _ => evidence.clone(),
            },
        })
    })?;
    let lead = ws.lead(catalog).map(|lead| lead.doc.id.clone());
    Ok(Review { why, counts, questions, answers: answers(store), lead })
}
