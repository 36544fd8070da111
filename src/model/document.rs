//! What is known about one file once it is parsed.

use super::item::{Item, Tick, named_enum};
use crate::text::dates::When;
use serde::{Deserialize, Serialize};

named_enum! {
    /// What a handoff is for.
    Kind { Session = "session", Task = "task", Builder = "builder", Results = "results" }
}

impl Kind {
    /// Whether it asks for work rather than reports it.
    pub fn is_order(self) -> bool {
        matches!(self, Self::Task | Self::Builder)
    }
}

named_enum! {
    /// What a handoff can declare finished.
    Completes { Feature = "feature", Phase = "phase", Fix = "fix", Release = "release" }
}

named_enum! {
    /// What a ledger record does to its items.
    Action { Done = "done", Drop = "drop", Reopen = "reopen", Pin = "pin" }
}

/// The front-matter keys that the tool acts on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub format: Option<u32>,
    pub has_id: bool,
    pub created: Option<When>,
    pub kind: Option<Kind>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub files: Vec<String>,
    pub agent: Option<String>,
    pub tags: Vec<String>,
    pub task: Option<String>,
    pub completes: Option<Completes>,
    pub parent: Option<String>,
    pub plan: Option<String>,
    pub tokens: Option<u64>,
    pub cost: Option<String>,
    pub action: Option<Action>,
    pub why: Option<String>,
    /// In a `reopen` record: each cancelled closure, as `item@source`.
    pub cancels: Vec<String>,
}

/// A line that names an item by `(^id)`, or an entry of `closes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub id: String,
    pub line: u32,
    pub tick: Option<Tick>,
}

/// Something wrong with a file that did not stop it from being listed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub kind: FlawKind,
    pub line: u32,
    /// The cause and the remedy.
    pub message: String,
}

named_enum! {
    /// The names are `check` codes.
    FlawKind {
        FrontMatter = "bad_front_matter", Conflict = "conflict_markers", Unreadable = "unreadable",
        NewerFormat = "newer_format", FutureDate = "future_date", Secret = "secret",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// From the front-matter, or else a hash of the name and title.
    pub id: String,
    pub title: String,
    pub meta: Meta,
    /// The summary section; empty if there is none.
    pub summary: String,
    /// The first prose, kept where there is no summary.
    pub opening: String,
    /// What the writer says of the system's present state.
    pub state: String,
    /// Advice for the next reader.
    pub notes: Vec<String>,
    /// The main headings, kept where few of them have a role.
    pub outline: Vec<String>,
    pub items: Vec<Item>,
    /// Marks that close something; in a record, all of them.
    pub marks: Vec<Mark>,
    /// Where its relative links lead, from the store's root.
    pub links: Vec<String>,
    pub draft: bool,
    pub flaws: Vec<Flaw>,
}

impl Document {
    pub fn kind(&self) -> Kind {
        self.meta.kind.unwrap_or(Kind::Session)
    }

    /// The best short account of it that there is.
    pub fn gist(&self) -> &str {
        [&self.summary, &self.state, &self.opening]
            .into_iter()
            .find(|text| !text.is_empty())
            .map_or("", String::as_str)
    }

    pub fn has_flaw(&self, kind: FlawKind) -> bool {
        self.flaws.iter().any(|flaw| flaw.kind == kind)
    }

    /// A file that a later version wrote, or that could not be read, is never edited.
    pub fn is_editable(&self) -> bool {
        !self.has_flaw(FlawKind::NewerFormat) && !self.has_flaw(FlawKind::Unreadable)
    }
}
