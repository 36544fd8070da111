//! `list`: the handoffs, oldest first.

use super::report::Report;
use crate::domain::chain::{TaskState, Tasks};
use crate::model::{HandoffView, Kind, Result};
use crate::model::{Outcome, StoreFile};
use crate::text::clip;
use crate::workspace::{Scope, Workspace};
use serde::Serialize;

/// A handoff, and where it stands if it is a task.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub handoff: HandoffView,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<TaskState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

impl Row {
    pub fn new(handoff: &StoreFile, tasks: &Tasks) -> Self {
        let outcome = handoff.doc.outcome().or(tasks.outcome(&handoff.doc.id));
        Self { handoff: handoff.view(), state: tasks.state(handoff), outcome }
    }

    /// Whatever is unusual about it.
    pub fn notes(&self) -> Vec<String> {
        let Self { handoff, state, outcome } = self;
        let notes = [
            (handoff.kind != Kind::Session).then(|| handoff.kind.to_string()),
            state.map(|state| state.to_string()),
            outcome.filter(|outcome| *outcome != Outcome::Done).map(|outcome| outcome.to_string()),
            handoff.draft.then(|| "draft".to_owned()),
            handoff
                .milestone
                .map(|number| format!("m{number}"))
                .or(handoff.archived.then(|| "archived".to_owned())),
        ];
        notes.into_iter().flatten().collect()
    }
}

#[derive(Serialize)]
pub struct Listed {
    handoffs: Vec<Row>,
    #[serde(skip)]
    all: bool,
}

pub fn run(ws: &Workspace, all: bool) -> Result<Listed> {
    let mut catalog = ws.load(if all { Scope::All } else { Scope::Active })?;
    // A task's results may be archived, and its withdrawal is a record.
    if !all && catalog.handoffs.iter().any(|handoff| handoff.doc.kind().is_delegated()) {
        catalog = ws.load_quietly(Scope::All)?;
    }
    let (tasks, listed) = (
        Tasks::new(&catalog),
        catalog.handoffs.iter().filter(|handoff| all || handoff.is_active()),
    );
    Ok(Listed { handoffs: listed.map(|handoff| Row::new(handoff, &tasks)).collect(), all })
}

/// A line for each handoff: REF, day, title and anything unusual.
pub fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|row| row.handoff.label.chars().count()).max().unwrap_or(0);
    let line = |row: &Row| {
        let (handoff, notes) = (&row.handoff, row.notes());
        let day = handoff.created.as_deref().and_then(|time| time.get(..10)).unwrap_or("undated");
        let notes =
            if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
        format!(
            "{:<width$}  {day:<10}  {}{notes}\n",
            handoff.label,
            clip::at_most(&handoff.title, 120)
        )
    };
    rows.iter().map(line).collect()
}

impl Report for Listed {
    fn text(&self) -> String {
        table(&self.handoffs)
    }

    fn advice(&self) -> String {
        match (self.handoffs.is_empty(), self.all) {
            (true, true) => {
                "There are no handoffs yet. Write the first with `handoff new \"title\"`.\n"
                    .to_owned()
            }
            (true, false) => {
                "There are no active handoffs. `handoff list --all` includes archived ones.\n"
                    .to_owned()
            }
            (false, _) => String::new(),
        }
    }
}
