//! Plans: versions that never change, and the records of what was decided about them.

pub mod record;
pub mod schema;
pub mod view;

use super::chain::{TaskState, Tasks};
use crate::model::{Code, Result, item::named_enum, name::PLANS_FOLDER};
pub use record::Move;
use record::Record;
use std::collections::BTreeMap;

pub const VIEW_FILE: &str = "PLAN.md";
pub const DRAFT_FILE: &str = "draft.md";

named_enum! {
    /// Where a plan stands.
    PlanState {
        Planning = "planning", AwaitingApproval = "awaiting_approval", Approved = "approved",
        Implementation = "implementation", Done = "done", Rejected = "rejected",
    }
}

impl PlanState {
    pub fn moves(self) -> &'static [Move] {
        match self {
            Self::Planning => &[Move::Submit, Move::Reject],
            Self::AwaitingApproval => &[Move::Approve, Move::Revise, Move::Reject, Move::Submit],
            Self::Approved => &[Move::Start, Move::Rollback],
            Self::Implementation | Self::Done => &[Move::Rollback],
            Self::Rejected => &[],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub slug: String,
    /// Each comes after all that it names.
    records: Vec<Record>,
    /// The text of each version, without its front-matter.
    pub versions: BTreeMap<u32, String>,
}

impl Plan {
    pub fn new(slug: &str) -> Self {
        Self { slug: slug.to_owned(), ..Self::default() }
    }

    /// Clocks differ between machines, so the order comes from what each record follows.
    pub fn with_records(mut self, mut waiting: Vec<Record>) -> Self {
        waiting.sort_by(|a, b| (a.time, &a.id).cmp(&(b.time, &b.id)));
        while !waiting.is_empty() {
            let ready = waiting
                .iter()
                .position(|record| !waiting.iter().any(|other| record.after.contains(&other.id)));
            self.records.push(waiting.remove(ready.unwrap_or(0)));
        }
        self
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// A file of this plan, from the store's root.
    pub fn path(&self, file: &str) -> String {
        format!("{PLANS_FOLDER}/{}/{file}", self.slug)
    }

    pub fn version_path(&self, version: u32) -> String {
        self.path(&format!("v{version}.md"))
    }

    /// The records that no other follows. More than one means that two branches each added one.
    pub fn heads(&self) -> Vec<&Record> {
        self.records
            .iter()
            .filter(|record| !self.records.iter().any(|later| later.after.contains(&record.id)))
            .collect()
    }

    pub fn title(&self) -> &str {
        self.records.iter().rev().find_map(|record| record.title.as_deref()).unwrap_or(&self.slug)
    }

    pub fn version(&self) -> Option<u32> {
        self.records.iter().filter_map(|record| record.version).max()
    }

    /// The current version's text.
    pub fn text(&self) -> Option<&str> {
        self.versions.get(&self.version()?).map(String::as_str)
    }

    /// The id of the task that carries it out.
    pub fn implementation(&self, tasks: &Tasks) -> Option<&str> {
        self.heads()
            .iter()
            .rev()
            .filter_map(|record| record.implementation.as_deref())
            .find(|id| tasks.state_of(id) != TaskState::Withdrawn)
    }

    pub fn state(&self, tasks: &Tasks) -> PlanState {
        let heads = self.heads();
        // Reviews that disagree settle nothing, so the plan waits for another.
        let action = if heads.len() > 1 && self.version().is_some() {
            Move::Submit
        } else {
            heads.last().map_or(Move::New, |head| head.action)
        };
        match (action, self.implementation(tasks).map(|id| tasks.state_of(id))) {
            (Move::New | Move::Revise | Move::Rollback, _) => PlanState::Planning,
            (Move::Submit, _) => PlanState::AwaitingApproval,
            (Move::Reject, _) => PlanState::Rejected,
            (Move::Approve | Move::Start, None) => PlanState::Approved,
            (Move::Approve | Move::Start, Some(TaskState::Done)) => PlanState::Done,
            (Move::Approve | Move::Start, Some(_)) => PlanState::Implementation,
        }
    }

    pub fn allow(&self, action: Move, tasks: &Tasks) -> Result<()> {
        let state = self.state(tasks);
        let legal: Vec<&str> = state.moves().iter().map(|legal| legal.name()).collect();
        let legal = if legal.is_empty() {
            "none; `handoff plan new` begins another".to_owned()
        } else {
            legal.join(", ")
        };
        if state.moves().contains(&action) {
            Ok(())
        } else {
            Code::Invalid.fail(format!(
                "cannot {action} the plan {}: its state is {state}. Legal moves: {legal}",
                self.slug
            ))
        }
    }

    /// The versions that are no longer what was submitted, or approved.
    pub fn edited(&self) -> Vec<u32> {
        let differs = |record: &Record| {
            record.version.filter(|version| {
                record.hash.is_some()
                    && self.versions.get(version).is_none_or(|text| !record.covers(text))
            })
        };
        let versions: std::collections::BTreeSet<u32> =
            self.records.iter().filter_map(differs).collect();
        versions.into_iter().collect()
    }

    pub fn edit_warning(&self, version: u32) -> String {
        let approved = self
            .records
            .iter()
            .any(|record| record.action == Move::Approve && record.version == Some(version));
        let (when, remedy) = if approved {
            ("approved, so the approval does not cover it", "roll the plan back and submit")
        } else {
            ("submitted", "submit")
        };
        format!(
            "version {version} was edited or removed after it was {when}; restore it from git, and {remedy} the change as a new version"
        )
    }

    /// The feedback that the next version has to answer.
    pub fn feedback(&self) -> Vec<&str> {
        let since_submission =
            self.records.rsplit(|record| record.action == Move::Submit).next().unwrap_or_default();
        since_submission
            .iter()
            .map(|record| record.feedback.as_str())
            .filter(|feedback| !feedback.is_empty())
            .collect()
    }

    /// Adds `record` after everything so far.
    pub fn add(&mut self, record: Record) -> &Record {
        let after = self.heads().iter().map(|head| head.id.clone()).collect();
        self.records.push(Record { after, ..record });
        &self.records[self.records.len() - 1]
    }
}
