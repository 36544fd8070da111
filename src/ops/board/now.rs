//! The Now page: the brief, what waits for someone, pins and open work.

use super::address::{Paged, Params};
use super::snapshot::{Links, Snapshot};
use crate::domain::ledger::{Entry, ItemView};
use crate::domain::plan::{PlanState, view::PlanView};
use crate::io::git::together;
use crate::model::Result;
use crate::ops::resume;
use crate::workspace::{failures, history, plans, verdicts};
use serde::Serialize;

const ROWS: usize = 20;

#[derive(Serialize)]
pub struct Now {
    is_empty: bool,
    /// As HTML.
    brief: String,
    brief_text: String,
    tokens: usize,
    due: Vec<String>,
    plans: Vec<PlanView>,
    unconfirmed: usize,
    pins: Paged<ItemView>,
    open: Paged<ItemView>,
}

/// `params.page` is of the pins if `params.q` says so, and otherwise of the open work.
pub fn page(store: &Snapshot, params: &Params, links: Links) -> Result<Now> {
    let Snapshot { ws, catalog, ledger, .. } = *store;
    let ((uncommitted, due), open) = together(
        || {
            together(
                || history::uncommitted(ws),
                || verdicts::judge(ws, catalog, Default::default()),
            )
        },
        || store.open(),
    );
    let brief =
        resume::of(ws, &resume::Request::default(), catalog, Some(ledger), uncommitted)?.brief;
    let (confirmed, unconfirmed): (Vec<&Entry>, Vec<_>) =
        open.iter().copied().partition(|entry| entry.confirmed);
    let pins = ledger.entries.iter().filter(|entry| entry.pinned && entry.is_live());
    let plans = plans::all(ws, catalog).into_iter().map(|plan| plan.view(&store.tasks));
    let failures = failures::standing(ws).into_iter().map(|failure| failure.sentence());
    let page = |of_pins: bool| params.page.filter(|_| (params.q == "pins") == of_pins);
    Ok(Now {
        is_empty: catalog.latest().is_none() && ledger.entries.is_empty(),
        brief: store.html(&brief.text, "", None, links),
        brief_text: brief.text,
        tokens: brief.tokens,
        due: due.sentences().into_iter().chain(failures).collect(),
        plans: plans.filter(|plan| plan.state == PlanState::AwaitingApproval).collect(),
        unconfirmed: unconfirmed.len(),
        pins: Paged::of(pins.collect(), page(true), ROWS).map(ItemView::from),
        open: Paged::of(confirmed, page(false), ROWS).map(ItemView::from),
    })
}
