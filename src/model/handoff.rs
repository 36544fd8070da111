//! The store in memory: its files, in their one order.

use super::document::{Document, Kind};
use super::name::{self, FileKind, Place};
use crate::text::{dates::When, paths};
use serde::Serialize;

/// A parsed file, with what its path says.
#[derive(Clone, Debug)]
pub struct Handoff {
    /// From the store's root, with `/`.
    pub path: String,
    pub file_kind: FileKind,
    pub place: Place,
    pub number: Option<u32>,
    /// Goes up each time the store's numbers start again.
    pub run: u32,
    /// The best time known, if it is believable.
    pub time: Option<When>,
    /// When git first saw it, where that is needed to order it. The end of time if it has not.
    pub added: Option<jiff::Timestamp>,
    /// The shortest REF that names it.
    pub label: String,
    /// Whether an earlier file is the same handoff.
    pub is_copy: bool,
    pub doc: Document,
}

impl Handoff {
    pub fn is_active(&self) -> bool {
        self.place == Place::Active
    }

    /// Whether it reports work that was done, and so can lead a brief or clear a reminder.
    pub fn is_report(&self) -> bool {
        !self.doc.draft && !self.is_copy && !self.doc.kind().is_order()
    }

    pub fn stem(&self) -> &str {
        paths::stem(&self.path)
    }

    /// The path that it had before it was moved into its milestone.
    pub fn active_path(&self) -> &str {
        self.place
            .milestone()
            .and_then(|(_, folder)| paths::inside(folder, &self.path))
            .unwrap_or(&self.path)
    }

    pub fn view(&self) -> HandoffView {
        HandoffView {
            number: self.number,
            id: self.doc.id.clone(),
            title: self.doc.title.clone(),
            path: self.path.clone(),
            created: self.time.map(|time| time.timestamp().to_string()),
            kind: self.doc.kind(),
            milestone: self.place.milestone().map(|(number, _)| number),
            draft: self.doc.draft,
            archived: !self.is_active(),
            label: self.label.clone(),
        }
    }
}

/// A handoff as `--json` shows it.
#[derive(Clone, Debug, Serialize)]
pub struct HandoffView {
    pub number: Option<u32>,
    pub id: String,
    pub title: String,
    pub path: String,
    pub created: Option<String>,
    pub kind: Kind,
    pub milestone: Option<u32>,
    pub draft: bool,
    pub archived: bool,
    #[serde(rename = "ref")]
    pub label: String,
}

/// A numbered folder and what it holds.
#[derive(Clone, Debug)]
pub struct Milestone<'a> {
    pub number: u32,
    pub folder: &'a str,
    pub summary: Option<&'a Handoff>,
    pub lessons: Option<&'a Handoff>,
    pub handoffs: Vec<&'a Handoff>,
}

impl Milestone<'_> {
    pub fn title(&self) -> &str {
        let made_by_tool = self.summary.filter(|summary| summary.doc.meta.format.is_some());
        made_by_tool
            .map_or(name::slug_of(paths::file_name(self.folder)), |summary| &summary.doc.title)
    }

    /// When it was closed, or else when its last handoff was written.
    pub fn time(&self) -> Option<When> {
        self.summary.and_then(|summary| summary.time).or(self
            .handoffs
            .iter()
            .filter_map(|h| h.time)
            .max())
    }
}

/// Everything that was read from the store.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// Oldest first.
    pub handoffs: Vec<Handoff>,
    /// The summary and lessons files of milestones.
    pub digests: Vec<Handoff>,
    pub records: Vec<Handoff>,
    pub others: Vec<Handoff>,
}

impl Drop for Shelf {
    /// Freeing a large shelf takes a fifth of a command's time, so the answer does not wait for it.
    fn drop(&mut self) {
        if self.handoffs.len() > 500 {
            let files = [&mut self.handoffs, &mut self.digests].map(std::mem::take);
            drop(std::thread::Builder::new().spawn(move || drop(files)));
        }
    }
}

impl Shelf {
    pub fn files(&self) -> impl Iterator<Item = &Handoff> + Clone {
        self.handoffs.iter().chain(&self.digests).chain(&self.records).chain(&self.others)
    }

    pub fn active(&self) -> impl DoubleEndedIterator<Item = &Handoff> {
        self.handoffs.iter().filter(|handoff| handoff.is_active())
    }

    pub fn by_id(&self, id: &str) -> Option<&Handoff> {
        self.handoffs.iter().find(|handoff| handoff.doc.id == id && !handoff.is_copy)
    }

    /// Each closure that was taken back: the id of what it closed, and of the file that did it.
    pub fn cancelled(&self) -> impl Iterator<Item = (&str, &str)> {
        self.records
            .iter()
            .flat_map(|record| &record.doc.meta.cancels)
            .filter_map(|pair| pair.split_once('@'))
    }

    /// The newest handoff that reports work.
    pub fn latest(&self) -> Option<&Handoff> {
        self.handoffs.iter().rfind(|handoff| handoff.is_report())
    }

    /// The newest report from `branch`, or else the newest of all.
    pub fn leading(&self, branch: Option<&str>) -> Option<&Handoff> {
        let own = |handoff: &&Handoff| {
            handoff.is_report() && branch.is_some() && handoff.doc.meta.branch.as_deref() == branch
        };
        self.handoffs.iter().rfind(own).or(self.latest())
    }

    /// Oldest first.
    pub fn milestones(&self) -> Vec<Milestone<'_>> {
        let mut by_folder = std::collections::BTreeMap::new();
        for file in self.handoffs.iter().chain(&self.digests) {
            let Some((number, folder)) = file.place.milestone() else { continue };
            let milestone = by_folder.entry((number, folder)).or_insert_with(|| Milestone {
                number,
                folder,
                summary: None,
                lessons: None,
                handoffs: Vec::new(),
            });
            match file.file_kind {
                FileKind::Summary => milestone.summary = Some(file),
                FileKind::Lessons => milestone.lessons = Some(file),
                _ => milestone.handoffs.push(file),
            }
        }
        let mut milestones: Vec<Milestone> = by_folder.into_values().collect();
        milestones.sort_by_cached_key(|milestone| (milestone.number, milestone.time()));
        milestones
    }
}
