//! Work that was handed to another agent: who reports to whom, and where each task stands.

pub mod builder;
pub mod tree;

use crate::model::{Action, Catalog, Code, FlawKind, Kind, Result, StoreFile, item::named_enum};
use rustc_hash::{FxHashMap, FxHashSet};

named_enum! {
    /// Where a task stands.
    TaskState { Pending = "pending", Done = "done", Withdrawn = "withdrawn" }
}

pub struct Tasks<'a> {
    reported: FxHashSet<&'a str>,
    /// For each withdrawn task, the records that withdrew it.
    withdrawals: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Tasks<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let results = catalog
            .handoffs
            .iter()
            .filter(|handoff| handoff.doc.kind() == Kind::Results && !handoff.doc.draft);
        let cancelled: FxHashSet<(&str, &str)> = catalog.cancelled().collect();
        let mut withdrawals = FxHashMap::<_, Vec<_>>::default();
        for record in catalog
            .records
            .iter()
            .map(|record| &record.doc)
            .filter(|record| record.meta.action == Some(Action::Drop))
        {
            let standing = record
                .marks
                .iter()
                .filter(|mark| !cancelled.contains(&(mark.id.as_str(), record.id.as_str())));
            standing.for_each(|mark| {
                withdrawals.entry(mark.id.as_str()).or_default().push(record.id.as_str())
            });
        }
        Self {
            reported: results.filter_map(|results| results.doc.meta.parent.as_deref()).collect(),
            withdrawals,
        }
    }

    /// The tasks as they will stand once `id` is in `state`.
    pub fn with(mut self, id: &'a str, state: TaskState) -> Self {
        match state {
            TaskState::Pending => drop(self.withdrawals.remove(id)),
            TaskState::Done => drop(self.reported.insert(id)),
            TaskState::Withdrawn => drop(self.withdrawals.insert(id, Vec::new())),
        }
        self
    }

    pub fn state_of(&self, id: &str) -> TaskState {
        match (self.withdrawals.contains_key(id), self.reported.contains(id)) {
            (true, _) => TaskState::Withdrawn,
            (false, true) => TaskState::Done,
            (false, false) => TaskState::Pending,
        }
    }

    /// `None` for a handoff that is not a task.
    pub fn state(&self, handoff: &StoreFile) -> Option<TaskState> {
        handoff.doc.kind().is_delegated().then(|| self.state_of(&handoff.doc.id))
    }

    pub fn is_pending(&self, handoff: &StoreFile) -> bool {
        self.state(handoff) == Some(TaskState::Pending)
    }

    /// What a record must cancel to take back the withdrawal of `task`.
    pub fn withdrawals_of(&self, task: &StoreFile) -> Vec<String> {
        self.withdrawals
            .get(task.doc.id.as_str())
            .into_iter()
            .flatten()
            .map(|record| format!("{}@{record}", task.doc.id))
            .collect()
    }
}

/// The handoffs from the root down to `handoff`. Any gap or cycle is an error.
pub fn lineage<'a>(catalog: &'a Catalog, handoff: &'a StoreFile) -> Result<Vec<&'a StoreFile>> {
    let (mut lineage, mut child) = (vec![handoff], handoff);
    while let Some(id) = &child.doc.meta.parent {
        let Some(parent) = catalog.by_id(id) else {
            let cause = format!("the parent of {}, {id}, is missing or unreadable", child.path);
            return Code::NotFound.hinted(cause, "restore its file or merge its branch");
        };
        if lineage.iter().any(|seen| seen.doc.id == *id) {
            let cycle: Vec<&str> =
                lineage.iter().chain([&parent]).map(|handoff| handoff.path.as_str()).collect();
            let cause = format!("these handoffs form a cycle: {}", cycle.join(" -> "));
            return Code::ParentCycle.hinted(cause, "correct `parent` in one of them");
        }
        lineage.push(parent);
        child = parent;
    }
    lineage.reverse();
    Ok(lineage)
}

/// Fails unless all of `lineage` can be trusted to be whole.
pub fn check_whole(lineage: &[&StoreFile]) -> Result<()> {
    let damages = [FlawKind::Unreadable, FlawKind::Conflict, FlawKind::FrontMatter];
    for handoff in lineage {
        if let Some(flaw) = handoff.doc.flaws.iter().find(|flaw| damages.contains(&flaw.kind)) {
            return Code::Invalid.fail(format!(
                "the context is incomplete: {}:{}: {}",
                handoff.path, flaw.line, flaw.message
            ));
        }
    }
    match lineage.last().filter(|handoff| handoff.doc.draft) {
        Some(draft) => Code::Invalid
            .fail(format!("the context is missing: nothing is filled in in {}", draft.path)),
        None => Ok(()),
    }
}
