//! `resume`: the brief.

use super::report::Report;
use super::workspace::{Scope, Workspace};
use crate::brief::layout::{Fitted, Part};
use crate::brief::{Brief, Drift};
use crate::chain::Tasks;
use crate::git::history::{Since, Uncommitted};
use crate::model::error::{Code, Result};
use crate::model::handoff::{Handoff, HandoffView, Shelf};
use crate::model::settings::LEAST_BUDGET;
use crate::plan::view::PlanView;
use crate::store::files;
use crate::text::{paths, rank::Query, tokens};
use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub budget: Option<usize>,
    pub full: bool,
    /// A task to rank decisions and lessons by.
    pub focus: Option<String>,
}

#[derive(Serialize)]
pub struct Resumed {
    #[serde(flatten)]
    pub brief: Fitted,
    /// `None` with `--full`.
    budget: Option<usize>,
    latest: Option<HandoffView>,
    drift: Option<Drift>,
}

impl Report for Resumed {
    fn text(&self) -> String {
        self.brief.text.clone()
    }
}

/// The budget that was asked for, or the project's.
pub(super) fn budget(ws: &Workspace, asked: Option<usize>) -> Result<usize> {
    match asked.unwrap_or(ws.settings().brief.budget) {
        ..LEAST_BUDGET => {
            Code::Usage.fail(format!("the budget must be at least {LEAST_BUDGET} tokens"))
        }
        budget => Ok(budget.min(100_000_000)),
    }
}

/// How far HEAD has come since `handoff`.
pub(super) fn since(ws: &Workspace, handoff: &Handoff) -> Option<Since> {
    let repo = ws.project.repo.as_ref()?;
    let store = repo.relative(&ws.project.real_store).or(repo.relative(&ws.project.store))?;
    let paths = [&handoff.path, handoff.active_path()].map(|path| paths::join(&store, path));
    repo.since(
        &paths,
        handoff.doc.meta.commit.as_deref(),
        handoff.time.map(|time| time.timestamp()),
    )
}

pub(super) fn uncommitted(ws: &Workspace) -> Option<Vec<Uncommitted>> {
    let repo = ws.project.repo.as_ref()?;
    repo.uncommitted(
        repo.relative(&ws.project.path(ws.project.only_file.as_deref().unwrap_or_default()))
            .as_deref(),
    )
}

pub(super) fn drift(
    ws: &Workspace,
    lead: &Handoff,
    uncommitted: Vec<Uncommitted>,
) -> Option<Drift> {
    let repo = ws.project.repo.as_ref()?;
    let since = since(ws, lead);
    // Only a path that git knew counts as named, so that `and/or` is never reported as gone.
    let bases = since.iter().filter_map(|since| since.anchor.as_ref());
    let deleted = bases.flat_map(|anchor| repo.changed_since(anchor, "D")).chain(
        uncommitted.iter().filter(|change| change.deleted).map(|change| change.path.clone()),
    );
    let text = ws.text(lead).unwrap_or_default();
    let store = repo.relative(&ws.project.real_store).unwrap_or_default();
    let named = deleted.filter(|path| {
        (store.is_empty() || paths::inside(&store, path).is_none()) && paths::is_named(path, &text)
    });
    let mut gone: Vec<String> = named
        .chain(lead.doc.meta.files.iter().cloned())
        .filter(|path| !paths::escapes(path) && !files::exists(&repo.root.join(path)))
        .collect();
    gone.sort();
    gone.dedup();
    let commits = match since {
        Some(since) => (!since.commit_gone).then_some(since.commits),
        None => repo.head().is_none().then_some(0),
    };
    Some(Drift {
        commits,
        gone,
        uncommitted: uncommitted.into_iter().map(|change| change.path).collect(),
    })
}

/// What is going on outside the ledger: a compacted session, delegated tasks and plans.
/// The plans' views come with it, so that their files are read once.
pub(super) fn current(
    ws: &Workspace,
    shelf: &Shelf,
    lead: Option<&Handoff>,
) -> (Vec<Part>, Vec<PlanView>) {
    let tasks = Tasks::new(shelf);
    let plans: Vec<_> = super::plans::all(ws, shelf).iter().map(|plan| plan.view(&tasks)).collect();
    let parts = vec![
        super::snapshot::part(ws, lead),
        crate::brief::delegated(shelf, &tasks),
        crate::brief::plans(&plans),
    ];
    (parts, plans)
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Resumed> {
    let budget = budget(ws, request.budget)?;
    let focus = request
        .focus
        .as_ref()
        .map(|text| {
            Query::new(text).ok_or_else(|| Code::Usage.error("--for has no words to rank by"))
        })
        .transpose()?;
    let (shelf, uncommitted) = rayon::join(|| ws.load(Scope::All), || uncommitted(ws));
    let shelf = shelf?;
    let lead = ws.lead(&shelf);
    let (ledger, drift) = rayon::join(|| ws.ledger(&shelf), || drift(ws, lead?, uncommitted?));
    let (current, _) = current(ws, &shelf, lead);
    let brief = match request.full {
        true => full(ws, &shelf, &ledger, &current),
        false => Brief {
            shelf: &shelf,
            ledger: &ledger,
            lead,
            drift: drift.as_ref(),
            current,
            focus: focus.as_ref(),
            now: ws.now(),
            budget,
        }
        .fit(),
    };
    Ok(Resumed {
        brief,
        budget: (!request.full).then_some(budget),
        latest: lead.map(Handoff::view),
        drift,
    })
}

/// Every milestone's two files and every active handoff, then what is open today.
fn full(ws: &Workspace, shelf: &Shelf, ledger: &crate::ledger::Ledger, current: &[Part]) -> Fitted {
    let mut text = "# Project record\nA record of past work, oldest first; later items override earlier ones. Close one with `handoff done ID`.\n".to_owned();
    let milestones = shelf.milestones();
    let digests =
        milestones.iter().flat_map(|milestone| [milestone.summary, milestone.lessons]).flatten();
    for file in
        digests.chain(shelf.active().filter(|handoff| !handoff.doc.draft && !handoff.is_copy))
    {
        // The load has warned of a file that cannot be read.
        if let Ok(body) = ws.body(file) {
            text.push_str(&format!("\n---\nFile: {}\n\n{}\n", file.path, body));
        }
    }
    let pen = crate::brief::items::Pen { budget: usize::MAX };
    let open: String =
        ledger.open(shelf.latest()).iter().map(|entry| pen.line(entry).short + "\n").collect();
    text.push_str(&format!(
        "\n---\n# Open today\n\n{}",
        if open.is_empty() { "Nothing.\n" } else { &open }
    ));
    for part in current.iter().filter(|part| !part.lines.is_empty()) {
        text.extend(
            [part.heading.clone()]
                .into_iter()
                .chain(part.lines.iter().map(|line| format!("{}\n", line.short))),
        );
    }
    Fitted { tokens: tokens::estimate(&text), text, omitted: Vec::new(), sections: Vec::new() }
}
