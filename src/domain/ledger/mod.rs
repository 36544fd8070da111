//! Works out where every item stands from the handoffs and the records.

pub use view::ItemView;

pub mod acts;
pub mod affirm;
pub mod record;
mod refind;
pub mod refs;
pub mod revive;
pub mod sequence;
pub mod story;
pub mod trend;
pub mod view;

use crate::model::{Catalog, Code, Item, ItemId, ItemKind, Result, State, StoreFile};
use crate::text::{self, clip};
use acts::{Acts, Closure, How};
use rustc_hash::FxHashMap;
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
    /// How many handoffs were written since it was last affirmed.
    pub affirmed: u32,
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

fn state(kind: ItemKind, how: Option<How>) -> State {
    match (kind.is_work(), how) {
        (true, None) => State::Open,
        (true, Some(How::Done | How::Struck)) => State::Done,
        (false, None | Some(How::Done)) => State::Noted,
        (_, Some(How::Dropped | How::Replaced(_) | How::Struck)) => State::Dropped,
    }
}

pub struct Ledger<'a> {
    /// Newest source first; within a source, in the order written.
    pub entries: Vec<Entry<'a>>,
    acts: Acts<'a>,
    /// The first entry with each id.
    by_id: std::sync::OnceLock<FxHashMap<ItemId, u32>>,
}

/// The files that hold items, newest first.
fn sources<'a>(catalog: &'a Catalog, newest_first: &[&'a StoreFile]) -> Vec<&'a StoreFile> {
    let mut all: Vec<&StoreFile> = catalog.notes().collect();
    all.sort_by_key(|note| Reverse((note.time, &note.doc.id)));
    let mut pages = Vec::from_iter(&catalog.milestone_files);
    pages.sort_by_key(|page| Reverse(page.place.milestone().map(|(number, _)| number)));
    all.extend(pages.iter().chain(newest_first));
    all.sort_by_key(|file| file.age);
    all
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
        let acts = Acts::of(catalog);
        let total = catalog.files().map(|file| file.doc.items.len()).sum();
        let mut entries: Vec<Entry> = Vec::with_capacity(total);
        let mut twins =
            FxHashMap::<u64, Twins>::with_capacity_and_hasher(total, Default::default());
        let mut newest_first: Vec<&StoreFile> = catalog.handoffs.iter().collect();
        newest_first.sort_by_key(|handoff| handoff.age);
        let (sessions, affirmed) =
            (affirm::Sessions::new(&newest_first, stale_after), affirm::moments(catalog));
        for (age, source) in (0..).zip(sources(catalog, &newest_first)) {
            let written = source.age;
            for item in &source.doc.items {
                let group = twins.entry(item.twin_key()).or_default();
                let own = acts.closure(item.id).map(|closure| closure.how);
                group.closed = own.or(group.closed);
                let state = state(item.kind, group.closed);
                let pinned = acts.pins.contains_key(&item.id);
                let affirmed =
                    affirmed.get(&item.id).map_or(written, |moment| written.min(*moment));
                let (confirmed, stale) = match state {
                    State::Open if pinned => (true, false),
                    State::Open => sessions.judge(source, affirmed),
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
                        later.affirmed = later.affirmed.min(affirmed);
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
                    affirmed,
                    age,
                });
            }
        }
        Self { entries, acts, by_id: Default::default() }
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

    pub fn get(&self, id: ItemId) -> Option<&Entry<'a>> {
        let positions = || {
            let numbered = self.entries.iter().enumerate().rev();
            numbered.map(|(at, entry)| (entry.item.id, at as u32)).collect()
        };
        self.entries.get(*self.by_id.get_or_init(positions).get(&id)? as usize)
    }

    /// The entries of one file.
    pub fn of(&self, file: &StoreFile) -> impl Iterator<Item = &Entry<'a>> {
        file.doc.items.iter().filter_map(|item| self.get(item.id))
    }

    /// The item that a user names by an id or a unique prefix of one.
    pub fn find(&self, id: &str) -> Result<&Entry<'a>> {
        let prefix = id.trim().trim_matches(['(', '^', ')']).to_lowercase();
        if let Some(entry) = ItemId::whole(&prefix).and_then(|id| self.get(id)) {
            return Ok(entry);
        }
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

    /// What closed `entry`, or the later twin that took it along.
    pub fn closure(&self, entry: &Entry) -> Option<Closure<'a>> {
        let of_twin =
            || self.twins_since(entry).filter_map(|twin| self.acts.closure(twin.item.id)).last();
        self.acts.closure(entry.item.id).or_else(of_twin)
    }

    /// Every closure that keeps `entry` closed, as a record names them.
    pub fn closures_of(&self, entry: &Entry) -> Vec<String> {
        let of = |id: ItemId| {
            let closures = self.acts.closures.get(&id).into_iter().flatten();
            closures.map(move |closure| format!("{id}@{}", closure.by.doc.file_id()))
        };
        self.twins_since(entry).flat_map(|twin| of(twin.item.id)).collect()
    }

    /// Every pin on `entry` or a twin of it, as a record names them.
    pub fn pins_of(&self, entry: &Entry) -> Vec<String> {
        let of = |id: ItemId| {
            let pins = self.acts.pins.get(&id).into_iter().flatten();
            pins.map(move |by| format!("{id}@{}", by.doc.file_id()))
        };
        let key = entry.item.twin_key();
        let twins = self.entries.iter().filter(|other| other.item.twin_key() == key);
        twins.flat_map(|twin| of(twin.item.id)).collect()
    }

    /// The newest record that kept or unpinned `entry`.
    pub fn last_judged(&self, entry: &Entry) -> Option<&'a StoreFile> {
        self.acts.judged.get(&entry.item.id).copied()
    }
}
