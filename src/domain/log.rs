//! What was delivered, decided, reversed and left in one stretch of work.

use super::ledger::{Entry, ItemView, Ledger, acts::How};
use crate::model::{
    Catalog, Document, FileKind, HandoffView, ItemId, ItemKind, Outcome, State, StoreFile,
};
use crate::text::{clean, clip};
use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// What a commit's store said. Ids tell, since files are moved, renumbered and added to.
#[derive(Default)]
pub struct Known {
    unchanged_paths: FxHashSet<String>,
    files: FxHashSet<String>,
    items: FxHashSet<ItemId>,
    /// The texts of a rolling file's items, whose ids change with its title.
    texts: FxHashSet<(String, u64)>,
    closed: FxHashSet<ItemId>,
}

impl Known {
    pub fn new(unchanged_paths: FxHashSet<String>, changed: &[(String, Document)]) -> Self {
        let mut known = Self { unchanged_paths, ..Self::default() };
        for (path, file) in changed {
            for doc in [file].into_iter().chain(&file.sessions) {
                known.files.insert(doc.id.clone());
                known.items.extend(doc.items.iter().map(|item| item.id));
                known.texts.extend(doc.items.iter().map(|item| (path.clone(), item.twin_key())));
                let ticked = doc.items.iter().filter(|item| item.tick.is_some());
                let closes = doc.marks.iter().filter(|mark| {
                    mark.tick.is_some() || mark.replacement.is_some() || doc.meta.action.is_some()
                });
                known.closed.extend(ticked.map(|item| item.id));
                known.closed.extend(closes.filter_map(|mark| ItemId::whole(&mark.id)));
            }
        }
        known
    }
}

/// Where a log starts.
pub enum Start<'a> {
    /// After this handoff.
    Handoff(&'a StoreFile),
    Commit(Box<Known>),
    /// For a store that git does not hold: a commit's time, and the branch if it is a side branch.
    Time(Timestamp, Option<String>),
}

impl Start<'_> {
    /// Whether anything in `file` can be later.
    fn admits(&self, file: &StoreFile) -> bool {
        match self {
            Self::Handoff(start) if file.file_kind == FileKind::Record => file.age <= start.age,
            Self::Handoff(start) => file.age < start.age,
            Self::Commit(known) => !known.unchanged_paths.contains(&file.path),
            Self::Time(start, branch) => {
                let own = file.doc.meta.branch.as_ref();
                file.time.is_some_and(|time| time.timestamp() >= *start)
                    && own.zip(branch.as_ref()).is_none_or(|(own, branch)| own == branch)
            }
        }
    }

    fn known(&self) -> Option<&Known> {
        if let Self::Commit(known) = self { Some(known) } else { None }
    }

    pub fn precedes_file(&self, file: &StoreFile) -> bool {
        self.admits(file) && self.known().is_none_or(|known| !known.files.contains(&file.doc.id))
    }

    fn precedes_item(&self, Entry { item, source, .. }: &Entry) -> bool {
        self.admits(source)
            && self.known().is_none_or(|known| {
                !known.items.contains(&item.id)
                    && !known.texts.contains(&(source.path.clone(), item.twin_key()))
            })
    }

    fn precedes_closure(&self, id: ItemId, by: &StoreFile) -> bool {
        self.admits(by) && self.known().is_none_or(|known| !known.closed.contains(&id))
    }
}

#[derive(Default, Serialize)]
pub struct Log {
    pub handoffs: Vec<HandoffView>,
    done: Vec<ItemView>,
    decisions: Vec<ItemView>,
    reversals: Vec<ItemView>,
    open: Vec<ItemView>,
    #[serde(skip)]
    pub text: String,
}

/// A bullet that a forge shows as written: `Vec<T>` would be taken for a tag.
fn bullet(text: &str) -> String {
    let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let text = clean::inert(first) + &clean::defused(rest);
    let escaped = text.split('`').enumerate().map(|(n, part)| match n % 2 {
        0 => part.replace("\\<", "<").replace('<', "\\<").replace("![", "!\\["),
        _ => part.to_owned(),
    });
    format!("- {}\n", Vec::from_iter(escaped).join("`"))
}

fn session(handoff: &StoreFile) -> String {
    let setback = handoff.doc.outcome().filter(|outcome| *outcome != Outcome::Done);
    let title =
        &setback.map_or(handoff.doc.title.clone(), |how| format!("{} ({how})", handoff.doc.title));
    bullet(&match clip::at_sentence(handoff.doc.gist(), 300) {
        gist if gist.is_empty() || gist == *title => title.clone(),
        gist => format!("**{title}**: {gist}"),
    })
}

fn reversal(ledger: &Ledger, entry: &Entry) -> String {
    let closure = ledger.closure(entry);
    let detail = closure.and_then(|closure| match closure.how {
        How::Replaced(new) => Some(format!("Now: {}", ledger.get(new)?.item.short(300))),
        _ => Some(format!("Why: {}", clean::one_line(closure.by.doc.meta.why.as_ref()?))),
    });
    bullet(&entry.item.short(300))
        + &detail.map_or(String::new(), |text| format!("  {}", bullet(&text)))
}

impl Log {
    /// What comes after every one of `starts`, oldest first.
    pub fn new(catalog: &Catalog, ledger: &Ledger, starts: &[Start]) -> Self {
        let is_new = |entry: &Entry| starts.iter().all(|start| start.precedes_item(entry));
        let is_newly_closed = |entry: &Entry| {
            ledger.closure(entry).is_some_and(|closure| {
                starts.iter().all(|start| start.precedes_closure(entry.item.id, closure.by))
            })
        };
        let is_own = |entry: &&Entry| {
            let source = entry.source;
            !entry.repeated && (source.file_kind == FileKind::Record || source.is_report())
        };
        let mut entries = Vec::from_iter(ledger.entries.iter().filter(is_own));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.age));
        // What a later handoff only says again is not news.
        let older = ledger.entries.iter().filter(|entry| entry.repeated && !is_new(entry));
        let said_before: FxHashSet<u64> = older.map(|entry| entry.item.twin_key()).collect();
        let (mut lists, mut seen) = (<[Vec<&Entry>; 6]>::default(), FxHashSet::default());
        for entry in entries {
            let is_news = || is_new(entry) && !said_before.contains(&entry.item.twin_key());
            let list = match (entry.item.kind, entry.state) {
                (ItemKind::Done, State::Noted) if is_news() => 0,
                (_, State::Done) if is_newly_closed(entry) => 0,
                (ItemKind::Decision, State::Noted) if is_news() => 1,
                (kind, State::Dropped) if !kind.is_work() && is_newly_closed(entry) => 2,
                (_, State::Open) if is_new(entry) => 3 + usize::from(!entry.confirmed),
                (ItemKind::Deviation, State::Noted) if is_news() => 5,
                _ => continue,
            };
            lists[list].extend(seen.insert((list, entry.item.text_key)).then_some(entry));
        }
        let [done, decisions, reversals, open, unconfirmed, deviations] = &lists;

        let rewritten = lists.iter().flatten().filter(|entry| is_new(entry));
        let rewritten: FxHashSet<&str> = rewritten.map(|entry| &*entry.source.doc.id).collect();
        let mut handoffs = Vec::from_iter(catalog.handoffs.iter().filter(|handoff| {
            handoff.is_report()
                && (rewritten.contains(&*handoff.doc.id)
                    || starts.iter().all(|start| start.precedes_file(handoff)))
        }));
        handoffs.sort_by_key(|handoff| std::cmp::Reverse(handoff.age));

        let bullets = |entries: &[&Entry]| {
            let line = |entry: &&Entry| match entry.item.kind {
                ItemKind::Blocker if entry.state == State::Done => {
                    bullet(&format!("Resolved: {}", entry.item.laid_out()))
                }
                ItemKind::Blocker => bullet(&format!("Blocker: {}", entry.item.laid_out())),
                _ => bullet(&entry.item.laid_out()),
            };
            String::from_iter(entries.iter().map(line))
        };
        let sections = [
            ("Summary", handoffs.iter().map(|handoff| session(handoff)).collect()),
            ("Delivered", bullets(done)),
            ("Decided", bullets(decisions)),
            ("Departed from the plan", bullets(deviations)),
            ("Reversed", reversals.iter().map(|entry| reversal(ledger, entry)).collect()),
            ("Left to do", bullets(open)),
            ("Planned, and neither closed nor confirmed since", bullets(unconfirmed)),
        ];
        let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
        let views =
            |entries: &[&Entry]| entries.iter().map(|entry| ItemView::from(*entry)).collect();
        Self {
            handoffs: handoffs.iter().map(|handoff| handoff.view()).collect(),
            done: views(done),
            decisions: views(decisions),
            reversals: views(reversals),
            open: views(&[&open[..], unconfirmed].concat()),
            text: Vec::from_iter(sections.map(|(name, lines)| format!("## {name}\n\n{lines}")))
                .join("\n"),
        }
    }
}
