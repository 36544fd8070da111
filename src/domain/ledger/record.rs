//! The text of ledger records, and of the lists that refer to items.

use super::Entry;
use crate::model::{Action, ItemKind, front_writer::Writer, name::LEDGER_FOLDER};
use crate::text::{clean, clip, dates, secrets};
use jiff::Timestamp;

/// How many open items a new handoff carries over.
const MOST_CARRIED: usize = 15;

/// So many references always make a file small enough to be read back.
const MOST_TARGETS: usize = 2000;

/// The item that `note` records.
#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub text: &'a str,
    pub kind: ItemKind,
    pub pinned: bool,
}

/// An item or a task that a record acts on.
pub struct Target {
    pub id: String,
    /// So that the record can be read alone.
    pub text: String,
    /// The closures or pins that the record takes back.
    pub cancels: Vec<String>,
}

impl Target {
    pub fn new(id: impl ToString, text: &str) -> Self {
        let text = clip::at_most(&clip::at_sentence(text, 400), 1000);
        Self { id: id.to_string(), text, cancels: Vec::new() }
    }
}

/// One call of a command that changes items.
pub struct Record<'a> {
    pub time: Timestamp,
    pub action: Action,
    pub why: Option<&'a str>,
    /// The id of the newest handoff.
    pub after: Option<&'a str>,
    pub note: Option<Note<'a>>,
}

impl Record<'_> {
    pub fn new(action: Action, time: Timestamp) -> Self {
        Self { time, action, why: None, after: None, note: None }
    }

    /// The path and text of as many files as `targets` need.
    pub fn files(&self, targets: &[Target], new_id: impl Fn() -> String) -> Vec<(String, String)> {
        targets.chunks(MOST_TARGETS).map(|targets| self.file(&new_id(), targets)).collect()
    }

    /// The random id in the name keeps records from two branches from ever conflicting.
    pub fn file(&self, id: &str, targets: &[Target]) -> (String, String) {
        let cancels: Vec<&String> = targets.iter().flat_map(|target| &target.cancels).collect();
        let front = Writer::new(id, None, self.time)
            .raw("action", Some(self.action))
            .raw("item", self.note.map(|note| note.kind))
            .text("text", self.note.map(|note| note.text))
            .raw("pinned", self.note.and_then(|note| note.pinned.then_some(true)))
            .text("why", self.why.map(|why| clip::at_most(&secrets::mask(why), 4000)).as_deref())
            .text("after", self.after)
            .list(if self.action == Action::Unpin { "unpins" } else { "cancels" }, &cancels);
        let line = |target: &Target| format!("- {}\n", reference(&target.text, &target.id));
        let lines: String = targets.iter().map(line).collect();
        let lead_in = match self.note {
            _ if targets.is_empty() => "",
            Some(_) => "\nIt replaces:\n\n",
            None => "\n",
        };
        let time = dates::for_file_name(self.time);
        let path = format!("{LEDGER_FOLDER}/{time}-{}-{id}.md", self.action);
        (path, format!("{}{lead_in}{lines}", front.finish()))
    }
}

/// `text (^id)`: a line that refers to an item and is not a new one.
pub fn reference(text: &str, id: &str) -> String {
    format!("{} (^{id})", clean::inert(text))
}

/// The Carried Over list of a new handoff.
pub fn carried_over(open: &[&Entry]) -> String {
    let line = |entry: &&Entry| {
        format!("- [ ] {}", reference(&entry.item.short(200), entry.item.id.as_str()))
    };
    let mut lines: Vec<String> = open.iter().take(MOST_CARRIED).map(line).collect();
    if open.len() > MOST_CARRIED {
        lines.push(format!(
            "\n<!-- {} more are confirmed: `handoff items` lists them. -->",
            open.len() - MOST_CARRIED
        ));
    }
    lines.join("\n")
}
