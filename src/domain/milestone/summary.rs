//! A milestone's two pages: what a teammate needs of its handoffs, whose whole text lies beside them.

use super::page::{self, List};
use crate::config::template::{Template, Templates};
use crate::domain::brief::standing::{self, Known, Sources};
use crate::domain::ledger::{Entry, Ledger, record, story};
use crate::domain::source::links;
use crate::model::{Catalog, FileKind, ItemKind, Priority, Result, State, StoreFile};
use crate::text::{self, clean, clip, paths, secrets};
use jiff::Timestamp;
use rustc_hash::FxHashSet;

/// Longer knowledge would crowd out the rest, and cut short it might say the opposite.
const MOST_LINE_BYTES: usize = 900;
/// Behind each item, a longer link would take much of the page. The id leads there too.
const MOST_LINK_BYTES: usize = 48;

pub struct Summary<'a> {
    pub number: u32,
    pub folder: &'a str,
    pub title: &'a str,
    pub now: Timestamp,
    /// Oldest first.
    pub sources: &'a [&'a StoreFile],
    pub catalog: &'a Catalog,
    pub ledger: &'a Ledger<'a>,
    pub overview: Option<&'a str>,
}

impl<'a> Summary<'a> {
    /// The bodies of the summary and the lessons file.
    pub fn bodies(&self, templates: &Templates) -> Result<[String; 2]> {
        let last_closed = self.catalog.milestone_files.iter().filter_map(|file| file.time).max();
        let records = self.catalog.records.iter().filter(|record| record.time > last_closed);
        let files: FxHashSet<&str> =
            records.chain(self.sources.iter().copied()).map(|file| file.path.as_str()).collect();
        let is_own = |file: &StoreFile| files.contains(file.path.as_str());
        let (overview, state) = self.prose();
        let fixed = [
            ("number", self.number.to_string()),
            ("title", clip::at_most(&clean::one_line(&secrets::mask(self.title)), 300)),
            ("date", self.now.strftime("%Y-%m-%d").to_string()),
            ("span", self.span()),
            ("overview", overview),
            ("state", state),
        ];
        let knowledge = |name, kinds, weight, noun, command| List {
            name,
            weight,
            noun,
            command,
            ..self.knowledge(kinds, &is_own)
        };
        let summary = [
            self.delivered(),
            knowledge(
                "decisions",
                standing::DECISIONS,
                30,
                "decision",
                "handoff items --kind decision,deviation",
            ),
            self.reversals(&is_own),
            self.open(),
            self.handoffs(),
        ];
        let lessons = [
            knowledge(
                "dead_ends",
                standing::DEAD_ENDS,
                40,
                "dead end",
                "handoff items --kind dead-end",
            ),
            knowledge(
                "discoveries",
                &[ItemKind::Discovery],
                40,
                "lesson",
                "handoff items --kind discovery",
            ),
            knowledge(
                "problems",
                &[ItemKind::Problem],
                20,
                "problem",
                "handoff items --kind problem",
            ),
        ];
        // A project's own template may put any list on either page.
        let mut lists: Vec<List> = summary.into_iter().chain(lessons).collect();
        let mut body = |template: Template| {
            lists.sort_by_key(|list| !templates.uses(template, list.name));
            let used = lists.partition_point(|list| templates.uses(template, list.name));
            page::fit(&fixed, &lists[..used], |values| templates.render(template, values))
        };
        Ok([body(Template::SUMMARY)?, body(Template::LESSONS)?])
    }

    /// A link from the milestone's folder. An active handoff is about to move into it.
    fn link(&self, label: &str, handoff: &StoreFile) -> String {
        let moves = self.sources.iter().any(|source| source.path == handoff.path);
        let target =
            if moves { handoff.path.clone() } else { paths::relative(self.folder, &handoff.path) };
        format!("[{}]({})", label.replace(['[', ']', '`', '\\', '<'], ""), links::encode(&target))
    }

    fn line(&self, label: &str, text: &str, entry: &Entry) -> String {
        let source = entry.source;
        let link = (source.number.filter(|_| source.path.len() <= MOST_LINK_BYTES))
            .map_or(String::new(), |number| format!(" {}", self.link(&number.to_string(), source)));
        format!("- {label}{}{link}", record::reference(text, entry.item.id.as_str()))
    }

    /// The items of `kinds` that hold, those of most lasting use first.
    fn knowledge(&self, kinds: &[ItemKind], is_own: &dyn Fn(&StoreFile) -> bool) -> List {
        let all: Vec<&Entry> = (self.ledger.entries.iter())
            .filter(|entry| {
                kinds.contains(&entry.item.kind) && entry.is_live() && is_own(entry.source)
            })
            .collect();
        let sources =
            Sources { catalog: self.catalog, ledger: self.ledger, focus: None, exists: &|_| true };
        let mut ranked = sources.rank_among(kinds, false, is_own).ranked;
        ranked.sort_by_cached_key(|known| known.is_fragment());
        let ranked = ranked.into_iter().filter_map(Known::entry);
        let line = |entry: &Entry| {
            let label = if entry.item.kind == ItemKind::Deviation { "Deviation: " } else { "" };
            let mut line = self.line(label, &entry.item.full(), entry);
            if let Some(remedy) =
                entry.item.remedy.as_ref().filter(|remedy| !remedy.code.is_empty())
            {
                let longest = remedy.code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                line += &format!("\n{fence}\n{}\n{fence}", remedy.code).replace('\n', "\n  ");
            }
            (in_order(entry), line)
        };
        let lines = all.iter().copied().filter(|entry| entry.pinned).chain(ranked).map(line);
        let lines = lines.filter(|(_, line)| line.len() <= MOST_LINE_BYTES).take(200).collect();
        List { name: "", lines, total: all.len(), weight: 1, noun: "", command: "" }
    }

    /// What the handoffs report as done: the first thing from each, newest first, then the second.
    fn delivered(&self) -> List {
        let mut done = Vec::new();
        for source in self.sources.iter().rev().filter(|source| source.is_report()) {
            let own = self.ledger.of(source);
            let own = own.filter(|entry| entry.item.kind == ItemKind::Done && entry.is_live());
            done.extend(own.enumerate());
        }
        let total = done.len();
        done.sort_by_cached_key(|(nth, entry)| (Known::Item(entry).is_fragment(), *nth));
        let line = |(_, entry): &(usize, &Entry)| {
            (in_order(entry), self.line("", &entry.item.short(160), entry))
        };
        let lines = done.iter().take(200).map(line).collect();
        List {
            name: "changes",
            lines,
            total,
            weight: 30,
            noun: "change",
            command: "handoff items --kind done",
        }
    }

    /// The knowledge that stopped holding in this milestone's time. A dropped step is no reversal.
    fn reversals(&self, is_own: &dyn Fn(&StoreFile) -> bool) -> List {
        let kinds = [standing::DECISIONS, standing::DEAD_ENDS, standing::LESSONS].concat();
        let dropped = self.ledger.entries.iter().filter(|entry| {
            entry.state == State::Dropped && !entry.repeated && kinds.contains(&entry.item.kind)
        });
        let line = |entry: &Entry| {
            self.ledger.closure(entry).filter(|closure| is_own(closure.by))?;
            let fate = clean::inert(&story::fate(self.ledger, entry)?);
            let old = self.line(story::REVERSED, &entry.item.short(200), entry);
            Some((in_order(entry), if fate == "dropped" { old } else { format!("{old}; {fate}") }))
        };
        let lines: Vec<_> = dropped.filter_map(line).collect();
        List {
            name: "reversals",
            total: lines.len(),
            lines,
            weight: 25,
            noun: "reversal",
            command: "handoff items --all",
        }
    }

    /// The confirmed work, but for that of the handoffs which stay active.
    fn open(&self) -> List {
        let mut open = self.ledger.open(self.sources.last().copied());
        open.retain(|entry| {
            let source = entry.source;
            let stays = source.is_active() && source.file_kind == FileKind::Handoff;
            entry.confirmed && (!stays || self.sources.iter().any(|own| own.path == source.path))
        });
        let line = |entry: &&Entry| {
            let label = match (entry.item.kind, entry.item.priority) {
                (ItemKind::Blocker, _) => "[ ] Blocker: ",
                (_, Priority::High) => "[ ] HIGH: ",
                _ => "[ ] ",
            };
            self.line(label, &entry.item.short(240), entry)
        };
        let lines = open.iter().take(200).map(line).enumerate().collect();
        List {
            name: "open",
            lines,
            total: open.len(),
            weight: 40,
            noun: "open item",
            command: "handoff items",
        }
    }

    fn handoffs(&self) -> List {
        let line = |(at, source): (usize, &&StoreFile)| {
            let day = source.time.map_or(String::new(), |time| format!("{} ", time.day()));
            (at, format!("- {day}{}", self.link(&clip::at_most(&source.doc.title, 90), source)))
        };
        let lines = self.sources.iter().enumerate().rev().take(200).map(line).collect();
        List {
            name: "handoffs",
            lines,
            total: self.sources.len(),
            weight: 12,
            noun: "handoff",
            command: "handoff list --all",
        }
    }

    /// How many handoffs, from when to when, and the commits that the first and the last were written at.
    fn span(&self) -> String {
        let range = |first: Option<String>, last: Option<String>, between: &str| {
            Some(if first == last { first? } else { format!("{}{between}{}", first?, last?) })
        };
        let times = self.sources.iter().filter_map(|source| source.time);
        let days = range(
            times.clone().min().map(|time| time.day()),
            times.max().map(|time| time.day()),
            " to ",
        );
        let mut commits = self
            .sources
            .iter()
            .filter_map(|source| Some(source.doc.meta.commit.as_ref()?.chars().take(10).collect()));
        let commits = range(commits.clone().next(), commits.next_back(), "..")
            .map(|range| format!("written at `{range}`"));
        [Some(text::count(self.sources.len(), "handoff")), days, commits]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
            + "."
    }

    /// The Overview, and the state at the end where that says more.
    fn prose(&self) -> (String, String) {
        let newest = self.sources.iter().rfind(|source| source.is_report()).or(self.sources.last());
        let Some(doc) = newest.map(|source| &source.doc) else { return Default::default() };
        let tidy = |text: &str| clean::inert(&clip::at_sentence(text, 700));
        let gist = if doc.gist().is_empty() { &doc.title } else { doc.gist() };
        // A phase's name alone does not say how things stand.
        let state = if clip::weight(&doc.state) < 60 { "" } else { &doc.state };
        match self.overview {
            Some(own) => {
                let state = if state.is_empty() { doc.gist() } else { state };
                (secrets::mask(own.trim()).into_owned(), tidy(state))
            }
            None => (tidy(gist), if state == gist { String::new() } else { tidy(state) }),
        }
    }
}

/// Oldest source first, and then as written.
fn in_order(entry: &Entry) -> usize {
    (((u32::MAX - entry.age) as usize) << 24) | entry.item.line as usize
}
