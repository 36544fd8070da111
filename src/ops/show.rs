//! `show`: one handoff as it was written, or the story of an item.

use super::{delegate, report::Report};
use crate::document::without_answers;
use crate::domain::ledger::{ItemView, refs, story};
use crate::model::{Code, FileKind, HandoffView, Result, State};
use crate::text::{clean, encoding};
use crate::workspace::{Scope, Workspace};
use serde::Serialize;

#[derive(Serialize)]
pub struct Shown {
    handoff: HandoffView,
    /// As it was written.
    text: String,
    /// Its items that no longer hold.
    dropped: Vec<ItemView>,
    /// Set where an item was asked for.
    #[serde(flatten)]
    about: Option<About>,
    /// `text` with the dropped items marked; empty for a note, which its story tells whole.
    #[serde(skip)]
    marked: String,
}

#[derive(Serialize)]
struct About {
    item: ItemView,
    story: Vec<story::Step>,
}

impl About {
    fn text(&self) -> String {
        let ItemView { id, kind, state, confirmed, pinned, text, .. } = &self.item;
        let doubt = if *state == State::Open && !confirmed { ", unconfirmed" } else { "" };
        let pin = if *pinned { ", pinned" } else { "" };
        let head = format!("Item {id}: {kind}, {state}{doubt}{pin}\n{text}\n");
        self.story.iter().fold(head, |text, step| format!("{text}- {}\n", step.line()))
    }
}

/// `reference` may also be an item's id, which gives its story and the handoff that holds it.
pub fn run(ws: &Workspace, reference: &str) -> Result<Shown> {
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let (handoff, about) = match refs::handoff(&catalog, reference) {
        Err(error) if error.code == Code::NotFound && reference == "note" => {
            return Err(error.hint("a note is shown by its own id, the one after `^`"));
        }
        Err(error) if error.code == Code::NotFound && reference.len() >= 4 => {
            let entry = ledger.find(reference).map_err(|other| match other.code {
                Code::Ambiguous => other,
                _ => error,
            })?;
            let story = story::of(&catalog, &ledger, entry);
            (entry.source, Some(About { item: entry.into(), story }))
        }
        found => (found?, None),
    };
    let names_file = reference.to_lowercase().ends_with(".md") || reference == handoff.stem();
    let (text, marked) = if handoff.doc.extent.is_some() && !names_file {
        let (own, tidy) = (ws.text(handoff)?, |text: &str| clean::single_blank_lines(text.trim()));
        (tidy(&own) + "\n", tidy(&story::marked(&ledger, handoff, &own)) + "\n")
    } else {
        let text = encoding::text_of(&ws.bytes(handoff)?);
        let sessions = catalog.files().filter(|file| file.path == handoff.path);
        (text.clone(), sessions.fold(text, |text, file| story::marked(&ledger, file, &text)))
    };
    let dropped = ledger.of(handoff).filter(|entry| entry.state == State::Dropped);
    Ok(Shown {
        handoff: handoff.view(),
        text,
        dropped: dropped.map(ItemView::from).collect(),
        marked: if about.is_some() && handoff.file_kind == FileKind::Record {
            String::new()
        } else {
            marked
        },
        about,
    })
}

/// A handoff as an agent may see it: a task as `load` gives it, and never the expected answers.
pub fn for_agent(ws: &Workspace, reference: &str) -> Result<String> {
    let mut shown = run(ws, reference)?;
    shown.marked = match shown.handoff.kind.is_delegated() {
        true => delegate::load(ws, &shown.handoff.path)?.text(),
        false if shown.marked.is_empty() => String::new(),
        false => without_answers(&shown.marked).trim_end().to_owned() + "\n",
    };
    Ok(shown.text())
}

impl Report for Shown {
    fn is_verbatim(&self) -> bool {
        self.about.is_none()
    }

    fn text(&self) -> String {
        match &self.about {
            Some(about) if self.marked.is_empty() => about.text(),
            Some(about) => {
                format!("{}\nFile: {}\n{}", about.text(), self.handoff.path, self.marked)
            }
            None => self.marked.clone(),
        }
    }
}
