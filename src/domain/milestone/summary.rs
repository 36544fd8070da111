//! Builds the text of a milestone's summary and lessons from its sources' items.

use crate::config::template::{Template, Templates};
use crate::domain::ledger::{Entry, Ledger, record};
use crate::domain::source::links;
use crate::model::{Action, ItemKind, Priority, Result, State, StoreFile};
use crate::text::{self, clean, clip, paths, secrets};
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

/// From generous to tight: how long an item may be, and how many changes each source may list.
const CUTS: [(usize, usize); 5] = [(1000, usize::MAX), (500, 12), (320, 8), (240, 5), (180, 3)];
/// Text this short is read at a glance, so it is not cut to meet a ratio.
const SHORT_ENOUGH: usize = 3000;
const MOST_EARLIER_OPEN: usize = 15;

pub struct Summary<'a> {
    pub number: u32,
    pub folder: &'a str,
    pub title: &'a str,
    pub now: Timestamp,
    /// Oldest first.
    pub sources: &'a [&'a StoreFile],
    pub source_bytes: usize,
    pub ledger: &'a Ledger<'a>,
    /// The records made since the milestone before this one.
    pub records: &'a [&'a StoreFile],
    pub overview: Option<&'a str>,
}

impl Summary<'_> {
    /// The bodies of the summary and the lessons file: at most half the sources' size, if cutting
    /// long items and the list of changes can bring that about.
    pub fn bodies(&self, templates: &Templates) -> Result<[String; 2]> {
        let position: FxHashMap<&str, usize> = self
            .sources
            .iter()
            .enumerate()
            .map(|(at, source)| (source.path.as_str(), at))
            .collect();
        let mut seen = FxHashSet::default();
        let own = self
            .ledger
            .entries
            .iter()
            .filter(|entry| position.contains_key(entry.source.path.as_str()));
        let mut entries: Vec<&Entry> =
            own.filter(|entry| seen.insert(entry.item.twin_key())).collect();
        entries.sort_by_key(|entry| position.get(entry.source.path.as_str()));
        let closers: FxHashSet<&str> =
            self.sources.iter().chain(self.records).map(|file| file.doc.id.as_str()).collect();
        let settled = self
            .ledger
            .closed_by(&closers)
            .filter(|entry| !entry.source.is_active() && seen.insert(entry.item.twin_key()));
        entries.extend(settled);
        let mut earlier = self.ledger.open(None);
        earlier.retain(|entry| !entry.source.is_active() && !seen.contains(&entry.item.twin_key()));
        let mut bodies = <[String; 2]>::default();
        for (length, changes) in CUTS {
            let values = self.values(&entries, &earlier, length, changes);
            bodies = [
                templates.render(Template::SUMMARY, &values)?,
                templates.render(Template::LESSONS, &values)?,
            ];
            if bodies[0].len() + bodies[1].len() <= SHORT_ENOUGH.max(self.source_bytes / 2) {
                break;
            }
        }
        Ok(bodies)
    }

    /// A link from the milestone's folder. An active handoff is about to move into it.
    fn link(&self, handoff: &StoreFile) -> String {
        let target = if handoff.is_active() {
            handoff.path.clone()
        } else {
            paths::relative(self.folder, &handoff.path)
        };
        let label = handoff
            .number
            .map_or(handoff.label.replace(['[', ']', '`', '\\'], ""), |number| number.to_string());
        format!("[{label}]({})", links::encode(&target))
    }

    fn line(&self, entry: &Entry, length: usize) -> String {
        let item = entry.item;
        let label = match (entry.state, item.kind, item.priority) {
            (State::Open, ItemKind::Blocker, _) => "[ ] Blocker: ",
            (State::Open, _, Priority::High) => "[ ] HIGH: ",
            (State::Open, ..) => "[ ] ",
            (State::Dropped, kind, _) if kind.is_work() => "Dropped: ",
            (State::Dropped, ..) => "No longer holds: ",
            (_, ItemKind::Deviation, _) => "Deviation: ",
            _ => "",
        };
        let mut line = format!(
            "- {label}{} {}",
            record::reference(&item.short(length), item.id.as_str()),
            self.link(entry.source)
        );
        let closed_it = |record: &&&StoreFile| {
            record.doc.meta.action == Some(Action::Drop)
                && record.doc.marks.iter().any(|mark| mark.id == item.id.as_str())
        };
        let why =
            self.records.iter().rfind(closed_it).and_then(|record| record.doc.meta.why.as_ref());
        if let Some(why) = why.filter(|_| entry.state == State::Dropped) {
            line.push_str(&format!(
                " Why: {}",
                clean::inert(&clip::at_sentence(&clean::one_line(&secrets::mask(why)), length))
            ));
        }
        if let Some(code) =
            item.remedy.as_ref().map(|remedy| &remedy.code).filter(|code| !code.is_empty())
        {
            let fence =
                "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            line.push_str(&format!("\n{fence}\n{code}\n{fence}").replace('\n', "\n  "));
        }
        line
    }

    fn values(
        &self,
        entries: &[&Entry],
        earlier: &[&Entry],
        length: usize,
        changes: usize,
    ) -> Vec<(&'static str, String)> {
        let list = |entries: &[&Entry]| {
            entries.iter().map(|entry| self.line(entry, length)).collect::<Vec<_>>().join("\n")
        };
        let of = |test: &dyn Fn(&Entry) -> bool| -> Vec<&Entry> {
            entries.iter().copied().filter(|entry| test(entry)).collect()
        };
        let kinds = |kinds: &[ItemKind]| list(&of(&|entry| kinds.contains(&entry.item.kind)));
        let with_rest = |list: String, rest: usize, place: &str| {
            if rest == 0 { list } else { format!("{list}\n\n{rest} more {place}.") }
        };

        let done = of(&|entry| entry.item.kind == ItemKind::Done || entry.state == State::Done);
        let listed: Vec<&Entry> = done
            .chunk_by(|a, b| std::ptr::eq(a.source, b.source))
            .flat_map(|source| source.iter().copied().take(changes))
            .collect();
        let mut open = of(&|entry| entry.state == State::Open);
        open.sort_by_key(|entry| (entry.stale, entry.item.kind != ItemKind::Blocker, entry.age));
        open.extend(earlier.iter().take(MOST_EARLIER_OPEN));
        vec![
            ("number", self.number.to_string()),
            ("title", clean::one_line(&secrets::mask(self.title))),
            ("date", self.now.strftime("%Y-%m-%d").to_string()),
            ("span", self.span()),
            (
                "overview",
                self.overview.map_or_else(
                    || self.summaries(length),
                    |text| secrets::mask(text.trim()).into_owned(),
                ),
            ),
            ("changes", with_rest(list(&listed), done.len() - listed.len(), "are in the handoffs")),
            (
                "decisions",
                list(&of(&|entry| {
                    matches!(entry.item.kind, ItemKind::Decision | ItemKind::Deviation)
                        || (entry.item.kind.is_work() && entry.state == State::Dropped)
                })),
            ),
            ("discoveries", kinds(&[ItemKind::Discovery])),
            ("problems", kinds(&[ItemKind::Problem])),
            ("dead_ends", kinds(&[ItemKind::DeadEnd])),
            ("state", self.state()),
            (
                "open",
                with_rest(
                    list(&open),
                    earlier.len().saturating_sub(MOST_EARLIER_OPEN),
                    "are open from earlier milestones; `handoff items` lists them",
                ),
            ),
            (
                "handoffs",
                self.sources.iter().map(|source| self.entry(source)).collect::<Vec<_>>().join("\n"),
            ),
        ]
    }

    fn entry(&self, source: &StoreFile) -> String {
        let day = source
            .time
            .filter(|time| !source.label.contains(&time.day()))
            .map_or(String::new(), |time| format!(" ({})", time.day()));
        format!(
            "- {} {}{day}",
            self.link(source),
            clean::inert(&clip::at_most(&source.doc.title, 160))
        )
    }

    /// How many handoffs, from when to when, and over which commits.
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
            .map(|range| format!("commits `{range}`"));
        [Some(text::count(self.sources.len(), "handoff")), days, commits]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
            + "."
    }

    fn summaries(&self, length: usize) -> String {
        let mut seen = FxHashSet::default();
        let line = |source: &&StoreFile| {
            // A state or an opening means little without the title.
            let mut text = if source.doc.summary.is_empty() {
                clip::at_most(&source.doc.title, 160)
            } else {
                String::new()
            };
            clip::append(&mut text, &clip::at_sentence(source.doc.gist(), length + 100), ". ");
            let asked = if source.doc.kind().is_delegated() { "Task: " } else { "" };
            seen.insert(text.clone())
                .then(|| format!("- {asked}{} {}", clean::inert(&text), self.link(source)))
        };
        self.sources.iter().filter_map(line).collect::<Vec<_>>().join("\n")
    }

    fn state(&self) -> String {
        let Some(newest) = self.sources.iter().rfind(|source| source.is_report()) else {
            return String::new();
        };
        // A phase's name alone does not say how things stand.
        let mut state = if clip::weight(&newest.doc.state) < 200 {
            newest.doc.summary.clone()
        } else {
            String::new()
        };
        clip::append(&mut state, &newest.doc.state, ". ");
        let state = if state.is_empty() { &newest.doc.opening } else { &state };
        if state.is_empty() {
            String::new()
        } else {
            format!("{} {}", clean::inert(state), self.link(newest))
        }
    }
}
