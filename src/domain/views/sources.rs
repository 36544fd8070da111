//! What the views are made from, besides the store.

use crate::domain::source::outline::Entry;
use crate::model::{Activity, activity, item::named_enum};
use crate::text::{clean, clip, dates, paths};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

named_enum! {
    /// How a source fared.
    SourceState { Read = "read", Absent = "absent", Broken = "broken" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Source {
    pub name: String,
    pub state: SourceState,
    pub detail: Option<String>,
}

impl Source {
    pub fn read(name: &str) -> Self {
        Self { name: clean::one_line(name), state: SourceState::Read, detail: None }
    }

    pub fn absent(name: &str, why: &str) -> Self {
        Self {
            state: SourceState::Absent,
            detail: Some(why.to_owned()).filter(|why| !why.is_empty()),
            ..Self::read(name)
        }
    }

    pub fn broken(name: &str, why: String) -> Self {
        Self { state: SourceState::Broken, detail: Some(why), ..Self::read(name) }
    }

    pub fn label(&self) -> String {
        self.detail.as_ref().map_or(self.name.clone(), |detail| format!("{} ({detail})", self.name))
    }

    pub fn fault(&self) -> Option<String> {
        (self.state == SourceState::Broken).then(|| format!("broken source: {}", self.label()))
    }
}

/// A JSON file that another tool wrote. No two agree on their keys, so several are tried.
#[derive(Clone, Debug, Serialize)]
pub struct Envelope {
    pub path: String,
    pub time: Timestamp,
    pub data: Value,
}

impl Envelope {
    /// `modified` stands in where the file states no time.
    pub fn new(path: String, data: Value, modified: Timestamp) -> Self {
        let stated =
            ["time", "timestamp", "completed_at", "generated_at", "updated_at", "created_at"]
                .iter()
                .find_map(|key| dates::find(data[key].as_str()?));
        Self { time: stated.map_or(modified, |when| when.timestamp()), path, data }
    }

    fn text(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| activity::text_of(&self.data[key]))
    }

    pub fn list(&self, keys: &[&str]) -> Vec<String> {
        keys.iter().flat_map(|key| activity::texts_of(&self.data[key])).collect()
    }

    pub fn task(&self) -> Option<String> {
        self.text(&["task", "task_id", "id"])
    }

    pub fn failed(&self) -> bool {
        self.data["ok"] == false
            || self.text(&["status", "state"]).is_some_and(|status| activity::is_failure(&status))
    }

    pub fn line(&self) -> String {
        let said = self.text(&["summary", "description", "title", "goal", "message"]);
        let facts: Vec<String> = [
            self.task(),
            self.text(&["status", "state"]),
            said.or_else(|| activity::text_of(&self.data)),
        ]
        .into_iter()
        .flatten()
        .collect();
        format!("{} [{}]", clip::at_most(&facts.join(": "), 240), self.path)
    }
}

/// A file such as `NEXT_STEPS.md`.
pub struct Planning {
    pub path: String,
    pub entries: Vec<Entry>,
}

impl Planning {
    /// `NEXT_STEPS:1` for the first entry.
    pub fn id(&self, at: usize) -> String {
        format!("{}:{}", paths::stem(&self.path), at + 1)
    }

    /// A line for each unfinished entry among the first `before`.
    pub fn open(&self, before: usize) -> impl Iterator<Item = String> {
        self.entries
            .iter()
            .enumerate()
            .take(before)
            .filter(|(_, entry)| !entry.done)
            .map(|(at, entry)| format!("{} [{}]", entry.text, self.id(at)))
    }
}

/// Everything that was gathered for one view.
#[derive(Default)]
pub struct Gathered {
    pub sources: Vec<Source>,
    pub planning: Vec<Planning>,
    /// These lists are newest first.
    pub completions: Vec<Envelope>,
    pub work_context: Vec<Envelope>,
    pub health: Vec<Envelope>,
    /// Within the window.
    pub activity: Vec<Activity>,
}
