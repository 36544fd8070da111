//! What the git hooks do.

use crate::domain::check::hazards;
use crate::model::{FileKind, Result};
use crate::ops::{milestone::automatic as consolidate, milestone::automatic::Outcome};
use crate::text::{encoding, paths};
use crate::workspace::{Scope, Workspace, verdicts, verdicts::Due};
use serde::{Deserialize, Serialize};
use std::path::Path;

const REMINDED: &str = "reminded.json";

/// For a handoff and for a milestone: what the last reminder was about.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reminded([Option<String>; 2]);

impl Reminded {
    /// Notes `due`, and gives the sentence for each verdict that has become due since last time.
    pub fn news(&mut self, due: &Due) -> [Option<String>; 2] {
        let verdicts = [(&due.handoff, "handoff"), (&due.milestone, "milestone")];
        std::array::from_fn(|n| {
            let now = verdicts[n].0.due.then(|| due.since[n].clone());
            let is_news = now.is_some() && now != self.0[n];
            self.0[n] = now;
            verdicts[n].0.sentence(verdicts[n].1).filter(|_| is_news)
        })
    }
}

/// The reasons to refuse the commit that is staged in `index`.
pub fn before_commit(ws: &Workspace, index: Option<&Path>) -> Vec<String> {
    let Some((repo, folder)) = ws.project.store_in_git() else { return Vec::new() };
    let staged = repo
        .to_be_committed(&folder, index, |path| {
            paths::inside(&folder, path).and_then(FileKind::of).is_some()
        })
        .unwrap_or_default();
    let faults = |(path, bytes): &(String, Vec<u8>)| -> Vec<String> {
        hazards::find(&encoding::text_of(bytes))
            .iter()
            .map(|flaw| format!("{path}:{}: {}", flaw.line, flaw.message))
            .collect()
    };
    staged.iter().flat_map(faults).collect()
}

/// One line if something has become due, or was done about it.
pub fn after_commit(ws: &Workspace) -> Result<Option<String>> {
    if ws.project.repo.as_ref().is_none_or(|repo| repo.is_mid_operation())
        || !ws.project.has_store()
    {
        return Ok(None);
    }
    let due = verdicts::judge(ws, &ws.load(Scope::Recent)?, Default::default());
    let before: Reminded = ws.project.state.read(REMINDED);
    let mut reminded = before.clone();
    let [handoff, mut milestone] = reminded.news(&due);
    if due.milestone.due && ws.settings().milestone.auto {
        milestone = match consolidate::run(ws) {
            Outcome::Nothing => milestone,
            too_many @ Outcome::TooMany(_) => milestone.and(too_many.sentence()),
            outcome => outcome.sentence(),
        };
    }
    if reminded != before {
        // At worst the reminder comes again.
        drop(ws.project.state.write(REMINDED, &reminded));
    }
    Ok([handoff, milestone]
        .into_iter()
        .flatten()
        .reduce(|first, second| format!("{first} {second}")))
}
