//! Work that was handed to another agent: who reports to whom, and where each task stands.

pub mod builder;
pub mod tree;

use crate::model::{Action, Catalog, Code, FlawKind, Kind, Result, StoreFile, item::named_enum};
use crate::model::{Error, Outcome};
use rustc_hash::{FxHashMap, FxHashSet};

named_enum! {
    /// Where a task stands.
    TaskState { Pending = "pending", Done = "done", Withdrawn = "withdrawn" }
}

pub struct Tasks<'a> {
    /// For each task, the outcome of its newest results; `None` while those are all drafts.
    reported: FxHashMap<&'a str, Option<Outcome>>,
    /// For each withdrawn task, the records that withdrew it.
    withdrawals: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Tasks<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let mut results = Vec::from_iter(
            catalog.handoffs.iter().filter(|handoff| handoff.doc.kind() == Kind::Results),
        );
        results.sort_by_key(|results| (!results.doc.draft, std::cmp::Reverse(results.age)));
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
            reported: results
                .iter()
                .filter_map(|results| {
                    Some((results.doc.meta.parent.as_deref()?, results.doc.outcome()))
                })
                .collect(),
            withdrawals,
        }
    }

    /// The tasks as they will stand once `id` is withdrawn, or taken up again.
    pub fn with_withdrawal(mut self, id: &'a str, is_withdrawn: bool) -> Self {
        match is_withdrawn {
            true => drop(self.withdrawals.insert(id, Vec::new())),
            false => drop(self.withdrawals.remove(id)),
        }
        self
    }

    /// The tasks as they will stand once `handoff` is written.
    pub fn with_new(mut self, handoff: &'a StoreFile) -> Self {
        if let Some(task) =
            handoff.doc.meta.parent.as_deref().filter(|_| handoff.doc.kind() == Kind::Results)
        {
            self.reported.insert(task, handoff.doc.outcome().or(self.outcome(task)));
        }
        self
    }

    /// How the last try at a task ended.
    pub fn outcome(&self, id: &str) -> Option<Outcome> {
        self.reported.get(id).copied().flatten()
    }

    /// Whether a task has a file of results, if only a draft.
    pub fn has_results(&self, id: &str) -> bool {
        self.reported.contains_key(id)
    }

    pub fn state_of(&self, id: &str) -> TaskState {
        match (self.withdrawals.contains_key(id), self.outcome(id) == Some(Outcome::Done)) {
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

fn by_id(catalog: &Catalog) -> FxHashMap<&str, &StoreFile> {
    let originals = catalog.handoffs.iter().rev().filter(|handoff| !handoff.is_copy);
    originals.map(|handoff| (handoff.doc.id.as_str(), handoff)).collect()
}

fn cycle_error(cycle: &[&StoreFile]) -> Error {
    let paths: Vec<&str> =
        cycle.iter().take(20).chain(cycle.first()).map(|handoff| handoff.path.as_str()).collect();
    Code::ParentCycle
        .error(format!("these handoffs form a cycle: {}", paths.join(" -> ")))
        .hint("correct `parent` in one of them")
}

/// The handoffs from the root down to `handoff`. Any gap or cycle is an error.
pub fn lineage<'a>(catalog: &'a Catalog, handoff: &'a StoreFile) -> Result<Vec<&'a StoreFile>> {
    let (all, mut lineage, mut child) = (by_id(catalog), vec![handoff], handoff);
    let mut places = FxHashMap::from_iter([(&handoff.doc.id, 0)]);
    while let Some(id) = &child.doc.meta.parent {
        let Some(&parent) = all.get(id.as_str()) else {
            let cause = format!("the parent of {}, {id}, is missing or unreadable", child.path);
            return Code::NotFound.hinted(cause, "restore its file or merge its branch");
        };
        if let Some(start) = places.insert(id, lineage.len()) {
            return Err(cycle_error(&lineage[start..]));
        }
        lineage.push(parent);
        child = parent;
    }
    lineage.reverse();
    Ok(lineage)
}

/// Each handoff that is its own ancestor, with its cycle. Every parent is followed only once.
pub fn cycles(catalog: &Catalog) -> Vec<(&StoreFile, String)> {
    let (all, mut seen, mut found) = (by_id(catalog), FxHashSet::default(), Vec::new());
    let parent = |child: &&StoreFile| all.get(child.doc.meta.parent.as_deref()?).copied();
    for start in catalog.handoffs.iter().filter(|handoff| handoff.doc.meta.parent.is_some()) {
        let ancestors = std::iter::successors(Some(start), parent);
        let walk: Vec<&StoreFile> =
            ancestors.take_while(|handoff| seen.insert(&handoff.path)).collect();
        let next = walk.last().and_then(parent);
        if let Some(at) =
            next.and_then(|next| walk.iter().position(|passed| passed.path == next.path))
        {
            let message = cycle_error(&walk[at..]).to_string();
            found.extend(walk[at..].iter().map(|member| (*member, message.clone())));
        }
    }
    found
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
