//! One step in a plan's history, as a small file that is written once.

use crate::document::front_matter::{self, Fields};
use crate::domain::source::content::{self, Links};
use crate::model::{front_writer::Writer, item::named_enum};
use crate::text::hash;
use crate::text::{clean, dates, secrets};
use jiff::Timestamp;

named_enum! {
    /// What can be done to a plan.
    Move { New = "new", Submit = "submit", Approve = "approve", Start = "start", Revise = "revise", Reject = "reject", Rollback = "rollback" }
}

#[derive(Clone, Debug)]
pub struct Record {
    pub id: String,
    pub time: Timestamp,
    pub action: Move,
    /// The ids of the records that it follows.
    pub after: Vec<String>,
    pub title: Option<String>,
    pub version: Option<u32>,
    /// Of the version's text, as it was submitted or approved.
    pub hash: Option<String>,
    /// Of what that text says. Earlier versions wrote none.
    pub content: Option<String>,
    /// The id of the task that it created.
    pub implementation: Option<String>,
    pub feedback: String,
}

impl Record {
    pub fn new(id: String, time: Timestamp, action: Move) -> Self {
        Self {
            id,
            time,
            action,
            after: Vec::new(),
            title: None,
            version: None,
            hash: None,
            content: None,
            implementation: None,
            feedback: String::new(),
        }
    }

    /// `None` for any other kind of file.
    pub fn parse(text: &str) -> Option<Self> {
        let fence = front_matter::fence(text)?;
        let (fields, _) = Fields::read(&text[fence.yaml], 2);
        Some(Self {
            after: fields.strings("after"),
            title: fields.text("title").map(|title| clean::one_line(&secrets::mask(&title))),
            version: fields.text("version").and_then(|version| version.parse().ok()),
            hash: fields.text("hash"),
            content: fields.text("content_hash"),
            implementation: fields.text("implementation"),
            feedback: secrets::mask(text[fence.body..].trim()).into_owned(),
            ..Self::new(
                fields.text("id")?,
                fields.text("created")?.parse().ok()?,
                fields.text("action")?.parse().ok()?,
            )
        })
    }

    /// The same record, as made of `text`.
    pub fn of_text(self, text: &str) -> Self {
        Self {
            hash: Some(hash::of_text(text)),
            content: Some(content::fingerprint(text, Links::Fixed)),
            ..self
        }
    }

    /// Whether `text` says what the version said when this record was made.
    pub fn covers(&self, text: &str) -> bool {
        self.hash == Some(hash::of_text(text))
            || self.content == Some(content::fingerprint(text, Links::Fixed))
    }

    pub fn file_name(&self) -> String {
        format!("{}-{}-{}.md", dates::for_file_name(self.time), self.action, self.id)
    }

    pub fn text(&self) -> String {
        let front = Writer::new(&self.id, self.title.as_deref(), self.time)
            .raw("action", Some(self.action))
            .list("after", &self.after)
            .raw("version", self.version)
            .text("hash", self.hash.as_deref())
            .text("content_hash", self.content.as_deref())
            .text("implementation", self.implementation.as_deref());
        format!(
            "{}{}",
            front.finish(),
            if self.feedback.is_empty() { String::new() } else { format!("{}\n", self.feedback) }
        )
    }
}
