//! The tools. Every word of their doc comments is paid for in each session's context.

use super::schema::{Request, Tool};
use crate::domain::rules::Facts;
use crate::model::document::{Action, Completes, Kind};
use crate::model::error::{Code, Result};
use crate::model::item::{ItemKind, named_enum};
use crate::ops::{self, report::Report};
use crate::workspace::Workspace;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

pub fn all() -> Vec<Tool> {
    use Tool as T;
    vec![
        T::of::<Resume>(),
        T::of::<New>(),
        T::of::<Due>(),
        T::of::<Items>(),
        T::of::<Search>(),
        T::of::<Show>(),
        T::of::<PlanSubmit>(),
        T::of::<Milestone>(),
        T::of::<Recall>(),
        T::of::<Review>(),
        T::of::<Note>(),
    ]
}

fn text_of(report: Result<impl Report>) -> Result<String> {
    report.map(|report| report.text() + &report.advice())
}

/// Reads text that a model may well send as a number.
fn text_or_number<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let value = serde_json::Value::deserialize(input)?;
    Ok(Some(value.as_str().map_or(value.to_string(), str::to_owned)))
}

/// The project brief: where work stands, open items, decisions, lessons. Call at the start of a session.
#[derive(Deserialize, JsonSchema)]
struct Resume {
    /// Most tokens; default 2000
    budget: Option<usize>,
    /// A task to rank decisions and lessons by
    r#for: Option<String>,
}

impl Request for Resume {
    const NAME: &str = "resume";
    const READ_ONLY: bool = true;

    fn run(self, ws: &Workspace) -> Result<String> {
        let request = ops::resume::Request { budget: self.budget, focus: self.r#for, full: false };
        text_of(ops::resume::run(ws, &request))
    }
}

/// Write a handoff for the next session, a task for another agent, or a task's results.
#[derive(Deserialize, JsonSchema)]
struct New {
    title: String,
    /// Markdown: ## Summary and ## Next Steps, and any of Done, Decisions, Discoveries, Problems & Solutions, Dead Ends, Blockers, References. A bullet per item; start one with **PIN**: to keep it in every brief.
    body: String,
    /// Ids of earlier items now finished
    #[serde(default)]
    closes: Vec<String>,
    completes: Option<Completes>,
    /// A label
    task: Option<String>,
    kind: Option<Kind>,
    /// The handoff it follows from; for results, the task
    #[serde(default, deserialize_with = "text_or_number")]
    parent: Option<String>,
    /// Of results
    outcome: Option<crate::model::Outcome>,
    tokens: Option<u64>,
    /// USD
    #[serde(default, deserialize_with = "text_or_number")]
    cost: Option<String>,
}

impl Request for New {
    const NAME: &str = "new";

    fn run(self, ws: &Workspace) -> Result<String> {
        let Self { title, body, closes, completes, task, kind, parent, outcome, tokens, cost } =
            self;
        let cost = cost.map(|cost| crate::text::money(&cost)).transpose();
        let cost = cost.map_err(|why| Code::Usage.error(format!("`cost`: {why}")))?;
        let given = ops::new::Request { title, body: Some(body), ..Default::default() };
        let request = ops::new::Request {
            closes,
            completes,
            task,
            kind,
            parent,
            outcome,
            tokens,
            cost,
            ..given
        };
        match kind.is_some_and(Kind::is_delegated) {
            true => text_of(ops::delegate::spawn(ws, &request)),
            false => text_of(ops::new::run(ws, &request)),
        }
    }
}

/// Whether a handoff or a milestone is due. Give the facts that you know.
#[derive(Deserialize, JsonSchema)]
struct Due {
    /// Since the last handoff
    exchanges: Option<u32>,
    /// On an unresolved failure
    debug_exchanges: Option<u32>,
    /// Share of your context that is off the task, 0 to 1
    irrelevant: Option<f64>,
    /// A piece of work is finished
    #[serde(default)]
    segment_done: bool,
}

impl Request for Due {
    const NAME: &str = "due";
    const READ_ONLY: bool = true;

    fn run(self, ws: &Workspace) -> Result<String> {
        let Self { exchanges, debug_exchanges, irrelevant, segment_done } = self;
        if irrelevant.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Code::Usage.fail("`irrelevant` is a share from 0 to 1, such as 0.3");
        }
        let facts =
            Facts { exchanges, debug_exchanges, irrelevant, segment_done, ..Facts::default() };
        text_of(ops::due::run(ws, &ops::due::Request { facts, ..Default::default() }))
    }
}

named_enum! {
    Answer { Done = "done", Drop = "drop", Reopen = "reopen", Pin = "pin", Keep = "keep", Unpin = "unpin" }
}

/// List open steps and blockers, or another kind. With action and ids, change items; drop retires one that no longer holds, keep confirms one.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(default)]
struct Items {
    kind: Option<ItemKind>,
    /// Closed ones too
    all: bool,
    action: Option<Answer>,
    /// Item ids
    ids: Vec<String>,
    why: Option<String>,
    /// With drop and why: all open work older than this handoff
    #[serde(deserialize_with = "text_or_number")]
    before: Option<String>,
}

impl Request for Items {
    const NAME: &str = "items";

    fn run(self, ws: &Workspace) -> Result<String> {
        let Self { kind, all, action, ids, why, before } = self;
        let listing = ops::items::Request { all, kinds: Vec::from_iter(kind), pinned: false };
        if before.is_some() && (action != Some(Answer::Drop) || why.is_none()) {
            return Code::Usage.fail("`before` goes with the action drop and a `why`");
        }
        match (action, ids.is_empty() && before.is_none()) {
            (Some(answer), false) => {
                let action: Action = answer.name().parse().map_err(|why| Code::Usage.error(why))?;
                let request = ops::record::Request { action, ids, stale: false, before, why };
                text_of(ops::record::run(ws, &request))
            }
            (None, true) => text_of(ops::items::run(ws, &listing)),
            _ => Code::Usage.fail("give `action` and `ids` together, or neither to list"),
        }
    }
}

/// Ranked search of all handoffs, milestones and plans. Each hit has a ref for show.
#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    /// Default 10
    limit: Option<usize>,
}

impl Request for Search {
    const NAME: &str = "search";
    const READ_ONLY: bool = true;

    fn run(self, ws: &Workspace) -> Result<String> {
        let (text, limit) = (self.query, self.limit.unwrap_or(10));
        text_of(ops::search::run(
            ws,
            &ops::search::Request { text, kinds: Vec::new(), since: None, limit, skip: 0 },
        ))
    }
}

/// One whole handoff or task, or a plan with the feedback to answer.
#[derive(Deserialize, JsonSchema)]
struct Show {
    /// Number, id, item id, part of a name, or latest
    #[serde(default, deserialize_with = "text_or_number")]
    r#ref: Option<String>,
    /// A plan's slug
    plan: Option<String>,
}

impl Request for Show {
    const NAME: &str = "show";
    const READ_ONLY: bool = true;

    fn run(self, ws: &Workspace) -> Result<String> {
        match (self.r#ref, self.plan) {
            (Some(reference), None) => ops::show::for_agent(ws, &reference),
            (None, Some(slug)) => text_of(ops::plan::view::prompt(ws, &slug)),
            _ => Code::Usage.fail("give either `ref` or `plan`"),
        }
    }
}

/// Submit a plan for a person to review. Every fault is named at once.
#[derive(Deserialize, JsonSchema)]
struct PlanSubmit {
    /// Markdown: # Title, then (by default) ## Goal, ## Steps, ## Acceptance Criteria, ## Dependencies
    content: String,
    /// The slug of the plan that this revises
    plan: Option<String>,
}

impl Request for PlanSubmit {
    const NAME: &str = "plan_submit";

    fn run(self, ws: &Workspace) -> Result<String> {
        text_of(ops::plan::review::submit(ws, &self.content, self.plan.as_deref(), None))
    }
}

named_enum! {
    MilestoneAction { Create = "create", List = "list", Show = "show" }
}

/// Close the active handoffs into a summarised milestone, or list or show milestones.
#[derive(Deserialize, JsonSchema)]
struct Milestone {
    action: MilestoneAction,
    name: Option<String>,
    /// Handoff numbers, as 4-6,9
    only: Option<String>,
    overview: Option<String>,
}

impl Request for Milestone {
    const NAME: &str = "milestone";

    fn run(self, ws: &Workspace) -> Result<String> {
        use ops::milestone::{create, view};
        let Self { action, name, only, overview } = self;
        match action {
            MilestoneAction::Create => {
                text_of(create::run(ws, &create::Request { name, only, overview, no_stage: false }))
            }
            MilestoneAction::List => text_of(view::list(ws)),
            MilestoneAction::Show => text_of(view::show(ws, name.as_deref())),
        }
    }
}

/// Recorded lessons and decisions that bear on a task or on files. Call before you start on either.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(default)]
struct Recall {
    text: String,
    files: Vec<std::path::PathBuf>,
    budget: Option<usize>,
}

impl Request for Recall {
    const NAME: &str = "recall";
    const READ_ONLY: bool = true;

    fn run(self, ws: &Workspace) -> Result<String> {
        let Self { text, files, budget } = self;
        let recalled =
            text_of(ops::recall::run(ws, &ops::recall::Request { text, files, budget }))?;
        Ok(if recalled.is_empty() {
            "Nothing recorded bears on that.\n".to_owned()
        } else {
            recalled
        })
    }
}

/// The next items that need your judgement, with evidence. Answer with the items tool.
#[derive(Deserialize, JsonSchema)]
struct Review {
    budget: Option<usize>,
}

impl Request for Review {
    const NAME: &str = "review";
    const READ_ONLY: bool = true;

    fn run(self, ws: &Workspace) -> Result<String> {
        text_of(ops::review::run(ws, self.budget))
    }
}

/// Record one item, by default a decision. Use at once for what the user lays down.
#[derive(Deserialize, JsonSchema)]
struct Note {
    text: String,
    kind: Option<ItemKind>,
    /// Keep it in every brief
    #[serde(default)]
    pin: bool,
    /// Id of the item that it reverses
    replaces: Option<String>,
}

impl Request for Note {
    const NAME: &str = "note";

    fn run(self, ws: &Workspace) -> Result<String> {
        let Self { text, kind, pin, replaces } = self;
        let replaces = Vec::from_iter(replaces);
        text_of(ops::note::run(ws, &ops::note::Request { text, kind, pin, replaces }))
    }
}
