//! A plan as people read it.

use super::{Plan, PlanState, schema};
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
        format!("{} ({}): {}{version}{task}", self.title, self.slug, self.state)
    }
}

/// Whether a `PLAN.md` is just as it was written.
pub fn is_untouched(file: &str) -> bool {
    file.split_once('\n')
        .is_some_and(|(seal, rest)| seal.trim_end() == format!("{SEAL}{} -->", hash::of_text(rest)))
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
            path: version.map(|version| self.version_path(version)),
            edited: !self.edited().is_empty(),
            moves: state.moves(),
        }
    }

    /// The text of `PLAN.md`.
    pub fn page(&self, tasks: &Tasks) -> String {
        let page = format!(
            "**Plan:** {}\n\n{}\n",
            clean::inert(&self.view(tasks).line()),
            secrets::mask(self.text().unwrap_or("Nothing has been submitted yet.").trim())
        );
        format!("{SEAL}{} -->\n{page}", hash::of_text(&page))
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
