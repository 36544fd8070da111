//! What the brief and the views both need.

use super::{Workspace, plans, trails};
use crate::config::settings::LEAST_BUDGET;
use crate::domain::{brief::layout::Part, chain::Tasks, plan::view::PlanView};
use crate::model::{Catalog, Code, Result};

/// The budget that was asked for, or the project's.
pub fn budget(ws: &Workspace, asked: Option<usize>) -> Result<usize> {
    match asked.unwrap_or(ws.settings().brief.budget) {
        ..LEAST_BUDGET => {
            Code::Usage.fail(format!("the budget must be at least {LEAST_BUDGET} tokens"))
        }
        budget => Ok(budget.min(100_000_000)),
    }
}

/// What is going on outside the ledger: sessions without a handoff, delegated tasks and plans.
/// The plans' views come with it, so that their files are read once.
pub fn current(ws: &Workspace, catalog: &Catalog) -> (Vec<Part>, Vec<PlanView>) {
    let tasks = Tasks::new(catalog);
    let plans: Vec<_> = plans::all(ws, catalog).iter().map(|plan| plan.view(&tasks)).collect();
    let mut parts = trails::parts(ws, catalog);
    parts.extend([
        crate::domain::brief::delegated(catalog, &tasks),
        crate::domain::brief::plans(&plans),
    ]);
    (parts, plans)
}
