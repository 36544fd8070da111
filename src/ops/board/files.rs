//! One file, and the story of one item.

use super::address::Params;
use super::snapshot::{Links, Snapshot};
use crate::document::front_matter;
use crate::domain::ledger::{ItemView, story};
use crate::model::{Code, FileKind, ItemKind, Result, State, StoreFile};
use crate::ops::list::Row;
use crate::text;
use serde::Serialize;

const MOST_ITEMS: usize = 200;

#[derive(Serialize)]
struct Neighbour {
    title: String,
    path: String,
    line: Option<u32>,
}

#[derive(Serialize)]
pub struct Reading {
    #[serde(flatten)]
    row: Row,
    is_handoff: bool,
    in_chain: bool,
    branch: Option<String>,
    agent: Option<String>,
    /// If it stands in the front-matter, which is not shown.
    summary: Option<String>,
    flaws: Vec<String>,
    html: String,
    /// Its work, its pins, and what no longer holds or was decided.
    items: Vec<ItemView>,
    older: Option<Neighbour>,
    newer: Option<Neighbour>,
}

pub fn file(store: &Snapshot, params: &Params, links: Links) -> Result<Reading> {
    let Snapshot { ws, catalog, ledger, .. } = *store;
    // Only what the store's own listing holds is ever opened.
    let file = store.file(&params.q, params.line).ok_or_else(|| {
        Code::NotFound.error("the store has no such file").hint("a milestone may have moved it")
    })?;
    let whole = story::marked(ledger, file, &ws.quotable(file)?);
    let body = front_matter::body(&whole);
    let skipped = text::line_at(&whole, whole.len() - body.len()) - 1;
    let starts_session =
        |line: &u32| file.doc.extent.as_ref().is_some_and(|own| own.heading_line == *line);
    let marked =
        params.line.filter(|line| !starts_session(line)).and_then(|line| line.checked_sub(skipped));
    let is_handoff = file.file_kind == FileKind::Handoff;
    let aged = |age: Option<u32>| {
        let other: &StoreFile =
            catalog.handoffs.iter().find(|other| is_handoff && Some(other.age) == age)?;
        let line = other.doc.extent.as_ref().map(|extent| extent.heading_line);
        Some(Neighbour { title: other.doc.title.clone(), path: other.path.clone(), line })
    };
    let followed = ledger.of(file).filter(|entry| {
        entry.pinned || entry.state != State::Noted || entry.item.kind == ItemKind::Decision
    });
    Ok(Reading {
        row: Row::new(file, &store.tasks),
        is_handoff,
        in_chain: file.doc.meta.parent.is_some() || file.doc.kind().is_delegated(),
        branch: file.doc.meta.branch.clone(),
        agent: file.doc.meta.agent.clone(),
        summary: file.doc.stated_summary().map(str::to_owned),
        flaws: file
            .doc
            .flaws
            .iter()
            .map(|flaw| format!("Line {}: {}", flaw.line, flaw.message))
            .collect(),
        html: store.html(body, &file.path, marked, links),
        items: followed.take(MOST_ITEMS).map(ItemView::from).collect(),
        older: aged(file.age.checked_add(1)),
        newer: aged(file.age.checked_sub(1)),
    })
}

#[derive(Serialize)]
pub struct Story {
    item: ItemView,
    steps: Vec<story::Step>,
}

pub fn item(store: &Snapshot, params: &Params) -> Result<Story> {
    let entry = store.ledger.find(&params.q)?;
    Ok(Story { item: entry.into(), steps: story::of(store.catalog, store.ledger, entry) })
}
