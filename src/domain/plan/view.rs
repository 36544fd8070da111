//! A plan as people read it.

use super::{Plan, PlanState, schema};
use crate::domain::source::content::{self, Links};
use crate::domain::{chain::Tasks, source::outline};
use crate::text::{clean, hash, secrets};
use serde::Serialize;

const SEAL: &str = "<!-- Derived from the files beside it, and written again at each change. ";

/// A plan as `--json` shows it.
#[derive(Clone, Serialize)]
pub struct PlanView {
    pub slug: String,
    pub title: String,
    pub state: PlanState,
    pub version: Option<u32>,
    pub implementation: Option<String>,
    /// How the last try at that task ended.
    pub outcome: Option<crate::model::Outcome>,
    /// The current version's file.
    pub path: Option<String>,
    /// Whether a version differs from what was submitted or approved.
    pub edited: bool,
    pub moves: &'static [super::Move],
}

impl PlanView {
    /// `Title (slug): state, version 2`.
    pub fn line(&self) -> String {
        let version = self.version.map_or(String::new(), |version| format!(", version {version}"));
        let task = self.implementation.as_ref().map_or(String::new(), |id| format!(", task {id}"));
        let last = self
            .outcome
            .filter(|_| self.state != PlanState::Done)
            .map_or(String::new(), |outcome| format!(", last try {outcome}"));
        format!("{} ({}): {}{version}{task}{last}", self.title, self.slug, self.state)
    }
}

/// What a `PLAN.md` says below its seal.
pub fn content(file: &str) -> String {
    content::fingerprint(file.split_once('\n').map_or("", |(_, page)| page), Links::Fixed)
}

/// Whether a `PLAN.md` says just what was written.
pub fn is_untouched(file: &str) -> bool {
    file.split_once('\n').is_some_and(|(seal, rest)| {
        [content(file), hash::of_text(rest)]
            .iter()
            .any(|own| seal.trim_end() == format!("{SEAL}{own} -->"))
    })
}

impl Plan {
    pub fn view(&self, tasks: &Tasks) -> PlanView {
        let (state, version) = (self.state(tasks), self.version());
        PlanView {
            slug: self.slug.clone(),
            title: self.title().to_owned(),
            state,
            version,
            implementation: self.implementation(tasks).map(str::to_owned),
            outcome: self.implementation(tasks).and_then(|task| tasks.outcome(task)),
            path: version.map(|version| self.version_path(version)),
            edited: !self.edited().is_empty(),
            moves: state.moves(),
        }
    }

    fn page_under(&self, line: &str) -> String {
        let text = secrets::mask(self.text().unwrap_or("Nothing has been submitted yet.").trim());
        let page = format!("**Plan:** {}\n\n{text}\n", clean::inert(line));
        format!("{SEAL}{} -->\n{page}", content::fingerprint(&page, Links::Fixed))
    }

    /// Results that are a draft may be filled in at any moment, with no command run. This page is true
    /// both before and after.
    pub fn open_ended_page(&self, tasks: &Tasks) -> Option<String> {
        let task = self.implementation(tasks).filter(|task| tasks.has_results(task))?;
        let (title, slug, version) = (self.title(), &self.slug, self.version()?);
        Some(self.page_under(&format!(
            "{title} ({slug}): version {version}. The results of task {task} say how it ended."
        )))
    }

    /// The text of `PLAN.md`.
    pub fn page(&self, tasks: &Tasks) -> String {
        let view = self.view(tasks);
        self.open_ended_page(tasks)
            .filter(|_| view.outcome.is_none())
            .unwrap_or_else(|| self.page_under(&view.line()))
    }

    /// What the current version says under a heading.
    pub fn section(&self, name: &str) -> Option<String> {
        Some(
            secrets::mask(schema::section(&outline::chapters(self.text()?), name)?.text)
                .into_owned(),
        )
    }

    /// A unified diff; `None` if either version is missing.
    pub fn diff(&self, from: u32, to: u32) -> Option<String> {
        let [old, new] = [from, to].map(|version| {
            self.versions.get(&version).map(|text| format!("{}\n", secrets::mask(text).trim_end()))
        });
        Some(
            similar::TextDiff::from_lines(&old?, &new?)
                .unified_diff()
                .context_radius(2)
                .header(&format!("v{from}"), &format!("v{to}"))
                .to_string(),
        )
    }

    pub fn timeline(&self) -> Vec<String> {
        let line = |record: &super::record::Record| {
            let version = record.version.map_or(String::new(), |version| format!(" v{version}"));
            let task = record
                .implementation
                .as_ref()
                .map_or(String::new(), |id| format!(", creating task {id}"));
            let feedback = if record.feedback.is_empty() {
                String::new()
            } else {
                format!(": {}", clean::one_line(&record.feedback))
            };
            format!(
                "{} {}{version}{task}{feedback}",
                record.time.strftime("%Y-%m-%d %H:%M"),
                record.action
            )
        };
        self.records().iter().map(line).collect()
    }
}
