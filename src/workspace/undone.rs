//! Whether someone has taken a milestone back, so that it is not made again behind their back.

use super::Workspace;
use crate::model::StoreFile;
use crate::text::paths;

const DECIDED: &str = "milestone.json";

/// Notes the handoffs that were archived, or that an undo leaves active.
pub fn remember<'a>(ws: &Workspace, handoffs: impl Iterator<Item = &'a StoreFile>) {
    // Without it, git's history still tells of what was committed.
    drop(ws.project.state.write(DECIDED, &Vec::from_iter(handoffs.map(|handoff| &handoff.doc.id))));
}

/// Whether no handoff has joined `active` since an undo or a revert.
pub fn nothing_new(ws: &Workspace, active: &[&StoreFile]) -> bool {
    let decided: Vec<String> = ws.project.state.read(DECIDED);
    let by_git = || {
        let (repo, store) = ws.project.store_in_git()?;
        let oldest = active
            .iter()
            .map(|handoff| handoff.time)
            .min()?
            .map_or(jiff::Timestamp::UNIX_EPOCH, |time| time.timestamp());
        let day_before = oldest.checked_sub(jiff::SignedDuration::from_hours(24)).ok()?;
        Some(repo.brought_back(
            &Vec::from_iter(active.iter().map(|handoff| paths::join(&store, &handoff.path))),
            day_before,
        ))
    };
    active.iter().all(|handoff| decided.contains(&handoff.doc.id)) || by_git() == Some(true)
}
