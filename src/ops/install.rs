//! `install` and `uninstall`.

use super::edits::Edits;
use super::install_git;
use super::report::{Applied, Report};
use super::workspace::Workspace;
use crate::document::template::Template;
use crate::install::{Target, block::MARKDOWN};
use crate::model::error::Result;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Serialize)]
pub struct Installed {
    #[serde(flatten)]
    pub applied: Applied,
    /// What is left for the user to do.
    pub notes: Vec<String>,
}

pub(super) fn cline_rules(edits: &Edits) -> PathBuf {
    let path = edits.at(".clinerules");
    if path.is_dir() { path.join("handoff.md") } else { path }
}

pub(super) fn add(edits: &mut Edits, target: Target) -> Result<()> {
    match target {
        Target::Git => install_git::install(edits, false),
        Target::Cline => {
            let rules = edits.ws.project.templates()?.render(Template::RULES, &[])?;
            edits.update(&cline_rules(edits), |text| MARKDOWN.put(text, &rules).map(Some))
        }
    }
}

fn remove(edits: &mut Edits, target: Target) -> Result<()> {
    match target {
        Target::Git => install_git::uninstall(edits),
        Target::Cline => edits
            .update(&cline_rules(edits), |text| text.map_or(Ok(None), |text| MARKDOWN.take(text))),
    }
}

fn apply(
    ws: &Workspace,
    what: &str,
    targets: &[Target],
    step: impl Fn(&mut Edits, Target) -> Result<()>,
) -> Result<Installed> {
    let writer = ws.writer()?;
    let mut edits = Edits::new(ws);
    targets
        .iter()
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .try_for_each(|target| step(&mut edits, *target))?;
    let (set, notes) = edits.finish(what);
    Ok(Installed { applied: writer.apply(set)?, notes })
}

pub fn install(ws: &Workspace, targets: &[Target]) -> Result<Installed> {
    apply(ws, "handoff install", targets, add)
}

pub fn uninstall(ws: &Workspace, targets: &[Target]) -> Result<Installed> {
    apply(ws, "handoff uninstall", targets, remove)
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
