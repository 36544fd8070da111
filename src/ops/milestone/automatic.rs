//! The automatic milestone, for hooks and the watcher. It never returns an error.

use super::{create as milestone_create, create::Closed};
use crate::domain::rules::Automatic;
use crate::model::{Code, FlawKind, Result};
use crate::text;
use crate::workspace::{Scope, Workspace, failures, failures::Failure, undone, verdicts};
use std::time::Duration;

/// Someone is waiting for their commit, and the next trigger will do as well.
const LOCK_WAIT: Duration = Duration::from_secs(2);

pub enum Outcome {
    Nothing,
    TooMany(usize),
    Created(Box<Closed>),
    Failed(Failure),
}

impl Outcome {
    pub fn sentence(&self) -> Option<String> {
        Some(match self {
            Self::Nothing => return None,
            Self::TooMany(count) => format!(
                "A milestone is due, but {count} handoffs are too many to close unasked. Group them with `milestone create \"name\" --only 1-5`."
            ),
            Self::Failed(failure) => failure.sentence(),
            Self::Created(closed) => {
                let staged = if closed.applied.staged && !closed.applied.dry_run {
                    " It is staged for your next commit."
                } else {
                    ""
                };
                let count = text::count(closed.milestone.handoffs.len(), "handoff");
                format!(
                    "{} milestone {} from {count}.{staged}",
                    closed.applied.tense("Created", "Would create"),
                    closed.milestone.path
                )
            }
        })
    }
}

/// Creates a milestone if one is due and the limits on automatic ones allow it.
pub fn run(ws: &Workspace) -> Outcome {
    let unsettled = ws
        .project
        .repo
        .as_ref()
        .is_some_and(|repo| repo.is_mid_operation() || repo.branch().is_none());
    if unsettled || ws.side_branch().is_some() {
        return Outcome::Nothing;
    }
    let mut concerned = Vec::new();
    attempt(ws, &mut concerned).unwrap_or_else(|error| {
        Outcome::Failed(failures::log(ws, failures::MILESTONE, concerned, &error.to_string()))
    })
}

fn attempt(ws: &Workspace, concerned: &mut Vec<String>) -> Result<Outcome> {
    // A first look without the lock, so that a failure to get it can name the handoffs.
    match verdicts::backlog(ws, &ws.load_quietly(Scope::Active)?)
        .automatic(&ws.settings().milestone)
    {
        Automatic::Nothing => return Ok(Outcome::Nothing),
        Automatic::TooMany(count) => return Ok(Outcome::TooMany(count)),
        Automatic::Take(sources) => {
            *concerned = sources.iter().map(|source| source.path.clone()).collect()
        }
    }
    let writer = ws.writer_within(LOCK_WAIT)?;
    let catalog = ws.load_quietly(Scope::All)?;
    let backlog = verdicts::backlog(ws, &catalog);
    let Automatic::Take(sources) = backlog.automatic(&ws.settings().milestone) else {
        return Ok(Outcome::Nothing);
    };
    if undone::nothing_new(ws, &backlog.ready) {
        return Ok(Outcome::Nothing);
    }
    if let Some(source) = sources.iter().find(|source| source.doc.has_flaw(FlawKind::Conflict)) {
        let cause = format!("{} has conflict markers", source.path);
        return Code::Conflict.hinted(cause, "resolve them");
    }
    Ok(Outcome::Created(Box::new(milestone_create::close(
        ws,
        &writer,
        &catalog,
        sources,
        &Default::default(),
    )?)))
}
