//! The session view: what happened lately, and what comes next.

use super::{ViewInput, sources::Envelope};
use crate::domain::brief::{self, items, standing};
use crate::domain::{brief::layout::Part, brief::since::Drift, ledger::Entry};
use crate::model::{Activity, ItemKind};

pub fn parts(input: &ViewInput) -> Vec<Part> {
    let (brief, gathered) = (input.brief, input.gathered);
    let completions: Vec<&Envelope> =
        gathered.completions.iter().filter(|envelope| envelope.time >= input.since).collect();
    let handoffs = brief
        .catalog
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| handoff.is_report() && input.is_recent(handoff));
    let done: Vec<&Entry> =
        input.changes(None).into_iter().filter(|entry| input.is_recent(entry.source)).collect();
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
        input.bullets("", 15, handoffs.map(|handoff| brief::mention(handoff, 160))),
        input.entries(6, &done),
        input.bullets("", 10, completions.iter().map(|envelope| envelope.line())),
        input.bullets("", 12, others.map(Activity::line)),
    ];
    let state = input.bullets(
        "",
        40,
        latest
            .into_iter()
            .chain(brief.drift.map(Drift::line))
            .chain(brief.drift.into_iter().flat_map(Drift::commit_lines))
            .chain(input.verdicts.clone())
            .chain(gathered.health.iter().map(Envelope::line)),
    );
    let next = vec![
        input.open(ItemKind::Next),
        input.planned(),
        input.bullets("", 10, listed(&["next_steps", "next"])),
    ];
    let blockers = vec![
        input.open(ItemKind::Blocker),
        input.bullets("", 20, failed.into_iter().map(Activity::line)),
        input.bullets(
            "",
            15,
            unwell.map(Envelope::line).chain(listed(&["blockers", "errors", "violations"])),
        ),
    ];
    let context = vec![
        items::pinned(input.style(), brief.ledger),
        input.bullets("", 10, gathered.work_context.iter().take(3).map(Envelope::line)),
        input.knowledge(8, standing::DECISIONS, None),
        input.knowledge(8, standing::DEAD_ENDS, None),
    ];
    [
        input.section(
            "Recent work",
            &format!("None in the last {} hours, in the sources that were read.", input.hours),
            recent,
        ),
        input.section(
            "Current state",
            "There are no handoffs yet.",
            [vec![state], brief.current.clone()].concat(),
        ),
        input.section("Next steps", "None are open.", next),
        input.section("Blockers and failures", "None, in the sources that were read.", blockers),
        input.section("Context", "No decisions are recorded.", context),
    ]
    .concat()
}
