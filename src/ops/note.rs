//! `note`: records one item without a handoff.

use super::report::Report;
use crate::domain::ledger::record::{Note, Record, Target};
use crate::domain::ledger::{Entry, ItemView};
use crate::model::{Action, Change, ChangeSet, Code, FileKind, ItemKind, Result, State};
use crate::text::{clean, clip, secrets};
use crate::workspace::{Scope, Workspace, applied::Applied};
use serde::Serialize;

const MOST_BYTES: usize = 4000;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub text: String,
    /// A decision unless given.
    pub kind: Option<ItemKind>,
    pub pin: bool,
    pub replaces: Vec<String>,
}

#[derive(Serialize)]
pub struct Noted {
    item: ItemView,
    /// As they stand afterwards.
    replaced: Vec<ItemView>,
    #[serde(flatten)]
    applied: Applied,
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Noted> {
    let (typed, named) = crate::document::items::replacing::take(&clean::one_line(&request.text));
    let text = secrets::mask(&typed);
    if !text.contains(char::is_alphanumeric) {
        return Code::Invalid.hinted("the note is empty", "give it a sentence");
    } else if text.len() > MOST_BYTES {
        let cause = format!("the note is over {MOST_BYTES} bytes");
        return Code::Invalid.hinted(cause, "shorten it, or write a handoff with `handoff new`");
    } else if text != typed {
        ws.warn("the note seemed to hold a secret, which was masked");
    }
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let ids = request.replaces.iter().chain(&named);
    let mut old: Vec<&Entry> = ids.map(|id| ledger.find(id)).collect::<Result<_>>()?;
    // A later twin would go on standing beside the replacement.
    old.extend(
        old.clone().iter().flat_map(|entry| ledger.twins_since(entry).find(|twin| twin.is_live())),
    );
    let mut seen = std::collections::HashSet::new();
    old.retain(|entry| seen.insert(entry.item.id));
    let note = Note {
        text: &text,
        kind: request.kind.unwrap_or(ItemKind::Decision),
        // What takes the place of a standing rule is one too.
        pinned: request.pin || old.iter().any(|entry| entry.pinned && entry.is_live()),
    };
    let after = catalog.latest().map(|latest| latest.doc.id.as_str());
    let record = Record { after, note: Some(note), ..Record::new(Action::Note, ws.now()) };
    let targets: Vec<Target> =
        old.iter().map(|entry| Target::new(entry.item.id, &entry.item.full())).collect();
    let (path, file) = record.file(&ws.new_id(), &targets);
    let item = view_of(ws, &path, &file)?;
    let mut changes = crate::workspace::plans::refresh_outdated(
        ws,
        &catalog,
        &crate::domain::chain::Tasks::new(&catalog),
    )?;
    changes.push(Change::create(ws.project.path(&path), file));
    let applied = writer.apply(ChangeSet::new("handoff note", changes))?;
    let dropped = |entry: &&Entry| ItemView {
        state: State::Dropped,
        confirmed: false,
        stale: false,
        ..ItemView::from(*entry)
    };
    Ok(Noted { item, replaced: old.iter().map(dropped).collect(), applied })
}

/// The item as it will be read back.
fn view_of(ws: &Workspace, path: &str, file: &str) -> Result<ItemView> {
    let roles = crate::document::Roles::new(&ws.settings().headings);
    let doc = crate::document::parse(path, file.as_bytes(), &roles);
    let record = crate::io::store::load::handoff(path.to_owned(), FileKind::Record, doc, ws.now());
    let record = crate::model::StoreFile { label: Action::Note.to_string(), ..record };
    let mut catalog = crate::model::Catalog::default();
    catalog.records.push(record);
    let view = ws.ledger(&catalog).entries.first().map(ItemView::from);
    view.ok_or_else(|| Code::Invalid.error("the note could not be read back"))
}

impl Report for Noted {
    fn text(&self) -> String {
        let ItemView { id, kind, pinned, text, .. } = &self.item;
        let (verb, pinned) =
            (self.applied.tense("Noted", "Would note"), if *pinned { ", pinned" } else { "" });
        let first = format!("{verb} {id} ({kind}{pinned}): {}\n", clip::at_sentence(text, 120));
        self.replaced.iter().fold(first, |lines, old| {
            format!("{lines}It replaces {}: {}\n", old.id, clip::at_sentence(&old.text, 120))
        })
    }
}
