//! What was written or committed later, and shares an item's rare words.

use crate::domain::index::table::{Origin, Source, Standing};
use crate::domain::index::{Index, Match, passage::Worth};
use crate::domain::ledger::Entry;
use crate::model::{Catalog, Commit, StoreFile};
use crate::text::rank::{self, Query};
use crate::text::{self, clip};
use jiff::Timestamp;
use serde::Serialize;

const MOST_LINES: usize = 3;
/// So many handoffs after an item are searched. Work is settled long before, or forgotten.
const MOST_LATER: u32 = 200;
const MOST_COMMITS: usize = 2;
const LINE_LENGTH: usize = 170;

#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    /// `PATH:LINE`, or `commit ID`.
    pub source: String,
    pub text: String,
    /// How the text form names the source.
    #[serde(skip)]
    pub place: String,
}

/// A short number, or else the day.
pub fn place(label: &str, time: Option<text::dates::When>) -> String {
    time.filter(|_| label.len() > 6).map_or_else(|| label.to_owned(), |time| time.day())
}

impl Evidence {
    pub fn of_item(entry: &Entry, text: String) -> Self {
        let StoreFile { path, label, time, .. } = entry.source;
        Self { source: format!("{path}:{}", entry.item.line), text, place: place(label, *time) }
    }

    pub fn of_commit(commit: &Commit) -> Self {
        let source = format!("commit {}", commit.id);
        Self { place: source.clone(), source, text: commit.subject.clone() }
    }
}

/// The item's words. A path counts by its name, since its folders are those of many others.
fn query_for(entry: &Entry) -> Option<Query> {
    let text = entry.item.short(240);
    let by_name = |all: String, path| all.replace(path, text::paths::file_name(path));
    Query::new(&text::mentions::paths(&text).fold(text.clone(), by_name))
}

/// The lines of later handoffs that may settle `entry`. What reports on the matter counts for more
/// than what only plans it again.
pub fn later_lines(index: &Index, entry: &Entry) -> Vec<Evidence> {
    let Some(query) = query_for(entry) else { return Vec::new() };
    let (terms, table) = (index.terms(&query), index.table);
    let unheard_of = rank::rarity(0, table.count);
    let whole: f64 = terms.iter().map(|term| term.rarity).sum();
    let weigh = |found: Match| {
        let (source, shared) = (index.source(found.passage), found.shared(&terms));
        let is_enough = shared >= (0.2 * whole).max(0.8 * unheard_of).min(0.5 * whole);
        let weight = match (table.standing(found.passage), table.worth(found.passage)) {
            (Standing::Closed, _) => 1.2,
            (_, Worth::Step) => 0.3,
            (_, Worth::Label | Worth::Knowledge | Worth::Warning) => 0.8,
            (_, Worth::Report) => 1.2,
            _ => 1.0,
        };
        // A step is mostly done in the next few sessions.
        let nearness = 1.0 + 0.5 / f64::from(entry.source.age.saturating_sub(source.age).max(1));
        let score = (found.score + shared) * weight * nearness;
        is_enough.then_some(Match { score, ..found })
    };
    // A milestone only quotes its handoffs, this item's too.
    let is_later = |source: &Source| {
        (1..=MOST_LATER).contains(&entry.source.age.saturating_sub(source.age))
            && !matches!(source.origin, Origin::Plan | Origin::Milestone)
    };
    let best =
        index.best(index.matches_in(&terms, is_later).into_iter().filter_map(weigh).collect(), 12);
    // Lines that match by the same words say little more than the first of them.
    let first = best.first().map_or(0.0, |found| found.score);
    let mut matched = rustc_hash::FxHashSet::default();
    let best = best.iter().filter(|found| {
        found.score >= 0.5 * first && matched.insert((found.terms, table.run_of(found.passage)))
    });
    let rarity: Vec<f64> = terms.iter().map(|term| term.rarity).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    let line = |found: &Match| {
        let (source, passage) = (table.source(found.passage), index.passage(found.passage)?);
        let is_about = found.passage == source.file_first && source.origin != Origin::Record;
        let text = match passage.text.len() > LINE_LENGTH {
            _ if is_about => clip::at_most(&source.title, LINE_LENGTH),
            true => query.snippet(&passage.text, &rarity, LINE_LENGTH)?.1,
            false => passage.text,
        };
        let label = match (table.standing(found.passage), passage.worth) {
            (Standing::Closed, _) => "(closed) ",
            (Standing::Dropped, _) => "(dropped) ",
            (_, Worth::Step) => "(listed as work) ",
            _ => "",
        };
        seen.insert(text::words(&text)).then(|| Evidence {
            source: format!("{}:{}", source.path, passage.lines.start),
            text: format!("{label}{text}"),
            place: place(&source.label, source.time),
        })
    };
    best.filter_map(line).take(MOST_LINES).collect()
}

/// What the session after `entry` says of itself, which may settle it in other words.
pub fn next_summary(catalog: &Catalog, entry: &Entry) -> Option<Evidence> {
    let is_next = |other: &&StoreFile| {
        other.is_session()
            && other.age < entry.affirmed
            && other.line_of_work() == entry.source.line_of_work()
    };
    let next = catalog.handoffs.iter().filter(is_next).max_by_key(|other| other.age)?;
    let gist = Some(next.doc.gist()).filter(|gist| !gist.is_empty())?;
    Some(Evidence {
        source: format!("{}:1", next.path),
        text: format!("(the next session) {}", clip::at_sentence(gist, 240)),
        place: place(&next.label, next.time),
    })
}

/// The later commits whose subjects share the rare words of `entry`, or name its branch.
pub fn later_commits(commits: &[(Timestamp, Commit)], entry: &Entry) -> Vec<Evidence> {
    let is_later = |time| entry.source.time.is_none_or(|own| own.timestamp() <= time);
    let Some(query) = query_for(entry) else { return Vec::new() };
    let counts: Vec<_> = commits.iter().map(|(_, commit)| query.count(&commit.subject)).collect();
    let least = 0.9 * rank::rarity(0, commits.len());
    let by_words = query
        .rank(&counts)
        .into_iter()
        .filter(|(at, score)| *score >= least || counts[*at].terms() * 2 >= query.keys().len());
    let branch = entry
        .source
        .doc
        .meta
        .branch
        .as_deref()
        .filter(|name| !text::is_one_of(name, "main|master|trunk"));
    let names_branch =
        |at: &usize| branch.is_some_and(|name| commits[*at].1.subject.contains(name));
    let mut found: Vec<usize> = by_words.map(|(at, _)| at).filter(|at| !names_branch(at)).collect();
    found.retain(|at| is_later(commits[*at].0));
    found.truncate(MOST_COMMITS);
    found.extend((0..commits.len()).find(|at| names_branch(at) && is_later(commits[*at].0)));
    found.into_iter().map(|at| Evidence::of_commit(&commits[at].1)).collect()
}
