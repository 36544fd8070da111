//! A chain from its root, with what each part of it cost.

use super::{TaskState, Tasks};
use crate::model::Outcome;
use crate::model::{Catalog, HandoffView, Kind, StoreFile};
use crate::text::{self, clip};
use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::BTreeMap;

/// Deeper levels are numbered, or the text would grow with the square of the chain.
const MOST_INDENTS: usize = 20;

/// Tokens and money. A sum holds what is known, and counts what is not.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spent {
    pub tokens: Option<u64>,
    pub cost: Option<Decimal>,
    pub unknown_tokens: usize,
    pub unknown_costs: usize,
}

impl Spent {
    /// `expected` is whether the handoff stands for work whose price should be known.
    fn of(handoff: &StoreFile, expected: bool) -> Self {
        let (tokens, cost) = (
            handoff.doc.meta.tokens,
            handoff.doc.meta.cost.as_deref().and_then(|cost| text::money(cost).ok()),
        );
        Self {
            tokens,
            cost,
            unknown_tokens: usize::from(expected && tokens.is_none()),
            unknown_costs: usize::from(expected && cost.is_none()),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.into_iter().chain(other.tokens).reduce(u64::saturating_add),
            cost: self.cost.into_iter().chain(other.cost).reduce(Decimal::saturating_add),
            unknown_tokens: self.unknown_tokens + other.unknown_tokens,
            unknown_costs: self.unknown_costs + other.unknown_costs,
        }
    }

    fn is_nothing(self) -> bool {
        self.tokens.is_none() && self.cost.is_none() && self.unknown_costs == 0
    }
}

impl std::fmt::Display for Spent {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = |known: Option<String>, unknown: usize| {
            known.map_or("unknown".to_owned(), |known| {
                if unknown > 0 { format!("{known} + unknown") } else { known }
            })
        };
        write!(
            f,
            "tokens {}, cost {}",
            shown(self.tokens.map(|n| n.to_string()), self.unknown_tokens),
            shown(self.cost.map(|cost| format!("${cost}")), self.unknown_costs)
        )
    }
}

#[derive(Serialize)]
pub struct Node {
    #[serde(flatten)]
    pub handoff: HandoffView,
    pub parent: Option<String>,
    pub depth: usize,
    pub state: Option<TaskState>,
    /// Of results; for a task, of its newest.
    pub outcome: Option<Outcome>,
    pub agent: Option<String>,
    /// Its own; for a task, with its results'.
    #[serde(flatten)]
    pub spent: Spent,
}

#[derive(Serialize)]
pub struct Tree {
    pub root: String,
    /// Each parent before its children.
    pub handoffs: Vec<Node>,
    pub agents: BTreeMap<String, Spent>,
    #[serde(flatten)]
    pub spent: Spent,
}

/// What all of a store's chains are made from.
pub struct Forest<'a> {
    catalog: &'a Catalog,
    tasks: Tasks<'a>,
    children: FxHashMap<&'a str, Vec<&'a StoreFile>>,
}

impl<'a> Forest<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let mut children = FxHashMap::<&str, Vec<&StoreFile>>::default();
        for (parent, child) in catalog
            .handoffs
            .iter()
            .filter(|handoff| !handoff.is_copy)
            .filter_map(|child| Some((child.doc.meta.parent.as_deref()?, child)))
        {
            children.entry(parent).or_default().push(child);
        }
        Self { catalog, tasks: Tasks::new(catalog), children }
    }

    /// The first handoff of each chain, newest first.
    pub fn roots(&self) -> impl Iterator<Item = &'a StoreFile> {
        self.catalog.handoffs.iter().rev().filter(|handoff| {
            !handoff.is_copy
                && handoff.doc.meta.parent.is_none()
                && (handoff.doc.kind().is_delegated()
                    || self.children.contains_key(handoff.doc.id.as_str()))
        })
    }
}

impl Tree {
    pub fn new(Forest { tasks, children, .. }: &Forest, root: &StoreFile) -> Self {
        let is_results = |handoff: &StoreFile| handoff.doc.kind() == Kind::Results;
        let own = |handoff: &StoreFile| {
            Spent::of(
                handoff,
                tasks.is_pending(handoff) || (is_results(handoff) && !handoff.doc.draft),
            )
        };
        let mut tree = Self {
            root: root.doc.id.clone(),
            handoffs: Vec::new(),
            agents: BTreeMap::new(),
            spent: Spent::default(),
        };
        let (mut waiting, mut seen) = (vec![(root, 0, None)], FxHashSet::default());
        while let Some((handoff, depth, assigned)) = waiting.pop() {
            // A copied id could otherwise lead round for ever.
            let below = children
                .get(handoff.doc.id.as_str())
                .filter(|_| seen.insert(&handoff.doc.id))
                .map_or(&[][..], Vec::as_slice);
            let agent =
                handoff.doc.meta.agent.as_ref().or(assigned.filter(|_| is_results(handoff)));
            waiting.extend(below.iter().rev().map(|child| (*child, depth + 1, agent)));
            if !own(handoff).is_nothing() {
                let share = tree
                    .agents
                    .entry(agent.map_or("unnamed", String::as_str).to_owned())
                    .or_default();
                (*share, tree.spent) = (share.plus(own(handoff)), tree.spent.plus(own(handoff)));
            }
            let spent = below
                .iter()
                .filter(|child| is_results(child))
                .fold(own(handoff), |spent, results| spent.plus(own(results)));
            tree.handoffs.push(Node {
                handoff: handoff.view(),
                parent: handoff.doc.meta.parent.clone(),
                depth,
                state: tasks.state(handoff),
                outcome: handoff.doc.outcome().or(tasks.outcome(&handoff.doc.id)),
                agent: agent.cloned(),
                spent,
            });
        }
        tree
    }

    fn label(node: &Node) -> String {
        let facts: Vec<String> = [
            Some(node.handoff.kind.to_string()),
            node.state.map(|state| state.to_string()),
            node.outcome
                .filter(|outcome| *outcome != Outcome::Done)
                .map(|outcome| outcome.to_string()),
            node.handoff.draft.then(|| "draft".to_owned()),
            node.agent.clone(),
        ]
        .into_iter()
        .flatten()
        .collect();
        let spent =
            if node.spent.is_nothing() { String::new() } else { format!(": {}", node.spent) };
        format!(
            "{} [{}] ({}){spent}",
            clip::at_most(&node.handoff.title, 80),
            node.handoff.label,
            facts.join(", ")
        )
    }

    pub fn text(&self) -> String {
        let nodes: String = self
            .handoffs
            .iter()
            .map(|node| match node.depth {
                depth @ ..=MOST_INDENTS => format!("{}{}\n", "  ".repeat(depth), Self::label(node)),
                depth => {
                    format!("{}(level {depth}) {}\n", "  ".repeat(MOST_INDENTS), Self::label(node))
                }
            })
            .collect();
        let any_named = self.handoffs.iter().any(|node| node.agent.is_some());
        let agents: String = self
            .agents
            .iter()
            .filter(|_| any_named)
            .map(|(agent, spent)| format!("Agent {agent}: {spent}\n"))
            .collect();
        format!("{nodes}\n{agents}Total: {}\n", self.spent)
    }

    pub fn mermaid(&self) -> String {
        // Entity codes keep a title from closing its label or becoming markup.
        let escape = |c: char| {
            if "\"#<>&`[]{}|%\\;$".contains(c) { format!("#{};", c as u32) } else { c.to_string() }
        };
        let (mut out, mut above) = ("flowchart TD\n".to_owned(), Vec::new());
        for (n, node) in self.handoffs.iter().enumerate() {
            out.push_str(&format!(
                "  n{n}[\"{}\"]\n",
                Self::label(node).chars().map(escape).collect::<String>()
            ));
            above.truncate(node.depth);
            out.extend(above.last().map(|parent| format!("  n{parent} --> n{n}\n")));
            above.push(n);
        }
        out
    }
}
