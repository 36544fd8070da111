//! The tools. Every word here is paid for in each session's context, so there are few of both.

use crate::domain::rules::Facts;
use crate::model::{
    document::{Action, Completes, Kind},
    error::{Code, Result},
    item::ItemKind,
};
use crate::ops::{self, report::Report};
use crate::text::tokens;
use crate::workspace::Workspace;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Clients refuse results much longer than this.
const MOST_TOKENS: usize = 20_000;

pub struct Tool {
    pub name: &'static str,
    about: &'static str,
    read_only: bool,
    properties: fn() -> Value,
    required: &'static [&'static str],
    run: fn(&Workspace, &Arguments) -> Result<String>,
}

struct Arguments(Map<String, Value>);

impl Arguments {
    /// Text that a model may well send as a number.
    fn reference(&self, name: &str) -> Result<Option<String>> {
        Ok(self
            .get::<Option<Value>>(name)?
            .map(|value| value.as_str().map_or(value.to_string(), str::to_owned)))
    }

    fn get<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let value = self.0.get(name).filter(|value| !value.is_null());
        value.map_or(Ok(T::default()), |value| {
            T::deserialize(value).map_err(|error| Code::Usage.error(format!("`{name}`: {error}")))
        })
    }
}

impl Tool {
    pub fn describe(&self) -> rmcp::model::Tool {
        let mut schema = Map::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), (self.properties)()),
        ]);
        schema.extend(
            (!self.required.is_empty()).then(|| ("required".to_owned(), json!(self.required))),
        );
        let tool = rmcp::model::Tool::new(self.name, self.about, schema);
        if self.read_only {
            tool.with_annotations(rmcp::model::ToolAnnotations::new().read_only(true))
        } else {
            tool
        }
    }

    pub fn call(&self, ws: &Workspace, arguments: Map<String, Value>) -> Result<String> {
        let known = (self.properties)();
        if let Some(unknown) = arguments.keys().find(|name| known.get(name).is_none()) {
            let names: Vec<&String> = known.as_object().into_iter().flat_map(Map::keys).collect();
            return Code::Usage.fail(format!(
                "`{unknown}` is not an argument of {}; it takes {}",
                self.name,
                crate::text::some_of(&names, 20)
            ));
        }
        if let Some(missing) =
            self.required.iter().find(|name| arguments.get(**name).is_none_or(Value::is_null))
        {
            return Code::Usage.fail(format!("`{missing}` is required"));
        }
        let text = (self.run)(ws, &Arguments(arguments))?;
        let mut used = 0;
        let fits = |line: &&str| {
            used += tokens::estimate(line);
            used <= MOST_TOKENS
        };
        let kept: String = text.split_inclusive('\n').take_while(fits).collect();
        Ok(match text[kept.len()..].lines().count() {
            0 => kept,
            rest => {
                format!("{kept}Left out: {rest} more lines, which the `handoff` command prints.\n")
            }
        })
    }
}

fn told(report: Result<impl Report>) -> Result<String> {
    report.map(|report| report.text() + &report.advice())
}

fn typed(kind: &str, about: &str) -> Value {
    if about.is_empty() {
        json!({ "type": kind })
    } else {
        json!({ "type": kind, "description": about })
    }
}

fn one_of(names: &[&str]) -> Value {
    json!({ "type": "string", "enum": names })
}

fn strings(about: &str) -> Value {
    json!({ "type": "array", "items": { "type": "string" }, "description": about })
}

fn new(ws: &Workspace, args: &Arguments) -> Result<String> {
    let request = ops::new::Request {
        title: args.get("title")?,
        body: args.get("body")?,
        closes: args.get("closes")?,
        completes: args.get("completes")?,
        task: args.get("task")?,
        kind: args.get("kind")?,
        parent: args.reference("parent")?,
        tokens: args.get("tokens")?,
        cost: args
            .reference("cost")?
            .map(|cost| crate::text::money(&cost))
            .transpose()
            .map_err(|why| Code::Usage.error(format!("`cost`: {why}")))?,
        ..Default::default()
    };
    if request.kind.is_some_and(Kind::is_delegated) {
        told(ops::delegate::spawn(ws, &request))
    } else {
        told(ops::new::run(ws, &request))
    }
}

fn show(ws: &Workspace, args: &Arguments) -> Result<String> {
    match (args.reference("ref")?, args.get::<Option<String>>("plan")?) {
        (Some(reference), None) => ops::show::for_agent(ws, &reference),
        (None, Some(slug)) => told(ops::plan::view::prompt(ws, &slug)),
        _ => Code::Usage.fail("give either `ref` or `plan`"),
    }
}

fn due(ws: &Workspace, args: &Arguments) -> Result<String> {
    let facts = Facts {
        exchanges: args.get("exchanges")?,
        debug_exchanges: args.get("debug_exchanges")?,
        irrelevant: args.get("irrelevant")?,
        segment_done: args.get("segment_done")?,
        ..Facts::default()
    };
    if facts.irrelevant.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Code::Usage.fail("`irrelevant` is a share from 0 to 1, such as 0.3");
    }
    told(ops::due::run(ws, &ops::due::Request { facts, ..Default::default() }))
}

fn items(ws: &Workspace, args: &Arguments) -> Result<String> {
    let ids: Vec<String> = args.get("ids")?;
    match (args.get::<Option<Action>>("action")?, ids.is_empty()) {
        (Some(action), false) => told(ops::record::run(
            ws,
            &ops::record::Request { action, ids, stale: false, why: args.get("why")? },
        )),
        (None, true) => told(ops::items::run(
            ws,
            &ops::items::Request {
                all: args.get("all")?,
                kinds: Vec::from_iter(args.get::<Option<ItemKind>>("kind")?),
                pinned: false,
            },
        )),
        _ => Code::Usage.fail("give `action` and `ids` together, or neither to list"),
    }
}

fn milestone(ws: &Workspace, args: &Arguments) -> Result<String> {
    let name: Option<String> = args.get("name")?;
    match args.get::<String>("action")?.as_str() {
        "create" | "" => told(ops::milestone::create::run(
            ws,
            &ops::milestone::create::Request {
                name,
                only: args.get("only")?,
                overview: args.get("overview")?,
                no_stage: false,
            },
        )),
        "list" => told(ops::milestone::view::list(ws)),
        "show" => told(ops::milestone::view::show(ws, name.as_deref())),
        _ => Code::Usage.fail("`action` is create, list or show"),
    }
}

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "resume",
        about: "The project brief: where work stands, open items, decisions, lessons. Call at the start of a session.",
        read_only: true,
        properties: || json!({ "budget": typed("integer", "Most tokens; default 2000"), "for": typed("string", "A task to rank decisions and lessons by") }),
        required: &[],
        run: |ws, args| {
            told(ops::resume::run(
                ws,
                &ops::resume::Request {
                    budget: args.get("budget")?,
                    focus: args.get("for")?,
                    full: false,
                },
            ))
        },
    },
    Tool {
        name: "new",
        about: "Write a handoff for the next session, a task for another agent, or a task's results.",
        read_only: false,
        properties: || {
            json!({
                "title": typed("string", ""),
                "body": typed("string", "Markdown: ## Summary and ## Next Steps, and any of Done, Decisions, Discoveries, Problems & Solutions, Dead Ends, Blockers, References. A bullet per item; start one with **PIN**: to keep it in every brief."),
                "closes": strings("Ids of earlier items now finished"),
                "completes": one_of(Completes::NAMES),
                "task": typed("string", "A label"),
                "kind": one_of(Kind::NAMES),
                "parent": typed("string", "The handoff it follows from; for results, the task"),
                "tokens": typed("integer", ""),
                "cost": typed("string", "USD"),
            })
        },
        required: &["title", "body"],
        run: new,
    },
    Tool {
        name: "due",
        about: "Whether a handoff or a milestone is due. Give the facts that you know.",
        read_only: true,
        properties: || {
            json!({
                "exchanges": typed("integer", "Since the last handoff"),
                "debug_exchanges": typed("integer", "On an unresolved failure"),
                "irrelevant": typed("number", "Share of your context that is off the task, 0 to 1"),
                "segment_done": typed("boolean", "A piece of work is finished"),
            })
        },
        required: &[],
        run: due,
    },
    Tool {
        name: "items",
        about: "List open steps and blockers, or another kind. With action and ids, change items; drop retires one that no longer holds.",
        read_only: false,
        properties: || json!({ "kind": one_of(ItemKind::NAMES), "all": typed("boolean", "Closed ones too"), "action": one_of(Action::NAMES), "ids": strings("Item ids"), "why": typed("string", "") }),
        required: &[],
        run: items,
    },
    Tool {
        name: "search",
        about: "Ranked search of all handoffs, milestones and plans. Each hit has a ref for show.",
        read_only: true,
        properties: || json!({ "query": typed("string", ""), "limit": typed("integer", "Default 10") }),
        required: &["query"],
        run: |ws, args| {
            told(ops::search::run(
                ws,
                &ops::search::Request {
                    text: args.get("query")?,
                    kind: None,
                    since: None,
                    limit: args.get::<Option<usize>>("limit")?.unwrap_or(10),
                },
            ))
        },
    },
    Tool {
        name: "show",
        about: "One whole handoff or task, or a plan with the feedback to answer.",
        read_only: true,
        properties: || json!({ "ref": typed("string", "Number, id, item id, part of a name, or latest"), "plan": typed("string", "A plan's slug") }),
        required: &[],
        run: show,
    },
    Tool {
        name: "plan_submit",
        about: "Submit a plan for a person to review. Every fault is named at once.",
        read_only: false,
        properties: || json!({ "content": typed("string", "Markdown: # Title, then (by default) ## Goal, ## Steps, ## Acceptance Criteria, ## Dependencies"), "plan": typed("string", "The slug of the plan that this revises") }),
        required: &["content"],
        run: |ws, args| {
            told(ops::plan::review::submit(
                ws,
                &args.get::<String>("content")?,
                args.get::<Option<String>>("plan")?.as_deref(),
                None,
            ))
        },
    },
    Tool {
        name: "milestone",
        about: "Close the active handoffs into a summarised milestone, or list or show milestones.",
        read_only: false,
        properties: || json!({ "action": one_of(&["create", "list", "show"]), "name": typed("string", ""), "only": typed("string", "Handoff numbers, as 4-6,9"), "overview": typed("string", "") }),
        required: &["action"],
        run: milestone,
    },
];
