//! The store in memory: its files, in sequence.

use super::document::{Document, FlawKind, Kind};
use super::name::{self, FileKind, Place};
use crate::text::{dates::When, paths};
use serde::Serialize;

/// A parsed file, with what its path says.
#[derive(Clone, Debug)]
pub struct StoreFile {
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
    pub shape: Shape,
    /// How many handoffs are newer, by the clock rather than by number.
    pub age: u32,
    pub doc: Document,
}

/// How a handoff is kept. All but the first are read in place and never archived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A file in the store that one session wrote.
    Single,
    /// A file that its writers keep up to date, or one session of it.
    Rolling,
    /// A memory bank's `progress.md`, which leads together with its `activeContext.md`.
    Companion,
    /// Any other file of a memory bank.
    Knowledge,
}

impl StoreFile {
    pub fn is_active(&self) -> bool {
        self.place == Place::Active
    }

    /// Whether it reports work that was done, and so can lead a brief or clear a reminder.
    pub fn is_report(&self) -> bool {
        !self.doc.draft
            && !self.is_copy
            && !self.doc.kind().is_delegated()
            && self.shape != Shape::Knowledge
    }

    /// Whether it is a session's account of where things stand, which passes over earlier work.
    pub fn is_session(&self) -> bool {
        self.is_report()
            && self.file_kind == FileKind::Handoff
            && self.doc.kind() == Kind::Session
            && self.shape != Shape::Companion
            && !self.doc.has_flaw(FlawKind::Unreadable)
    }

    /// Its ticket folder or its `task:`. In other tools' files that key may hold a description.
    pub fn line_of_work(&self) -> Option<&str> {
        let is_label = |task: &&str| self.doc.meta.format.is_some() || !task.contains(' ');
        let folder = name::ticket_of(self.active_path())
            .filter(|_| self.shape == Shape::Single && self.place != Place::Archive);
        folder.or(self.doc.meta.task.as_deref().filter(is_label))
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
    pub summary: Option<&'a StoreFile>,
    pub lessons: Option<&'a StoreFile>,
    pub handoffs: Vec<&'a StoreFile>,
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
pub struct Catalog {
    /// Oldest first.
    pub handoffs: Vec<StoreFile>,
    /// The summary and lessons files of milestones.
    pub milestone_files: Vec<StoreFile>,
    pub records: Vec<StoreFile>,
    pub others: Vec<StoreFile>,
    /// Rolling files and memory banks of the project that were not read, from its root.
    pub unread: Vec<String>,
}

/// Freeing a large store takes a fifth as long as a whole command, so nobody waits for it.
impl Drop for Catalog {
    fn drop(&mut self) {
        if self.handoffs.len() > 200 {
            let files = [&mut self.handoffs, &mut self.milestone_files].map(std::mem::take);
            drop(std::thread::Builder::new().spawn(move || drop(files)));
        }
    }
}

impl Catalog {
    pub fn files(&self) -> impl Iterator<Item = &StoreFile> + Clone {
        self.handoffs.iter().chain(&self.milestone_files).chain(&self.records).chain(&self.others)
    }

    pub fn active(&self) -> impl DoubleEndedIterator<Item = &StoreFile> {
        self.handoffs.iter().filter(|handoff| handoff.is_active())
    }

    pub fn by_id(&self, id: &str) -> Option<&StoreFile> {
        self.handoffs.iter().find(|handoff| handoff.doc.id == id && !handoff.is_copy)
    }

    /// The records that hold an item of their own.
    pub fn notes(&self) -> impl Iterator<Item = &StoreFile> + Clone {
        self.records.iter().filter(|record| !record.doc.items.is_empty())
    }

    /// Each closure that was taken back: the id of what it closed, and of the file that did it.
    pub fn cancelled(&self) -> impl Iterator<Item = (&str, &str)> {
        self.records
            .iter()
            .flat_map(|record| &record.doc.meta.cancels)
            .filter_map(|pair| pair.split_once('@'))
    }

    /// The newest handoff that passes `test`.
    pub fn newest(&self, test: impl Fn(&StoreFile) -> bool) -> Option<&StoreFile> {
        self.handoffs.iter().filter(|handoff| test(handoff)).min_by_key(|handoff| handoff.age)
    }

    /// The newest handoff that reports work.
    pub fn latest(&self) -> Option<&StoreFile> {
        self.newest(StoreFile::is_report)
    }

    fn newest_on(
        &self,
        branch: Option<&str>,
        test: impl Fn(&StoreFile) -> bool,
    ) -> Option<&StoreFile> {
        let own =
            |handoff: &StoreFile| branch.is_some() && handoff.doc.meta.branch.as_deref() == branch;
        self.newest(|handoff| test(handoff) && own(handoff)).or_else(|| self.newest(&test))
    }

    /// The newest report from `branch`, or else the newest of all. Reminders count from it.
    pub fn last_report(&self, branch: Option<&str>) -> Option<&StoreFile> {
        self.newest_on(branch, StoreFile::is_report)
    }

    /// What a brief on `branch` leads with: results only where no session has written anything.
    pub fn leading(&self, branch: Option<&str>) -> Option<&StoreFile> {
        self.newest_on(branch, StoreFile::is_session).or_else(|| self.last_report(branch))
    }

    /// The newest session of the line of work that `text` names, if it names one.
    pub fn leading_for(&self, text: &str) -> Option<&StoreFile> {
        let words = crate::text::words(text);
        let is_named = |line: &str| crate::text::mentions(&words, &crate::text::words(line));
        let lines = self
            .handoffs
            .iter()
            .filter(|handoff| handoff.is_session())
            .filter_map(StoreFile::line_of_work);
        let line = lines
            .filter(|line| line.contains(char::is_alphanumeric) && is_named(line))
            .max_by_key(|line| line.len())?;
        self.newest(|handoff| handoff.is_session() && handoff.line_of_work() == Some(line))
    }

    /// Oldest first.
    pub fn milestones(&self) -> Vec<Milestone<'_>> {
        let mut by_folder = std::collections::BTreeMap::new();
        for file in self.handoffs.iter().chain(&self.milestone_files) {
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
