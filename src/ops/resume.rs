//! `resume`: the brief.

use super::report::Report;
use crate::document::{Roles, front_matter};
use crate::domain::brief::layout::{Fitted, Part};
use crate::domain::brief::since::Drift;
use crate::domain::brief::{self, Brief};
use crate::domain::{ledger::Ledger, ledger::story, recall::find::Bar};
use crate::io::git::{history::Uncommitted, together};
use crate::model::{Catalog, Code, FlawKind, HandoffView, Result, StoreFile};
use crate::text::{clean, rank::Query, tokens};
use crate::workspace::briefing::{budget, current};
use crate::workspace::history::{drift, uncommitted};
use crate::workspace::{Scope, Workspace, verdicts};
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

/// The leading files with their text. The load has warned of one that cannot be read.
fn leading<'a>(
    ws: &Workspace,
    catalog: &'a Catalog,
    lead: Option<&'a StoreFile>,
) -> Vec<(&'a StoreFile, String)> {
    let text = |file: &StoreFile| {
        ws.quotable(file).ok().filter(|_| !file.doc.has_flaw(FlawKind::Unreadable))
    };
    lead.into_iter()
        .flat_map(|lead| brief::leading_files(catalog, lead))
        .map(|file| (file, text(file).unwrap_or_default()))
        .collect()
}

/// Says so if a milestone is due.
fn due(ws: &Workspace, catalog: &Catalog) -> Vec<String> {
    let verdict = ws
        .side_branch()
        .is_none()
        .then(|| verdicts::backlog(ws, catalog).verdict(&ws.settings().milestone));
    Vec::from_iter(
        verdict.filter(|verdict| verdict.due).and_then(|verdict| verdict.sentence("milestone")),
    )
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Resumed> {
    // A bad request is reported before anything about the store.
    budget(ws, request.budget)?;
    let (uncommitted, catalog) = together(|| uncommitted(ws), || ws.load(Scope::All));
    of(ws, request, &catalog?, None, uncommitted)
}

/// The brief of a store that is loaded already, and whose ledger may be `known`.
pub fn of(
    ws: &Workspace,
    request: &Request,
    catalog: &Catalog,
    known: Option<&Ledger>,
    uncommitted: Option<Vec<Uncommitted>>,
) -> Result<Resumed> {
    let budget = budget(ws, request.budget)?;
    let focus = request
        .focus
        .as_ref()
        .map(|text| {
            Query::new(text).ok_or_else(|| Code::Usage.error("--for has no words to rank by"))
        })
        .transpose()?;
    let lead = request
        .focus
        .as_ref()
        .and_then(|text| catalog.leading_for(text))
        .or_else(|| ws.lead(catalog));
    let branch = ws.project.repo.as_ref().and_then(|repo| repo.branch());
    let own = std::cell::OnceCell::new();
    let ((drift, due), ledger) = together(
        || {
            (
                lead.zip(uncommitted).and_then(|(lead, changes)| drift(ws, catalog, lead, changes)),
                due(ws, catalog),
            )
        },
        || known.unwrap_or_else(|| own.get_or_init(|| ws.ledger(catalog))),
    );
    let (current, _) = current(ws, catalog);
    let recall = |task: &String| ws.recall((task, &[]), Bar::Asked, budget / 4, &|_| true);
    let recalled = request.focus.as_ref().map(recall).transpose()?.unwrap_or_default();
    let brief = match request.full {
        true => full(ws, catalog, ledger, &current),
        false => Brief {
            catalog,
            ledger,
            lead,
            drift: drift.as_ref(),
            branch: branch.as_deref(),
            current,
            exists: &|path| ws.has_file(path),
            focus: focus.as_ref(),
            recalled: &recalled,
            now: ws.now(),
            budget,
        }
        .fit(&leading(ws, catalog, lead), &Roles::new(&ws.settings().headings), &due),
    };
    Ok(Resumed {
        brief,
        budget: (!request.full).then_some(budget),
        latest: lead.map(StoreFile::view),
        drift,
    })
}

/// Every milestone's two files and every active handoff, then what is open today.
fn full(ws: &Workspace, catalog: &Catalog, ledger: &Ledger, current: &[Part]) -> Fitted {
    let mut text = "# Project record\nA record of past work, oldest first; later items override earlier ones. Close one with `handoff done ID`.\n".to_owned();
    let milestones = catalog.milestones();
    let milestone_files =
        milestones.iter().flat_map(|milestone| [milestone.summary, milestone.lessons]).flatten();
    for file in milestone_files
        .chain(catalog.active().filter(|handoff| !handoff.doc.draft && !handoff.is_copy))
    {
        // The load has warned of a file that cannot be read.
        if let Ok(own) = ws.quotable(file) {
            let marked = story::marked(ledger, file, &own);
            let body = clean::single_blank_lines(front_matter::body(&marked).trim());
            text.push_str(&format!("\n---\nFile: {}\n\n{}\n", file.path, body));
        }
    }
    let style = crate::domain::brief::items::LineStyle { budget: usize::MAX, branch: None };
    let (open, unconfirmed): (Vec<_>, Vec<_>) =
        ledger.open(catalog.latest()).into_iter().partition(|entry| entry.confirmed);
    let lines = |entries: &[&crate::domain::ledger::Entry]| {
        entries.iter().map(|entry| style.line(entry).short + "\n").collect::<String>()
    };
    let notes: Vec<_> = catalog
        .notes()
        .flat_map(|note| ledger.of(note))
        .filter(|entry| entry.is_live() && !entry.is_open())
        .collect();
    if !notes.is_empty() {
        text.push_str(&format!("\n---\n# Notes\n\n{}", lines(&notes)));
    }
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
    let text = clean::defused(&text);
    Fitted { tokens: tokens::estimate(&text), text, omitted: Vec::new(), sections: Vec::new() }
}
