//! Which passages bear on a task or a file, and how surely.

use crate::domain::index::passage::{self, Worth};
use crate::domain::index::table::{Origin, Standing};
use crate::domain::index::{Index, Match};
use crate::model::Kind;
use crate::text::{self, mentions, paths, rank::Query, terms};

/// No budget has room for more.
const MOST: usize = 200;

/// The rarity of a word that no passage holds, in a store of some thirty handoffs.
const USUAL_RARITY: f64 = 8.0;

/// How sure a match must be.
#[derive(Clone, Copy, PartialEq)]
pub enum Bar {
    /// Someone has asked.
    Asked,
    /// Nobody has, so a wrong reminder costs tokens and trust: only knowledge, and a strong match.
    Unasked,
}

/// What a passage is worth apart from its words; nothing if it must not be recalled.
fn weight(index: &Index, passage: u32, bar: Bar) -> f64 {
    let (worth, standing) = (index.table.worth(passage), index.table.standing(passage));
    let by_worth = match (standing, worth) {
        (Standing::Closed | Standing::Dropped | Standing::Repeated | Standing::Gone, _) => 0.0,
        (_, Worth::Label) => 0.0,
        (Standing::Pinned, _) => 2.0,
        (_, Worth::Warning) => 1.5,
        (_, Worth::Knowledge) => 1.25,
        _ if bar == Bar::Unasked => 0.0,
        (Standing::Unconfirmed, _) => 0.5,
        (_, Worth::Plain) => 0.9,
        (_, Worth::Report | Worth::Step) => 0.7,
    };
    if by_worth == 0.0 {
        return 0.0;
    }
    let source = index.source(passage);
    // Plans and tasks say what should be, not what was found.
    if matches!(source.origin, Origin::Plan | Origin::Handoff(Kind::Task | Kind::Builder))
        && standing != Standing::Pinned
    {
        return 0.0;
    }
    // A few words are seldom a whole thought, although their length flatters them.
    let length = (f64::from(index.table.lengths[passage as usize]) / 10.0).min(1.0).sqrt();
    by_worth * length * (0.85 + 0.15 / (1.0 + f64::from(source.age) / 10.0))
}

/// The passages that bear on `text`, best first.
pub fn for_task(index: &Index, text: &str, bar: Bar) -> Vec<Match> {
    let is_telling = |word: &String| {
        !terms::is_common(word) && (word.len() > 2 || word.contains(|c: char| c.is_ascii_digit()))
    };
    let query = Query::new(text).filter(|_| terms::split(text).iter().any(is_telling));
    let terms = query.map(|query| index.terms(&query)).unwrap_or_default();
    let whole: f64 = terms.iter().map(|term| term.rarity).sum();
    // The bar is set in words that no passage holds. In a small store few words meet by chance.
    let unit = text::rank::rarity(0, index.table.count);
    let size = (unit / USUAL_RARITY).min(1.0);
    let is_enough = |found: &Match| {
        let shared = found.shared(&terms);
        match bar {
            Bar::Asked => {
                shared >= (1.25 * size).max(0.5) * unit
                    || (shared >= 0.6 * whole && shared >= 0.4 * size * unit)
            }
            Bar::Unasked => {
                shared >= (1.5 * size).max(0.8) * unit
                    && shared >= 0.15 * whole
                    && found.terms.count_ones() > 1
            }
        }
    };
    // In a large store common words are in very many passages, and even all of them are too little.
    if !is_enough(&Match { terms: u64::MAX >> (64 - terms.len().clamp(1, 64)), ..Match::default() })
    {
        return Vec::new();
    }
    let mut matches = index.matches(&terms);
    if !matches.iter().any(|found| is_enough(found) && weight(index, found.passage, bar) > 0.0) {
        return Vec::new();
    }
    // Someone who asks, and has one good match, gets the next best as well.
    matches.retain_mut(|found| {
        let is_wanted = bar == Bar::Asked || is_enough(found);
        found.score *= if is_wanted { weight(index, found.passage, bar) } else { 0.0 };
        found.score > 0.0
    });
    let mut best = index.best(matches, MOST);
    let first = best.first().map_or(0.0, |found| found.score);
    best.retain(|found| found.score >= 0.4 * first);
    best
}

/// The passages that bear on the file at `path`, from the project's root, best first.
pub fn for_file(index: &Index, path: &str, bar: Bar) -> Vec<Match> {
    let lower = text::composed(path).to_lowercase();
    let (name, stem) = (paths::file_name(&lower), paths::stem(&lower));
    let folder = paths::file_name(paths::parent(&lower));
    let holders = |term: &str| {
        std::rc::Rc::unwrap_or_clone(index.holders(terms::key(term)).passages)
            .into_iter()
            .map(|(at, _)| at)
    };
    // Every folder has a `mod.rs` or an `index.ts`, which goes by its folder.
    let is_entry = !folder.is_empty() && text::is_one_of(stem, "mod|index|__init__");
    let module = if is_entry { folder } else { stem };
    let with_folder = paths::join(folder, name);
    let mut scores = rustc_hash::FxHashMap::<u32, f64>::default();
    let mut raise = |passage, score: f64| {
        let own = scores.entry(passage).or_default();
        *own = own.max(score);
    };
    holders(&with_folder).for_each(|at| raise(at, 1.0));
    holders(name.trim_start_matches('.')).filter(|_| !is_entry).for_each(|at| raise(at, 0.9));
    // `rate_limit` or `RateLimiter` is surely the module; `limit` may be only a word.
    let is_identifier =
        terms::compounds(paths::stem(if is_entry { paths::parent(path) } else { path }))
            .next()
            .is_some();
    if is_identifier || bar == Bar::Asked {
        holders(module).for_each(|at| raise(at, if is_identifier { 0.7 } else { 0.4 }));
    }
    if bar == Bar::Asked {
        let table = index.table;
        let own = holders(&passage::changed(&lower)).chain(holders(&with_folder));
        let runs: rustc_hash::FxHashSet<usize> = own.map(|at| table.run_of(at)).collect();
        for source in runs.into_iter().map(|run| &table.sources[run]) {
            let own = (source.first..).take_while(|at| {
                std::ptr::eq(table.source(*at), source) && table.standing(*at) != Standing::Gone
            });
            own.filter(|at| table.worth(*at) >= Worth::Knowledge).for_each(|at| raise(at, 0.3));
        }
    }
    // Lists of changed files name every file, so here worth counts twice.
    let weighed = scores.into_iter().map(|(passage, score)| Match {
        passage,
        score: score * weight(index, passage, bar).powi(2),
        terms: 0,
    });
    let mut best = index.best(weighed.filter(|found| found.score > 0.0).collect(), 40);
    // `api/client.rs` is not `cli/client.rs`.
    best.retain(|found| {
        index.passage(found.passage).is_some_and(|passage| {
            let mut namesakes = mentions::paths(&passage.text)
                .filter(|named| paths::file_name(named).eq_ignore_ascii_case(name))
                .peekable();
            namesakes.peek().is_none() || namesakes.any(|named| paths::can_be(named, path))
        })
    });
    best
}
