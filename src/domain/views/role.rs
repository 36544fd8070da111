//! The role view: what one kind of agent needs to know before it starts.

use super::ViewInput;
use crate::config::settings::{RoleSettings, Settings, Work};
use crate::domain::{brief, brief::items, brief::layout::Part, chain::Tasks, plan::view::PlanView};
use crate::model::{Code, ItemKind, Result};
use crate::text::rank::Query;

const BUILT_IN: [&str; 4] = ["planner", "builder", "reviewer", "orchestrator"];

fn built_in(name: &str) -> Option<RoleSettings> {
    use ItemKind::{DeadEnd, Deviation, Discovery, Problem};
    use Work::{Blockers, Changes, Planning, Plans, Steps, Tasks};
    let (contracts, work, pitfalls): (&[&str], &[Work], &[ItemKind]) = match name {
        "planner" => (
            &["MASTER_PLAN.md", "ARCHITECTURE.md"],
            &[Plans, Planning, Blockers],
            &[DeadEnd, Deviation],
        ),
        "builder" => {
            (&["AGENTS.md", "CONTRIBUTING.md"], &[Tasks, Steps], &[Problem, Discovery, DeadEnd])
        }
        "reviewer" => {
            (&["REVIEW.md", "CONTRIBUTING.md"], &[Plans, Changes], &[Deviation, Problem, Discovery])
        }
        "orchestrator" => {
            (&["AGENTS.md", "MASTER_PLAN.md"], &[Tasks, Plans, Blockers, Steps], &[DeadEnd])
        }
        _ => return None,
    };
    Some(RoleSettings {
        contracts: Some(contracts.iter().map(|path| path.to_string()).collect()),
        work: Some(work.into()),
        pitfalls: Some(pitfalls.into()),
        focus: None,
    })
}

/// A role from the settings. What they leave out comes from the built-in role of that name.
pub fn find(settings: &Settings, name: &str) -> Result<RoleSettings> {
    match (settings.roles.get(name).cloned(), built_in(name)) {
        (Some(own), Some(base)) => Ok(RoleSettings {
            contracts: own.contracts.or(base.contracts),
            work: own.work.or(base.work),
            pitfalls: own.pitfalls.or(base.pitfalls),
            focus: own.focus,
        }),
        (Some(role), None) | (None, Some(role)) => Ok(role),
        (None, None) => {
            let known: Vec<&str> =
                BUILT_IN.into_iter().chain(settings.roles.keys().map(String::as_str)).collect();
            Code::NotFound.hinted(
                format!("there is no role `{name}`"),
                format!("use {}, or define it under `roles` in the settings", known.join(", ")),
            )
        }
    }
}

/// `contracts` holds each contract file's path and its main points.
pub fn parts(
    input: &ViewInput,
    role: &RoleSettings,
    contracts: &[(String, Vec<String>)],
    plans: &[PlanView],
) -> Vec<Part> {
    let (catalog, focus) = (input.brief.catalog, role.focus.as_deref().and_then(Query::new));
    let work = |work: &Work| match work {
        Work::Tasks => brief::delegated(catalog, &Tasks::new(catalog)),
        Work::Plans => brief::plans(plans),
        Work::Planning => input.planned(),
        Work::Steps => input.open(ItemKind::Next),
        Work::Blockers => input.open(ItemKind::Blocker),
        Work::Changes => input.entries(20, &input.changes(focus.as_ref())),
    };
    let latest = input.bullets(
        "",
        30,
        input.brief.lead.map(|lead| format!("Latest: {}", brief::mention(lead, 200))),
    );
    let active = role
        .work
        .as_deref()
        .unwrap_or(&[Work::Tasks, Work::Steps, Work::Blockers])
        .iter()
        .map(work);
    let contract = |(path, points): &(String, Vec<String>)| {
        input.bullets(
            "",
            8,
            [format!("Read `{path}`")].into_iter().chain(points.iter().take(12).cloned()),
        )
    };
    let pitfalls = role.pitfalls.as_deref().unwrap_or(&[
        ItemKind::DeadEnd,
        ItemKind::Problem,
        ItemKind::Discovery,
    ]);
    let violations = input
        .gathered
        .activity
        .iter()
        .filter(|record| !record.violations.is_empty())
        .map(|record| record.line());
    [
        input.section(
            "Contracts",
            "This role has no contract files here.",
            contracts.iter().map(contract).collect(),
        ),
        input.section("Active work", "None.", [latest].into_iter().chain(active).collect()),
        input.section(
            "Recent decisions",
            "None are recorded.",
            vec![
                items::pinned(input.style(), input.brief.ledger),
                input.knowledge(12, &[ItemKind::Decision], focus.as_ref()),
            ],
        ),
        input.section(
            "Pitfalls",
            "None are recorded.",
            vec![input.knowledge(15, pitfalls, focus.as_ref()), input.bullets("", 6, violations)],
        ),
    ]
    .concat()
}
