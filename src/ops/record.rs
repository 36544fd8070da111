//! `done`, `drop`, `reopen`, `keep`, `pin` and `unpin`: each call writes one record.

use super::report::Report;
use crate::domain::chain::{TaskState, Tasks};
use crate::domain::ledger::record::{Record, Target};
use crate::domain::ledger::{Entry, ItemView, Ledger, refs};
use crate::model::{Action, Catalog, ChangeSet, Code, HandoffView, Result, State, StoreFile};
use crate::text::{self, clip};
use crate::workspace::{Scope, Workspace, applied::Applied, plans};
use serde::Serialize;

const MOST_LISTED: usize = 20;

#[derive(Clone, Debug)]
pub struct Request {
    pub action: Action,
    pub ids: Vec<String>,
    /// Every stale step as well.
    pub stale: bool,
    /// A REF: all open work that is older than that handoff as well.
    pub before: Option<String>,
    pub why: Option<String>,
}

impl Request {
    pub fn new(action: Action, ids: Vec<String>) -> Self {
        Self { action, ids, stale: false, before: None, why: None }
    }
}

#[derive(Serialize)]
pub struct Recorded {
    action: Action,
    /// As they stand afterwards.
    items: Vec<ItemView>,
    /// The tasks that were withdrawn or taken up again.
    tasks: Vec<HandoffView>,
    /// The older work that `--before` left open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spared: Vec<String>,
    #[serde(flatten)]
    applied: Applied,
}

/// The item once `action` is done; `None` if that changes nothing.
fn after(action: Action, entry: &Entry) -> Result<Option<ItemView>> {
    let (item, view) = (entry.item, ItemView::from(entry));
    let state = match (action, entry.state) {
        (Action::Done, _) if item.work_kind().is_none() => {
            return Code::Invalid.hinted(
                format!("{} is a {}, not work to finish", item.id, item.kind),
                format!("if it no longer holds, use `handoff drop {0} --why TEXT`", item.id),
            );
        }
        (Action::Pin | Action::Keep, State::Done | State::Dropped) => {
            let cause = format!("{} is {}", item.id, entry.state);
            return Code::Invalid.hinted(cause, format!("`handoff reopen {0}` first", item.id));
        }
        (Action::Pin, _) => {
            return Ok((!entry.pinned).then_some(ItemView {
                pinned: true,
                confirmed: entry.state == State::Open,
                stale: false,
                ..view
            }));
        }
        (Action::Unpin, _) => {
            return Ok(entry.pinned.then_some(ItemView { pinned: false, ..view }));
        }
        (Action::Keep, state) => state,
        (Action::Done | Action::Reopen, State::Noted) => {
            let state = if action == Action::Done { State::Done } else { State::Open };
            return Ok(item.listed_as.map(|kind| ItemView {
                kind,
                state,
                confirmed: state == State::Open,
                ..view
            }));
        }
        (Action::Done, State::Open) => State::Done,
        (Action::Reopen, State::Open) if !entry.confirmed => State::Open,
        (Action::Drop, State::Open | State::Noted) => State::Dropped,
        (Action::Reopen, State::Done | State::Dropped) if item.kind.is_work() => State::Open,
        (Action::Reopen, State::Dropped) => State::Noted,
        _ => return Ok(None),
    };
    Ok(Some(ItemView { state, confirmed: state == State::Open, stale: false, ..view }))
}

/// Whether `action` changes where `task` stands.
fn changes_task(ws: &Workspace, action: Action, task: &StoreFile, tasks: &Tasks) -> Result<bool> {
    match (action, tasks.state_of(&task.doc.id)) {
        (Action::Drop, TaskState::Pending) | (Action::Reopen, TaskState::Withdrawn) => Ok(true),
        (Action::Drop | Action::Reopen, state) => {
            ws.warn(format!("the task {} is already {state}", task.path));
            Ok(false)
        }
        _ => Code::Invalid.hinted(
            format!("{} is a task", task.path),
            format!(
                "it is finished by `handoff new TITLE --kind results --parent {}`",
                task.doc.id
            ),
        ),
    }
}

fn warn_of_later_twin(ws: &Workspace, ledger: &Ledger, entry: &Entry, chosen: &[&Entry]) {
    let later = ledger
        .twins_since(entry)
        .find(|twin| twin.is_live() && !chosen.iter().any(|chosen| chosen.item.id == twin.item.id));
    if let Some(twin) = later {
        ws.warn(format!(
            "the text of {} was raised again in handoff {}, and stays there as {}",
            entry.item.id, twin.source.label, twin.item.id
        ));
    }
}

/// The open work that is older than the handoff `reference`, and apart from it the ids of what
/// was pinned or affirmed since.
fn older_than<'a, 'b>(
    catalog: &Catalog,
    ledger: &'b Ledger<'a>,
    reference: &str,
) -> Result<(Vec<&'b Entry<'a>>, Vec<String>)> {
    let age = refs::handoff(catalog, reference)?.age;
    let older = ledger.entries.iter().filter(|entry| entry.is_open() && entry.source.age > age);
    let (spared, older): (Vec<&Entry>, _) =
        older.partition(|entry| entry.pinned || entry.affirmed <= age);
    Ok((older, spared.iter().map(|entry| entry.item.id.to_string()).collect()))
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Recorded> {
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let action = request.action;
    let mut tasks = Tasks::new(&catalog);
    let (mut chosen, mut delegated) = (Vec::new(), Vec::new());
    for id in &request.ids {
        // A task's number may be the start of an item's id too, and is what `list` shows.
        let task =
            refs::handoff(&catalog, id).ok().filter(|handoff| handoff.doc.kind().is_delegated());
        match (ledger.find(id), task) {
            (Ok(entry), task) if task.is_none_or(|task| task.label != *id) => chosen.push(entry),
            (_, Some(task)) => {
                delegated.extend(changes_task(ws, action, task, &tasks)?.then_some(task))
            }
            (found, None) => chosen.push(found?),
        }
    }
    chosen.extend(
        ledger.entries.iter().filter(|entry| request.stale && entry.stale && entry.is_open()),
    );
    let older = request.before.as_ref().map(|reference| older_than(&catalog, &ledger, reference));
    let (older, spared) = older.transpose()?.unwrap_or_default();
    chosen.extend(older);
    let mut seen = std::collections::HashSet::new();
    chosen.retain(|entry| seen.insert(entry.item.id));
    let (mut items, mut targets) = (Vec::new(), Vec::new());
    for entry in &chosen {
        let Some(view) = after(action, entry)? else {
            let state = match action {
                Action::Pin => "pinned",
                Action::Unpin => "without a pin",
                _ => entry.state.name(),
            };
            ws.warn(format!("{} is already {state}", entry.item.id));
            continue;
        };
        let cancels = match action {
            Action::Reopen => ledger.closures_of(entry),
            Action::Unpin => ledger.pins_of(entry),
            _ => Vec::new(),
        };
        if entry.repeated && matches!(action, Action::Done | Action::Drop) {
            warn_of_later_twin(ws, &ledger, entry, &chosen);
        }
        targets.push(Target { cancels, ..Target::new(&view.id, &view.text) });
        items.push(view);
    }
    for task in &delegated {
        let target = Target::new(&task.doc.id, &format!("The task {}", task.doc.title));
        targets.push(Target { cancels: tasks.withdrawals_of(task), ..target });
        tasks = tasks.with_withdrawal(&task.doc.id, action == Action::Drop);
    }
    let why = request.why.as_deref().or(request.stale.then_some("stale"));
    let after = catalog
        .latest()
        .filter(|_| !matches!(action, Action::Done | Action::Drop))
        .map(|latest| latest.doc.id.as_str());
    let record = Record { why, after, ..Record::new(action, ws.now()) };
    let mut changes = plans::refresh_outdated(ws, &catalog, &tasks)?;
    changes.extend(ws.record(&record, &targets));
    let applied = writer.apply(ChangeSet::new(format!("handoff {action}"), changes))?;
    Ok(Recorded {
        action,
        spared,
        items,
        tasks: delegated.iter().map(|task| task.view()).collect(),
        applied,
    })
}

impl Recorded {
    fn verb(&self) -> &str {
        match self.action {
            Action::Done => self.applied.tense("Closed", "Would close"),
            Action::Drop => self.applied.tense("Dropped", "Would drop"),
            Action::Reopen => self.applied.tense("Reopened", "Would reopen"),
            Action::Pin => self.applied.tense("Pinned", "Would pin"),
            Action::Unpin => self.applied.tense("Unpinned", "Would unpin"),
            Action::Keep | Action::Note => self.applied.tense("Kept", "Would keep"),
        }
    }

    /// On one line, however many items there were.
    pub fn summary(&self) -> String {
        match self.items.len() {
            0 | 1 => self.text(),
            count => format!("{} {count} items.", self.verb()),
        }
    }
}

impl Report for Recorded {
    fn text(&self) -> String {
        let verb = self.verb();

        let lines: String = self
            .items
            .iter()
            .take(MOST_LISTED)
            .map(|item| format!("{verb} {}: {}\n", item.id, clip::at_sentence(&item.text, 120)))
            .collect();
        let lines = self
            .tasks
            .iter()
            .fold(lines, |lines, task| format!("{lines}{verb} task {}: {}\n", task.id, task.title));
        let spared = match self.spared.is_empty() {
            true => String::new(),
            false => format!(
                "Left open, as pinned or confirmed since: {}.\n",
                text::some_of(&self.spared, 10)
            ),
        };
        let lines = match self.items.len() {
            0 if self.tasks.is_empty() => "Nothing to change.\n".to_owned(),
            all if all > MOST_LISTED => {
                format!("{lines}{verb} {} in all; --json lists them.\n", text::count(all, "item"))
            }
            _ => lines,
        };
        lines + &spared
    }
}
