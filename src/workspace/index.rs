//! Keeps the index in local state. It is a cache: whatever is wrong with it, it is made again.

use super::{Scope, Workspace, plans, reading::Flaws};
use crate::document::Roles;
use crate::domain::index::segment::{Block, Builder, Counted, Indexed, Layout};
use crate::domain::index::{Index, passage::Passages, table::Source, table::Table};
use crate::domain::ledger::Ledger;
use crate::io::store::{files, load, version};
use crate::model::{Catalog, FlawKind, Result, StoreFile};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::{cell::Cell, hash::BuildHasher, sync::LazyLock};

const HEAD: &str = "index/head";
const SEGMENTS: [&str; 2] = ["index/large", "index/small"];
/// With more changed files than this, the large segment is made again.
const MOST_SMALL: usize = 100;

/// How sure a caller must be that the index is current.
#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    Whole,
    /// For hooks: only the active handoffs and the records are looked at, and a large archive is
    /// left out rather than read.
    Quick,
}

#[derive(Default, Serialize, Deserialize)]
struct Head {
    /// The versions of the whole store and of what a quick check looks at.
    whole: Option<u64>,
    quick: Option<u64>,
    layouts: [Layout; 2],
    table: Table,
    flaws: Flaws,
}

#[derive(Default)]
struct Stored {
    head: Head,
    /// The segments that were made just now, which may not have been saved.
    fresh: [Option<Vec<u8>>; 2],
}

/// Differs whenever the same files might give another index.
fn key(ws: &Workspace) -> Option<u64> {
    let parser = load::parser_key(&ws.project, ws.context.program.as_deref())?;
    let project = &ws.project;
    let settings = (ws.settings().brief.stale_after, &project.only_file, project.is_named);
    Some(FxBuildHasher.hash_one((parser, settings)))
}

fn header(key: u64, body: &[u8]) -> Vec<u8> {
    [&key.to_le_bytes()[..], &crc32fast::hash(body).to_le_bytes()].concat()
}

impl Stored {
    fn open(ws: &Workspace) -> Option<Self> {
        let bytes = ws.project.state.read_part(HEAD, 0, u64::MAX).ok()?;
        let (start, body) = bytes.split_at_checked(12)?;
        let head = (start == header(key(ws)?, body)).then(|| postcard::from_bytes(body).ok())??;
        Some(Self { head, ..Self::default() })
    }

    /// On a read-only disk every run makes the index, and the answers are the same.
    fn save(&self, ws: &Workspace) -> Option<()> {
        let (state, key) = (&ws.project.state, key(ws)?);
        for (name, bytes) in SEGMENTS.iter().zip(&self.fresh) {
            bytes.iter().try_for_each(|bytes| state.write_bytes(name, bytes)).ok()?;
        }
        let body = postcard::to_stdvec(&self.head).ok()?;
        state.write_bytes(HEAD, &[header(key, &body), body].concat()).ok()
    }

    /// `None` if it is damaged, or another process has replaced the segment.
    fn block(&self, ws: &Workspace, segment: usize, block: Block) -> Option<Vec<u8>> {
        let Block { offset, length, .. } = block;
        let bytes = match &self.fresh[segment] {
            Some(bytes) => bytes.get(offset as usize..)?.get(..length as usize)?.to_vec(),
            None => ws.project.state.read_part(SEGMENTS[segment], offset, length.into()).ok()?,
        };
        block.is(&bytes).then_some(bytes)
    }

    /// The layout and the files of the large segment.
    fn large(self, ws: &Workspace) -> Option<(Layout, Vec<Indexed>)> {
        let files = postcard::from_bytes(&self.block(ws, 0, self.head.layouts[0].files?)?).ok()?;
        let [layout, _] = self.head.layouts;
        Some((layout, files))
    }

    /// `None` if a block was damaged.
    fn ask<T>(&self, ws: &Workspace, question: &impl Fn(&Index) -> T) -> Option<T> {
        let (damaged, roles) =
            (Cell::new(false), LazyLock::new(|| Roles::new(&ws.settings().headings)));
        let read = |segment, block| {
            let bytes = self.block(ws, segment, block);
            damaged.set(damaged.get() || bytes.is_none());
            bytes.unwrap_or_default()
        };
        let open = |source: &Source| {
            let bytes = ws.bytes_at(&source.path).ok()?;
            let is_same = crc32fast::hash(&bytes) == source.checksum;
            is_same.then(|| Passages::of(&source.path, &bytes, &roles))
        };
        let answer = question(&Index::new(&self.head.table, &self.head.layouts, &read, &open));
        (!damaged.get()).then_some(answer)
    }
}

/// What can be found, by path. A rolling file has several handoffs.
fn wanted<'a>(ws: &Workspace, catalog: &'a Catalog) -> FxHashMap<&'a str, Vec<&'a StoreFile>> {
    let versions: FxHashSet<String> = (plans::all(ws, catalog).iter())
        .filter_map(|plan| Some(plan.version_path(plan.version()?)))
        .collect();
    let says_something =
        |record: &&StoreFile| record.doc.meta.why.is_some() || !record.doc.items.is_empty();
    let all = (catalog.handoffs.iter().filter(|handoff| !handoff.doc.draft && !handoff.is_copy))
        .chain(&catalog.milestone_files)
        .chain(catalog.others.iter().filter(|file| versions.contains(&file.path)))
        .chain(catalog.records.iter().filter(says_something));
    let mut wanted = FxHashMap::<_, Vec<_>>::default();
    for file in all.filter(|file| !file.doc.has_flaw(FlawKind::Unreadable)) {
        wanted.entry(file.path.as_str()).or_default().push(file);
    }
    wanted
}

fn segment(ws: &Workspace, files: &[(&str, Option<u64>)]) -> (Layout, Vec<Indexed>, Vec<u8>) {
    let (roles, mut builder) = (Roles::new(&ws.settings().headings), Builder::default());
    let count = |known: &mut _, file: &(&str, Option<u64>)| {
        let bytes = ws.bytes_at(file.0).unwrap_or_default();
        Counted::new(*file, &bytes, &Passages::of(file.0, &bytes, &roles), known)
    };
    // In batches, so that the terms of few files are held twice.
    for (n, batch) in files.chunks(256).enumerate() {
        (ws.context.progress)(format_args!("Indexing: {} of {}", n * 256, files.len()));
        let counted: Vec<Counted> =
            batch.par_iter().with_min_len(32).map_init(FxHashMap::default, count).collect();
        counted.into_iter().for_each(|file| builder.add(file));
    }
    builder.finish()
}

/// The index of `catalog`, with as much of `old` as still holds. `None` if that would take more
/// reading than `check` allows.
fn update(
    ws: &Workspace,
    (catalog, ledger): (&Catalog, &Ledger),
    versions: &FxHashMap<&str, Option<u64>>,
    old: Option<Stored>,
    check: Check,
) -> Option<Stored> {
    let wanted = wanted(ws, catalog);
    let version = |path: &str| versions.get(path).copied().flatten();
    let is_current = |file: &Indexed| file.version.is_some() && file.version == version(&file.path);
    let (mut layout, mut large) = old.and_then(|old| old.large(ws)).unwrap_or_default();
    let held: FxHashSet<&str> =
        large.iter().filter(|file| is_current(file)).map(|file| file.path.as_str()).collect();
    let mut all: Vec<(&str, Option<u64>)> =
        wanted.keys().map(|path| (*path, version(path))).collect();
    all.sort_unstable();
    let mut changed: Vec<_> =
        all.iter().copied().filter(|(path, _)| !held.contains(path)).collect();
    let mut fresh = None;
    if check == Check::Quick && changed.len() > 3 * MOST_SMALL {
        return None;
    } else if check == Check::Whole && changed.len() > MOST_SMALL {
        let bytes;
        (layout, large, bytes) = segment(ws, &all);
        (fresh, changed) = (Some(bytes), Vec::new());
    }
    let (small_layout, small, bytes) = segment(ws, &changed);
    let files = large.iter().map(|file| (file, fresh.is_some() || is_current(file)));
    let table = Table::new(files.chain(small.iter().map(|file| (file, true))), &wanted, ledger);
    let head = Head {
        layouts: [layout, small_layout],
        table,
        flaws: Flaws::of(catalog),
        ..Head::default()
    };
    Some(Stored { head, fresh: [fresh, Some(bytes)] })
}

fn refresh(ws: &Workspace, old: Option<Stored>, check: Check) -> Result<Stored> {
    // Listed before they are read, so that an edit in between is seen next time.
    let (now, listed) = (ws.now(), version::list(&ws.project, Scope::All));
    let quick = version::of_all(&version::list(&ws.project, Scope::Active), now);
    let versions = listed.iter().map(|file| (&*file.path, version::of_file(file, now))).collect();
    let is_worth_loading = check == Check::Whole || old.is_some() || listed.len() <= 3 * MOST_SMALL;
    if is_worth_loading {
        let catalog = ws.load_quietly(Scope::All)?;
        // What is read through an unfinished change is not what the versions describe.
        let versions = if ws.sees_unfinished_change() { &FxHashMap::default() } else { &versions };
        if let Some(mut stored) = update(ws, (&catalog, &ws.ledger(&catalog)), versions, old, check)
        {
            // Git and the clock can change the order of some stores while their files rest.
            let is_steady = !ws.sees_unfinished_change()
                && catalog.handoffs.iter().all(|file| {
                    file.added.is_none()
                        && !file.path.starts_with("../")
                        && !file.doc.has_flaw(FlawKind::FutureDate)
                });
            (stored.head.whole, stored.head.quick) =
                (version::of_all(&listed, now).filter(|_| is_steady), quick);
            stored.save(ws);
            return Ok(stored);
        }
    }
    let mut catalog = ws.load_quietly(Scope::Active)?;
    catalog.handoffs.drain(..catalog.handoffs.len().saturating_sub(MOST_SMALL));
    catalog.records = ws.records();
    Ok(update(ws, (&catalog, &ws.ledger(&catalog)), &versions, None, check).unwrap_or_default())
}

/// The answer to `question`, from an index that is as current as `check` says.
pub fn ask<T>(ws: &Workspace, check: Check, question: impl Fn(&Index) -> T) -> Result<T> {
    let scope = if check == Check::Whole { Scope::All } else { Scope::Active };
    let now = ws.now();
    let (old, version) = rayon::join(
        || Stored::open(ws),
        || version::of_all(&version::list(&ws.project, scope), now),
    );
    let is_current = |old: &Stored| {
        let known = if check == Check::Whole { old.head.whole } else { old.head.quick };
        version.is_some() && version == known && files::is_folder(&ws.project.real_store)
    };
    let mut stored = match old {
        Some(old) if is_current(&old) => old,
        old => refresh(ws, old, check)?,
    };
    // A second index is all in memory, and cannot be damaged.
    loop {
        if let Some(answer) = stored.ask(ws, &question) {
            (check == Check::Whole).then(|| ws.warn_of(&stored.head.flaws));
            return Ok(answer);
        }
        stored = refresh(ws, None, check)?;
    }
}
