//! `check`: the store's health.

use super::report::{Applied, Report};
use super::workspace::{Scope, Workspace};
use super::{check_fix, check_hooks, plans};
use crate::chain::{self, Tasks, builder};
use crate::check::identity::Clashes;
use crate::check::{self, Finding, Severity};
use crate::document::{encoding, hazards, links};
use crate::model::document::Kind;
use crate::model::error::{Code, Result};
use crate::model::handoff::{Handoff, Shelf};
use crate::model::name::{ASIDE_FOLDER, PLANS_FOLDER, TEMPLATES_FOLDER};
use crate::plan::VIEW_FILE;
use crate::store::files;
use crate::text::{self, paths};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Serialize)]
pub struct Checked {
    pub findings: Vec<Finding>,
    /// With `--fix`: what was mended.
    fixed: Vec<Finding>,
    #[serde(flatten)]
    applied: Applied,
    /// The place of each finding, from the current folder.
    #[serde(skip)]
    places: Vec<String>,
}

/// Each broken link in the file at `path`: its line, its target and where that leads in the store.
fn broken_links(ws: &Workspace, path: &str, text: &str) -> Vec<(u32, String, String)> {
    let base = paths::slashed(&ws.project.store);
    let broken = |range: std::ops::Range<usize>| {
        let target = &text[range.clone()];
        // `file.rs:12` is how agents cite a line.
        let bare = target
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-')
            .strip_suffix(':')
            .unwrap_or(target);
        let leads = links::resolve(paths::parent(path), bare)?;
        let from_root =
            links::resolve("", bare).is_some_and(|path| files::exists(&ws.project.root.join(path)));
        let full = paths::join(&base, &leads);
        let leads = paths::inside(&paths::join("", &base), &full).map_or(leads, str::to_owned);
        let there = ws.exists_in_store(&leads) || files::exists(&ws.project.store.join(&leads));
        (!there && !from_root).then(|| (text::line_at(text, range.start), target.to_owned(), leads))
    };
    links::find(text).into_iter().take(10_000).filter_map(broken).collect()
}

/// Links in the store that are broken, and where each must have meant.
pub(super) type Redirects = Vec<(String, String)>;

fn link_findings(
    ws: &Workspace,
    shelf: &Shelf,
    path: &str,
    text: &str,
    editable: bool,
) -> Vec<(Finding, Option<(String, String)>)> {
    let outside = path.starts_with("..");
    let finding = |(line, target, leads): (u32, String, String)| {
        let moved = check::moved(shelf, &leads).filter(|_| !leads.starts_with(".."));
        let remedy = moved.map_or("correct or remove the link".to_owned(), |handoff| {
            format!("that handoff is now {}, so link to it there", handoff.path)
        });
        let redirect = moved.filter(|_| editable).map(|handoff| (leads, handoff.path.clone()));
        let message =
            format!("the link to {} leads nowhere; {remedy}", text::secrets::mask(&target));
        (
            Finding {
                fixable: redirect.is_some(),
                ..Finding::warning("broken_link", path, line, message)
            },
            redirect,
        )
    };
    broken_links(ws, path, text)
        .into_iter()
        .filter(|(_, _, leads)| !(outside && leads.starts_with("..")))
        .map(finding)
        .collect()
}

/// Links from the project's other Markdown files into the store.
fn links_from_outside(ws: &Workspace, shelf: &Shelf) -> Vec<Finding> {
    let project = &ws.project;
    let store = project.store.strip_prefix(&project.root).map(paths::slashed);
    let Some(store) = store.ok().filter(|store| !store.is_empty() && project.only_file.is_none())
    else {
        return Vec::new();
    };
    let check_file = |path: &String| {
        let file = project.root.join(path);
        let text = encoding::text_of(&files::read_io(&file).ok()?);
        text.contains(paths::file_name(&store))
            .then(|| link_findings(ws, shelf, &paths::relative(&store, path), &text, false))
    };
    let outside = project.files_matching("**/*.md");
    outside
        .par_iter()
        .filter(|path| paths::inside(&store, path).is_none())
        .filter_map(check_file)
        .flatten()
        .map(|(finding, _)| finding)
        .collect()
}

/// Faults of tasks and plans.
fn delegation(ws: &Workspace, shelf: &Shelf) -> Vec<Finding> {
    let (mut findings, tasks) = (Vec::new(), Tasks::new(shelf));
    for handoff in &shelf.handoffs {
        let missing = if handoff.doc.kind() == Kind::Builder {
            ws.text(handoff).map(|text| builder::missing(&text)).unwrap_or_default()
        } else {
            Vec::new()
        };
        if !missing.is_empty() {
            findings.push(Finding::warning(
                "missing_sections",
                &handoff.path,
                1,
                format!(
                    "this builder handoff lacks {}; add each under its heading",
                    missing.join(", ")
                ),
            ));
        }
        let cycle =
            chain::lineage(shelf, handoff).err().filter(|error| error.code == Code::Invalid);
        findings.extend(
            cycle.map(|error| Finding::error("parent_cycle", &handoff.path, 1, error.message)),
        );
    }
    for plan in plans::all(ws, shelf) {
        findings.extend(plans::faults(&plan));
        if plans::refresh(ws, &plan, &tasks).is_ok_and(|changes| !changes.is_empty()) {
            findings.push(Finding::warning("stale_plan_page", &plan.path(VIEW_FILE), 1, "it no longer shows the plan as it stands; `handoff check --fix` writes it again".to_owned()).fixable());
        }
    }
    findings
}

pub(super) fn findings(
    ws: &Workspace,
    shelf: &Shelf,
    clashes: &Clashes,
) -> (Vec<Finding>, Redirects) {
    let line_of = |file: &Handoff, key: &str| {
        ws.text(file)
            .ok()
            .and_then(|text| text.lines().position(|line| line.starts_with(&format!("{key}:"))))
            .map_or(1, |at| at as u32 + 1)
    };
    let mut findings = clashes.findings.clone();
    findings.extend(check::dangling(shelf, &ws.ledger(shelf), line_of));
    findings.extend(check::unfinished(shelf, ws.now()));
    let inspect = |file: &&Handoff| {
        let in_use = ![ASIDE_FOLDER, TEMPLATES_FOLDER]
            .iter()
            .any(|folder| paths::inside(folder, &file.path).is_some());
        // A plan's links were written for wherever its draft lay, and its versions never change.
        let in_plan = paths::inside(PLANS_FOLDER, &file.path).is_some();
        let text = ws.text(file).unwrap_or_default();
        let flaws =
            file.doc.flaws.iter().filter(|_| in_use).cloned().chain(hazards::secrets(&text));
        let links = if in_use && !in_plan && !file.doc.links.is_empty() {
            link_findings(ws, shelf, &file.path, &text, file.doc.is_editable())
        } else {
            Vec::new()
        };
        flaws
            .map(|flaw| (Finding::of_flaw(&file.path, &flaw), None))
            .chain(links)
            .collect::<Vec<_>>()
    };
    let (in_files, redirects): (Vec<Finding>, Vec<_>) =
        shelf.files().collect::<Vec<_>>().par_iter().flat_map_iter(inspect).unzip();
    findings.extend(in_files);
    findings.extend(delegation(ws, shelf));
    findings.extend(links_from_outside(ws, shelf));
    findings.extend(check_hooks::findings(ws));
    findings.sort_by_cached_key(|finding| {
        (finding.severity, paths::natural(&finding.path), finding.line)
    });
    (findings, redirects.into_iter().flatten().collect())
}

pub fn run(ws: &Workspace, fix: bool) -> Result<Checked> {
    let writer = fix.then(|| ws.writer()).transpose()?;
    let shelf = ws.load_quietly(Scope::All)?;
    let clashes = Clashes::find(&shelf);
    let (mut found, redirects) = findings(ws, &shelf, &clashes);
    let (mut fixed, mut applied) = (Vec::new(), Applied::default());
    if let Some(writer) = &writer {
        applied = check_fix::apply(ws, writer, &shelf, &clashes, redirects)?;
        (fixed, found) = found.into_iter().partition(|finding| finding.fixable);
        if !applied.dry_run && !fixed.is_empty() {
            let shelf = ws.load_quietly(Scope::All)?;
            found = findings(ws, &shelf, &Clashes::find(&shelf)).0;
        }
    }
    let places = found
        .iter()
        .map(|finding| format!("{}:{}", ws.shown_in_store(&finding.path), finding.line))
        .collect();
    Ok(Checked { findings: found, fixed, applied, places })
}

impl Checked {
    fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

impl Report for Checked {
    fn text(&self) -> String {
        let mut out = String::new();
        if !self.fixed.is_empty() {
            out = format!(
                "{} {}:\n{}",
                self.applied.tense("Mended", "Would mend"),
                text::count(self.fixed.len(), "finding"),
                self.applied.lines()
            );
        }
        for (finding, place) in self.findings.iter().zip(&self.places) {
            out.push_str(&format!(
                "{place}: {}: {} [{}]\n",
                finding.severity, finding.message, finding.code
            ));
        }
        let fixable = self.findings.iter().filter(|finding| finding.fixable).count();
        let hint = if fixable > 0 {
            format!(" `handoff check --fix` mends {fixable}.")
        } else {
            String::new()
        };
        out + &match self.findings.len() {
            0 if self.fixed.is_empty() => "No problems found.\n".to_owned(),
            0 => "Nothing else is wrong.\n".to_owned(),
            _ => format!(
                "{}, {}.{hint}\n",
                text::count(self.count(Severity::Error), "error"),
                text::count(self.count(Severity::Warning), "warning")
            ),
        }
    }

    fn exit_code(&self) -> u8 {
        u8::from(self.count(Severity::Error) > 0)
    }
}
