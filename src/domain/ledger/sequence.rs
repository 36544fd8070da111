//! Puts handoffs in their one total order, and gives each the shortest REF that names it.

use crate::model::{Action, Catalog, FileKind, Place, StoreFile, name};
use crate::text::paths;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Sorts the catalog, marks copies and fills in labels.
/// `in_place` are the handoffs that are read in place, oldest first.
pub fn arrange(catalog: &mut Catalog, in_place: Vec<StoreFile>) {
    mark_copies(&mut catalog.handoffs);
    find_restarts(&mut catalog.handoffs);
    let order = total_order(&catalog.handoffs);
    let mut unplaced: Vec<_> = catalog.handoffs.drain(..).map(Some).collect();
    catalog.handoffs.extend(order.into_iter().filter_map(|at| unplaced[at].take()));
    if !in_place.is_empty() {
        catalog.handoffs = merged(std::mem::take(&mut catalog.handoffs), in_place);
    }
    set_ages(&mut catalog.handoffs);
    label(&mut catalog.handoffs);
    place_others(catalog);
    for summary in &mut catalog.milestone_files {
        let number = summary.place.milestone().map_or(0, |(number, _)| number);
        summary.label = format!(
            "m{number}{}",
            if summary.file_kind == FileKind::Lessons { "/lessons" } else { "" }
        );
    }
}

/// Gives records and milestone files their age. A record goes by its time, but never before the
/// handoff that it was made after; a milestone's files are as new as its last handoff.
fn place_others(catalog: &mut Catalog) {
    let mut newest_first = Vec::from_iter(&catalog.handoffs);
    newest_first.sort_by_key(|handoff| handoff.age);
    let oldest = newest_first.len() as u32;
    let by_time = |file: &StoreFile| {
        let after = (file.doc.meta.after.as_ref())
            .and_then(|id| newest_first.iter().find(|handoff| handoff.doc.id == *id));
        // An undated handoff that is newer than the one a record names came after that record.
        let reached = |handoff: &&&StoreFile| {
            (handoff.time <= file.time && (handoff.time.is_some() || after.is_none()))
                || after.is_some_and(|after| after.age == handoff.age)
        };
        newest_first.iter().find(reached).map_or(oldest, |handoff| handoff.age)
    };
    let number = |file: &StoreFile| file.place.milestone().map(|(number, _)| number);
    let closed_at: FxHashMap<_, _> =
        newest_first.iter().rev().map(|handoff| (number(handoff), handoff.age)).collect();
    for page in &mut catalog.milestone_files {
        let last = number(page).and_then(|number| closed_at.get(&Some(number)).copied());
        page.age = last.unwrap_or_else(|| page.time.map_or(oldest, |_| by_time(page)));
    }
    for record in &mut catalog.records {
        record.age = by_time(record);
        record.label = record.doc.meta.action.map_or("record", Action::name).to_owned();
    }
}

/// Both lists in their own order, with `in_place` falling in by time.
fn merged(handoffs: Vec<StoreFile>, in_place: Vec<StoreFile>) -> Vec<StoreFile> {
    let (mut all, mut in_place) = (Vec::new(), in_place.into_iter().peekable());
    let second = |handoff: &StoreFile| handoff.time.map(|time| time.timestamp().as_second());
    for handoff in handoffs {
        all.extend(std::iter::from_fn(|| {
            in_place.next_if(|other| handoff.time.is_none() || second(other) <= second(&handoff))
        }));
        all.push(handoff);
    }
    all.extend(in_place);
    all
}

/// The tool's own timestamps outrank numbers, so that renumbering changes nothing. Any other date
/// is too rough to move a handoff before the one that it follows.
fn set_ages(handoffs: &mut [StoreFile]) {
    let mut reached = None;
    let mut by_time: Vec<_> = handoffs
        .iter()
        .enumerate()
        .map(|(at, handoff)| {
            let own = handoff.time.map(|time| time.timestamp());
            reached = reached.max(own);
            (own.filter(|_| handoff.doc.meta.format.is_some()).or(reached), at)
        })
        .collect();
    by_time.sort_unstable();
    (0..).zip(by_time.into_iter().rev()).for_each(|(age, (_, at))| handoffs[at].age = age);
}

/// Files with one id and one slug are one handoff. Without a stated id that takes the same
/// content too, since `1-setup.md` may open any number of milestones.
fn mark_copies(handoffs: &mut [StoreFile]) {
    // The copy that stays: an archived one before an active one, then the lowest path.
    handoffs.sort_by_cached_key(|handoff| (handoff.is_active(), handoff.path.clone()));
    let mut first = FxHashMap::with_capacity_and_hasher(handoffs.len(), FxBuildHasher);
    let mut copies = Vec::new();
    for (at, handoff) in handoffs.iter().enumerate() {
        let original =
            *first.entry((&handoff.doc.id, name::slug_of(handoff.stem()))).or_insert(handoff);
        let keys =
            |handoff: &StoreFile| handoff.doc.items.iter().map(|item| item.id).collect::<Vec<_>>();
        let same = || {
            handoff.doc.meta.has_id
                || (handoff.doc.is_editable()
                    && handoff.doc.gist() == original.doc.gist()
                    && keys(handoff) == keys(original))
        };
        if !std::ptr::eq(original, handoff) && same() {
            copies.push(at);
        }
    }
    copies.into_iter().for_each(|at| handoffs[at].is_copy = true);
}

/// A folder restarts the numbers when it begins from the bottom again and reuses one.
fn find_restarts(handoffs: &mut [StoreFile]) {
    let mut folders: BTreeMap<(u64, &str), Vec<usize>> = BTreeMap::new();
    for (at, handoff) in handoffs.iter().enumerate().filter(|(_, handoff)| handoff.number.is_some())
    {
        let key = match &handoff.place {
            Place::Archive => (0, paths::parent(&handoff.path)),
            // Two milestones with one number come from a merge, and so do their equal numbers.
            Place::Milestone { number, .. } => (u64::from(*number), ""),
            Place::Active => (u64::MAX, ""),
        };
        folders.entry(key).or_default().push(at);
    }
    let (mut run, mut used, mut lowest, mut runs) = (0, FxHashSet::default(), u32::MAX, Vec::new());
    for members in folders.values() {
        let numbers: Vec<u32> = members
            .iter()
            .filter(|&&at| !handoffs[at].is_copy)
            .filter_map(|&at| handoffs[at].number)
            .collect();
        let first = numbers.iter().copied().min().unwrap_or(u32::MAX);
        if first <= lowest.max(1) && numbers.iter().any(|number| used.contains(number)) {
            (run, lowest) = (run + 1, first);
            used.clear();
        }
        lowest = lowest.min(first);
        used.extend(numbers);
        runs.extend(members.iter().map(|&at| (at, run)));
    }
    runs.into_iter().for_each(|(at, run)| handoffs[at].run = run);
}

/// Numbered and phase files keep their sequence; the rest fall in among them by time.
fn total_order(handoffs: &[StoreFile]) -> Vec<usize> {
    let in_sequence = |&at: &usize| {
        handoffs[at].number.is_some()
            || name::is_phase_name(handoffs[at].stem(), &handoffs[at].place)
    };
    let (mut sequence, mut timed): (Vec<usize>, Vec<usize>) =
        (0..handoffs.len()).partition(in_sequence);
    let time = |at: usize| handoffs[at].time.map(|time| time.timestamp()).or(handoffs[at].added);
    sequence.sort_by_cached_key(|&at| {
        let handoff = &handoffs[at];
        let phase =
            handoff.number.is_none().then(|| paths::natural(&handoff.stem().replace('-', " ")));
        (handoff.run, handoff.number, phase, time(at), &handoff.doc.id, handoff.is_copy)
    });
    timed.sort_by_cached_key(|&at| {
        let handoff = &handoffs[at];
        let folder = (handoff.is_active(), handoff.place.milestone().map(|(number, _)| number));
        (
            time(at),
            handoff.added,
            time(at).is_none().then_some(folder),
            paths::natural(handoff.stem()),
            handoff.active_path(),
        )
    });
    let milestone = |at: usize| handoffs[at].place.milestone().map(|(number, _)| number);
    let mut timed = timed.into_iter().peekable();
    let mut order = Vec::with_capacity(handoffs.len());
    for (n, &at) in sequence.iter().enumerate() {
        // An active numbered handoff of unknown age is newer than any dated note beside it.
        let is_newest =
            || handoffs[at].is_active() && sequence[n..].iter().all(|&later| time(later).is_none());
        order.extend(std::iter::from_fn(|| {
            timed.next_if(|&other| {
                time(other).is_none()
                    || time(other) < time(at)
                    || is_newest()
                    || (time(at).is_none()
                        && milestone(other).zip(milestone(at)).is_some_and(|(a, b)| a < b))
            })
        }));
        order.push(at);
    }
    order.extend(timed);
    order
}

/// The shortest start of `stem` that ends between words and that no neighbour shares.
fn unique_start<'a>(stem: &'a str, neighbours: [Option<&str>; 2]) -> Option<&'a str> {
    let ends = stem
        .match_indices(['-', '_', ' '])
        .map(|(at, _)| at)
        .filter(|&at| at >= 10)
        .chain([stem.len()]);
    let shared = |start: &str| {
        neighbours.iter().flatten().any(|other| other.starts_with(&start.to_lowercase()))
    };
    ends.map(|end| &stem[..end])
        .find(|start| !shared(start))
        .filter(|start| start.chars().count() <= 32 && !start.contains(' '))
}

fn label(handoffs: &mut [StoreFile]) {
    // For each number: how many handoffs have it, and how many of those are active.
    let mut holders: FxHashMap<u32, (u32, u32)> = FxHashMap::default();
    let mut in_milestone: FxHashMap<(u32, u32), u32> = FxHashMap::default();
    let mut stems = Vec::new();
    for handoff in
        handoffs.iter().filter(|handoff| !handoff.is_copy && handoff.doc.extent.is_none())
    {
        let Some(number) = handoff.number else {
            stems.push(handoff.stem().to_lowercase());
            continue;
        };
        let counts = holders.entry(number).or_default();
        *counts = (counts.0 + 1, counts.1 + u32::from(handoff.is_active()));
        if let Some((milestone, _)) = handoff.place.milestone() {
            *in_milestone.entry((milestone, number)).or_default() += 1;
        }
    }
    stems.sort();
    let restarts = handoffs.iter().any(|handoff| handoff.run > 0);
    for handoff in handoffs {
        let milestone = handoff.place.milestone().map(|(number, _)| number);
        let short = match (
            handoff.number,
            handoff.number.and_then(|number| holders.get(&number)),
            milestone,
        ) {
            (Some(number), Some((1, _)), _) => Some(number.to_string()),
            (Some(number), Some((_, 1)), None) if restarts && handoff.is_active() => {
                Some(number.to_string())
            }
            (Some(number), _, Some(milestone))
                if in_milestone.get(&(milestone, number)) == Some(&1) =>
            {
                Some(format!("m{milestone}/{number}"))
            }
            (Some(_), ..) => None,
            (None, ..) if handoff.doc.extent.is_some() => None,
            (None, ..) => {
                let own = handoff.stem().to_lowercase();
                let at = stems.partition_point(|stem| *stem < own);
                let neighbours =
                    [at.checked_sub(1), Some(at + 1)].map(|at| stems.get(at?).map(String::as_str));
                unique_start(handoff.stem(), neighbours).map(str::to_owned)
            }
        };
        handoff.label = short.unwrap_or_else(|| handoff.doc.id.clone());
    }
}
