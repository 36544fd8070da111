//! Briefs for a purpose, made on demand with the main brief's ranking and budget.

pub mod role;
pub mod session;
pub mod sources;
pub mod state;
pub mod task;

use super::brief::items::{self, LineStyle};
use super::brief::layout::{Line, Part};
use super::{brief::Brief, ledger::Entry};
use crate::model::{ItemKind, StoreFile, item::named_enum};
use crate::text::{self, clean, clip, rank::Query};
use jiff::Timestamp;
use sources::{Gathered, SourceState};

named_enum! {
    /// What `generate` can make.
    ViewKind { Session = "session", Task = "task", Role = "role", SystemState = "system-state" }
}

/// What every view draws on.
pub struct ViewInput<'a> {
    pub brief: &'a Brief<'a>,
    pub gathered: &'a Gathered,
    /// The start of the window that counts as recent.
    pub since: Timestamp,
    pub hours: u32,
    /// What the rules say is due.
    pub verdicts: Vec<String>,
}

/// The way to see what a view left out, where no other command shows it.
const MORE: &str = "handoff generate --budget 20000";

impl ViewInput<'_> {
    fn style(&self) -> LineStyle<'_> {
        self.brief.style()
    }

    fn is_recent(&self, handoff: &StoreFile) -> bool {
        handoff.time.is_some_and(|time| time.timestamp() >= self.since)
    }

    /// A part of plain bullets. With an empty `heading` it continues the part before it.
    fn bullets(
        &self,
        heading: &str,
        weight: usize,
        lines: impl IntoIterator<Item = String>,
    ) -> Part {
        let line = |text: String| {
            let text = clean::inert(&clean::one_line(&text));
            let short = clip::at_sentence(&text, self.style().length() * 3 / 2);
            Line {
                long: (short != text).then(|| format!("- {text}")),
                short: format!("- {short}"),
                group: 0,
            }
        };
        Part::new(heading, weight, "line", MORE).with(lines.into_iter().map(line))
    }

    /// `parts` as one section. The heading goes on the first that has anything, and if none has,
    /// `otherwise` says so.
    fn section(&self, heading: &str, otherwise: &str, mut parts: Vec<Part>) -> Vec<Part> {
        parts.retain(|part| part.total > 0);
        if parts.is_empty() {
            parts.push(self.bullets("", 60, [otherwise.to_owned()]));
        }
        parts.iter_mut().for_each(|part| part.heading = format!("\n## {heading}\n"));
        parts
    }

    fn entries(&self, weight: usize, entries: &[&Entry]) -> Part {
        self.style().fill(Part::new("", weight, "item", "handoff items --all"), entries)
    }

    /// The confirmed work of `kind`. The rest is only counted.
    fn open(&self, kind: ItemKind) -> Part {
        let mut open = self.brief.ledger.open(self.brief.lead);
        open.retain(|entry| entry.item.kind == kind);
        let (confirmed, others): (Vec<&Entry>, Vec<&Entry>) =
            open.into_iter().partition(|entry| entry.confirmed);
        let count = (!others.is_empty()).then(|| {
            let noun = if kind == ItemKind::Blocker { "older blocker" } else { "older step" };
            format!("- Unconfirmed: {} (`handoff items`)", text::count(others.len(), noun))
        });
        self.style().fill(Part::new("", 20, "open item", "handoff items"), &confirmed).with(count)
    }

    /// What still holds of `kinds`, most useful first, and how many of the first bear on `focus`.
    fn ranked<'s>(
        &'s self,
        kinds: &[ItemKind],
        focus: Option<&'s Query>,
    ) -> (Vec<&'s Entry<'s>>, usize) {
        let standing = self.brief.sources(focus).rank(kinds, false);
        (standing.ranked.iter().filter_map(|known| known.entry()).collect(), standing.matches)
    }

    fn knowledge(&self, weight: usize, kinds: &[ItemKind], focus: Option<&Query>) -> Part {
        self.entries(weight, &self.ranked(kinds, focus).0)
    }

    /// What was done, newest first; with a `focus`, what bears on it first.
    fn changes(&self, focus: Option<&Query>) -> Vec<&Entry<'_>> {
        let done = self
            .brief
            .ledger
            .entries
            .iter()
            .filter(|entry| entry.item.kind == ItemKind::Done && entry.is_live());
        items::focused(done.collect(), focus).0
    }

    fn planned(&self) -> Part {
        self.bullets("", 15, self.gathered.planning.iter().flat_map(|file| file.open(usize::MAX)))
    }

    /// Which sources were read, and which were not. It outweighs all else, so that silence from a
    /// broken source is never taken for calm.
    pub fn sources(&self) -> Part {
        let line = |(state, name): (SourceState, &str)| {
            let labels: Vec<String> = self
                .gathered
                .sources
                .iter()
                .filter(|source| source.state == state)
                .map(|source| source.label())
                .collect();
            (!labels.is_empty()).then(|| format!("- {name}: {}", text::some_of(&labels, 12)))
        };
        Part::new("Sources", 2000, "line on sources", MORE).with(
            [
                (SourceState::Broken, "Broken"),
                (SourceState::Absent, "Absent"),
                (SourceState::Read, "Read"),
            ]
            .into_iter()
            .filter_map(line),
        )
    }
}
