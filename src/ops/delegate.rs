//! `spawn`, `load` and `chain`.

use super::{new, new::Created, report::Report};
use crate::config::template::Template;
use crate::domain::chain::{self, TaskState, Tasks};
use crate::domain::{brief, chain::tree::Tree, ledger::refs};
use crate::model::{HandoffView, Kind, Result};
use crate::model::{Outcome, StoreFile};
use crate::text::clip;
use crate::workspace::{Scope, Workspace, recalling};
use serde::Serialize;

#[derive(Serialize)]
pub struct Spawned {
    #[serde(flatten)]
    created: Created,
    summary: String,
    /// The command that gives the child its context.
    pointer: String,
}

pub fn spawn(ws: &Workspace, request: &new::Request) -> Result<Spawned> {
    let created = new::run(ws, request)?;
    let gist = if created.gist.is_empty() { &created.handoff.title } else { &created.gist };
    Ok(Spawned {
        summary: crate::text::clean::defused(&clip::at_most(
            gist,
            ws.settings().spawn.summary_chars,
        )),
        pointer: format!("handoff load {}", created.handoff.id),
        created,
    })
}

impl Report for Spawned {
    fn text(&self) -> String {
        format!("{}\n\nFor the full context, run: {}\n", self.summary, self.pointer)
    }

    fn advice(&self) -> String {
        match (self.created.applied.dry_run, self.created.handoff.draft) {
            (true, _) => self.created.advice(),
            (_, true) => format!("Fill in {} before you pass this on.\n", self.created.file),
            _ => format!(
                "Stored as {}. Pass the lines above to the other agent.\n",
                self.created.file
            ),
        }
    }
}

#[derive(Serialize)]
pub struct Loaded {
    handoff: HandoffView,
    /// From the root down.
    ancestors: Vec<HandoffView>,
    text: String,
}

pub fn load(ws: &Workspace, reference: &str) -> Result<Loaded> {
    let catalog = ws.load(Scope::All)?;
    let handoff = refs::handoff(&catalog, reference)?;
    let mut lineage = chain::lineage(&catalog, handoff)?;
    chain::check_whole(&lineage)?;
    lineage.pop();
    let state = Tasks::new(&catalog).state(handoff);
    if let Some(state) = state.filter(|state| *state != TaskState::Pending) {
        ws.warn(format!(
            "this task is {state}; see `handoff chain {}` before you work on it",
            handoff.doc.id
        ));
    }
    let ancestors = lineage.iter().map(|ancestor| {
        format!("- {}\n", brief::mention(ancestor, ws.settings().spawn.summary_chars))
    });
    let flag = |set: bool| if set { "yes" } else { "" }.to_owned();
    let is_hint = |line: &str| line.starts_with("<!--") && line.trim_end().ends_with("-->");
    let mut fenced = false;
    let body = ws.body(handoff)?;
    let context = body.split_inclusive('\n').filter(|line| {
        fenced ^= line.trim_start().starts_with("```");
        fenced || !is_hint(line)
    });
    let mut context: String = context.collect();
    let is_try = |other: &&StoreFile| {
        other.doc.meta.parent.as_ref() == Some(&handoff.doc.id) && !other.is_copy
    };
    for (results, outcome) in catalog
        .handoffs
        .iter()
        .filter(is_try)
        .filter_map(|results| Some((results, results.doc.outcome()?)))
    {
        if outcome != Outcome::Done {
            context += &format!(
                "\n\nAn earlier try ({outcome}): {}",
                brief::mention(results, ws.settings().spawn.summary_chars)
            );
        }
    }
    if state.is_some() {
        let task = format!("{} {} {context}", handoff.doc.title, handoff.doc.gist());
        let memory = recalling::for_delegate(ws, &catalog, &task, &context)?;
        context = if memory.is_empty() {
            context
        } else {
            format!("{}\n{}", context.trim_end(), memory.trim_end())
        };
    }
    let values = [
        ("id", crate::text::paths::for_shell(&handoff.doc.id)),
        ("title", handoff.doc.title.clone()),
        ("ancestors", ancestors.collect()),
        ("context", context),
        ("builder", flag(handoff.doc.kind() == Kind::Builder)),
        ("task", flag(state.is_some())),
    ];
    let text =
        crate::text::clean::defused(&ws.project.templates()?.render(Template::LOAD, &values)?);
    Ok(Loaded {
        handoff: handoff.view(),
        ancestors: lineage.iter().map(|ancestor| ancestor.view()).collect(),
        text,
    })
}

impl Report for Loaded {
    fn text(&self) -> String {
        self.text.clone()
    }
}

#[derive(Serialize)]
pub struct Chained {
    #[serde(flatten)]
    tree: Tree,
    #[serde(skip_serializing_if = "Option::is_none")]
    mermaid: Option<String>,
}

pub fn chain(ws: &Workspace, reference: &str, mermaid: bool) -> Result<Chained> {
    let catalog = ws.load(Scope::All)?;
    let handoff = refs::handoff(&catalog, reference)?;
    let tree = Tree::new(
        &chain::tree::Forest::new(&catalog),
        chain::lineage(&catalog, handoff)?.first().unwrap_or(&handoff),
    );
    Ok(Chained { mermaid: mermaid.then(|| tree.mermaid()), tree })
}

impl Report for Chained {
    fn text(&self) -> String {
        self.mermaid.clone().unwrap_or_else(|| self.tree.text())
    }
}
