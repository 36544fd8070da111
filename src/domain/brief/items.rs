//! Turns ledger entries into the lines of a brief.

use super::layout::{Line, Part};
use crate::domain::ledger::{Entry, Ledger};
use crate::model::{ItemKind, Priority, State, StoreFile};
use crate::text::{self, clean, clip, rank::Query, tokens};

/// How many unconfirmed items are shown, if there is room.
const FEW: usize = 6;

/// Writes lines that suit a budget and a branch.
#[derive(Clone, Copy)]
pub struct LineStyle<'a> {
    pub budget: usize,
    /// Work from any other branch says so.
    pub branch: Option<&'a str>,
}

/// `text` as a bullet that stays text, with `tail` after its first line.
pub fn bullet(label: &str, text: &str, tail: &str) -> String {
    let mut lines = text.split("\n  - ").map(clean::inert);
    let first = format!("- {label}{}{tail}", lines.next().unwrap_or_default());
    lines.fold(first, |all, line| format!("{all}\n  - {line}"))
}

impl LineStyle<'_> {
    /// How long a line may be.
    pub fn length(self) -> usize {
        (self.budget / 11).clamp(80, 320)
    }

    /// More lines than this could never fit, so no more are written.
    pub fn most_lines(self) -> usize {
        self.budget / 6
    }

    /// The item's id and where it comes from. A long REF is left to `show`, except on work.
    fn origin(self, entry: &Entry) -> String {
        let source = entry.source;
        let is_work = entry.state == State::Open;
        let branch = source
            .doc
            .meta
            .branch
            .as_deref()
            .filter(|own| is_work && self.branch.is_some_and(|branch| branch != *own));
        let place = match source.time {
            _ if source.label.len() <= 5 || (is_work && source.time.is_none()) => {
                Some(source.label.clone())
            }
            Some(time) if is_work => Some(time.day()),
            _ => None,
        };
        let line = source.line_of_work().filter(|_| is_work).map(|line| clip::at_most(line, 40));
        let facts: Vec<String> = [
            place,
            line,
            branch.map(|branch| format!("from branch {}", clip::at_most(branch, 60))),
        ]
        .into_iter()
        .flatten()
        .collect();
        let facts =
            if facts.is_empty() { String::new() } else { format!(" [{}]", facts.join(", ")) };
        format!(" (^{}){facts}", entry.item.id)
    }

    /// Knowledge is never cut, since the end of a sentence may reverse its start. Long work and
    /// pins are, because they must be named.
    pub fn line(self, entry: &Entry) -> Line {
        let label = match (entry.state, entry.item.kind, entry.item.priority) {
            (State::Open, ItemKind::Blocker, _) => "Blocker: ",
            (State::Open, _, Priority::High) => "HIGH: ",
            (State::Open, _, Priority::Low) => "LOW: ",
            (_, ItemKind::Deviation, _) => "Deviation: ",
            _ => "",
        };
        let (text, origin) = (entry.item.laid_out(), self.origin(entry));
        let whole = bullet(label, &text, &origin);
        let most = match (entry.pinned, entry.state) {
            (true, _) => self.budget / 6,
            (_, State::Open) => self.length() / 3,
            _ => usize::MAX,
        };
        if tokens::estimate(&text) <= most {
            return whole.into();
        }
        let (first, list) = text.split_once("\n  - ").unwrap_or((&text, ""));
        let mut short = clip::at_sentence(first, self.length());
        short.push_str(if list.is_empty() || short.ends_with('…') { "" } else { " …" });
        Line { short: bullet(label, &short, &origin), long: Some(whole), group: 0 }
    }

    /// `part` with a line for each of `entries`.
    pub fn fill(self, part: Part, entries: &[&Entry]) -> Part {
        let total = part.total + entries.len();
        Part {
            total,
            ..part.with(entries.iter().take(self.most_lines()).map(|entry| self.line(entry)))
        }
    }
}

/// The position and score of each of `entries` that matches `query`, best first.
pub fn ranked(query: &Query, entries: &[&Entry]) -> Vec<(usize, f64)> {
    // A handoff's title often names the topic that its items take for granted.
    let count = |entry: &&Entry| {
        query.count(&entry.item.full()).boosted(&query.count(&entry.source.doc.title), 0.3)
    };
    query.rank(&entries.iter().map(count).collect::<Vec<_>>())
}

/// `entries` with those that bear on `focus` first, and how many those are.
pub fn focused<'a, 'b>(
    entries: Vec<&'b Entry<'a>>,
    focus: Option<&Query>,
) -> (Vec<&'b Entry<'a>>, usize) {
    let matches = focus.map(|query| ranked(query, &entries)).unwrap_or_default();
    let mut rest: Vec<Option<&Entry>> = entries.into_iter().map(Some).collect();
    let first: Vec<&Entry> = matches.iter().filter_map(|(at, _)| rest[*at].take()).collect();
    (first.into_iter().chain(rest.into_iter().flatten()).collect(), matches.len())
}

pub fn pinned(style: LineStyle, ledger: &Ledger) -> Part {
    let pinned: Vec<&Entry> =
        ledger.entries.iter().filter(|entry| entry.pinned && entry.is_live()).collect();
    let part =
        style.fill(Part::new("Pinned", 150, "pinned item", "handoff items --pinned"), &pinned);
    // Pins come before all else, until they would take half the brief.
    Part { weight: if part.cost() <= style.budget / 2 { 10_000 } else { part.weight }, ..part }
}

/// The confirmed work among `open`, that of the leading line first. Other lines of work that have
/// rested for two weeks are only counted.
pub fn confirmed(style: LineStyle, open: &[&Entry], lead: Option<&StoreFile>) -> Part {
    let is_own = |entry: &&Entry| {
        entry
            .source
            .line_of_work()
            .is_none_or(|line| lead.and_then(StoreFile::line_of_work) == Some(line))
    };
    let (own, others): (Vec<&Entry>, Vec<&Entry>) =
        open.iter().copied().filter(|entry| entry.confirmed).partition(is_own);
    let is_recent = |entry: &&Entry| {
        let times = lead.and_then(|lead| lead.time).zip(entry.source.time);
        times.is_none_or(|(lead, own)| {
            lead.timestamp().duration_since(own.timestamp()).as_hours() < 14 * 24
        })
    };
    let (mut recent, resting): (Vec<&Entry>, Vec<&Entry>) = others.into_iter().partition(is_recent);
    recent.sort_by_key(|entry| entry.age);
    let part = Part { total: resting.len(), ..Part::new("Open", 60, "open item", "handoff items") };
    style.fill(part, &[own, recent].concat())
}

/// The work that nobody has confirmed: its count, and the few newest.
pub fn unconfirmed(style: LineStyle, open: &[&Entry], focus: Option<&Query>) -> [Part; 2] {
    let entries: Vec<&Entry> = open.iter().copied().filter(|entry| !entry.confirmed).collect();
    let total = entries.len();
    let count = (total > 0).then(|| {
        format!(
            "{} that nobody has confirmed since, and may be finished: `handoff review`",
            text::count(total, "older item")
        )
    });
    let newest = focused(entries, focus).0;
    let part = |weight, noun| Part::new("Unconfirmed", weight, noun, "handoff items");
    // Where they are few they are worth naming; where they are many, most are long finished.
    let weight = if total <= 2 * FEW { 12 } else { 1 };
    let mut lines = style.fill(
        part(weight, "unconfirmed item"),
        &newest[..total.min(if total <= 2 * FEW { total } else { FEW / 2 })],
    );
    lines.total = total;
    [Part { total: 0, ..part(200, "line").with(count) }, lines]
}
