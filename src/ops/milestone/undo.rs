//! `milestone undo`: moves a milestone's handoffs back and takes its summaries away.

use super::view::MilestoneView;
use crate::domain::{ledger::refs, milestone::manifest::Manifest, milestone::relink::Moves};
use crate::model::{Change, Code, Result};
use crate::ops::report::Report;
use crate::text::{self, paths};
use crate::workspace::{Scope, Workspace, applied::Applied, relocate};
use serde::Serialize;

#[derive(Serialize)]
pub struct Undone {
    milestone: MilestoneView,
    /// Edited summaries, at their new paths.
    set_aside: Vec<String>,
    #[serde(flatten)]
    applied: Applied,
}

pub fn run(ws: &Workspace, reference: Option<&str>, no_stage: bool) -> Result<Undone> {
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let milestone = refs::milestone(&catalog, reference.unwrap_or("latest"))?;
    let folder = milestone.folder;
    if milestone.summary.is_some_and(|summary| !summary.doc.is_editable()) {
        let cause = format!(
            "the summary of {folder} is unreadable or from a later version, so it cannot be undone"
        );
        return Code::Invalid.hinted(cause, "see the warning");
    }
    let Some(manifest) = milestone
        .summary
        .map(|summary| ws.bytes(summary))
        .transpose()?
        .and_then(|bytes| Manifest::read(&bytes))
    else {
        let cause = format!(
            "{folder} has no summary that records its sources, so it was not made by `milestone create`"
        );
        return Code::Invalid.hinted(cause, "move its files back by hand");
    };
    // A file keeps its path within the folder, so the manifest's paths are never written to.
    let (sources, added): (Vec<_>, Vec<_>) =
        milestone.handoffs.iter().copied().partition(|handoff| {
            manifest
                .sources
                .iter()
                .any(|source| source.id == handoff.doc.id || source.path == handoff.active_path())
        });
    for missing in manifest.sources.iter().filter(|source| {
        !sources
            .iter()
            .any(|handoff| source.id == handoff.doc.id || source.path == handoff.active_path())
    }) {
        ws.warn(format!("{} is no longer in {folder}, and was not moved back", missing.path));
    }
    added
        .iter()
        .for_each(|handoff| ws.warn(format!("{} was put there later, and stays", handoff.path)));
    let mut moves = Moves::new(
        &ws.project.store,
        sources.iter().map(|source| (source.path.clone(), source.active_path().to_owned())),
    );
    let (mut removals, mut set_aside) = (Vec::new(), Vec::new());
    for summary in milestone.summary.into_iter().chain(milestone.lessons) {
        let old = ws.bytes(summary)?;
        if manifest.generated(&old, || crate::workspace::history::earlier_texts(ws, &summary.path))
        {
            removals.push(Change::Remove { path: ws.project.path(&summary.path), old });
        } else {
            let to = relocate::aside(ws, &summary.path);
            ws.warn(format!(
                "{} was edited, so it is set aside as {}; what it adds or ticks no longer counts",
                paths::file_name(&summary.path),
                ws.shown_in_store(&to)
            ));
            set_aside.push(to.clone());
            moves.paths.insert(summary.path.clone(), to);
        }
    }
    let kept = catalog.files().filter(|file| {
        ![milestone.summary, milestone.lessons]
            .into_iter()
            .flatten()
            .any(|summary| summary.path == file.path)
    });
    let (mut set, _) = relocate::plan(ws, "milestone undo", &moves, kept, &manifest.links)?;
    set.changes.extend(removals);
    set.prune.push(ws.project.path(folder));
    if !no_stage {
        relocate::stage(ws, &mut set)?;
    }
    let applied = writer.apply(set)?;
    crate::workspace::undone::remember(ws, sources.into_iter().chain(catalog.active()));
    Ok(Undone { milestone: MilestoneView::from(&milestone), set_aside, applied })
}

impl Report for Undone {
    fn text(&self) -> String {
        let MilestoneView { number, title, handoffs, .. } = &self.milestone;
        format!(
            "{} milestone {number}, {title}: {}.\n{}",
            self.applied.tense("Undid", "Would undo"),
            text::count(handoffs.len(), "handoff"),
            self.applied.lines()
        )
    }
}
