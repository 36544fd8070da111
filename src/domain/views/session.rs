//! The session view: what happened lately, and what comes next.

use super::{ViewInput, sources::Envelope};
use crate::domain::{
    brief::{self, items, layout::Part, since::Drift, standing},
    ledger::Entry,
};
use crate::model::{activity::Activity, item::ItemKind};

pub fn parts(scene: &ViewInput) -> Vec<Part> {
    let (brief, gathered) = (scene.brief, scene.gathered);
    let completions: Vec<&Envelope> =
        gathered.completions.iter().filter(|envelope| envelope.time >= scene.since).collect();
    let handoffs = brief
        .catalog
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| handoff.is_report() && scene.is_recent(handoff));
    let done: Vec<&Entry> =
        scene.changes(None).into_iter().filter(|entry| scene.is_recent(entry.source)).collect();
    // This tool's own commands show in the handoffs already.
    let (failed, worked): (Vec<&Activity>, Vec<&Activity>) = gathered
        .activity
        .iter()
        .partition(|record| record.failed() || !record.violations.is_empty());
    let others = worked.into_iter().filter(|record| {
        !["handoff ", "milestone ", "hook "].iter().any(|own| record.tool.starts_with(own))
    });
    let listed = |keys: &'static [&'static str]| {
        completions.iter().flat_map(move |envelope| {
            envelope.list(keys).into_iter().map(|text| format!("{text} [{}]", envelope.path))
        })
    };
    let unwell =
        completions.iter().copied().chain(&gathered.health).filter(|envelope| envelope.failed());
    let latest = brief.lead.map(|lead| format!("Latest: {}", brief::mention(lead, 400)));

    let recent = vec![
        scene.bullets("", 15, handoffs.map(|handoff| brief::mention(handoff, 160))),
        scene.entries(6, &done),
        scene.bullets("", 10, completions.iter().map(|envelope| envelope.line())),
        scene.bullets("", 12, others.map(Activity::line)),
    ];
    let state = scene.bullets(
        "",
        40,
        latest
            .into_iter()
            .chain(brief.drift.map(Drift::line))
            .chain(brief.drift.into_iter().flat_map(Drift::commit_lines))
            .chain(scene.verdicts.clone())
            .chain(gathered.health.iter().map(Envelope::line)),
    );
    let next = vec![
        scene.open(ItemKind::Next),
        scene.planned(),
        scene.bullets("", 10, listed(&["next_steps", "next"])),
    ];
    let blockers = vec![
        scene.open(ItemKind::Blocker),
        scene.bullets("", 20, failed.into_iter().map(Activity::line)),
        scene.bullets(
            "",
            15,
            unwell.map(Envelope::line).chain(listed(&["blockers", "errors", "violations"])),
        ),
    ];
    let context = vec![
        items::pinned(scene.style(), brief.ledger),
        scene.bullets("", 10, gathered.work_context.iter().take(3).map(Envelope::line)),
        scene.knowledge(8, standing::DECISIONS, None),
        scene.knowledge(8, standing::DEAD_ENDS, None),
    ];
    [
        scene.section(
            "Recent work",
            &format!("None in the last {} hours, in the sources that were read.", scene.hours),
            recent,
        ),
        scene.section(
            "Current state",
            "There are no handoffs yet.",
            [vec![state], brief.current.clone()].concat(),
        ),
        scene.section("Next steps", "None are open.", next),
        scene.section("Blockers and failures", "None, in the sources that were read.", blockers),
        scene.section("Context", "No decisions are recorded.", context),
    ]
    .concat()
}
