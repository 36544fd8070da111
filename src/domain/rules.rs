//! The threshold rules: facts in, verdicts out. A fact that is not known fires nothing.

use super::session::relevance::Relevance;
use crate::config::settings::{MilestoneRules, Rules};
use crate::model::{StoreFile, item::named_enum};
use crate::text;
use serde::Serialize;

named_enum! {
    /// The rules, by the names that `--json` gives.
    Rule {
        Exchanges = "exchanges", Debugging = "debugging", Irrelevant = "irrelevant", Segment = "segment",
        Commits = "commits", Context = "context", Count = "count", Completes = "completes", Release = "release",
    }
}

/// What is known of the session. `None` is unknown, which is not zero.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Facts {
    pub exchanges: Option<u32>,
    pub debug_exchanges: Option<u32>,
    /// The share of the context that is off the current task.
    pub irrelevant: Option<f64>,
    /// Set when that share was estimated from a transcript rather than stated.
    pub relevance_estimate: Option<Relevance>,
    pub segment_done: bool,
    pub commits: Option<usize>,
    pub context_tokens: Option<u64>,
    pub context_window: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    pub rule: Rule,
    pub detail: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Verdict {
    pub due: bool,
    /// Worth doing, although not due.
    pub suggested: bool,
    pub reasons: Vec<Reason>,
    /// What to run, if it is due or suggested.
    pub command: Option<&'static str>,
}

impl Verdict {
    fn new(due: bool, reasons: Vec<Reason>, command: &'static str) -> Self {
        Self {
            due,
            suggested: !due && !reasons.is_empty(),
            command: (!reasons.is_empty()).then_some(command),
            reasons,
        }
    }

    /// One line that says what is due, why, and what to run. `what` is `handoff` or `milestone`.
    pub fn sentence(&self, what: &str) -> Option<String> {
        let reasons: Vec<String> = self
            .reasons
            .iter()
            .map(|reason| format!("{} (rule `{}`)", reason.detail, reason.rule))
            .collect();
        Some(format!(
            "A {what} is {}: {}. Run `{}`.",
            if self.due { "due" } else { "suggested" },
            reasons.join("; "),
            self.command?
        ))
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn reasons<const N: usize>(fired: [(Rule, Option<String>); N]) -> Vec<Reason> {
    fired.into_iter().filter_map(|(rule, detail)| Some(Reason { rule, detail: detail? })).collect()
}

pub fn handoff(facts: &Facts, limits: &Rules) -> Verdict {
    let used = facts
        .context_tokens
        .zip(facts.context_window.filter(|window| *window > 0))
        .map(|(tokens, window)| tokens as f64 / window as f64);
    let estimated = if facts.relevance_estimate.is_some() { "an estimated " } else { "" };
    let reasons = reasons([
        (
            Rule::Exchanges,
            facts
                .exchanges
                .filter(|n| *n >= limits.exchanges)
                .map(|n| format!("{} since the last handoff", text::count(n as usize, "exchange"))),
        ),
        (
            Rule::Debugging,
            facts.debug_exchanges.filter(|n| *n > limits.debugging).map(|n| {
                format!("{} on an unresolved failure", text::count(n as usize, "exchange"))
            }),
        ),
        (
            Rule::Irrelevant,
            facts.irrelevant.filter(|share| *share >= limits.irrelevant).map(|share| {
                format!("{estimated}{} of the context is off the current task", percent(share))
            }),
        ),
        (Rule::Segment, facts.segment_done.then(|| "a piece of work is finished".to_owned())),
        (
            Rule::Commits,
            facts
                .commits
                .filter(|n| *n >= limits.commits)
                .map(|n| format!("{} since the last handoff", text::count(n, "commit"))),
        ),
        (
            Rule::Context,
            used.filter(|share| *share >= limits.context)
                .map(|share| format!("{} of the context window is used", percent(share))),
        ),
    ]);
    Verdict::new(!reasons.is_empty(), reasons, "handoff new \"title\"")
}

/// What is known of the store.
#[derive(Clone, Debug, Default)]
pub struct Backlog<'a> {
    /// The active handoffs that a milestone would take, oldest first.
    pub ready: Vec<&'a StoreFile>,
    /// A tag that came after the oldest of them.
    pub tag: Option<String>,
}

/// What an automatic milestone may do.
#[derive(Debug)]
pub enum Automatic<'a> {
    Nothing,
    /// So many are waiting that someone should choose how to group them.
    TooMany(usize),
    Take(&'a [&'a StoreFile]),
}

impl Backlog<'_> {
    fn completing(&self) -> Option<usize> {
        self.ready.iter().rposition(|handoff| handoff.doc.meta.completes.is_some())
    }

    pub fn verdict(&self, limits: &MilestoneRules) -> Verdict {
        let count = self.ready.len();
        let completes = self.completing().map(|at| self.ready[at]).and_then(|handoff| {
            Some(format!("handoff {} completes a {}", handoff.label, handoff.doc.meta.completes?))
        });
        let due = count >= limits.due || completes.is_some() || self.tag.is_some();
        let reasons = reasons([
            (
                Rule::Count,
                (count >= limits.suggest.min(limits.due))
                    .then(|| text::count(count, "active handoff")),
            ),
            (Rule::Completes, completes),
            (
                Rule::Release,
                self.tag
                    .as_ref()
                    .map(|tag| format!("the tag {tag} came after the oldest active handoff")),
            ),
        ]);
        Verdict::new(due, reasons, "milestone create \"name\"")
    }

    pub fn automatic(&self, limits: &MilestoneRules) -> Automatic<'_> {
        let count = self.ready.len();
        // By count alone the newest stays, since an agent may still hold its path.
        let by_count = if count >= limits.due { count - 1 } else { 0 };
        let by_release = if self.tag.is_some() { count } else { 0 };
        match by_count.max(by_release).max(self.completing().map_or(0, |at| at + 1)) {
            0 => Automatic::Nothing,
            _ if count > limits.due.saturating_mul(2) => Automatic::TooMany(count),
            taken => Automatic::Take(&self.ready[..taken]),
        }
    }
}
