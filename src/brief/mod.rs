//! The brief that a fresh session starts from.

pub mod items;
pub mod layout;

use crate::chain::Tasks;
use crate::ledger::{Entry, Ledger};
use crate::model::handoff::{Handoff, Shelf};
use crate::model::item::ItemKind;
use crate::plan::{PlanState, view::PlanView};
use crate::text::{self, clean, clip, dates, rank::Query};
use items::Pen;
use jiff::Timestamp;
use layout::{Fitted, Line, Part};
use serde::Serialize;

const HEAD: &str = "# Project brief\nA record of past work; later items override earlier ones. Close one with `handoff done ID`.\n";
const LEGEND: &str = "Items end in (^ID) [source]; `handoff show` takes either.\n";

/// How far the repository has moved on since a handoff.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Drift {
    /// `None` when history no longer has the handoff's commit.
    pub commits: Option<usize>,
    /// Files that the handoff names and that no longer exist.
    pub gone: Vec<String>,
    pub uncommitted: Vec<String>,
}

impl Drift {
    pub fn line(&self) -> String {
        let mut facts = vec![
            self.commits.map_or("unknown, as its commit is not in this history".to_owned(), |n| {
                format!("{} since", text::count(n, "commit"))
            }),
        ];
        if !self.gone.is_empty() {
            facts.push(format!("files it names are gone: {}", text::some_of(&self.gone, 5)));
        }
        if !self.uncommitted.is_empty() {
            facts.push(format!(
                "{}: {}",
                text::count(self.uncommitted.len(), "uncommitted change"),
                text::some_of(&self.uncommitted, 3)
            ));
        }
        clean::one_line(&format!("Drift: {}.", facts.join("; ")))
    }
}

pub struct Brief<'a> {
    pub shelf: &'a Shelf,
    pub ledger: &'a Ledger<'a>,
    pub lead: Option<&'a Handoff>,
    /// `None` outside git.
    pub drift: Option<&'a Drift>,
    /// What else is going on, from outside the ledger.
    pub current: Vec<Part>,
    pub focus: Option<&'a Query>,
    pub now: Timestamp,
    pub budget: usize,
}

/// `Title [4]: its first sentence`.
pub fn mention(handoff: &Handoff, length: usize) -> String {
    let mut line =
        format!("{} [{}]", clean::inert(&clip::at_most(&handoff.doc.title, 90)), handoff.label);
    clip::append(&mut line, &clean::inert(&clip::at_sentence(handoff.doc.gist(), length)), ": ");
    line
}

/// The tasks that wait for their results.
pub fn delegated(shelf: &Shelf, tasks: &Tasks) -> Part {
    let pending = shelf
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| tasks.is_pending(handoff) && !handoff.doc.draft && !handoff.is_copy);
    Part::new("Pending tasks", 25, "pending task", "handoff list").with(
        pending.map(|task| format!("- {} (`handoff load {}`)", mention(task, 100), task.doc.id)),
    )
}

/// The plans that need someone, those that wait for review first.
pub fn plans(plans: &[PlanView]) -> Part {
    let waiting = [PlanState::AwaitingApproval, PlanState::Approved, PlanState::Planning]
        .into_iter()
        .flat_map(|state| plans.iter().filter(move |plan| plan.state == state));
    Part::new("Plans", 25, "plan", "handoff plan list").with(waiting.map(|plan| {
        format!("- {} (`handoff plan show {}`)", clean::inert(&plan.line()), plan.slug)
    }))
}

impl Brief<'_> {
    fn pen(&self) -> Pen {
        Pen { budget: self.budget }
    }

    pub fn fit(&self) -> Fitted {
        let pen = self.pen();
        let [open, older_blockers, stale] = items::open(pen, self.ledger, self.lead, self.focus);
        let mut parts = self.lead.map(|lead| self.latest(lead)).unwrap_or_default();
        parts.extend(self.current.iter().cloned());
        parts.extend([
            self.elsewhere(),
            self.drafts(),
            items::pinned(pen, self.ledger),
            open,
            older_blockers,
        ]);
        for topic in [items::DEAD_ENDS, items::DECISIONS, items::LESSONS] {
            let (entries, matches) =
                items::focused(items::spread(self.ledger, topic.kinds, self.lead), self.focus);
            let part = topic.part();
            parts.push(pen.fill(
                Part { weight: part.weight * if matches > 0 { 2 } else { 1 }, ..part },
                &entries,
            ));
        }
        parts.extend([self.milestones(), stale]);
        let earlier = self
            .shelf
            .handoffs
            .iter()
            .filter(|handoff| handoff.is_report())
            .count()
            .saturating_sub(1);
        parts.push(Part {
            total: earlier,
            ..Part::new("", 0, "earlier handoff", "handoff list --all")
        });
        let head = match self.shelf.files().any(|file| !file.doc.items.is_empty()) || !self.shelf.handoffs.is_empty() {
            true if self.budget >= 1000 => format!("{HEAD}{LEGEND}"),
            true => HEAD.to_owned(),
            false => "# Project brief\nThere are no handoffs yet. Write the first with `handoff new \"title\"`.\n".to_owned(),
        };
        layout::fit(&head, &parts, self.budget)
    }

    fn latest(&self, lead: &Handoff) -> Vec<Part> {
        let (pen, doc) = (self.pen(), &lead.doc);
        let show = format!("handoff show {}", lead.label);
        let part = |heading: &str, weight, noun| Part {
            heading: heading.to_owned(),
            ..Part::new("", weight, noun, &show)
        };
        let age = lead.time.map(|time| {
            format!("Written {}, {}", time.day(), dates::age(time.timestamp(), self.now))
        });
        let branch =
            doc.meta.branch.as_ref().map(|branch| format!("on {}", clip::at_most(branch, 60)));
        let facts: Vec<String> = age.into_iter().chain(branch).collect();
        let facts =
            if facts.is_empty() { String::new() } else { format!("\n{}.", facts.join(", ")) };
        let title = format!(
            "\n## Latest: {} [{}]{facts}",
            clip::at_most(&doc.title, (self.budget / 5).min(140)),
            lead.label
        );
        let form = |length| clean::inert(&clip::at_sentence(doc.gist(), length));
        let gist = (!doc.gist().is_empty())
            .then(|| Line { short: form((self.budget * 2 / 5).min(1200)), long: Some(form(2000)) });
        let own = |kind: ItemKind| -> Vec<&Entry> {
            self.ledger
                .entries
                .iter()
                .filter(|entry| {
                    std::ptr::eq(entry.source, lead)
                        && entry.item.kind == kind
                        && entry.is_live()
                        && !entry.pinned
                })
                .collect()
        };
        let quoted =
            |text: &String| format!("- {}", clean::inert(&clip::at_sentence(text, pen.length())));
        // Without a summary, what was done says most about where things stand.
        let learned = doc.items.iter().any(|item| {
            matches!(item.kind, ItemKind::Decision | ItemKind::Discovery | ItemKind::Problem)
        });
        let thin = (doc.summary.is_empty() && clip::weight(doc.gist()) < 300)
            || (!learned && self.shelf.handoffs.len() == 1);
        let mut done = own(ItemKind::Done);
        done.retain(|entry| !doc.notes.iter().any(|note| *note == *entry.item.text));
        let outline = (doc.outline.len() >= if doc.items.len() < 3 { 1 } else { 3 }).then(|| {
            format!(
                "Also covers: {}.",
                clip::at_sentence(&doc.outline.join("; "), pen.length() * 2)
            )
        });
        vec![
            part("", 1000, "title").with([title]),
            part("", 60, "summary line").with(gist),
            part("", 40, "summary line").with(self.drift.map(Drift::line)),
            part("", 8, "summary line").with(outline),
            Part {
                total: done.len(),
                ..pen.fill(part("\nDone in it:\n", 8, "change"), if thin { &done } else { &[] })
            },
            pen.fill(part("\nRead first:\n", 6, "reference"), &own(ItemKind::Reference)),
            part("\nIts notes:\n", 5, "note").with(doc.notes.iter().map(quoted)),
        ]
    }

    /// The handoffs from other branches that are newer than the leading one.
    fn elsewhere(&self) -> Part {
        let newer = self
            .shelf
            .handoffs
            .iter()
            .rev()
            .take_while(|handoff| self.lead.is_some_and(|lead| !std::ptr::eq(lead, *handoff)));
        let line = |handoff: &Handoff| {
            format!(
                "- On {}: {}",
                handoff.doc.meta.branch.as_deref().unwrap_or("another branch"),
                mention(handoff, 100)
            )
        };
        Part::new("Newer, from other branches", 15, "newer handoff", "handoff list --all")
            .with(newer.filter(|handoff| handoff.is_report()).map(line))
    }

    fn drafts(&self) -> Part {
        let drafts: Vec<&str> = self
            .shelf
            .active()
            .rev()
            .filter(|handoff| handoff.doc.draft)
            .map(|handoff| handoff.label.as_str())
            .collect();
        let line = (!drafts.is_empty())
            .then(|| format!("\nStarted but not filled in: {}.", text::some_of(&drafts, 3)));
        Part::new("", 5, "line on drafts", "handoff list").with(line)
    }

    fn milestones(&self) -> Part {
        let milestones = self.shelf.milestones();
        let lines = milestones.iter().rev().take(self.pen().most_lines()).map(|milestone| {
            let facts: Vec<String> = milestone
                .time()
                .map(|time| time.day())
                .into_iter()
                .chain([text::count(milestone.handoffs.len(), "handoff")])
                .collect();
            let mut line = format!(
                "- m{} {} ({})",
                milestone.number,
                clean::inert(&clip::at_most(&clean::one_line(milestone.title()), 80)),
                facts.join(", ")
            );
            // A generated overview opens with the oldest source; where things ended says more.
            let summary = milestone.summary.map(|summary| &summary.doc);
            let opening = |text: &str| text.chars().take(20).collect::<String>();
            let quotes_source = |gist: &str| {
                milestone
                    .handoffs
                    .iter()
                    .flat_map(|source| [source.doc.gist(), &source.doc.title])
                    .any(|own| !own.is_empty() && gist.starts_with(&opening(own)))
            };
            let written = summary
                .map(|doc| doc.summary.as_str())
                .filter(|gist| !gist.is_empty() && !quotes_source(gist))
                .or(summary.filter(|doc| doc.meta.format.is_none()).map(|doc| doc.gist()));
            let gist = written
                .or(milestone.handoffs.last().map(|last| last.doc.gist()))
                .unwrap_or_default();
            clip::append(&mut line, &clean::inert(&clip::at_sentence(gist, 90)), ": ");
            line
        });
        Part {
            total: milestones.len(),
            ..Part::new("Milestones", 6, "milestone", "milestone list").with(lines)
        }
    }
}
