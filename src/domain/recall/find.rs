//! Which passages bear on a task or a file, and how surely.

use crate::domain::index::passage::{self, Worth};
use crate::domain::index::table::{Origin, Standing};
use crate::domain::index::{Index, Match};
use crate::model::Kind;
use crate::text::{self, mentions, paths, rank::Query, terms};

/// No budget has room for more.
const MOST: usize = 200;

fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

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
        (_, Worth::Warning) => tune("W5", 1.5),
        (_, Worth::Knowledge) => tune("W4", 1.25),
        _ if bar == Bar::Unasked => 0.0,
        (Standing::Unconfirmed, _) => 0.5,
        (_, Worth::Plain) => tune("W3", 0.9),
        (_, Worth::Report | Worth::Step) => tune("W2", 0.7),
    };
    if by_worth == 0.0 {
        return 0.0;
    }
    let source = index.table.source(passage);
    // Plans and tasks say what should be, not what was found.
    if matches!(source.origin, Origin::Plan | Origin::Handoff(Kind::Task | Kind::Builder))
        && standing != Standing::Pinned
    {
        return 0.0;
    }
    // A few words are seldom a whole thought, although their length flatters them.
    let length =
        (f64::from(index.table.lengths[passage as usize]) / tune("L", 10.0)).min(1.0).sqrt();
    by_worth
        * length
        * (1.0 - tune("A", 0.15) + tune("A", 0.15) / (1.0 + f64::from(source.age) / 10.0))
}

/// The passages that bear on `text`, best first.
pub fn for_task(index: &Index, text: &str, bar: Bar) -> Vec<Match> {
    let Some(query) = Query::new(text) else { return Vec::new() };
    let terms = index.terms(&query);
    let unheard_of = text::rank::rarity(0, index.table.count);
    let whole: f64 = terms.iter().map(|term| term.rarity).sum();
    let mut matches = index.matches(&terms);
    // Measured in terms that no passage holds, so that the bar is the same in any size of store.
    let is_enough = |found: &Match| {
        let shared = found.shared(&terms);
        let (least, share) = match bar {
            Bar::Asked => (tune("E", 0.9), tune("S", 0.0)),
            Bar::Unasked => (tune("UE", 1.3), 0.0),
        };
        let is_all = shared >= tune("ALL", 0.99) * whole
            && shared >= tune("AE", 0.5) * unheard_of
            && bar == Bar::Asked;
        is_all || (shared >= least * unheard_of && shared >= share * whole)
    };
    matches.retain_mut(|found| {
        found.score *= weight(index, found.passage, bar);
        found.score > 0.0
    });
    if std::env::var("DBG").is_ok() {
        let b = matches.iter().map(|m| m.shared(&terms)).fold(0.0, f64::max);
        eprintln!("{:.2} {:.2} {}", b / unheard_of, b / whole, terms.len());
    }
    if !matches.iter().any(is_enough) {
        return Vec::new();
    }
    if bar == Bar::Unasked {
        matches.retain(is_enough);
    }
    let mut best = index.best(matches, MOST);
    let first = best.first().map_or(0.0, |found| found.score);
    best.retain(|found| found.score >= first * tune("T", 0.4));
    best
}

/// The passages that bear on the file at `path`, from the project's root, best first.
pub fn for_file(index: &Index, path: &str, bar: Bar) -> Vec<Match> {
    let lower = text::composed(path).to_lowercase();
    let (name, stem) = (paths::file_name(&lower), paths::stem(&lower));
    let folder = paths::file_name(paths::parent(&lower));
    let holders =
        |term: &str| index.holders(terms::key(term)).passages.into_iter().map(|(at, _)| at);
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
        holders(module).for_each(|at| raise(at, if is_identifier { 0.7 } else { tune("M", 0.4) }));
    }
    if bar == Bar::Asked {
        let table = index.table;
        let own = holders(&passage::changed(&lower))
            .chain(holders(&with_folder).filter(|_| tune("N", 1.0) > 0.0));
        let runs: rustc_hash::FxHashSet<usize> = own.map(|at| table.run_of(at)).collect();
        for source in runs.into_iter().map(|run| &table.sources[run]) {
            let own = (source.first..).take_while(|at| {
                std::ptr::eq(table.source(*at), source) && table.standing(*at) != Standing::Gone
            });
            own.filter(|at| table.worth(*at) >= Worth::Knowledge)
                .for_each(|at| raise(at, tune("H", 0.3)));
        }
    }
    let weighed = scores.into_iter().map(|(passage, score)| Match {
        passage,
        score: score * weight(index, passage, bar),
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
