//! An index of the store's passages, for `recall`, `search` and `review`.
//!
//! Terms lie in two segments: a large one that is seldom rebuilt, and one for the files that have
//! changed since. A table says which passages count today. Every figure that a ranking uses comes
//! from those alone, so an answer never depends on how the files are divided.

pub mod passage;
pub mod segment;
pub mod table;

use crate::text::{rank, terms::Key};
use passage::{Passage, Passages};
use rustc_hash::FxHashMap;
use segment::{Block, Layout};
use std::{cell::Cell, cell::RefCell, ops::Range, rc::Rc};
use table::{Source, Standing, Table};

pub struct Index<'a> {
    pub table: &'a Table,
    layouts: &'a [Layout; 2],
    read: &'a dyn Fn(usize, Block) -> Vec<u8>,
    open: &'a dyn Fn(&Source) -> Option<Passages>,
    opened: RefCell<FxHashMap<u32, Option<Rc<Passages>>>>,
    /// A review asks for the same terms again and again.
    asked: RefCell<FxHashMap<Key, Holders>>,
    last_run: Cell<usize>,
}

/// The passages that hold one term.
#[derive(Clone)]
pub struct Holders {
    /// In order, each with a count.
    pub passages: Rc<Vec<(u32, u8)>>,
    pub rarity: f64,
}

/// How well a passage matches a query.
#[derive(Clone, Copy, Debug, Default)]
pub struct Match {
    pub passage: u32,
    pub score: f64,
    /// A bit for each of the query's terms that it holds.
    pub terms: u64,
}

impl Match {
    /// The sum of the rarities of the terms that it holds.
    pub fn shared(&self, terms: &[Holders]) -> f64 {
        let held = terms.iter().enumerate().take(64).filter(|(n, _)| self.terms >> n & 1 == 1);
        held.map(|(_, term)| term.rarity).sum()
    }
}

impl<'a> Index<'a> {
    /// `read` gives a block of a segment, and `open` a source's passages if it is as it was indexed.
    pub fn new(
        table: &'a Table,
        layouts: &'a [Layout; 2],
        read: &'a dyn Fn(usize, Block) -> Vec<u8>,
        open: &'a dyn Fn(&Source) -> Option<Passages>,
    ) -> Self {
        Self {
            table,
            layouts,
            read,
            open,
            opened: RefCell::default(),
            asked: RefCell::default(),
            last_run: Cell::new(0),
        }
    }

    pub fn holders(&self, key: Key) -> Holders {
        let mut passages = Vec::new();
        for (n, first) in [0, self.layouts[0].passages].into_iter().enumerate() {
            let bucket = self.layouts[n].bucket(key).map(|block| (self.read)(n, block));
            let bucket = bucket.unwrap_or_default();
            passages.reserve(bucket.len() / 2);
            let all = segment::postings(&bucket, key).map(|(at, count)| (first + at, count));
            passages.extend(all.filter(|(at, _)| self.table.standing(*at) != Standing::Gone));
        }
        Holders {
            rarity: rank::rarity(passages.len(), self.table.count),
            passages: Rc::new(passages),
        }
    }

    /// The holders of each of a query's terms.
    pub fn terms(&self, query: &rank::Query) -> Vec<Holders> {
        let mut asked = self.asked.borrow_mut();
        let holders = |key| asked.entry(key).or_insert_with(|| self.holders(key)).clone();
        query.keys().into_iter().map(holders).collect()
    }

    /// Every passage that holds one of `terms`, in order.
    pub fn matches(&self, terms: &[Holders]) -> Vec<Match> {
        self.matches_among(terms, std::slice::from_ref(&(0..self.table.lengths.len() as u32)))
    }

    /// Like [`Self::matches`], in the sources that pass `test`.
    pub fn matches_in(&self, terms: &[Holders], test: impl Fn(&Source) -> bool) -> Vec<Match> {
        let sources = &self.table.sources;
        let end = |run: usize| {
            sources.get(run + 1).map_or(self.table.lengths.len() as u32, |next| next.first)
        };
        let wanted = sources.iter().enumerate().filter(|(_, source)| test(source));
        self.matches_among(
            terms,
            &Vec::from_iter(wanted.map(|(run, source)| source.first..end(run))),
        )
    }

    fn matches_among(&self, terms: &[Holders], stretches: &[Range<u32>]) -> Vec<Match> {
        let all: u64 = self.table.sources.iter().map(|source| u64::from(source.length)).sum();
        let average = (all as f64 / self.table.count.max(1) as f64).max(1.0);
        let within = |stretch: &Range<u32>| {
            let mut all = vec![(0.0, 0u64); stretch.len()];
            for (n, term) in terms.iter().enumerate().take(64) {
                let before = |end: u32| term.passages.partition_point(|(at, _)| *at < end);
                for &(passage, count) in &term.passages[before(stretch.start)..before(stretch.end)]
                {
                    let length = f64::from(self.table.lengths[passage as usize]) / average;
                    let (score, held) = &mut all[(passage - stretch.start) as usize];
                    *score += term.rarity * rank::strength(count.into(), length);
                    *held |= 1 << n;
                }
            }
            let found = stretch.clone().zip(all).filter(|(_, (_, terms))| *terms != 0);
            found.map(|(passage, (score, terms))| Match { passage, score, terms })
        };
        stretches.iter().flat_map(within).collect()
    }

    /// Like [`Table::source`], and quick for passages that are asked for in order.
    pub fn source(&self, passage: u32) -> &Source {
        let sources = &self.table.sources;
        let holds = |run: &usize| {
            sources.get(*run).is_some_and(|source| source.first <= passage)
                && sources.get(run + 1).is_none_or(|next| passage < next.first)
        };
        let last = self.last_run.get();
        self.last_run
            .set((last..last + 2).find(holds).unwrap_or_else(|| self.table.run_of(passage)));
        &sources[self.last_run.get()]
    }

    /// The best `most` of `matches`, best first. Of equals the newer comes first.
    pub fn best(&self, mut matches: Vec<Match>, most: usize) -> Vec<Match> {
        let place = |found: &Match| {
            let source = self.table.source(found.passage);
            (source.age, &source.path, found.passage)
        };
        let order = |a: &Match, b: &Match| {
            b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b)))
        };
        if matches.len() > most {
            matches.select_nth_unstable_by(most, order);
            matches.truncate(most);
        }
        matches.sort_by(order);
        matches
    }

    /// The passages of a source's file, read now. `None` if the file has changed.
    pub fn file(&self, source: &Source) -> Option<Rc<Passages>> {
        let mut opened = self.opened.borrow_mut();
        opened.entry(source.file_first).or_insert_with(|| (self.open)(source).map(Rc::new)).clone()
    }

    pub fn passage(&self, passage: u32) -> Option<Passage> {
        let source = self.table.source(passage);
        self.file(source)?.all.get((passage - source.file_first) as usize).cloned()
    }
}
