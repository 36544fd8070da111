//! `install` and `uninstall`.

pub mod agent;
pub mod edits;
pub mod git;
pub mod init;
mod rules;
mod settings;

use super::report::Report;
use crate::domain::agents::{Agent, Target};
use crate::model::error::Result;
use crate::workspace::{Workspace, applied::Applied};
use edits::Edits;
use serde::Serialize;
use std::collections::BTreeSet;
use {agent as install_agent, git as install_git};

#[derive(Serialize)]
pub struct Installed {
    #[serde(flatten)]
    pub applied: Applied,
    /// What is left for the user to do.
    pub notes: Vec<String>,
}

fn apply(
    ws: &Workspace,
    what: &str,
    targets: &[Target],
    step: impl Fn(&mut Edits, Option<&Agent>) -> Result<()>,
) -> Result<Installed> {
    let writer = ws.writer()?;
    let mut edits = Edits::new(ws);
    BTreeSet::from_iter(targets)
        .into_iter()
        .try_for_each(|target| step(&mut edits, target.agent()))?;
    if targets.iter().any(|target| target.agent().is_some()) {
        rules::settle(&mut edits)?;
    }
    let (set, notes) = edits.finish(what);
    Ok(Installed { applied: writer.apply(set)?, notes })
}

pub fn install(ws: &Workspace, targets: &[Target], options: agent::Options) -> Result<Installed> {
    apply(ws, "handoff install", targets, |edits, agent| match agent {
        Some(agent) => install_agent::add(edits, agent, options),
        None => install_git::install(edits, false),
    })
}

pub fn uninstall(ws: &Workspace, targets: &[Target]) -> Result<Installed> {
    apply(ws, "handoff uninstall", targets, |edits, agent| match agent {
        Some(agent) => install_agent::remove(edits, agent),
        None => install_git::uninstall(edits),
    })
}

impl Report for Installed {
    fn text(&self) -> String {
        let changes = if self.applied.changes.is_empty() {
            "Nothing to change.\n".to_owned()
        } else {
            self.applied.lines()
        };
        self.notes.iter().fold(changes, |text, note| format!("{text}\n{}\n", note.trim_end()))
    }
}
