//! Plans, and chains of tasks.

use super::address::{Paged, Params};
use super::snapshot::{Links, Snapshot};
use crate::document::readable;
use crate::domain::chain::lineage;
use crate::domain::chain::tree::{Forest, Node, Spent, Tree};
use crate::domain::ledger::refs;
use crate::domain::plan::{Plan, PlanState, view::PlanView};
use crate::model::{Result, StoreFile};
use crate::workspace::plans;
use serde::Serialize;
use std::collections::BTreeMap;

const ROWS: usize = 20;
const NODES: usize = 100;
const NODES_IN_LIST: usize = 12;

#[derive(Serialize)]
pub struct Plans {
    plans: Paged<PlanView>,
}

/// Those that wait for approval first, finished ones last.
pub fn list(store: &Snapshot, params: &Params) -> Plans {
    let all = plans::all(store.ws, store.catalog);
    let mut plans = Vec::from_iter(all.iter().map(|plan| plan.view(&store.tasks)));
    plans.sort_by_key(|plan| (plan.state != PlanState::AwaitingApproval, plan.state));
    Plans { plans: Paged::of(plans, params.page, ROWS) }
}

#[derive(Serialize)]
pub struct Chain {
    root: String,
    nodes: Paged<Node>,
    total: Spent,
    agents: BTreeMap<String, Spent>,
}

impl Chain {
    fn new(forest: &Forest, root: &StoreFile, page: Option<usize>, size: usize) -> Self {
        let Tree { root, handoffs, agents, spent } = Tree::new(forest, root);
        Self { root, nodes: Paged::of(handoffs, page, size), total: spent, agents }
    }
}

#[derive(Serialize)]
pub struct ShownPlan {
    plan: PlanView,
    faults: Vec<String>,
    /// These three are HTML.
    text: Option<String>,
    criteria: Option<String>,
    dependencies: Option<String>,
    diff: Option<String>,
    timeline: Vec<String>,
    chain: Option<Chain>,
}

pub fn plan(store: &Snapshot, params: &Params, links: Links) -> Result<ShownPlan> {
    let mut plan: Plan = plans::find(store.ws, store.catalog, &params.q)?;
    let (view, faults) = (plan.view(&store.tasks), plans::faults(&plan));
    plan.versions.values_mut().for_each(|text| *text = readable(text));
    let path = view.path.clone().unwrap_or_default();
    let html = |text: &str| store.html(&crate::text::secrets::mask(text), &path, None, links);
    let task = view.implementation.as_ref().and_then(|id| store.catalog.by_id(id));
    Ok(ShownPlan {
        faults: faults.into_iter().map(|fault| fault.message).collect(),
        text: plan.text().map(html),
        criteria: plan.section("Acceptance Criteria").as_deref().map(html),
        dependencies: plan.section("Dependencies").as_deref().map(html),
        diff: plan.version().and_then(|version| plan.diff(version.checked_sub(1)?, version)),
        timeline: plan.timeline(),
        chain: task.map(|task| Chain::new(&Forest::new(store.catalog), task, None, NODES_IN_LIST)),
        plan: view,
    })
}

#[derive(Serialize)]
pub struct Chains {
    chains: Paged<Chain>,
}

pub fn chains(store: &Snapshot, params: &Params) -> Chains {
    let forest = Forest::new(store.catalog);
    let roots = Paged::of(forest.roots().collect(), params.page, ROWS);
    Chains { chains: roots.map(|root| Chain::new(&forest, root, None, NODES_IN_LIST)) }
}

/// The whole chain that the handoff `params.q` is part of.
pub fn chain(store: &Snapshot, params: &Params) -> Result<Chain> {
    let handoff = refs::handoff(store.catalog, &params.q)?;
    let root = lineage(store.catalog, handoff)?.first().copied().unwrap_or(handoff);
    Ok(Chain::new(&Forest::new(store.catalog), root, params.page, NODES))
}
