//! Turns ledger entries into the parts of a brief.

use super::layout::{Line, Part};
use crate::ledger::{Entry, Ledger, record};
use crate::model::handoff::Handoff;
use crate::model::item::{ItemKind, Priority, State};

use crate::text::rank::Query;
use rayon::prelude::*;

/// How many items of a kind each handoff gives before any gives more.
const FEW: usize = 3;
const LONGEST_ITEM: usize = 900;

/// Writes lines at a length that suits a budget.
#[derive(Clone, Copy)]
pub struct Pen {
    pub budget: usize,
}

impl Pen {
    /// How long an item may be.
    pub fn length(self) -> usize {
        (self.budget / 11).clamp(80, 320)
    }

    /// More lines than this could never fit, so no more are written.
    pub fn most_lines(self) -> usize {
        self.budget / 6
    }

    pub fn line(self, entry: &Entry) -> Line {
        let label = match (entry.state, entry.item.kind, entry.item.priority) {
            (State::Open, ItemKind::Blocker, _) => "Blocker: ",
            (State::Open, _, Priority::High) => "HIGH: ",
            (State::Open, _, Priority::Low) => "LOW: ",
            (_, ItemKind::Deviation, _) => "Deviation: ",
            _ => "",
        };
        let form = |length| {
            format!(
                "- {label}{} [{}]",
                record::reference(&entry.item.short(length), entry.item.id.as_str()),
                entry.source.label
            )
        };
        let short = form(self.length());
        Line { long: short.contains('…').then(|| form(LONGEST_ITEM)), short }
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

/// The entries of `kinds` that still hold: `lead`'s first, then the newest, a few from each source.
pub fn spread<'a, 'b>(
    ledger: &'b Ledger<'a>,
    kinds: &[ItemKind],
    lead: Option<&Handoff>,
) -> Vec<&'b Entry<'a>> {
    let live: Vec<&Entry> = ledger
        .entries
        .iter()
        .filter(|entry| kinds.contains(&entry.item.kind) && entry.is_live() && !entry.pinned)
        .collect();
    let sources = live.chunk_by(|a, b| a.age == b.age);
    let mut rounds: Vec<(usize, &Entry)> = sources
        .flat_map(|source| source.iter().enumerate().map(|(n, entry)| (n / FEW, *entry)))
        .collect();
    rounds.sort_by_key(|(round, entry)| {
        (*round, !lead.is_some_and(|lead| std::ptr::eq(lead, entry.source)))
    });
    rounds.into_iter().map(|(_, entry)| entry).collect()
}

/// The position and score of each of `entries` that matches `query`, best first.
pub fn ranked(query: &Query, entries: &[&Entry]) -> Vec<(usize, f64)> {
    // A handoff's title often names the topic that its items take for granted.
    let count = |entry: &&Entry| {
        query.count(&entry.item.full()).boosted(&query.count(&entry.source.doc.title), 0.3)
    };
    query.rank(&entries.par_iter().map(count).collect::<Vec<_>>())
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

/// A part of the brief that holds knowledge rather than work.
pub struct Topic {
    heading: &'static str,
    pub kinds: &'static [ItemKind],
    noun: &'static str,
    weight: usize,
}

pub const DEAD_ENDS: Topic =
    Topic { heading: "Dead ends", kinds: &[ItemKind::DeadEnd], noun: "dead end", weight: 10 };
pub const DECISIONS: Topic = Topic {
    heading: "Decisions",
    kinds: &[ItemKind::Decision, ItemKind::Deviation],
    noun: "decision",
    weight: 16,
};
pub const LESSONS: Topic = Topic {
    heading: "Lessons",
    kinds: &[ItemKind::Discovery, ItemKind::Problem],
    noun: "lesson",
    weight: 14,
};

impl Topic {
    pub fn part(&self) -> Part {
        let kinds: Vec<&str> = self.kinds.iter().map(|kind| kind.name()).collect();
        Part::new(
            self.heading,
            self.weight,
            self.noun,
            format!("handoff items --kind {}", kinds.join(",")),
        )
    }
}

pub fn pinned(pen: Pen, ledger: &Ledger) -> Part {
    let pinned: Vec<&Entry> =
        ledger.entries.iter().filter(|entry| entry.pinned && entry.is_live()).collect();
    pen.fill(Part::new("Pinned", 150, "pinned item", "handoff items --pinned"), &pinned)
}

/// The open work as three parts: current, blockers from earlier handoffs, and stale steps.
///
/// Blockers never go stale, so in an old store they would crowd out every recent step if they
/// shared a part with them.
pub fn open(pen: Pen, ledger: &Ledger, lead: Option<&Handoff>, focus: Option<&Query>) -> [Part; 3] {
    let open: Vec<&Entry> = ledger.open(lead).into_iter().filter(|entry| !entry.pinned).collect();
    let own = |entry: &Entry| lead.is_some_and(|lead| std::ptr::eq(lead, entry.source));
    let (stale, live): (Vec<&Entry>, Vec<&Entry>) =
        open.into_iter().partition(|entry| entry.stale && !own(entry));
    let stale = focused(stale, focus).0;
    let (mut current, mut older) = (Vec::new(), Vec::new());
    let mut earlier_blockers = 0;
    for entry in live {
        let is_earlier_blocker = entry.item.kind == ItemKind::Blocker && !own(entry);
        earlier_blockers += usize::from(is_earlier_blocker);
        if is_earlier_blocker && earlier_blockers > 2 * FEW {
            older.push(entry)
        } else {
            current.push(entry)
        }
    }
    [
        pen.fill(Part::new("Open", 45, "open item", "handoff items"), &current),
        pen.fill(Part::new("Older blockers", 3, "open item", "handoff items"), &older),
        pen.fill(
            Part::new(
                "Stale steps (still open, perhaps finished)",
                3,
                "stale step",
                "handoff items",
            ),
            &stale,
        ),
    ]
}
