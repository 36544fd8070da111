//! `milestone create`: moves handoffs into a milestone's folder and writes its summaries.

use super::view::MilestoneView;
use crate::domain::milestone::manifest::{self, Heading, Source};
use crate::domain::milestone::{page, relink::Moves, select, summary::Summary};
use crate::model::name::{LESSONS_FILE, SUMMARY_FILE};
use crate::model::{Catalog, Change, Code, HandoffView, Result, StoreFile};
use crate::ops::report::Report;
use crate::text::{self, clean, paths, secrets, slug::slug};
use crate::workspace::numbers::Counter;
use crate::workspace::verdicts::stays;
use crate::workspace::{Scope, Workspace, Writer, applied::Applied, failures, relocate};
use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub name: Option<String>,
    pub only: Option<String>,
    /// Stands in for the newest source's summary.
    pub overview: Option<String>,
    pub no_stage: bool,
}

#[derive(Serialize)]
pub struct Closed {
    pub milestone: MilestoneView,
    /// What is left for the agent to do.
    pub left: Vec<String>,
    #[serde(flatten)]
    pub applied: Applied,
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Closed> {
    let writer = ws.writer()?;
    let catalog = ws.load(Scope::All)?;
    let sources = select::sources(&catalog, request.only.as_deref(), stays(ws, &catalog))?;
    warn_of_shared(ws, &sources);
    close(ws, &writer, &catalog, &sources, request)
}

/// Two branches that archive the same handoffs conflict when they are merged.
fn warn_of_shared(ws: &Workspace, sources: &[&StoreFile]) {
    let (Some((repo, folder)), Some(_), Some(default)) =
        (ws.project.store_in_git(), ws.side_branch(), ws.default_branch())
    else {
        return;
    };
    let there = repo.files_on(&default, if folder.is_empty() { "." } else { &folder });
    let shared: Vec<&str> = sources
        .iter()
        .map(|source| source.path.as_str())
        .filter(|path| there.iter().any(|other| paths::file_name(other) == paths::file_name(path)))
        .collect();
    if !shared.is_empty() {
        ws.warn(format!("the default branch `{default}` also has {}; if it archives them too, the merge will conflict. Prefer closing milestones there", text::some_of(&shared, 3)));
    }
}

pub fn close(
    ws: &Workspace,
    writer: &Writer,
    catalog: &Catalog,
    sources: &[&StoreFile],
    request: &Request,
) -> Result<Closed> {
    let title = clean::one_line(&secrets::mask(
        &request.name.clone().unwrap_or_else(|| select::name(sources)),
    ));
    if title.is_empty() {
        return Code::Invalid.hinted(
            "the name is empty",
            "give one, or leave it out to have it made from the titles",
        );
    }
    if request.overview.as_ref().is_some_and(|overview| overview.trim().is_empty()) {
        return Code::Invalid.hinted(
            "the summary is empty",
            "give it some text, or leave it out to use the newest handoff's summary",
        );
    }
    let (number, folder) = Counter::for_milestones(ws, catalog).take(&slug(&title, "milestone"));
    let moves = Moves::new(
        &ws.project.store,
        sources.iter().map(|source| (source.path.clone(), format!("{folder}/{}", source.path))),
    );
    let (mut set, links) = relocate::plan(ws, "milestone create", &moves, catalog.files(), &[])?;

    let (id, now, ledger) = (ws.new_id(), ws.now(), ws.ledger(catalog));
    let overview = request.overview.as_ref().map(|text| text.replace("\r\n", "\n"));
    let contents = Summary {
        number,
        folder: &folder,
        title: &title,
        now,
        sources,
        catalog,
        ledger: &ledger,
        overview: overview.as_deref(),
    };
    let listed: Vec<Source> = sources
        .iter()
        .map(|source| Source { id: source.doc.id.clone(), path: source.path.clone() })
        .collect();
    let texts = manifest::files(
        &Heading { id: &id, title: &title, created: now },
        &listed,
        &links,
        contents.bodies(&ws.project.templates()?)?,
    );
    if texts.iter().any(|text| text.len() as u64 > crate::model::MOST_FILE_BYTES) {
        return Code::Invalid.hinted(
            "the summary of so many handoffs would be over 8 MiB",
            "close them in parts with --only",
        );
    }
    for (name, text) in [SUMMARY_FILE, LESSONS_FILE].into_iter().zip(texts) {
        set.changes.push(Change::create(ws.project.path(&format!("{folder}/{name}")), text));
    }
    if !request.no_stage {
        relocate::stage(ws, &mut set)?;
        relocate::stage_records(ws, catalog, &mut set);
    }
    set.changes.extend(crate::workspace::plans::refresh_outdated(
        ws,
        catalog,
        &crate::domain::chain::Tasks::new(catalog),
    )?);
    let moved = |source: &&StoreFile| HandoffView {
        path: format!("{folder}/{}", source.path),
        milestone: Some(number),
        archived: true,
        ..source.view()
    };
    let handoffs = sources.iter().map(moved).collect();
    if request.overview.as_ref().is_some_and(|overview| overview.len() > page::MOST_BYTES / 2) {
        ws.warn("the Overview is kept whole, and leaves little of the page for the rest");
    }
    let unconfirmed = ledger.open(None).iter().filter(|entry| !entry.confirmed).count();
    let summary = ws.shown_in_store(&format!("{folder}/{SUMMARY_FILE}"));
    let left = [
        request.overview.is_none().then(|| format!("Write the Overview in {summary}: what this milestone achieved, and why. Until then it is the newest handoff's summary.")),
        Some(match unconfirmed {
            0 => "Run `handoff review`, and answer it.".to_owned(),
            n => format!("Run `handoff review`, and answer it: it has {}.", text::count(n, "unconfirmed item")),
        }),
    ];
    let applied = writer.apply(set)?;
    failures::clear(ws, failures::MILESTONE);
    crate::workspace::undone::remember(ws, sources.iter().copied());
    Ok(Closed {
        applied,
        left: left.into_iter().flatten().collect(),
        milestone: MilestoneView {
            number,
            id: Some(id),
            title,
            path: folder,
            created: Some(now.to_string()),
            handoffs,
        },
    })
}

impl Report for Closed {
    fn text(&self) -> String {
        let MilestoneView { number, title, handoffs, .. } = &self.milestone;
        let left = self
            .left
            .iter()
            .fold("Left for you:\n".to_owned(), |all, step| format!("{all}- {step}\n"));
        let left = if self.applied.dry_run { "" } else { &left };
        let staged = if self.applied.staged { ", staged in git" } else { "" };
        format!(
            "{} milestone {number}, {title}: {}{staged}.\n{}{left}",
            self.applied.tense("Created", "Would create"),
            text::count(handoffs.len(), "handoff"),
            self.applied.lines()
        )
    }
}
