//! The items that need a judgement. Likeness and git only nominate them.

use super::evidence::Evidence;
use crate::domain::brief::standing::{self, Known, Sources};
use crate::domain::ledger::{Entry, Ledger};
use crate::model::{Catalog, Commit, ItemKind, item::named_enum};
use crate::text::{clip, mentions, paths, similar::Vocabulary};
use jiff::Timestamp;
use std::collections::HashMap;

/// How many items are compared with each other, the newest first.
const MOST_COMPARED: usize = 3000;
/// The share of their telling words at which two items are on one subject.
const SAME_SUBJECT: f64 = 0.33;
/// The share at which one only says the other again.
const SAME_WORDS: f64 = 0.8;
/// More than these could not all be pinned.
const MOST_STANDING: usize = 24;

named_enum! {
    /// Why an item is on the review.
    Why {
        Unconfirmed = "unconfirmed", MaybeReplaced = "maybe_replaced", FileGone = "file_gone",
        MaybeStanding = "maybe_standing",
    }
}

#[derive(Clone)]
pub struct Candidate<'a, 'b> {
    pub entry: &'b Entry<'a>,
    pub why: Why,
    /// Empty for unconfirmed work, whose evidence is gathered only if it is shown.
    pub evidence: Vec<Evidence>,
}

/// Whether `later` was written after `entry` was last judged.
fn is_news(ledger: &Ledger, entry: &Entry, later: &Entry) -> bool {
    let newer = |judged: &crate::model::StoreFile| {
        later.source.age < judged.age
            || (later.source.age == judged.age && later.source.time > judged.time)
    };
    ledger.last_judged(entry).is_none_or(newer)
}

fn is_knowledge(entry: &Entry) -> bool {
    [standing::DECISIONS, standing::DEAD_ENDS, standing::LESSONS]
        .iter()
        .any(|kinds| kinds.contains(&entry.item.kind))
}

/// Newest first: old work is mostly finished, and can be dropped in one call.
pub fn unconfirmed<'a, 'b>(ledger: &'b Ledger<'a>) -> Vec<Candidate<'a, 'b>> {
    let open = ledger.open(None).into_iter().filter(|entry| !entry.confirmed);
    open.map(|entry| Candidate { entry, why: Why::Unconfirmed, evidence: Vec::new() }).collect()
}

/// The items that name a file which a commit has since removed. `tracked` are today's files.
pub fn file_gone<'a, 'b>(
    ledger: &'b Ledger<'a>,
    removals: &HashMap<String, (Timestamp, Commit)>,
    tracked: &[String],
) -> Vec<Candidate<'a, 'b>> {
    let mut by_name = HashMap::<&str, (Vec<&str>, Vec<&str>)>::new();
    removals
        .keys()
        .for_each(|path| by_name.entry(paths::file_name(path)).or_default().0.push(path));
    for path in tracked {
        by_name.entry(paths::file_name(path)).and_modify(|(_, there)| there.push(path));
    }
    let candidate = |entry: &'b Entry<'a>| {
        let since = ledger.last_judged(entry).unwrap_or(entry.source).time;
        let removal = |named: &str| {
            let (gone, there) = by_name.get(paths::file_name(named))?;
            let is_it = |path: &&&str| paths::can_be(named, path);
            let path = gone
                .iter()
                .filter(is_it)
                .min()
                .filter(|_| !there.iter().any(|path| is_it(&path)))?;
            let (time, commit) = &removals[*path];
            // An item that was written after the removal knows of it.
            let is_later = since.is_none_or(|since| {
                time.as_second()
                    >= since.timestamp().as_second()
                        + i64::from(ledger.last_judged(entry).is_some())
            });
            is_later.then(|| Evidence {
                text: format!("removed {path}: {}", commit.subject),
                ..Evidence::of_commit(commit)
            })
        };
        let evidence: Vec<Evidence> =
            mentions::paths(&entry.item.full()).filter_map(removal).take(2).collect();
        (!evidence.is_empty()).then_some(Candidate { entry, why: Why::FileGone, evidence })
    };
    let is_shown = |entry: &&Entry| {
        entry.is_live() && (entry.confirmed || entry.pinned || is_knowledge(entry))
    };
    ledger
        .entries
        .iter()
        .filter(|entry| !removals.is_empty() && is_shown(entry))
        .filter_map(candidate)
        .collect()
}

/// The decisions that a later one may have replaced, and the knowledge that may deserve a pin.
pub fn by_likeness<'a, 'b>(
    catalog: &'a Catalog,
    ledger: &'b Ledger<'a>,
) -> [Vec<Candidate<'a, 'b>>; 2] {
    let mut entries: Vec<&Entry> =
        ledger.entries.iter().filter(|entry| entry.is_live() && is_knowledge(entry)).collect();
    entries.sort_by_key(|entry| !entry.pinned);
    entries.truncate(MOST_COMPARED);
    let texts: Vec<String> = entries.iter().map(|entry| entry.item.full()).collect();
    let vocabulary = Vocabulary::new(texts.iter().map(String::as_str));
    let alike = |at: usize, least: f64| {
        let mut others = vocabulary.alike(at, least);
        others.retain(|(other, _)| entries[*other].age != entries[at].age);
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others
    };
    let cite = |other: &Entry| {
        Evidence::of_item(other, format!("{} (^{})", other.item.short(200), other.item.id))
    };

    let is_decision = |entry: &Entry| entry.pinned || entry.item.kind == ItemKind::Decision;
    let mut replaced = Vec::new();
    for (at, &entry) in entries.iter().enumerate().filter(|(_, entry)| is_decision(entry)) {
        let restated = alike(at, SAME_WORDS);
        let later = alike(at, SAME_SUBJECT).into_iter().filter(|(other, _)| {
            let later = entries[*other];
            later.age < entry.age
                && is_decision(later)
                && is_news(ledger, entry, later)
                && !(restated.iter().any(|(same, _)| same == other) && texts[*other].len() > 200)
        });
        let later: Vec<(usize, f64)> = later.take(2).collect();
        if let Some(&(_, share)) = later.first() {
            let evidence = later.iter().map(|(other, _)| cite(entries[*other])).collect();
            replaced.push((share, Candidate { entry, why: Why::MaybeReplaced, evidence }));
        }
    }
    replaced.sort_by(|a, b| b.1.entry.pinned.cmp(&a.1.entry.pinned).then(b.0.total_cmp(&a.0)));

    let kinds = [standing::DECISIONS, standing::DEAD_ENDS, standing::LESSONS].concat();
    let ranked =
        Sources { catalog, ledger, focus: None, exists: &|_| true }.rank(&kinds, false).ranked;
    let mut taken = Vec::new();
    let standing = |entry: &'b Entry<'a>| {
        let at = entries.iter().position(|other| std::ptr::eq(*other, entry))?;
        let mut others: Vec<&Entry> =
            alike(at, 0.4).into_iter().map(|(other, _)| entries[other]).collect();
        // The newest speaks for all, and one pin is enough.
        let is_spoken_for = |other: &&Entry| {
            other.pinned || other.age < entry.age || !is_news(ledger, other, entry)
        };
        if others.iter().any(is_spoken_for) || !is_news(ledger, entry, entry) {
            return None;
        }
        let key = entry.item.twin_key();
        let twins = ledger.entries.iter().filter(|twin| {
            entry.repeats > 0 && twin.age != entry.age && twin.item.twin_key() == key
        });
        others.extend(twins);
        others.sort_by_key(|other| other.age);
        others.dedup_by_key(|other| other.age);
        let signs = entry.item.signs;
        let is_binding = signs.from_user || signs.warning || signs.rule;
        let is_enough = others.len() >= 2
            || (is_binding && others.len() == 1)
            || signs.from_user
            || (signs.warning && signs.rule);
        let recurs = |other: &&Entry| Evidence::of_item(other, clip::at_most(&other.item.text, 80));
        let evidence = [entry]
            .iter()
            .filter(|_| others.is_empty())
            .chain(&others)
            .take(8)
            .map(recurs)
            .collect();
        let is_new =
            is_enough && alike(at, SAME_SUBJECT).iter().all(|(other, _)| !taken.contains(other));
        is_new.then(|| taken.push(at))?;
        Some(Candidate { entry, why: Why::MaybeStanding, evidence })
    };
    let standing = ranked
        .into_iter()
        .take(300)
        .filter(|known| !known.is_fragment())
        .filter_map(Known::entry)
        .filter_map(standing);
    [
        replaced.into_iter().map(|(_, candidate)| candidate).collect(),
        standing.take(MOST_STANDING).collect(),
    ]
}
