//! `items`: the ledger.

use super::report::Report;
use crate::domain::ledger::{Entry, ItemView};
use crate::model::{ItemKind, Priority, Result, State};
use crate::workspace::{Scope, Workspace};
use serde::Serialize;
use std::fmt::Write;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Closed and dropped items too.
    pub all: bool,
    pub kinds: Vec<ItemKind>,
    pub pinned: bool,
}

#[derive(Serialize)]
pub struct Items {
    pub items: Vec<ItemView>,
}

/// Open items by urgency, then the others, newest first.
pub fn run(ws: &Workspace, request: &Request) -> Result<Items> {
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let open = ledger.open(ws.lead(&catalog));
    let narrowed = request.pinned || !request.kinds.is_empty();
    let others = ledger.entries.iter().filter(|entry| {
        !entry.repeated
            && entry.state != State::Open
            && (request.all || (narrowed && entry.is_live()))
    });
    let wanted = |entry: &&Entry| {
        (request.kinds.is_empty() || request.kinds.contains(&entry.item.kind))
            && (entry.pinned || !request.pinned)
    };
    Ok(Items { items: open.into_iter().chain(others).filter(wanted).map(ItemView::from).collect() })
}

impl Report for Items {
    fn text(&self) -> String {
        let mut out = String::new();
        for item in &self.items {
            let closed = matches!(item.state, State::Done | State::Dropped);
            let ranked = item.state == State::Open && item.priority != Priority::Medium;
            let notes = [
                (closed, item.state.name()),
                (item.stale, "stale"),
                (item.state == State::Open && !item.confirmed && !item.stale, "unconfirmed"),
                (item.pinned && !closed, "pinned"),
                (ranked, item.priority.name()),
            ];
            let _ = write!(out, "{}  {:<9}  ", item.id, item.kind);
            notes
                .iter()
                .filter(|(holds, _)| *holds)
                .for_each(|(_, note)| out.extend(["(", note, ") "]));
            out.extend([&item.text, " [", &item.source, "]\n"]);
        }
        out
    }

    fn advice(&self) -> String {
        if self.items.is_empty() {
            "No such items. `handoff items --all` lists every kind and state.\n".to_owned()
        } else {
            String::new()
        }
    }
}
