//! Works out where every item stands from the handoffs and the records.
//!
//! Closures form a set, and a reopening names the closures that it cancels. So the result does not
//! depend on the order in which branches were merged, or on any file's number or place.

pub use view::ItemView;

pub mod affirm;
pub mod record;
pub mod refs;
pub mod revive;
pub mod sequence;
pub mod view;

use crate::model::{Action, Catalog, Code, Item, ItemId, ItemKind, Result, State, StoreFile, Tick};
use crate::text::{self, clip};
use refs::named;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// An item, and what has happened to it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub item: &'a Item,
    pub source: &'a StoreFile,
    pub state: State,
    /// It is open, and no session has passed it over for good since it was last affirmed.
    pub confirmed: bool,
    /// It is unconfirmed, and `brief.stale_after` sessions have passed it over.
    pub stale: bool,
    pub pinned: bool,
    /// A later item with the same text stands for this one.
    pub repeated: bool,
    /// How many earlier items it stands for.
    pub repeats: u32,
    /// How many files are newer than its source.
    pub age: u32,
}

impl Entry<'_> {
    /// Whether it still holds, and is not a repeat.
    pub fn is_live(&self) -> bool {
        !self.repeated && matches!(self.state, State::Open | State::Noted)
    }

    pub fn is_open(&self) -> bool {
        !self.repeated && self.state == State::Open
    }
}

/// One act of closing an item.
#[derive(Clone, Copy)]
struct Closure<'a> {
    /// The id of the record or handoff that did it.
    by: &'a str,
    how: How,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum How {
    Done,
    Struck,
    Dropped,
}

impl From<Tick> for How {
    fn from(tick: Tick) -> Self {
        if tick == Tick::Struck { Self::Struck } else { Self::Done }
    }
}

fn state(kind: ItemKind, how: Option<How>) -> State {
    match (kind.is_work(), how) {
        (true, None) => State::Open,
        (true, Some(How::Done | How::Struck)) => State::Done,
        (false, None | Some(How::Done)) => State::Noted,
        (_, Some(How::Dropped | How::Struck)) => State::Dropped,
    }
}

pub struct Ledger<'a> {
    /// Newest source first; within a source, in the order written.
    pub entries: Vec<Entry<'a>>,
    closures: FxHashMap<ItemId, Vec<Closure<'a>>>,
}

/// Handoffs and milestone files, newest first, each with how many handoffs are newer. A milestone's
/// files are as new as its last handoff.
fn sources<'a>(catalog: &'a Catalog, newest_first: &[&'a StoreFile]) -> Vec<(u32, &'a StoreFile)> {
    let number = |file: &StoreFile| file.place.milestone().map(|(number, _)| number);
    let closed_at: FxHashMap<_, _> = newest_first
        .iter()
        .rev()
        .filter_map(|handoff| Some((number(handoff)?, handoff.age)))
        .collect();
    let milestone_files = catalog.milestone_files.iter().map(|summary| {
        let last = number(summary).and_then(|number| closed_at.get(&number).copied());
        (
            last.unwrap_or_else(|| {
                summary.time.map_or(u32::MAX, |_| affirm::moment_of(summary, newest_first))
            }),
            summary,
        )
    });
    let mut all: Vec<_> = milestone_files.collect();
    all.sort_by_key(|(_, summary)| Reverse(number(summary)));
    all.extend(newest_first.iter().map(|handoff| (handoff.age, *handoff)));
    all.sort_by_key(|(moment, _)| *moment);
    all
}

fn closures_and_pins(
    catalog: &Catalog,
) -> (FxHashMap<ItemId, Vec<Closure<'_>>>, FxHashSet<ItemId>) {
    let cancelled: FxHashSet<(&str, &str)> = catalog.cancelled().collect();
    let (mut closures, mut pins) =
        (FxHashMap::<ItemId, Vec<Closure>>::default(), FxHashSet::default());
    for file in catalog.handoffs.iter().chain(&catalog.milestone_files).chain(&catalog.records) {
        let by = file.doc.file_id();
        let mut close = |id: ItemId, how: How| {
            if cancelled.is_empty() || !cancelled.contains(&(id.as_str(), by)) {
                closures.entry(id).or_default().push(Closure { by, how });
            }
        };
        file.doc
            .items
            .iter()
            .filter_map(|item| Some((item.id, item.tick?)))
            .for_each(|(id, tick)| close(id, tick.into()));
        for (mark, id) in
            file.doc.marks.iter().filter_map(|mark| Some((mark, named(catalog, &mark.id)?)))
        {
            match (file.doc.meta.action, mark.tick) {
                (Some(Action::Done), _) => close(id, How::Done),
                (Some(Action::Drop), _) => close(id, How::Dropped),
                (Some(Action::Pin), _) => drop(pins.insert(id)),
                (None, Some(tick)) => close(id, tick.into()),
                (Some(Action::Reopen), _) | (None, None) => {}
            }
        }
    }
    (closures, pins)
}

/// What the later items with one text have in common.
#[derive(Default)]
struct Twins {
    closed: Option<How>,
    /// The entry that stands for the ones before it.
    shown: Option<u32>,
}

impl<'a> Ledger<'a> {
    pub fn new(catalog: &'a Catalog, stale_after: usize) -> Self {
        let (closures, pins) = closures_and_pins(catalog);
        let total = catalog.files().map(|file| file.doc.items.len()).sum();
        let mut entries: Vec<Entry> = Vec::with_capacity(total);
        let mut twins =
            FxHashMap::<u64, Twins>::with_capacity_and_hasher(total, Default::default());
        let mut newest_first: Vec<&StoreFile> = catalog.handoffs.iter().collect();
        newest_first.sort_by_key(|handoff| handoff.age);
        let (sessions, affirmed) = (
            affirm::Sessions::new(&newest_first, stale_after),
            affirm::moments(catalog, &newest_first),
        );
        for (age, (written, source)) in (0..).zip(sources(catalog, &newest_first)) {
            for item in &source.doc.items {
                let group = twins.entry(item.twin_key()).or_default();
                let own = closures
                    .get(&item.id)
                    .and_then(|closures| closures.iter().map(|closure| closure.how).max());
                group.closed = own.or(group.closed);
                let state = state(item.kind, group.closed);
                let pinned = item.pinned || pins.contains(&item.id);
                let (confirmed, stale) = match state {
                    State::Open if pinned => (true, false),
                    State::Open => sessions.judge(
                        source,
                        affirmed.get(&item.id).map_or(written, |moment| written.min(*moment)),
                    ),
                    _ => (false, false),
                };
                let stands_for = group
                    .shown
                    .map(|at| &mut entries[at as usize])
                    .filter(|later| later.state == state);
                let repeated = stands_for.is_some();
                match stands_for {
                    // Of two copies of a handoff, the one that stays is named as the source.
                    Some(later) if later.source.is_copy && later.item.id == item.id => {
                        (later.item, later.source) = (item, source)
                    }
                    Some(later) => {
                        later.pinned |= pinned;
                        later.confirmed |= confirmed;
                        later.stale &= stale;
                        later.repeats += 1;
                    }
                    None => group.shown = Some(entries.len() as u32),
                }
                entries.push(Entry {
                    item,
                    source,
                    state,
                    confirmed,
                    stale,
                    pinned,
                    repeated,
                    repeats: 0,
                    age,
                });
            }
        }
        Self { entries, closures }
    }

    /// The open items, most urgent first: those of `lead`, confirmed blockers and steps, then the
    /// unconfirmed by age.
    pub fn open(&self, lead: Option<&StoreFile>) -> Vec<&Entry<'a>> {
        let mut open: Vec<&Entry> = self.entries.iter().filter(|entry| entry.is_open()).collect();
        open.sort_by_cached_key(|entry| {
            let blocks = entry.item.kind == ItemKind::Blocker;
            match lead {
                Some(lead) if std::ptr::eq(lead, entry.source) => {
                    (0, u32::from(!blocks), entry.item.priority as u32)
                }
                _ if entry.confirmed && blocks => (1, entry.item.priority as u32, entry.age),
                _ if entry.confirmed => (2, entry.item.priority as u32, entry.age),
                _ => (3, entry.age, entry.item.priority as u32),
            }
        });
        open
    }

    /// The item that a user names by an id or a unique prefix of one.
    pub fn find(&self, id: &str) -> Result<&Entry<'a>> {
        let prefix = id.trim().trim_matches(['(', '^', ')']).to_lowercase();
        let mut matches: Vec<&Entry> = self
            .entries
            .iter()
            .filter(|entry| !prefix.is_empty() && entry.item.id.as_str().starts_with(&prefix))
            .collect();
        matches.sort_by_key(|entry| entry.item.id);
        matches.dedup_by_key(|entry| entry.item.id);
        match matches[..] {
            [] => Code::NotFound
                .hinted(format!("no item has the id `{id}`"), "`handoff items --all` lists them"),
            [only] => Ok(only),
            _ => {
                let names: Vec<String> = matches
                    .iter()
                    .take(50)
                    .map(|entry| {
                        format!("{} ({})", entry.item.id, clip::at_most(&entry.item.text, 40))
                    })
                    .collect();
                Code::Ambiguous.hinted(
                    format!("`{id}` fits {} items: {}", matches.len(), text::some_of(&names, 8)),
                    "give more of the id",
                )
            }
        }
    }

    /// The later items with the same text as `entry`, and `entry` itself.
    pub fn twins_since(&self, entry: &Entry) -> impl Iterator<Item = &Entry<'a>> {
        let (key, age) = (entry.item.twin_key(), entry.age);
        self.entries.iter().filter(move |other| other.item.twin_key() == key && other.age <= age)
    }

    /// The items that are closed, and that one of the files with these ids closed.
    pub fn closed_by(&self, ids: &FxHashSet<&str>) -> impl Iterator<Item = &Entry<'a>> {
        let theirs = |closures: &[Closure]| closures.iter().any(|closure| ids.contains(closure.by));
        let closed: FxHashSet<ItemId> = self
            .closures
            .iter()
            .filter(|(_, closures)| theirs(closures))
            .map(|(id, _)| *id)
            .collect();
        self.entries.iter().filter(move |entry| {
            matches!(entry.state, State::Done | State::Dropped) && closed.contains(&entry.item.id)
        })
    }

    /// Every closure that keeps `entry` closed, as a record names them.
    pub fn closures_of(&self, entry: &Entry) -> Vec<String> {
        let of = |id: ItemId| {
            self.closures
                .get(&id)
                .into_iter()
                .flatten()
                .map(move |closure| format!("{id}@{}", closure.by))
        };
        self.twins_since(entry).flat_map(|twin| of(twin.item.id)).collect()
    }
}
