//! What has happened to an item, and how a dropped one is marked wherever it is still printed.

use super::{Entry, Ledger, acts::How, refs::named};
use crate::model::{Action, Catalog, FileKind, ItemId, Mark, State, StoreFile};
use crate::text::{clean, clip};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Opens a line of a milestone that tells an item's fate itself.
pub const REVERSED: &str = "No longer holds: ";

/// One thing that happened to an item.
#[derive(Serialize)]
pub struct Step {
    pub what: &'static str,
    pub path: String,
    pub line: u32,
    pub date: Option<String>,
    /// The reason, or the other item.
    pub detail: Option<String>,
}

impl Step {
    pub fn line(&self) -> String {
        let date = self.date.as_ref().map_or(String::new(), |date| format!(" on {date}"));
        let detail = self.detail.as_ref().map_or(String::new(), |detail| format!(": {detail}"));
        format!("{}{date}, in {}:{}{detail}", self.what, self.path, self.line)
    }
}

fn cited(entry: &Entry) -> String {
    format!("{} (^{})", entry.item.short(200), entry.item.id)
}

fn verb(file: &StoreFile, mark: &Mark) -> Option<&'static str> {
    Some(match (file.doc.meta.action, mark.tick) {
        _ if mark.replacement.is_some() => "replaced",
        (Some(Action::Done), _) | (None, Some(_)) => "closed",
        (Some(Action::Drop), _) => "dropped",
        (Some(Action::Reopen), _) => "reopened",
        (Some(Action::Pin), _) => "pinned",
        (Some(Action::Unpin), _) => "unpinned",
        (Some(Action::Keep), _) => "confirmed",
        (None, None) if file.file_kind == FileKind::Handoff => "carried over",
        (None | Some(Action::Note), _) => return None,
    })
}

/// The story of `entry` and of its twins, oldest first.
pub fn of(catalog: &Catalog, ledger: &Ledger, entry: &Entry) -> Vec<Step> {
    let key = entry.item.twin_key();
    let twins: Vec<&Entry> =
        ledger.entries.iter().rev().filter(|other| other.item.twin_key() == key).collect();
    let ids: FxHashSet<_> = twins.iter().map(|twin| twin.item.id).collect();
    let mut steps = Vec::new();
    for (n, twin) in twins.iter().enumerate().filter(|(_, twin)| !twin.source.is_copy) {
        let what = if n == 0 { "written" } else { "restated" };
        let marks = [twin.item.pinned.then_some("pinned"), twin.item.tick.map(|_| "closed")];
        let all = [what].into_iter().chain(marks.into_iter().flatten());
        steps.extend(all.map(|what| (twin.source, twin.item.line, what, None)));
    }
    for file in catalog.files().filter(|file| !file.is_copy && file.file_kind != FileKind::Other) {
        for mark in &file.doc.marks {
            let Some(id) = named(catalog, &mark.id) else { continue };
            if let Some(what) = verb(file, mark).filter(|_| ids.contains(&id)) {
                let new = mark.replacement.and_then(|new| ledger.get(new)).map(cited);
                steps.push((file, mark.line, what, new.or(file.doc.meta.why.clone())));
            } else if mark.replacement.is_some_and(|new| ids.contains(&new)) {
                steps.push((file, mark.line, "replaces another", ledger.get(id).map(cited)));
            }
        }
    }
    steps.sort_by_key(|(file, ..)| {
        (std::cmp::Reverse(file.age), file.file_kind == FileKind::Record, file.time)
    });
    let step = |(file, line, what, detail): (&StoreFile, _, _, _)| Step {
        what,
        path: file.path.clone(),
        line,
        date: file.time.map(|time| time.day()),
        detail,
    };
    steps.into_iter().map(step).collect()
}

/// For a dropped item: that it is, with its replacement or the reason.
pub fn fate(ledger: &Ledger, entry: &Entry) -> Option<String> {
    let closure = (entry.state == State::Dropped).then(|| ledger.closure(entry))??;
    Some(match (closure.how, &closure.by.doc.meta.why) {
        (How::Replaced(new), _) if let Some(new) = ledger.get(new) => {
            format!("replaced by: {}", cited(new))
        }
        (_, Some(why)) => format!("dropped: {}", clip::at_sentence(&clean::one_line(why), 200)),
        _ => "dropped".to_owned(),
    })
}

/// The `text` of `file`, with the fate of each dropped item at the end of its first line.
pub fn marked(ledger: &Ledger, file: &StoreFile, text: &str) -> String {
    let own = file.doc.items.iter().filter(|item| item.tick.is_none());
    // A milestone's page is made of other files' items.
    let quoted = file
        .doc
        .marks
        .iter()
        .filter(|mark| file.file_kind.is_milestone_page() && !mark.text.starts_with(REVERSED));
    let fates: std::collections::BTreeMap<u32, String> = (own.map(|item| (item.line, item.id)))
        .chain(quoted.filter_map(|mark| Some((mark.line, ItemId::whole(&mark.id)?))))
        .filter_map(|(line, id)| Some((line, fate(ledger, ledger.get(id)?)?)))
        .collect();
    let mark = |(number, line): (u32, &str)| match fates.get(&number) {
        Some(fate) => {
            let words = line.trim_end();
            format!("{words} [{fate}]{}", &line[words.len()..])
        }
        None => line.to_owned(),
    };
    (1..).zip(text.split_inclusive('\n')).map(mark).collect()
}
