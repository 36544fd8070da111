//! The commands that change a plan. Each adds one record, under the lock, so of two at the same
//! moment the second finds the state that the first left.

use crate::config::{settings::Trigger, template::Template};
use crate::document::front_matter;
use crate::domain::chain::{TaskState, Tasks};
use crate::domain::plan::{DRAFT_FILE, Move, Plan, PlanState, schema};
use crate::domain::{check::hazards, ledger, plan::record::Record, plan::view::PlanView};
use crate::io::store::files;
use crate::model::name::PLANS_FOLDER;
use crate::model::{
    Action, Catalog, Change, ChangeSet, Code, HandoffView, Kind, Result, front_writer,
};
use crate::ops::{generate, generate::View, report::Report};
use crate::text::paths::for_shell;
use crate::text::{clean, encoding, secrets, slug::slug};
use crate::workspace::repo_facts::RepoFacts;
use crate::workspace::{Scope, Workspace, Writer, applied::Applied, compose, plans};
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
pub struct Moved {
    plan: PlanView,
    /// The task that the move created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<HandoffView>,
    #[serde(flatten)]
    pub applied: Applied,
    /// From `plan new`: the file to write the plan in.
    #[serde(skip)]
    draft: Option<String>,
}

impl Report for Moved {
    fn text(&self) -> String {
        self.draft.as_ref().map_or_else(
            || format!("{}{}\n", self.applied.tense("", "Would be: "), self.plan.line()),
            |draft| format!("{draft}\n"),
        )
    }

    fn advice(&self) -> String {
        let slug = for_shell(&self.plan.slug);
        match (self.plan.state, &self.plan.implementation, &self.draft) {
            _ if self.applied.dry_run => self.applied.lines(),
            (_, _, Some(draft)) => format!(
                "Write the plan there, or give an agent `handoff plan prompt {slug}`. Then run `handoff plan submit {}`.\n",
                for_shell(draft)
            ),
            (PlanState::Planning, ..) => {
                format!("`handoff plan prompt {slug}` gives the planner the feedback.\n")
            }
            (PlanState::AwaitingApproval, ..) => {
                format!("A reviewer reads it with `handoff plan show {slug}`.\n")
            }
            (PlanState::Approved, ..) => format!(
                "Do the work yourself, or create its task with `handoff plan start {slug}`.\n"
            ),
            (PlanState::Implementation, Some(id), _) => {
                format!("Give the builder `handoff load {id}`.\n")
            }
            _ => String::new(),
        }
    }
}

/// Adds `record` to the plan, and writes it with `changes` and the plan's page.
fn commit(
    ws: &Workspace,
    writer: &Writer,
    mut plan: Plan,
    record: Record,
    tasks: &Tasks,
    mut changes: Vec<Change>,
) -> Result<Moved> {
    let record = plan.add(record).clone();
    changes.push(Change::create(ws.project.path(&plan.path(&record.file_name())), record.text()));
    changes.extend(plans::refresh(ws, &plan, tasks)?);
    let attributes = ws.project.path(&format!("{PLANS_FOLDER}/.gitattributes"));
    if !files::exists(&attributes) {
        changes.push(Change::create(attributes, "# Derived, so it must not stop a merge. `handoff check --fix` writes it again.\nPLAN.md merge=union\n"));
    }
    let applied =
        writer.apply(ChangeSet::new(format!("handoff plan {}", record.action), changes))?;
    Ok(Moved { plan: plan.view(tasks), handoff: None, applied, draft: None })
}

/// The slug is a folder's whole name, and Windows keeps some names for devices.
fn folder_name(title: &str) -> String {
    let slug = slug(title, "plan");
    if crate::text::is_one_of(
        slug.trim_end_matches(|c: char| c.is_ascii_digit()),
        "con|prn|aux|nul|com|lpt",
    ) {
        format!("{slug}-plan")
    } else {
        slug
    }
}

pub fn new(ws: &Workspace, title: &str) -> Result<Moved> {
    let title = clean::one_line(&secrets::mask(title));
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let plan = Plan::new(&folder_name(&title));
    if title.is_empty() {
        return Code::Invalid.fail("the title must be a few words on what the plan is for");
    } else if plans::named(ws, &catalog, &plan.slug).is_some() {
        return Code::Conflict.hinted(
            format!("there is a plan `{0}` already", plan.slug),
            format!("see `handoff plan show {0}`, or choose another title", plan.slug),
        );
    }
    let sections = ws.settings().plan.sections.join("\n");
    let (draft, text) = (
        plan.path(DRAFT_FILE),
        ws.project
            .templates()?
            .render(Template::PLAN, &[("title", title.clone()), ("sections", sections)])?,
    );
    let record = Record { title: Some(title), ..Record::new(ws.new_id(), ws.now(), Move::New) };
    let moved = commit(
        ws,
        &writer,
        plan,
        record,
        &Tasks::new(&catalog),
        vec![Change::create(ws.project.path(&draft), text)],
    )?;
    Ok(Moved { draft: Some(ws.shown_in_store(&draft)), ..moved })
}

/// The plan is `named`; or else the one whose folder holds `file`, or the one that the title names.
pub fn submit(
    ws: &Workspace,
    text: &str,
    named: Option<&str>,
    file: Option<&Path>,
) -> Result<Moved> {
    let text = encoding::text_of(text.as_bytes());
    let title = schema::check(&text, &ws.settings().plan.sections).map_err(|faults| {
        Code::Invalid.error(format!(
            "{} is not accepted:\n  {}",
            file.map_or("the plan".into(), Path::to_string_lossy),
            faults.join("\n  ")
        ))
    })?;
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let tasks = Tasks::new(&catalog);
    let folder = file.and_then(|file| {
        Some(
            files::real(&ws.typed(file))
                .parent()?
                .strip_prefix(ws.project.path(PLANS_FOLDER))
                .ok()?
                .to_str()?
                .to_owned(),
        )
    });
    let slug = folder_name(
        named.or(folder.as_deref().filter(|folder| !folder.is_empty())).unwrap_or(&title),
    );
    let mut plan = plans::named(ws, &catalog, &slug).unwrap_or_else(|| Plan::new(&slug));
    plan.allow(Move::Submit, &tasks)?;
    let version = plan.versions.keys().copied().chain(plan.version()).max().unwrap_or(0) + 1;
    let file = front_writer::Writer::new(&ws.new_id(), Some(&title), ws.now())
        .text("plan", Some(&slug))
        .raw("version", Some(version))
        .finish()
        + &text;
    let path = plan.version_path(version);
    hazards::secrets(&file).iter().for_each(|flaw| {
        ws.warn(format!("{}:{}: {}", ws.shown_in_store(&path), flaw.line, flaw.message))
    });
    let record = Record {
        title: Some(title),
        version: Some(version),
        ..Record::new(ws.new_id(), ws.now(), Move::Submit).of_text(&text)
    };
    let mut changes = Vec::from_iter(withdraw(ws, &plan, &tasks, "the plan was submitted again"));
    changes.push(Change::create(ws.project.path(&path), file));
    plan.versions.insert(version, text);
    commit(ws, &writer, plan, record, &tasks, changes)
}

/// A ledger record that withdraws the plan's pending tasks, if it has any.
fn withdraw(ws: &Workspace, plan: &Plan, tasks: &Tasks, why: &str) -> Option<Change> {
    let pending = plan
        .heads()
        .into_iter()
        .filter_map(|head| head.implementation.clone())
        .filter(|id| tasks.state_of(id) == TaskState::Pending);
    use ledger::record::{Record, Target};
    let text = format!("The task for the plan {}", plan.slug);
    let targets: Vec<Target> = pending.map(|id| Target::new(id, &text)).collect();
    ws.record(&Record { why: Some(why), ..Record::new(Action::Drop, ws.now()) }, &targets).pop()
}

fn implementation(ws: &Workspace, catalog: &Catalog, plan: &Plan) -> Result<compose::Prepared> {
    let values = [
        ("slug", plan.slug.clone()),
        ("version", plan.version().unwrap_or_default().to_string()),
        (
            "plan",
            secrets::mask(front_matter::body(plan.text().unwrap_or_default()).trim()).into_owned(),
        ),
    ];
    let body = ws.project.templates()?.render(Template::IMPLEMENTATION, &values)?;
    let request = compose::Request {
        title: format!("Implement {}", plan.title()),
        body: Some(body),
        kind: Some(Kind::Task),
        plan: Some(plan.slug.clone()),
        ..Default::default()
    };
    let facts = RepoFacts::find(ws, catalog);
    compose::prepare(ws, catalog, &ws.ledger(catalog), &request, facts, (None, None))
}

/// A reviewer's decision.
#[derive(Clone, Debug)]
pub enum Review {
    Approve { manual: bool },
    Start,
    Revise(String),
    Reject(String),
    Rollback(String),
}

/// `seen` is the version that the reviewer read, where that is known; 0 is before the first.
pub fn review(ws: &Workspace, slug: &str, review: &Review, seen: Option<u32>) -> Result<Moved> {
    let (action, feedback) = match review {
        Review::Approve { .. } => (Move::Approve, None),
        Review::Start => (Move::Start, None),
        Review::Revise(feedback) => (Move::Revise, Some(feedback.trim())),
        Review::Reject(feedback) => (Move::Reject, Some(feedback.trim())),
        Review::Rollback(feedback) => (Move::Rollback, Some(feedback.trim())),
    };
    if feedback == Some("") {
        return Code::Invalid.hinted(
            "the feedback is empty",
            "say what is wrong, so that the next plan can answer it",
        );
    }
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let (plan, tasks) = (plans::find(ws, &catalog, slug)?, Tasks::new(&catalog));
    let version = plan.version().unwrap_or(0);
    if let Some(seen) = seen.filter(|seen| *seen != version) {
        let cause = format!("you read version {seen}, and the plan is now at version {version}");
        return Code::Conflict.hinted(cause, "read that one first");
    }
    plan.allow(action, &tasks)?;
    let mut record = Record {
        version: plan.version(),
        feedback: secrets::mask(feedback.unwrap_or_default()).into_owned(),
        ..Record::new(ws.new_id(), ws.now(), action)
    };
    if feedback.is_none() {
        if let Some(version) = plan.version().filter(|version| plan.edited().contains(version)) {
            return Code::Conflict
                .fail(format!("cannot {action} the plan {slug}: {}", plan.edit_warning(version)));
        }
        record = plan.text().into_iter().fold(record, Record::of_text);
    }
    let mut changes = Vec::from_iter(withdraw(
        ws,
        &plan,
        &tasks,
        feedback.unwrap_or("the plan was reviewed again"),
    ));
    let task = matches!(review, Review::Start | Review::Approve { manual: false })
        .then(|| implementation(ws, &catalog, &plan))
        .transpose()?;
    record.implementation = task.as_ref().map(|task| task.handoff.doc.id.clone());
    changes.extend(task.as_ref().map(|task| task.change.clone()));
    let moved = commit(ws, &writer, plan, record, &tasks, changes)?;
    task.iter().for_each(|task| task.counter.remember(ws));
    drop(writer);
    if action == Move::Approve {
        generate::automatic(
            ws,
            Trigger::PlanApprove,
            moved.plan.implementation.clone().map_or(View::Session, View::Task),
        );
    }
    Ok(Moved { handoff: task.map(|task| task.handoff.view()), ..moved })
}
