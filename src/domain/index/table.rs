//! Where every indexed passage stands today: its source, and what the ledger says of it.

use super::passage::Worth;
use super::segment::{Indexed, Row};
use crate::domain::ledger::Ledger;
use crate::model::{FileKind, Kind, State, StoreFile};
use crate::text::dates::When;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What kind of file a passage is from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Handoff(Kind),
    Milestone,
    Plan,
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// Its file has changed or left the store.
    Gone,
    Holds,
    Pinned,
    Unconfirmed,
    /// A later item with the same text stands for it.
    Repeated,
    Closed,
    Dropped,
}

/// A run of passages from one handoff or other file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub first: u32,
    /// The first passage of its file. A rolling file has many runs.
    pub file_first: u32,
    pub path: String,
    pub checksum: u32,
    pub label: String,
    pub title: String,
    pub time: Option<When>,
    pub age: u32,
    pub origin: Origin,
    /// In terms.
    pub length: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    /// In the order of their passages.
    pub sources: Vec<Source>,
    /// A byte for each passage.
    #[serde(with = "serde_bytes")]
    pub lengths: Vec<u8>,
    /// A byte for each passage: its standing, and its worth.
    #[serde(with = "serde_bytes")]
    marks: Vec<u8>,
    /// How many passages are not gone.
    pub count: usize,
}

fn standing(row: &Row, file: &StoreFile, ledger: &Ledger) -> Standing {
    // An item that records know by an earlier id goes by that one.
    let in_place = || ledger.get(file.doc.items.iter().rfind(|item| item.line <= row.line)?.id);
    let Some(entry) = row
        .item
        .and_then(|id| ledger.get(id).or_else(|| in_place().filter(|_| row.worth != Worth::Label)))
    else {
        return Standing::Holds;
    };
    match entry.state {
        State::Dropped => Standing::Dropped,
        State::Done => Standing::Closed,
        _ if entry.repeated => Standing::Repeated,
        _ if entry.pinned => Standing::Pinned,
        State::Open if !entry.confirmed => Standing::Unconfirmed,
        _ => Standing::Holds,
    }
}

impl Table {
    /// `files` are those of all segments in order, each with whether it is up to date, and `wanted`
    /// holds the handoffs in each path.
    pub fn new<'a>(
        files: impl Iterator<Item = (&'a Indexed, bool)>,
        wanted: &FxHashMap<&str, Vec<&StoreFile>>,
        ledger: &Ledger,
    ) -> Self {
        let mut table = Self::default();
        for (file, is_current) in files {
            let owners = wanted.get(file.path.as_str()).filter(|_| is_current);
            let (file_first, mut last) = (table.marks.len() as u32, None);
            for row in &file.rows {
                let holds = |owner: &&&StoreFile| {
                    owner.doc.extent.as_ref().is_none_or(|extent| extent.holds(row.line))
                };
                let owner = owners.and_then(|owners| owners.iter().find(holds).or(owners.last()));
                let Some(&owner) = owner else {
                    table.push(row, Standing::Gone);
                    continue;
                };
                if last.replace(&owner.doc.id) != Some(&owner.doc.id) {
                    table.open(owner, file, file_first);
                }
                table.push(row, standing(row, owner, ledger));
                table
                    .sources
                    .iter_mut()
                    .next_back()
                    .into_iter()
                    .for_each(|run| run.length += u32::from(row.length));
                table.count += 1;
            }
        }
        table
    }

    fn open(&mut self, owner: &StoreFile, file: &Indexed, file_first: u32) {
        let origin = match owner.file_kind {
            FileKind::Handoff => Origin::Handoff(owner.doc.kind()),
            FileKind::Summary | FileKind::Lessons => Origin::Milestone,
            FileKind::Record => Origin::Record,
            FileKind::Other => Origin::Plan,
        };
        self.sources.push(Source {
            first: self.marks.len() as u32,
            file_first,
            path: file.path.clone(),
            checksum: file.checksum,
            label: if origin == Origin::Plan { "plan".to_owned() } else { owner.label.clone() },
            title: crate::text::clip::at_most(&owner.doc.title, 4000),
            time: owner.time,
            age: owner.age,
            origin,
            length: 0,
        });
    }

    fn push(&mut self, row: &Row, standing: Standing) {
        self.lengths.push(if standing == Standing::Gone { 0 } else { row.length });
        self.marks.push((standing as u8) << 4 | row.worth as u8);
    }

    #[inline]
    pub fn standing(&self, passage: u32) -> Standing {
        use Standing::*;
        const ALL: &[Standing] = &[Gone, Holds, Pinned, Unconfirmed, Repeated, Closed, Dropped];
        self.marks.get(passage as usize).map_or(Gone, |mark| ALL[usize::from(mark >> 4)])
    }

    pub fn worth(&self, passage: u32) -> Worth {
        use Worth::*;
        let all = [Label, Step, Report, Plain, Knowledge, Warning];
        self.marks.get(passage as usize).map_or(Label, |mark| all[usize::from(mark & 15)])
    }

    /// The position in `sources` of the run that holds a passage which is not gone.
    pub fn run_of(&self, passage: u32) -> usize {
        self.sources.partition_point(|source| source.first <= passage).saturating_sub(1)
    }

    pub fn source(&self, passage: u32) -> &Source {
        &self.sources[self.run_of(passage)]
    }
}
