//! The text of ledger records, and of the lists that refer to items.

use super::Entry;
use crate::model::{Action, front_writer::Writer, name::LEDGER_FOLDER};
use crate::text::{clean, dates, secrets};
use jiff::Timestamp;

/// How many open items a new handoff carries over.
const MOST_CARRIED: usize = 15;

/// One call of `done`, `drop`, `reopen` or `pin`.
pub struct Record<'a> {
    pub id: String,
    pub time: Timestamp,
    pub action: Action,
    pub why: Option<&'a str>,
    /// Each id with its text, so that the record can be read alone.
    pub targets: Vec<(String, String)>,
    pub cancels: Vec<String>,
    /// The id of the newest handoff.
    pub after: Option<&'a str>,
}

impl Record<'_> {
    /// The random id in the name keeps records from two branches from ever conflicting.
    pub fn path(&self) -> String {
        format!(
            "{LEDGER_FOLDER}/{}-{}-{}.md",
            dates::for_file_name(self.time),
            self.action,
            self.id
        )
    }

    pub fn text(&self) -> String {
        let front = Writer::new(&self.id, None, self.time)
            .raw("action", Some(self.action))
            .text("why", self.why.map(secrets::mask).as_deref())
            .text("after", self.after)
            .list("cancels", &self.cancels);
        let lines: String =
            self.targets.iter().map(|(id, text)| format!("- {}\n", reference(text, id))).collect();
        format!("{}\n{lines}", front.finish())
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
