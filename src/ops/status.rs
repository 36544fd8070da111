//! Bare `handoff`: where things stand, and the likely next command.

use super::list::Row;
use super::report::Report;
use crate::domain::{
    chain::Tasks,
    plan::{PlanState, view::PlanView},
};
use crate::model::{HandoffView, Result, StoreFile};
use crate::text::paths::for_shell;
use crate::text::{self, clip, dates};
use crate::workspace::{Scope, Workspace, failures, failures::Failure, verdicts};
use crate::workspace::{history, plans};
use serde::Serialize;

#[derive(Serialize)]
pub struct Status {
    active: usize,
    milestones: usize,
    open: usize,
    stale: usize,
    latest: Option<HandoffView>,
    /// Those that are neither finished nor rejected.
    plans: Vec<PlanView>,
    /// The pending ones.
    tasks: Vec<Row>,
    /// The records that a commit has left behind.
    uncommitted_records: Vec<String>,
    failures: Vec<Failure>,
    next: String,
    #[serde(skip)]
    lines: Vec<String>,
}

/// A line for each kind of thing that waits for someone.
fn waiting(ws: &Workspace, plans: &[PlanView], tasks: &[Row], records: &[String]) -> Vec<String> {
    let task = |Row { handoff, outcome, .. }: &Row| {
        let last = outcome.map_or(String::new(), |outcome| format!(" (last try {outcome})"));
        format!("{} [{}]{last}", clip::at_most(&handoff.title, 80), handoff.label)
    };
    let add = format!(" Run `git add {}`.", for_shell(&ws.shown(ws.store())));
    let lists = [
        (
            "Plans",
            Vec::from_iter(plans.iter().map(|plan| format!("{} ({})", plan.slug, plan.state))),
            "",
        ),
        ("Pending tasks", tasks.iter().map(task).collect(), ""),
        ("Records left out of the last commit", records.to_vec(), &add),
    ];
    let lists = lists.into_iter().filter(|(_, names, _)| !names.is_empty());
    lists
        .map(|(what, names, remedy)| format!("{what}: {}.{remedy}", text::some_of(&names, 5)))
        .collect()
}

pub fn run(ws: &Workspace) -> Result<Status> {
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let open = ledger.open(None);
    let stale = open.iter().filter(|entry| entry.stale).count();
    let (active, milestones, latest) =
        (catalog.active().count(), catalog.milestones().len(), ws.lead(&catalog));
    let mut lines = Vec::new();
    if ws.project.has_store() || latest.is_some() {
        let stale = if stale > 0 { format!(" ({stale} stale)") } else { String::new() };
        let counts = [
            text::count(active, "active handoff"),
            text::count(milestones, "milestone"),
            text::count(open.len(), "open item"),
        ];
        let in_place = latest.filter(|latest| latest.path.starts_with("../"));
        let place =
            in_place.map_or_else(|| ws.shown(ws.store()), |latest| ws.shown_in_store(&latest.path));
        lines.push(format!("{place}: {}{stale}.", counts.join(", ")));
    } else {
        lines.push("There are no handoffs here yet.".to_owned());
    }
    if let Some(latest) = latest {
        let age = latest
            .time
            .map_or(String::new(), |time| format!(", {}", dates::age(time.timestamp(), ws.now())));
        lines.push(format!(
            "Latest: {} [{}]{age}.",
            clip::at_most(&latest.doc.title, 100),
            latest.label
        ));
    }
    let tasks = Tasks::new(&catalog);
    let mut plans: Vec<PlanView> =
        plans::all(ws, &catalog).iter().map(|plan| plan.view(&tasks)).collect();
    plans.retain(|plan| !matches!(plan.state, PlanState::Done | PlanState::Rejected));
    plans.sort_by_key(|plan| plan.state != PlanState::AwaitingApproval);
    let pending =
        catalog.handoffs.iter().rev().filter(|task| tasks.is_pending(task) && !task.is_copy);
    let tasks: Vec<Row> = pending.map(|task| Row::new(task, &tasks)).collect();
    let uncommitted_records = history::records_left_behind(ws, &catalog);
    lines.extend(waiting(ws, &plans, &tasks, &uncommitted_records));
    let due = verdicts::judge(ws, &catalog, Default::default());
    let failures = failures::standing(ws);
    if ws.project.has_store() {
        lines.extend(due.sentences());
    }
    lines.extend(failures.iter().map(Failure::sentence));
    let urgent = [&due.handoff, &due.milestone]
        .into_iter()
        .find(|verdict| verdict.due && latest.is_some())
        .and_then(|verdict| verdict.command);
    let next = match catalog.active().next_back().filter(|newest| newest.doc.draft) {
        Some(draft) => format!("fill in {}", ws.shown_in_store(&draft.path)),
        None if let Some(plan) =
            plans.first().filter(|plan| plan.state == PlanState::AwaitingApproval) =>
        {
            format!("handoff plan show {}", for_shell(&plan.slug))
        }
        None if latest.is_some() => urgent.unwrap_or("handoff resume").to_owned(),
        None if ws.project.has_store() => "handoff new \"title\"".to_owned(),
        None => "handoff init".to_owned(),
    };
    Ok(Status {
        active,
        milestones,
        open: open.len(),
        stale,
        latest: latest.map(StoreFile::view),
        plans,
        tasks,
        uncommitted_records,
        failures,
        next,
        lines,
    })
}

impl Report for Status {
    fn text(&self) -> String {
        format!("{}\nNext: {}\n", self.lines.join("\n"), self.next)
    }
}
