//! The system-state view. `docs/system-state.schema.json` describes its JSON.

use super::ViewInput;
use crate::domain::chain::tree::Forest;
use crate::domain::check::{Finding, Severity};
use crate::domain::plan::view::PlanView;
use crate::domain::rules::Verdict;
use crate::domain::{brief::layout::Part, chain::TaskState, chain::tree::Tree, ledger::ItemView};
use crate::model::{Activity, Catalog, ItemKind};
use crate::text::tokens;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A document that changed after a handoff that cites it.
#[derive(Clone, Serialize)]
pub struct Outdated {
    pub path: String,
    pub handoff: String,
}

pub struct State<'a> {
    pub input: &'a ViewInput<'a>,
    pub findings: &'a [Finding],
    /// For a handoff and for a milestone.
    pub verdicts: [&'a Verdict; 2],
    pub plans: &'a [PlanView],
    /// `None` outside git.
    pub outdated: Option<Vec<Outdated>>,
}

/// Each chain from its root, newest first.
fn chains(catalog: &Catalog) -> Vec<Tree> {
    let forest = Forest::new(catalog);
    forest.roots().map(|root| Tree::new(&forest, root)).collect()
}

fn pending(tree: &Tree) -> usize {
    tree.handoffs.iter().filter(|node| node.state == Some(TaskState::Pending)).count()
}

fn top_tools(activity: &[Activity]) -> Vec<(&str, usize)> {
    let mut counts = BTreeMap::<&str, usize>::new();
    activity.iter().for_each(|record| *counts.entry(&record.tool).or_default() += 1);
    let mut top = Vec::from_iter(counts);
    top.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    top.truncate(10);
    top
}

impl State<'_> {
    fn findings(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Counts are always whole. The lists beside them share the budget, and `omitted` says by how
    /// much each was cut.
    pub fn json(&self) -> Value {
        let (brief, activity) = (self.input.brief, &self.input.gathered.activity);
        let mut omitted = serde_json::Map::new();
        let mut fit = |name: &str, total: usize, values: &mut dyn Iterator<Item = Value>| {
            let mut used = 0;
            // The first entry is always kept.
            let fits = |value: &Value| {
                let first = used == 0;
                used += tokens::estimate(&value.to_string());
                first || used <= brief.budget / 4
            };
            let kept: Vec<Value> = values.take_while(fits).collect();
            omitted
                .extend((total > kept.len()).then(|| (name.to_owned(), json!(total - kept.len()))));
            kept
        };
        let (open, chains) = (brief.ledger.open(brief.lead), chains(brief.catalog));
        let errors = activity.iter().filter(|record| record.failed()).count();
        let chain = |tree: &Tree| json!({ "root": tree.root, "title": tree.handoffs.first().map(|root| &root.handoff.title), "handoffs": tree.handoffs.len(), "pending": pending(tree), "tokens": tree.spent.tokens, "cost": tree.spent.cost, "unknown_costs": tree.spent.unknown_costs });
        let mut state = json!({
            "health": {
                "handoffs": brief.catalog.handoffs.len(),
                "active": brief.catalog.active().count(),
                "milestones": brief.catalog.milestones().len(),
                "errors": self.findings(Severity::Error),
                "warnings": self.findings(Severity::Warning),
                "findings": fit("findings", self.findings.len(), &mut self.findings.iter().map(|finding| json!(finding))),
            },
            "rules": { "handoff": self.verdicts[0], "milestone": self.verdicts[1] },
            "open_items": {
                "count": open.len(),
                "blockers": open.iter().filter(|entry| entry.item.kind == ItemKind::Blocker).count(),
                "unconfirmed": open.iter().filter(|entry| !entry.confirmed).count(),
                "stale": open.iter().filter(|entry| entry.stale).count(),
                "items": fit("items", open.len(), &mut open.iter().map(|entry| json!(ItemView::from(*entry)))),
            },
            "plans": fit("plans", self.plans.len(), &mut self.plans.iter().map(|plan| json!(plan))),
            "chains": fit("chains", chains.len(), &mut chains.iter().map(chain)),
            "activity": {
                "count": activity.len(),
                "errors": errors,
                "error_rate": (!activity.is_empty()).then(|| errors as f64 / activity.len() as f64),
                "violations": activity.iter().map(|record| record.violations.len()).sum::<usize>(),
                "top_tools": top_tools(activity).into_iter().map(|(tool, count)| json!({ "tool": tool, "count": count })).collect::<Vec<_>>(),
                "recent": fit("recent", activity.len(), &mut activity.iter().map(|record| json!(record))),
            },
            "indicators": fit("indicators", self.input.gathered.health.len(), &mut self.input.gathered.health.iter().map(|envelope| json!(envelope))),
            "changed_documents": self.outdated.as_ref().map(|outdated| fit("changed_documents", outdated.len(), &mut outdated.iter().map(|document| json!(document)))),
        });
        state["omitted"] = omitted.into();
        state
    }

    pub fn parts(&self) -> Vec<Part> {
        let (input, activity) = (self.input, &self.input.gathered.activity);
        let findings = self.findings.iter().map(|finding| {
            format!("{} {}:{}: {}", finding.severity, finding.path, finding.line, finding.message)
        });
        let chains = chains(input.brief.catalog).into_iter().filter_map(|tree| {
            Some(format!(
                "{}: {} pending, {}",
                tree.handoffs.first()?.handoff.title,
                pending(&tree),
                tree.spent
            ))
        });
        let tools: Vec<String> =
            top_tools(activity).iter().map(|(tool, count)| format!("{tool} {count}")).collect();
        let totals = (!activity.is_empty()).then(|| {
            format!(
                "{} records, {} failed: {}",
                activity.len(),
                activity.iter().filter(|record| record.failed()).count(),
                tools.join(", ")
            )
        });
        let outdated = self
            .outdated
            .iter()
            .flatten()
            .map(|document| format!("{} [{}]", document.path, document.handoff));
        let list = |heading: &str, otherwise: &str, lines: Vec<String>| {
            input.section(heading, otherwise, vec![input.bullets("", 10, lines)])
        };
        [
            list("Store health", "No problems.", findings.collect()),
            list("Rules", "Nothing is due.", input.verdicts.clone()),
            input.section(
                "Open items",
                "None.",
                vec![input.open(ItemKind::Blocker), input.open(ItemKind::Next)],
            ),
            list("Plans", "None.", self.plans.iter().map(PlanView::line).collect()),
            list("Chains", "None.", chains.collect()),
            list(
                "Activity",
                "None, in the sources that were read.",
                totals.into_iter().chain(activity.iter().map(Activity::line)).collect(),
            ),
            list(
                "Indicators",
                "None were read.",
                input.gathered.health.iter().map(|envelope| envelope.line()).collect(),
            ),
            list(
                "Documents changed since they were cited",
                if self.outdated.is_some() { "None." } else { "Unknown without git." },
                outdated.collect(),
            ),
        ]
        .concat()
    }
}
