//! `new`: writes the next handoff.

use super::{generate, report::Report};
use crate::config::settings::Trigger;
use crate::domain::{chain::Tasks, ledger::Entry, ledger::Ledger};
use crate::model::{Catalog, ChangeSet, HandoffView, ItemKind, Kind, Result, StoreFile};
pub use crate::workspace::compose::Request;
use crate::workspace::compose::{Prepared, prepare};
use crate::workspace::repo_facts::RepoFacts;
use crate::workspace::{Scope, Workspace, applied::Applied, measure::Measured, plans, trails};
use serde::Serialize;

const MOST_LISTED: usize = 10;

#[derive(Serialize)]
pub struct Created {
    pub handoff: HandoffView,
    #[serde(flatten)]
    pub applied: Applied,
    /// The path from the current folder.
    #[serde(skip)]
    pub file: String,
    #[serde(skip)]
    pub gist: String,
    #[serde(skip)]
    pub advice: String,
}

impl Report for Created {
    fn is_verbatim(&self) -> bool {
        true
    }

    fn text(&self) -> String {
        format!("{}\n", self.file)
    }

    fn advice(&self) -> String {
        if self.applied.dry_run {
            "Dry run: nothing was changed.\n".to_owned()
        } else {
            self.advice.clone()
        }
    }
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Created> {
    // A long transcript is read before the lock is taken.
    let measured = request.transcript.as_ref().map(|path| Measured::read(ws, path)).transpose()?;
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let facts = RepoFacts::find(ws, &catalog);
    let session = request.from_session.as_ref().map(|id| trails::to_draft_from(ws, &catalog, id));
    let (tracked, trail) = session.transpose()?.unzip();
    let Prepared { handoff, change, counter } =
        prepare(ws, &catalog, &ledger, request, facts, (measured.as_ref(), trail.as_ref()))?;
    let mut changes = vec![change];
    changes.extend(plans::refresh_outdated(
        ws,
        &catalog,
        &Tasks::new(&catalog).with_new(&handoff),
    )?);
    let applied = writer.apply(ChangeSet::new("handoff new", changes))?;
    counter.remember(ws);
    tracked.into_iter().for_each(|tracked| tracked.mark_drafted(ws));
    drop(writer);
    if handoff.doc.kind() == Kind::Results {
        generate::automatic(ws, Trigger::Results, generate::View::Session);
    }
    let file = ws.shown_in_store(&handoff.path);
    let advice = match request.body {
        Some(_) => review(ws, &catalog, &ledger, &handoff, &file),
        None if !handoff.doc.draft => "That file holds what was recorded of the session. Add the summary, and any decisions and lessons that you know of.\n".to_owned(),
        None => "Fill in that file; it counts as a draft until then. Only Summary and Next Steps are expected.\n".to_owned(),
    };
    Ok(Created {
        handoff: handoff.view(),
        applied,
        file,
        gist: handoff.doc.gist().to_owned(),
        advice,
    })
}

/// Warns of what a written handoff lacks, and lists the earlier work that it leaves open.
fn review(
    ws: &Workspace,
    catalog: &Catalog,
    ledger: &Ledger,
    handoff: &StoreFile,
    file: &str,
) -> String {
    let doc = &handoff.doc;
    doc.flaws.iter().for_each(|flaw| ws.warn(format!("{file}:{}: {}", flaw.line, flaw.message)));
    for mark in doc.marks.iter().filter(|mark| mark.replacement.is_some()) {
        match ledger.find(&mark.id) {
            Err(error) => ws.warn(format!("{file}:{}: it replaces nothing: {error}", mark.line)),
            Ok(old)
                if old.pinned
                    && !doc
                        .items
                        .iter()
                        .any(|new| Some(new.id) == mark.replacement && new.pinned) =>
            {
                ws.warn(format!(
                    "{file}:{}: {} was pinned, and what replaces it is not; start it with **PIN**:",
                    mark.line, old.item.id
                ))
            }
            Ok(_) => {}
        }
    }
    if doc.kind().is_delegated() {
        return String::new();
    }
    if doc.summary.is_empty() {
        ws.warn(format!("{file} has no summary; add a few sentences under `## Summary`"));
    }
    if doc.kind() == Kind::Session && !doc.items.iter().any(|item| item.kind == ItemKind::Next) {
        ws.warn(format!("{file} has no next step; list what comes next under `## Next Steps`"));
    }
    for item in doc
        .items
        .iter()
        .filter(|item| item.listed_as.is_some() && item.kind != ItemKind::Reference)
        .take(MOST_LISTED)
    {
        ws.warn(format!(
            "{file}:{}: its heading makes this a note, so it is not open; if it is work, run `handoff reopen {}`",
            item.line, item.id
        ));
    }
    let settled = |entry: &Entry| {
        doc.marks.iter().any(|mark| {
            (mark.tick.is_some() || mark.replacement.is_some())
                && entry.item.id.as_str().starts_with(&mark.id)
        }) || doc.items.iter().any(|item| item.twin_key() == entry.item.twin_key())
    };
    let open: Vec<&Entry> = ledger
        .open(catalog.latest())
        .into_iter()
        .filter(|entry| entry.confirmed && !settled(entry))
        .collect();
    let Some(first) = open.first() else { return String::new() };
    let lines: String = open
        .iter()
        .take(MOST_LISTED)
        .map(|entry| format!("  {}  {}\n", entry.item.id, entry.item.short(100)))
        .collect();
    let rest = if open.len() > MOST_LISTED {
        format!("  and {} more: `handoff items`\n", open.len() - MOST_LISTED)
    } else {
        String::new()
    };
    format!(
        "Still open from earlier handoffs:\n{lines}{rest}Close any that is finished by its id, as in `handoff done {}`.\n",
        first.item.id
    )
}
