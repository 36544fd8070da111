//! What the git hooks do.

use crate::domain::check::hazards;
use crate::io::store::packages;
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
    let Some(repo) = &ws.project.repo else { return Vec::new() };
    let own = repo.relative(&ws.project.real_store);
    let is_own = |path: &str| {
        own.as_ref().and_then(|own| paths::inside(own, path)).and_then(FileKind::of).is_some()
    };
    let staged = repo
        .to_be_committed(index, |path| is_own(path) || packages::is_memory(&repo.root, path))
        .unwrap_or_default();
    let faults = |(path, bytes): &(String, Vec<u8>)| -> Vec<String> {
        hazards::find(&encoding::text_of(bytes))
            .iter()
            .map(|flaw| format!("{path}:{}: {}", flaw.line, flaw.message))
            .collect()
    };
    staged.iter().flat_map(faults).collect()
}

/// A line for each store that the commit bears on, if something has become due there or was done about it.
pub fn after_commit(ws: &Workspace) -> Result<Vec<String>> {
    let mut lines = Vec::from_iter(news_of_store(ws)?);
    let touched = ws.project.repo.as_ref().map(|repo| repo.files_of("HEAD")).unwrap_or_default();
    let mut seen = vec![ws.project.real_store.clone()];
    for package in
        packages::holding(&ws.project.root, &touched).into_iter().filter(|_| !ws.project.is_named)
    {
        let mut context = ws.context.clone();
        context.origin.cwd = ws.project.root.join(package);
        let inner = Workspace::open(context)?;
        if !seen.contains(&inner.project.real_store) {
            lines.extend(news_of_store(&inner)?.map(|line| format!("in {package}: {line}")));
            seen.push(inner.project.real_store);
        }
    }
    Ok(lines)
}

fn news_of_store(ws: &Workspace) -> Result<Option<String>> {
    if ws.project.repo.as_ref().is_none_or(|repo| repo.is_mid_operation())
        || !ws.project.has_store()
    {
        return Ok(None);
    }
    let catalog = ws.load(Scope::Recent)?;
    crate::workspace::plans::catch_up(ws, &catalog);
    let due = verdicts::judge(ws, &catalog, Default::default());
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
