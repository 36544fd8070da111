//! Makes the text of a new handoff.

use super::repo_facts::RepoFacts;
use super::{Workspace, history::MOST_FILES, measure::Measured, numbers::Counter};
use crate::config::template::Template;
use crate::document::{self, Roles};
use crate::domain::chain::{TaskState, Tasks, builder};
use crate::domain::check::hazards;
use crate::domain::ledger::{Ledger, record, refs};
use crate::domain::session::trail::Trail;
use crate::io::store::load;
use crate::model::Outcome;
use crate::model::front_writer::Writer;
use crate::model::{Catalog, Change, Code, Commit, Completes, FileKind, Kind, Result, StoreFile};
use crate::text::{clean, clip, secrets, slug::slug};
use jiff::Timestamp;
use rust_decimal::Decimal;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub title: String,
    /// Without one, the handoff is a draft made from the template.
    pub body: Option<String>,
    /// A session unless given.
    pub kind: Option<Kind>,
    /// A REF.
    pub parent: Option<String>,
    pub plan: Option<String>,
    /// For a task: what its agent sees before it loads the rest.
    pub summary: Option<String>,
    pub closes: Vec<String>,
    pub completes: Option<Completes>,
    /// For results; done unless given.
    pub outcome: Option<Outcome>,
    pub tags: Vec<String>,
    pub agent: Option<String>,
    pub task: Option<String>,
    /// Fills in what can be known of the session.
    pub transcript: Option<PathBuf>,
    /// Fills that in from a session's trail: the start of its id, which may be empty.
    pub from_session: Option<String>,
    pub tokens: Option<u64>,
    pub cost: Option<Decimal>,
}

/// A handoff that is ready to be written.
pub struct Prepared {
    pub handoff: StoreFile,
    pub change: Change,
    pub counter: Counter,
}

/// The ids of the work that `ids` name.
pub fn closing(ledger: &Ledger, ids: &[String]) -> Result<Vec<String>> {
    let whole = |id: &String| match ledger.find(id)?.item {
        item if item.work_kind().is_some() => Ok(item.id.to_string()),
        item => Code::Invalid.hinted(
            format!("{} is a {}, not work to close", item.id, item.kind),
            "`handoff drop` retires it",
        ),
    };
    ids.iter().map(whole).collect()
}

/// The id of the parent. Results need one, and it has to be a task.
pub fn parent(ws: &Workspace, catalog: &Catalog, request: &Request) -> Result<Option<String>> {
    let parent =
        request.parent.as_ref().map(|reference| refs::handoff(catalog, reference)).transpose()?;
    match (request.kind, parent, parent.and_then(|parent| Tasks::new(catalog).state(parent))) {
        (kind, ..) if kind != Some(Kind::Results) && request.outcome.is_some() => {
            return Code::Usage
                .fail("only results have an outcome; add --kind results --parent TASK");
        }
        (Some(Kind::Results), None, _) => {
            return Code::Usage.fail("results need --parent, the task that they report on");
        }
        (Some(Kind::Results), Some(parent), None) => {
            let cause = format!("{} is not a task, so it has no results", parent.path);
            return Code::Invalid.hinted(cause, "`handoff list` marks the tasks");
        }
        (_, Some(parent), Some(TaskState::Withdrawn)) => {
            ws.warn(format!("the task {} was withdrawn", parent.path))
        }
        _ => {}
    }
    Ok(parent.map(|parent| parent.doc.id.clone()))
}

/// The stated summary, cut to the length that `spawn` allows.
pub fn summary(ws: &Workspace, request: &Request) -> Option<String> {
    let (stated, most) = (
        clean::one_line(&secrets::mask(request.summary.as_ref()?)),
        ws.settings().spawn.summary_chars,
    );
    if stated.chars().count() > most {
        ws.warn(format!("the summary was cut to {most} characters; the rest belongs in the body"));
    }
    Some(clip::at_most(&stated, most))
}

/// Whole seconds, unless that would not put it after the newest handoff or record.
pub fn creation_time(now: Timestamp, catalog: &Catalog) -> Timestamp {
    let second = Timestamp::from_second(now.as_second()).unwrap_or(now);
    let crowded = catalog
        .files()
        .filter_map(|handoff| handoff.time)
        .any(|time| (second..=now).contains(&time.timestamp()));
    if crowded { now } else { second }
}

/// The commits as comments, which leave a draft a draft.
pub fn commit_hints(commits: &[Commit]) -> String {
    let hint = |commit: &Commit| format!("<!-- {} -->", commit.line().replace("-->", "-- >"));
    commits.iter().rev().map(hint).collect::<Vec<_>>().join("\n")
}

pub fn prepare(
    ws: &Workspace,
    catalog: &Catalog,
    ledger: &Ledger,
    request: &Request,
    facts: RepoFacts,
    (measured, trail): (Option<&Measured>, Option<&Trail>),
) -> Result<Prepared> {
    let RepoFacts { previous, branch, commit, files, commits, mut counter } = facts;
    let title = secrets::mask(request.title.trim());
    if clean::one_line(&title).is_empty() || title.len() > 4000 {
        return Code::Invalid.fail("the title must be a few words on what the handoff is about");
    }
    if request.body.as_ref().is_some_and(|body| body.trim().is_empty()) {
        return Code::Invalid.hinted(
            "the body is empty",
            "give it some text, or leave it out to get a template to fill in",
        );
    }
    let closes = closing(ledger, &request.closes)?;
    // The text finds an item again if its id should change.
    let closed = Vec::from_iter(
        closes
            .iter()
            .flat_map(|id| ledger.find(id))
            .map(|entry| format!("{}: {}", entry.item.id, entry.item.short(200))),
    );
    let (kind, parent, summary) = (
        request.kind.unwrap_or(Kind::Session),
        parent(ws, catalog, request)?,
        summary(ws, request),
    );
    let account = measured.map(|measured| measured.account(previous, &ws.project.root));
    let (tokens, cost) = account.as_ref().map(|account| account.spent()).unwrap_or_default();
    let outline = account.map(|account| account.outline()).or(trail.map(Trail::outline));
    let is_filled_in = outline.is_some();
    let body = match &request.body {
        Some(body) => body.clone(),
        None => {
            let mut open = ledger.open(previous);
            open.retain(|entry| {
                entry.confirmed
                    && request.task.as_deref().is_none_or(|task| {
                        entry.source.line_of_work().is_none_or(|line| line == task)
                    })
                    && !closes.iter().any(|id| id == entry.item.id.as_str())
            });
            let mut values = vec![
                ("title", clean::one_line(&title)),
                ("carried", record::carried_over(&open)),
                ("commits", commit_hints(&commits)),
            ];
            values.extend(outline.into_iter().flat_map(|outline| outline.sections()));
            let template = match kind {
                _ if is_filled_in => Template::TRANSCRIPT,
                Kind::Session => Template::SESSION,
                Kind::Task => Template::TASK,
                Kind::Builder => Template::BUILDER,
                Kind::Results => Template::RESULTS,
            };
            ws.project.templates()?.render(template, &values)?
        }
    };
    let path = counter.take(&slug(&title, "handoff")).1 + ".md";
    let (id, now) = (ws.new_id(), ws.now());
    // What was read in place so far would otherwise be forgotten once the store has a handoff.
    let is_first =
        catalog.handoffs.iter().all(|handoff| handoff.doc.draft || handoff.path.starts_with("../"));
    let continues =
        if is_first { crate::io::store::in_place::find(&ws.project) } else { Vec::new() };
    let compose = |blank: Option<String>| {
        let front = Writer::new(&id, Some(&title), creation_time(now, catalog))
            .raw("kind", Some(kind))
            .text("parent", parent.as_deref())
            .text("plan", request.plan.as_deref())
            .text("summary", summary.as_deref())
            .text("branch", branch.as_deref())
            .text("commit", commit.as_deref())
            .list("files", &files[..files.len().min(MOST_FILES)])
            .raw("files_count", (files.len() > MOST_FILES).then_some(files.len()))
            .text("agent", request.agent.as_deref())
            .list("tags", &request.tags)
            .text("task", request.task.as_deref())
            .raw("completes", request.completes)
            .raw("outcome", request.outcome)
            .list("closes", &closes)
            .rows("closed", closed.iter().map(|text| crate::model::front_writer::quote(text)))
            .list("continues", &continues)
            .raw("tokens", request.tokens.or(tokens))
            .text("cost", request.cost.or(cost).map(|cost| cost.to_string()).as_deref())
            .raw("blank", blank);
        front.finish() + &body
    };
    let roles = Roles::new(&ws.settings().headings);
    let parse = |text: &str| document::parse(&path, text.as_bytes(), &roles);
    let mut text = compose(None);
    // A project's template may hold text of its own, which would look like a written handoff.
    if request.body.is_none() && !is_filled_in && !parse(&text).draft {
        text = compose(Some(document::blank_hash(&body)));
    }
    for flaw in hazards::secrets(&text) {
        ws.warn(format!("{}:{}: {}", ws.shown_in_store(&path), flaw.line, flaw.message));
    }
    if let Some(missing @ [_, ..]) = (kind == Kind::Builder && request.body.is_some())
        .then(|| builder::missing(&body.replace("\r\n", "\n")))
        .as_deref()
    {
        ws.warn(format!(
            "{} lacks these sections: {}",
            ws.shown_in_store(&path),
            missing.join(", ")
        ));
    }
    let handoff = load::handoff(path.clone(), FileKind::Handoff, parse(&text), now);
    Ok(Prepared { change: Change::create(ws.project.path(&path), text), handoff, counter })
}
