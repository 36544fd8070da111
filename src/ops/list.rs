//! `list`: the handoffs, oldest first.

use super::report::Report;
use crate::model::{HandoffView, Kind, Result};
use crate::text::clip;
use crate::workspace::{Scope, Workspace};
use serde::Serialize;

#[derive(Serialize)]
pub struct Listed {
    handoffs: Vec<HandoffView>,
    #[serde(skip)]
    all: bool,
}

pub fn run(ws: &Workspace, all: bool) -> Result<Listed> {
    let catalog = ws.load(if all { Scope::All } else { Scope::Active })?;
    Ok(Listed {
        handoffs: catalog
            .handoffs
            .iter()
            .filter(|handoff| all || handoff.is_active())
            .map(|handoff| handoff.view())
            .collect(),
        all,
    })
}

/// A line for each handoff: REF, day, title and anything unusual.
pub fn table(handoffs: &[HandoffView]) -> String {
    let width = handoffs.iter().map(|handoff| handoff.label.chars().count()).max().unwrap_or(0);
    let line = |handoff: &HandoffView| {
        let day = handoff.created.as_deref().and_then(|time| time.get(..10)).unwrap_or("undated");
        let place = handoff
            .milestone
            .map(|number| format!("m{number}"))
            .or(handoff.archived.then(|| "archived".to_owned()));
        let kind = (handoff.kind != Kind::Session).then(|| handoff.kind.to_string());
        let notes: Vec<String> = [kind, handoff.draft.then(|| "draft".to_owned()), place]
            .into_iter()
            .flatten()
            .collect();
        let notes =
            if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
        format!(
            "{:<width$}  {day:<10}  {}{notes}\n",
            handoff.label,
            clip::at_most(&handoff.title, 120)
        )
    };
    handoffs.iter().map(line).collect()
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
