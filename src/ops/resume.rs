//! `resume`: the brief.

use super::report::Report;
use super::workspace::{Scope, Workspace};
use crate::brief::layout::{Fitted, Part};
use crate::brief::since::{Drift, Elsewhere};
use crate::brief::{self, Brief};
use crate::chain::Tasks;
use crate::document::Roles;
use crate::git::history::{Since, Uncommitted};
use crate::model::commit::Commit;
use crate::model::document::FlawKind;
use crate::model::error::{Code, Result};
use crate::model::handoff::{Handoff, HandoffView, Shape, Shelf};
use crate::model::name::{self, FileKind};
use crate::model::settings::LEAST_BUDGET;
use crate::plan::view::PlanView;
use crate::store::files;
use crate::store::scan;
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
    // A file such as `HANDOFF.md` is written again by every session.
    let is_rewritten = handoff.shape != Shape::Single
        || (handoff.doc.meta.format.is_none()
            && handoff.is_active()
            && name::may_roll(&handoff.path));
    if let Some(since) = is_rewritten.then(|| repo.since_last_change(&paths[..1])).flatten() {
        return Some(since);
    }
    repo.since(
        &paths,
        handoff.doc.meta.commit.as_deref(),
        handoff.time.map(|time| time.timestamp()),
    )
}

/// The newest of the commits that `handoff` says nothing of.
pub(super) fn later_commits(ws: &Workspace, handoff: &Handoff, since: &Since) -> Vec<Commit> {
    const MOST: usize = 12;
    let Some(repo) = &ws.project.repo else { return Vec::new() };
    let Some(anchor) = &since.anchor else { return repo.commits("HEAD", MOST) };
    // The next session may have committed the handoff together with its own work.
    let meta = &handoff.doc.meta;
    let store = repo.relative(&ws.project.real_store).unwrap_or_default();
    let is_new =
        |path: &String| paths::inside(&store, path).is_none() && !meta.files.contains(path);
    let brought_more = meta.format.is_some()
        && !since.commit_gone
        && meta.files.len() < super::new::MOST_FILES
        && meta.commit.as_ref().is_some_and(|commit| !anchor.starts_with(commit))
        && repo.files_of(anchor).iter().any(is_new);
    match since.commits + usize::from(brought_more) {
        0 => Vec::new(),
        count => repo.commits("HEAD", count.min(MOST)),
    }
}

/// The handoffs that only other branches and work trees have.
fn elsewhere(ws: &Workspace, shelf: &Shelf) -> Vec<Elsewhere> {
    let Some((repo, folder)) = ws.project.store_in_git().filter(|_| ws.project.only_file.is_none())
    else {
        return Vec::new();
    };
    let on_branches =
        repo.added_on_other_branches(&folder).into_iter().filter_map(|(branch, path)| {
            Some((format!("branch {branch}"), paths::inside(&folder, &path)?.to_owned()))
        });
    let in_trees = scan::in_other_worktrees(&ws.project)
        .into_iter()
        .map(|(tree, path)| (format!("work tree {}", ws.shown(&tree)), path));
    let mut found: Vec<(String, String)> = on_branches.chain(in_trees).collect();
    found.retain(|(_, path)| FileKind::of(path) == Some(FileKind::Handoff));
    if found.is_empty() {
        return Vec::new();
    }
    let mut known: rustc_hash::FxHashSet<&str> =
        shelf.handoffs.iter().map(|handoff| name::slug_of(handoff.stem())).collect();
    let mut all: Vec<Elsewhere> = Vec::new();
    for (place, path) in
        found.iter().filter(|(_, path)| known.insert(name::slug_of(paths::stem(path))))
    {
        match all.iter_mut().find(|other| other.place == *place) {
            Some(same) => same.files.push(path.clone()),
            None => all.push(Elsewhere { place: place.clone(), files: vec![path.clone()] }),
        }
    }
    all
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
    shelf: &Shelf,
    lead: &Handoff,
    mut uncommitted: Vec<Uncommitted>,
) -> Option<Drift> {
    let repo = ws.project.repo.as_ref()?;
    let (since, elsewhere) = rayon::join(|| since(ws, lead), || elsewhere(ws, shelf));
    let log = since.as_ref().map(|since| later_commits(ws, lead, since)).unwrap_or_default();
    let meta = &lead.doc.meta;
    let is_merged = meta.format.is_some()
        && meta.commit.is_some()
        && since.as_ref().is_some_and(|since| !since.commit_gone);
    let merged = meta.branch.clone().filter(|own| {
        is_merged
            && ws.side_branch().is_none()
            && repo.branch().is_some_and(|branch| branch != *own)
            && repo.has_merged(own)
    });
    let in_place: Vec<String> = shelf
        .handoffs
        .iter()
        .filter(|file| file.path.starts_with("../"))
        .filter_map(|file| repo.relative(&ws.project.path(&file.path)))
        .collect();
    uncommitted.retain(|change| !in_place.contains(&change.path));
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
        log,
        merged,
        elsewhere,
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

/// The leading files with their text. The load has warned of one that cannot be read.
fn leading<'a>(
    ws: &Workspace,
    shelf: &'a Shelf,
    lead: Option<&'a Handoff>,
) -> Vec<(&'a Handoff, String)> {
    let text = |file: &Handoff| {
        ws.quotable(file).ok().filter(|_| !file.doc.has_flaw(FlawKind::Unreadable))
    };
    lead.into_iter()
        .flat_map(|lead| brief::leading_files(shelf, lead))
        .map(|file| (file, text(file).unwrap_or_default()))
        .collect()
}

/// Says so if a milestone is due.
fn due(ws: &Workspace, shelf: &Shelf) -> Vec<String> {
    let verdict = ws
        .side_branch()
        .is_none()
        .then(|| super::due::backlog(ws, shelf).verdict(&ws.settings().milestone));
    Vec::from_iter(
        verdict.filter(|verdict| verdict.due).and_then(|verdict| verdict.sentence("milestone")),
    )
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
    let lead =
        request.focus.as_ref().and_then(|text| shelf.leading_for(text)).or_else(|| ws.lead(&shelf));
    let branch = ws.project.repo.as_ref().and_then(|repo| repo.branch());
    let (ledger, drift) =
        rayon::join(|| ws.ledger(&shelf), || drift(ws, &shelf, lead?, uncommitted?));
    let (current, _) = current(ws, &shelf, lead);
    let brief = match request.full {
        true => full(ws, &shelf, &ledger, &current),
        false => Brief {
            shelf: &shelf,
            ledger: &ledger,
            lead,
            drift: drift.as_ref(),
            branch: branch.as_deref(),
            current,
            exists: &|path| ws.has_file(path),
            focus: focus.as_ref(),
            now: ws.now(),
            budget,
        }
        .fit(
            &leading(ws, &shelf, lead),
            &Roles::new(&ws.settings().headings),
            &due(ws, &shelf),
        ),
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
    let pen = crate::brief::items::Pen { budget: usize::MAX, branch: None };
    let (open, unconfirmed): (Vec<_>, Vec<_>) =
        ledger.open(shelf.latest()).into_iter().partition(|entry| entry.confirmed);
    let lines = |entries: &[&crate::ledger::Entry]| {
        entries.iter().map(|entry| pen.line(entry).short + "\n").collect::<String>()
    };
    text.push_str(&format!(
        "\n---\n# Open today\n\n{}",
        if open.is_empty() { "Nothing.\n".to_owned() } else { lines(&open) }
    ));
    for part in current.iter().filter(|part| !part.lines.is_empty()) {
        text.extend(
            [part.heading.clone()]
                .into_iter()
                .chain(part.lines.iter().map(|line| format!("{}\n", line.short))),
        );
    }
    if !unconfirmed.is_empty() {
        text.push_str(&format!("\n## Unconfirmed\n{}", lines(&unconfirmed)));
    }
    Fitted { tokens: tokens::estimate(&text), text, omitted: Vec::new(), sections: Vec::new() }
}
