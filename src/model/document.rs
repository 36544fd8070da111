//! What is known about one file once it is parsed.

use super::item::{Item, ItemId, Signs, Tick, named_enum};
use crate::text::dates::When;
use serde::{Deserialize, Serialize};
use std::ops::Range;

named_enum! {
    /// What a handoff is for.
    Kind { Session = "session", Task = "task", Builder = "builder", Results = "results" }
}

impl Kind {
    /// Whether it asks for work rather than reports it.
    pub fn is_delegated(self) -> bool {
        matches!(self, Self::Task | Self::Builder)
    }
}

named_enum! {
    /// What a handoff can declare finished.
    Completes { Feature = "feature", Phase = "phase", Fix = "fix", Release = "release" }
}

named_enum! {
    /// How a try at a task ended.
    Outcome { Done = "done", Failed = "failed", Blocked = "blocked" }
}

named_enum! {
    /// What a ledger record does to its items.
    Action {
        Done = "done", Drop = "drop", Reopen = "reopen", Pin = "pin", Keep = "keep", Unpin = "unpin",
        Note = "note",
    }
}

/// The front-matter keys that the tool acts on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meta {
    pub format: Option<u32>,
    pub has_id: bool,
    pub has_summary: bool,
    pub created: Option<When>,
    pub kind: Option<Kind>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub files: Vec<String>,
    pub agent: Option<String>,
    pub tags: Vec<String>,
    pub task: Option<String>,
    pub completes: Option<Completes>,
    pub outcome: Option<Outcome>,
    pub parent: Option<String>,
    pub plan: Option<String>,
    pub tokens: Option<u64>,
    pub cost: Option<String>,
    pub action: Option<Action>,
    pub why: Option<String>,
    /// In a `reopen` record: each cancelled closure, as `item@source`.
    pub cancels: Vec<String>,
    /// In an `unpin` record: each cancelled pin, as `item@source`.
    pub unpins: Vec<String>,
    /// In a record: the id of the newest handoff when it was made, which orders it where clocks cannot.
    pub after: Option<String>,
    /// Files outside the store that were its memory until this handoff, from the project's root.
    pub continues: Vec<String>,
}

/// A line that names an item by `(^id)`, or an entry of `closes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub id: String,
    pub line: u32,
    pub tick: Option<Tick>,
    /// What the line says of the item; empty in `closes`.
    pub text: String,
    /// The item of this file that takes its place.
    pub replacement: Option<ItemId>,
}

/// A passage that is no item, but may be worth telling a later session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub line: u32,
    /// Any lines after the first are indented bullets.
    pub text: String,
    pub signs: Signs,
}

/// The part of a rolling file that one session wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub file_id: String,
    pub heading_line: u32,
    pub lines: Vec<Range<u32>>,
}

impl Extent {
    pub fn holds(&self, line: u32) -> bool {
        self.lines.iter().any(|lines| lines.contains(&line))
    }

    /// The file's `text` with every other line emptied, so that its own keep their numbers.
    pub fn of(&self, text: &str) -> String {
        let lines = (1..).zip(text.split_inclusive('\n'));
        lines.map(|(number, line)| if self.holds(number) { line } else { "\n" }).collect()
    }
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
        Hidden = "hidden_characters",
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
    pub remarks: Vec<Remark>,
    /// The commands to build and test that it quotes.
    pub commands: Vec<String>,
    /// The source files that it names, as it writes their paths.
    pub named_files: Vec<String>,
    pub items: Vec<Item>,
    /// Items that count only if a record names them: ids that earlier versions gave out.
    pub former_items: Vec<Item>,
    pub marks: Vec<Mark>,
    /// In a rolling file, its sessions, oldest first. They hold its items and marks.
    pub sessions: Vec<Document>,
    /// Set in those sessions.
    pub extent: Option<Extent>,
    /// Where its relative links lead, from the store's root.
    pub links: Vec<String>,
    pub has_wiki_links: bool,
    pub draft: bool,
    pub flaws: Vec<Flaw>,
}

impl Document {
    pub fn kind(&self) -> Kind {
        self.meta.kind.unwrap_or(Kind::Session)
    }

    /// `None` unless it is results that were filled in.
    pub fn outcome(&self) -> Option<Outcome> {
        (self.kind() == Kind::Results && !self.draft)
            .then(|| self.meta.outcome.unwrap_or(Outcome::Done))
    }

    /// The id by which a `reopen` record names the closures that this file made.
    pub fn file_id(&self) -> &str {
        self.extent.as_ref().map_or(&self.id, |extent| &extent.file_id)
    }

    /// The summary, if it stands in the front-matter rather than in the body.
    pub fn stated_summary(&self) -> Option<&str> {
        self.meta.has_summary.then_some(&self.summary)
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

impl FlawKind {
    pub fn at(self, line: u32, message: impl Into<String>) -> Flaw {
        Flaw { kind: self, line, message: message.into() }
    }
}
