//! The brief that a fresh session starts from.

pub mod items;
pub mod latest;
pub mod layout;
pub mod quote;
pub mod since;
pub mod standing;

use super::recall::Recalled;
use super::{chain::Tasks, ledger::Entry, ledger::Ledger, plan::PlanState, plan::view::PlanView};
use crate::document::Roles;
use crate::model::{Catalog, Shape, StoreFile};
use crate::text::paths::for_shell;
use crate::text::{self, clean, clip, dates, paths, rank::Query, tokens};
use items::LineStyle;
use jiff::Timestamp;
use latest::{Excerpt, Latest};
use layout::{Fitted, Part};
use since::Drift;
pub use since::mention;
use standing::{Known, Sources, Standing};

const HEAD: &str = "# Project brief\nA record of past work; later items override earlier ones. Close one with `handoff done ID`.\n";
const LEGEND: &str = "Items end in (^ID); `handoff show` takes an ID or a [source].\n";
const EMPTY: &str =
    "# Project brief\nThere are no handoffs yet. Write the first with `handoff new \"title\"`.\n";

pub struct Brief<'a> {
    pub catalog: &'a Catalog,
    pub ledger: &'a Ledger<'a>,
    pub lead: Option<&'a StoreFile>,
    /// `None` outside git.
    pub drift: Option<&'a Drift>,
    pub branch: Option<&'a str>,
    /// What else is going on, from outside the ledger: a compacted session, tasks and plans.
    pub current: Vec<Part>,
    pub focus: Option<&'a Query>,
    /// What bears on the task that was named, best first.
    pub recalled: &'a [Recalled],
    /// Whether a path from the project's root is there.
    pub exists: &'a dyn Fn(&str) -> bool,
    pub now: Timestamp,
    pub budget: usize,
}

/// The files that lead a brief: `lead`, and in a memory bank its companion.
pub fn leading_files<'a>(catalog: &'a Catalog, lead: &'a StoreFile) -> Vec<&'a StoreFile> {
    let is_companion = |file: &&StoreFile| {
        file.shape == Shape::Companion
            && lead.shape == Shape::Rolling
            && paths::parent(&file.path) == paths::parent(&lead.path)
    };
    [lead].into_iter().chain(catalog.handoffs.iter().filter(is_companion)).collect()
}

/// The tasks that wait for their results.
pub fn delegated(catalog: &Catalog, tasks: &Tasks) -> Part {
    let pending = catalog
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| tasks.is_pending(handoff) && !handoff.doc.draft && !handoff.is_copy);
    Part::new("Open", 25, "pending task", "handoff list").with(pending.map(|task| {
        let last = tasks
            .outcome(&task.doc.id)
            .map_or(String::new(), |outcome| format!(", last try {outcome}"));
        format!(
            "- Pending task{last}: {} (`handoff load {}`)",
            mention(task, 100),
            for_shell(&task.doc.id)
        )
    }))
}

/// The plans that need someone, those that wait for review first.
pub fn plans(plans: &[PlanView]) -> Part {
    let waiting = [PlanState::AwaitingApproval, PlanState::Approved, PlanState::Planning]
        .into_iter()
        .flat_map(|state| plans.iter().filter(move |plan| plan.state == state));
    Part::new("Open", 25, "plan", "handoff plan list").with(waiting.map(|plan| {
        format!(
            "- Plan: {} (`handoff plan show {}`)",
            clean::inert(&plan.line()),
            for_shell(&plan.slug)
        )
    }))
}

impl<'a> Brief<'a> {
    pub fn style(&self) -> LineStyle<'a> {
        LineStyle {
            budget: self.budget,
            branch: self.branch.or(self.lead.and_then(|lead| lead.doc.meta.branch.as_deref())),
        }
    }

    pub fn sources(&self, focus: Option<&'a Query>) -> Sources<'a, 'a> {
        Sources { catalog: self.catalog, ledger: self.ledger, focus, exists: self.exists }
    }

    /// `leading` holds each of [`leading_files`] with its masked text, and `due` what the rules ask for.
    pub fn fit(&self, leading: &[(&StoreFile, String)], roles: &Roles, due: &[String]) -> Fitted {
        let head = match self.catalog.files().any(|file| !file.doc.items.is_empty())
            || !self.catalog.handoffs.is_empty()
        {
            true if self.budget >= 1000 => format!("{HEAD}{LEGEND}"),
            true => HEAD.to_owned(),
            false => EMPTY.to_owned(),
        };
        let quoted: Vec<(&StoreFile, Latest)> = leading
            .iter()
            .map(|(file, text)| (*file, Latest::new(quote::all(file, text, self.ledger, roles))))
            .collect();
        let standing = self
            .sources(self.focus)
            .rank(&[standing::DECISIONS, standing::DEAD_ENDS, standing::LESSONS].concat(), true);
        let pinned = items::pinned(self.style(), self.ledger);
        let fit = |room: usize, spare: bool| {
            let (latest, said) = self.latest(&quoted, room, spare);
            let parts =
                [vec![pinned.clone()], latest, self.rest(&said, &standing, leading, due)].concat();
            (layout::fit(&head, &parts, self.budget), said)
        };
        // About half the budget, or more for open work; never what the pins and the account need.
        let fixed = tokens::estimate(&head)
            + pinned.cost().min(self.budget / 2)
            + self.lead.map_or(0, |lead| tokens::estimate(&self.title(lead)))
            + (self.budget / 6).clamp(20, 130);
        let urgent: usize = quoted.iter().map(|(_, latest)| latest.urgent_cost()).sum();
        let room = (self.budget / 2)
            .max((urgent + self.budget / 10).min(self.budget * 2 / 3))
            .min(self.budget.saturating_sub(fixed));
        let (fitted, said) = fit(room, false);
        // What the other sections leave goes to the handoff.
        let spare = self.budget.saturating_sub(fitted.tokens + self.budget / 50);
        if said.cut > 0
            && spare > 10
            && fitted.omitted.iter().all(|rest| {
                !rest.command.starts_with("handoff items --kind") || spare > self.budget / 10
            })
        {
            fit(tokens::estimate(&said.text) + spare, true).0
        } else {
            fitted
        }
    }

    fn title(&self, lead: &StoreFile) -> String {
        let verb = if lead.shape == Shape::Single || lead.doc.extent.is_some() {
            "Written"
        } else {
            "Last changed"
        };
        let age = lead.time.map(|time| {
            format!("{verb} {}, {}", time.day(), dates::age(time.timestamp(), self.now))
        });
        let branch =
            lead.doc.meta.branch.as_ref().map(|branch| format!("on {}", clip::at_most(branch, 60)));
        let line = lead.line_of_work().map(|line| format!("for {}", clip::at_most(line, 40)));
        let file = (lead.shape != Shape::Single)
            .then(|| format!("in {}", lead.path.trim_start_matches("../")));
        let facts: Vec<String> = [age, branch, line, file].into_iter().flatten().collect();
        let mut facts = facts.join(", ");
        if let Some(first) = facts.get_mut(..1) {
            first.make_ascii_uppercase();
            facts = format!("\n{facts}.");
        }
        format!(
            "\n## Latest: {} [{}]{facts}",
            clip::at_most(&lead.doc.title, (self.budget / 5).min(140)),
            lead.label
        )
    }

    /// The section on the leading files in `room` tokens, and all that it says.
    fn latest(
        &self,
        quoted: &[(&StoreFile, Latest)],
        mut room: usize,
        spare: bool,
    ) -> (Vec<Part>, Excerpt) {
        let (mut parts, mut said) = (Vec::new(), Excerpt::default());
        for (n, (file, latest)) in quoted.iter().enumerate() {
            let part =
                |weight| Part::new("", weight, "passage", format!("handoff show {}", file.label));
            let title = if n == 0 {
                self.title(file)
            } else {
                format!("\nFrom {}:", file.path.trim_start_matches("../"))
            };
            // A summary in the front-matter is not among the passages.
            let stated = file
                .doc
                .stated_summary()
                .map(|summary| clean::inert(&clip::at_sentence(summary, room)));
            room = room.saturating_sub(stated.as_deref().map_or(0, tokens::estimate));
            let excerpt =
                latest.excerpt(if n + 1 < quoted.len() { room * 3 / 5 } else { room }, spare);
            room = room.saturating_sub(tokens::estimate(&excerpt.text) + 8);
            let body = Some(excerpt.text.trim_end().to_owned()).filter(|text| !text.is_empty());
            let body = part(2000).with(body);
            parts.extend([
                part(3000).with([title].into_iter().chain(stated)),
                Part { total: body.total + excerpt.cut, ..body },
            ]);
            said.text.push_str(&excerpt.text);
            said.items.extend(excerpt.items);
            said.cut += excerpt.cut;
        }
        (parts, said)
    }

    /// Every section after the leading files, without what those have `said`.
    fn rest(
        &self,
        said: &Excerpt,
        standing: &Standing,
        leading: &[(&StoreFile, String)],
        due: &[String],
    ) -> Vec<Part> {
        let style = self.style();
        let is_leading =
            |file: &StoreFile| leading.iter().any(|(leading, _)| std::ptr::eq(*leading, file));
        let mut open: Vec<&Entry> = self.ledger.open(self.lead);
        open.retain(|entry| !entry.pinned && !said.items.contains(&entry.item.id));
        let words = text::words(&said.text);
        let recalled: Vec<&Recalled> = self
            .recalled
            .iter()
            .filter(|passage| {
                let is_pinned =
                    |id| self.ledger.find(id).is_ok_and(|entry| entry.pinned || entry.is_open());
                !passage.is_in(&words) && !passage.id.as_deref().is_some_and(is_pinned)
            })
            .collect();
        let words = recalled
            .iter()
            .fold(words.clone(), |all, passage| all + " " + &text::words(&passage.text));
        let is_recalled =
            |id: &str| recalled.iter().any(|passage| passage.id.as_deref() == Some(id));
        let is_said = |known: Known| match known {
            Known::Item(entry) => {
                said.items.contains(&entry.item.id) || is_recalled(entry.item.id.as_str())
            }
            Known::Remark(_, remark) => {
                words.contains(&text::words(remark.text.rsplit(": ").next().unwrap_or_default()))
            }
        };
        let unread = self.catalog.unread.iter().map(|place| {
            format!(
                "Also in this project, and not read here: {place} (`handoff resume --dir {place}`)."
            )
        });
        let rolling = self.catalog.handoffs.iter().filter(|file| {
            file.path.starts_with("../")
                && self.lead.is_some_and(|lead| lead.shape == Shape::Single)
        });
        let rolling = rolling.max_by_key(|file| file.is_session()).map(|file| {
            format!("Earlier work is read from {}.", file.path.trim_start_matches("../"))
        });
        let notices =
            due.iter().cloned().chain(since::drafts(self.catalog)).chain(unread).chain(rolling);
        let (snapshot, waiting): (Vec<Part>, Vec<Part>) =
            self.current.iter().cloned().partition(|part| !part.heading.contains("Open"));

        let mut parts: Vec<Part> = self.drift.into_iter().flat_map(Drift::parts).collect();
        parts.push(since::newer(self.catalog, self.lead, is_leading));
        parts.push(Part {
            total: 0,
            ..Part::new(since::HEADING, 30, "line", "")
                .with(notices.map(|line| format!("- {line}")))
        });
        parts.extend(snapshot);
        parts.push(items::confirmed(style, &open, self.lead));
        parts.extend(waiting);
        let for_task = Part::new("Standing", 400, "recalled passage", "handoff recall");
        parts.extend([
            for_task.with(recalled.iter().map(|passage| passage.bullet.trim_end().to_owned())),
            self.sources(None).habits(&said.text, self.budget),
            standing.part(style, self.ledger, is_said),
        ]);
        parts.extend(items::unconfirmed(style, &open, self.focus));
        parts.push(self.milestones());
        let earlier = self
            .catalog
            .handoffs
            .iter()
            .filter(|file| file.is_report() && self.lead.is_some_and(|lead| file.age > lead.age))
            .count();
        let knowledge =
            self.catalog.handoffs.iter().filter(|file| file.shape == Shape::Knowledge).count();
        parts.push(Part {
            total: earlier,
            ..Part::new("", 0, "earlier handoff", "handoff list --all")
        });
        parts.push(Part {
            total: knowledge,
            ..Part::new("", 0, "other memory file", "handoff list --all")
        });
        parts
    }

    fn milestones(&self) -> Part {
        let milestones = self.catalog.milestones();
        let lines = milestones.iter().rev().take(self.style().most_lines()).map(|milestone| {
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
