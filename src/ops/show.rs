//! `show`: one handoff, as it was written.

use super::{delegate, report::Report};
use crate::domain::ledger::refs;
use crate::model::{Code, HandoffView, Result};
use crate::text::{clean, encoding};
use crate::workspace::{Scope, Workspace};
use serde::Serialize;

#[derive(Serialize)]
pub struct Shown {
    handoff: HandoffView,
    text: String,
    #[serde(skip)]
    advice: String,
}

/// `reference` may also be an item's id, which stands for the handoff that holds the item.
pub fn run(ws: &Workspace, reference: &str) -> Result<Shown> {
    let catalog = ws.load(Scope::All)?;
    let (handoff, advice) = match refs::handoff(&catalog, reference) {
        Err(error) if error.code == Code::NotFound && reference.len() >= 4 => {
            let ledger = ws.ledger(&catalog);
            let entry = ledger.find(reference).map_err(|_| error)?;
            (
                entry.source,
                format!(
                    "Item {} ({}) is at {}:{}.\n",
                    entry.item.id,
                    entry.state,
                    ws.shown_in_store(&entry.source.path),
                    entry.item.line
                ),
            )
        }
        found => (found?, String::new()),
    };
    let names_file = reference.to_lowercase().ends_with(".md") || reference == handoff.stem();
    let text = match handoff.doc.extent {
        Some(_) if !names_file => clean::single_blank_lines(ws.text(handoff)?.trim()) + "\n",
        _ => encoding::text_of(&ws.bytes(handoff)?),
    };
    Ok(Shown { handoff: handoff.view(), text, advice })
}

/// A handoff as an agent may see it: a task as `load` gives it, and never the expected answers.
pub fn for_agent(ws: &Workspace, reference: &str) -> Result<String> {
    let shown = run(ws, reference)?;
    match shown.handoff.kind.is_delegated() {
        true => delegate::load(ws, &shown.handoff.path).map(|loaded| loaded.text()),
        false => Ok(crate::document::without_answers(&shown.text).trim_end().to_owned() + "\n"),
    }
}

impl Report for Shown {
    fn text(&self) -> String {
        self.text.clone()
    }

    fn advice(&self) -> String {
        self.advice.clone()
    }
}
