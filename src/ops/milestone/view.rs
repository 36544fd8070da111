//! `milestone list` and `milestone show`.

use crate::domain::ledger::refs;
use crate::model::{HandoffView, Milestone, Result, StoreFile};
use crate::ops::{list, report::Report};
use crate::text;
use crate::workspace::{Scope, Workspace};
use serde::Serialize;

/// A milestone as `--json` shows it.
#[derive(Serialize)]
pub struct MilestoneView {
    pub number: u32,
    pub id: Option<String>,
    pub title: String,
    pub path: String,
    pub created: Option<String>,
    pub handoffs: Vec<HandoffView>,
}

impl From<&Milestone<'_>> for MilestoneView {
    fn from(milestone: &Milestone) -> Self {
        Self {
            number: milestone.number,
            id: milestone.summary.map(|summary| summary.doc.id.clone()),
            title: milestone.title().to_owned(),
            path: milestone.folder.to_owned(),
            created: milestone.time().map(|time| time.timestamp().to_string()),
            handoffs: milestone.handoffs.iter().map(|handoff| handoff.view()).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Milestones {
    milestones: Vec<MilestoneView>,
}

pub fn list(ws: &Workspace) -> Result<Milestones> {
    Ok(Milestones {
        milestones: ws.load(Scope::All)?.milestones().iter().map(MilestoneView::from).collect(),
    })
}

impl Report for Milestones {
    fn text(&self) -> String {
        let line = |milestone: &MilestoneView| {
            let day =
                milestone.created.as_deref().and_then(|time| time.get(..10)).unwrap_or("undated");
            format!(
                "m{:<3} {day:<10}  {}  ({})\n",
                milestone.number,
                milestone.title,
                text::count(milestone.handoffs.len(), "handoff")
            )
        };
        self.milestones.iter().map(line).collect()
    }

    fn advice(&self) -> String {
        if self.milestones.is_empty() {
            "There are no milestones yet. `milestone create` makes one.\n".to_owned()
        } else {
            String::new()
        }
    }
}

#[derive(Serialize)]
pub struct ShownMilestone {
    milestone: MilestoneView,
    summary: Option<String>,
    lessons: Option<String>,
}

pub fn show(ws: &Workspace, reference: Option<&str>) -> Result<ShownMilestone> {
    let catalog = ws.load(Scope::All)?;
    let milestone = refs::milestone(&catalog, reference.unwrap_or("latest"))?;
    let body = |file: Option<&StoreFile>| file.map(|file| ws.body(file)).transpose();
    Ok(ShownMilestone {
        summary: body(milestone.summary)?,
        lessons: body(milestone.lessons)?,
        milestone: MilestoneView::from(&milestone),
    })
}

impl Report for ShownMilestone {
    fn text(&self) -> String {
        let bare = || {
            format!(
                "# Milestone {}: {}\n\nIt has no summary. Its handoffs:\n\n{}",
                self.milestone.number,
                self.milestone.title,
                list::table(&Vec::from_iter(self.milestone.handoffs.iter().map(|handoff| {
                    list::Row { handoff: handoff.clone(), state: None, outcome: None }
                })))
            )
        };
        let summary = self.summary.clone().unwrap_or_else(bare);
        format!(
            "{}\n{}",
            summary.trim_end(),
            self.lessons.as_ref().map_or(String::new(), |lessons| format!("\n{lessons}\n"))
        )
    }
}
