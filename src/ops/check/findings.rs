//! Everything that is wrong with a store.

use super::hooks as check_hooks;
use crate::domain::chain::{self, Tasks, builder};
use crate::domain::check::{self, Finding, hazards};
use crate::domain::source::wiki;
use crate::domain::{check::identity::Clashes, plan::VIEW_FILE, source::links};
use crate::io::store::files;
use crate::model::name::{ASIDE_FOLDER, PLANS_FOLDER, TEMPLATES_FOLDER};
use crate::model::{Catalog, Kind, StoreFile};
use crate::text::{self, encoding, paths};
use crate::workspace::{Workspace, plans};
use rayon::prelude::*;

/// Each broken link in the file at `path`: its line, its target and where that leads in the store.
pub fn broken_links(ws: &Workspace, path: &str, text: &str) -> Vec<(u32, String, String)> {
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

/// Like [`broken_links`], for wiki links. They may name any note of the project, so only one that must
/// mean a handoff which has moved counts as broken.
fn broken_wiki_links(
    ws: &Workspace,
    catalog: &Catalog,
    path: &str,
    text: &str,
) -> Vec<(u32, String, String)> {
    let base = paths::join("", &paths::slashed(&ws.project.store));
    let broken = |range: std::ops::Range<usize>| {
        let (target, file) = (&text[range.clone()], wiki::file(&text[range.clone()]));
        let leads = match file.split_once(&format!("{}/", paths::file_name(&base))) {
            Some((_, inside)) => inside.to_owned(),
            None if file.starts_with('.') => paths::join(paths::parent(path), &file),
            None => file,
        };
        let moved = check::moved(catalog, &leads)
            .filter(|_| !ws.exists_in_store(&leads) && !ws.has_file(&leads))?;
        let still_fits = wiki::folder_before(target, &paths::join(&base, &moved.path)).is_some();
        (!still_fits).then(|| (text::line_at(text, range.start), target.to_owned(), leads))
    };
    wiki::find(text).into_iter().take(1000).filter_map(broken).collect()
}

/// Links in the store that are broken, and where each must have meant.
pub type Redirects = Vec<(String, String)>;

pub fn link_findings(
    ws: &Workspace,
    catalog: &Catalog,
    path: &str,
    text: &str,
    editable: bool,
) -> Vec<(Finding, Option<(String, String)>)> {
    let outside = path.starts_with("..");
    let finding = |(line, target, leads): (u32, String, String)| {
        let moved = check::moved(catalog, &leads).filter(|_| !leads.starts_with(".."));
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
        .chain(broken_wiki_links(ws, catalog, path, text))
        .filter(|(_, _, leads)| !(outside && leads.starts_with("..")))
        .map(finding)
        .collect()
}

/// Links from the project's other Markdown files into the store.
pub fn links_from_outside(ws: &Workspace, catalog: &Catalog) -> Vec<Finding> {
    let project = &ws.project;
    let store = project.store.strip_prefix(&project.root).map(paths::slashed);
    let Some(store) = store.ok().filter(|store| !store.is_empty() && project.only_file.is_none())
    else {
        return Vec::new();
    };
    let check_file = |path: &String| {
        let file = project.root.join(path);
        let text = encoding::text_of(&files::read_io(&file).ok()?);
        (text.contains(paths::file_name(&store)) || text.contains("[["))
            .then(|| link_findings(ws, catalog, &paths::relative(&store, path), &text, false))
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
pub fn delegation(ws: &Workspace, catalog: &Catalog) -> Vec<Finding> {
    let (mut findings, tasks) = (Vec::new(), Tasks::new(catalog));
    for handoff in &catalog.handoffs {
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
    }
    let cycles = chain::cycles(catalog).into_iter();
    findings.extend(
        cycles.map(|(handoff, message)| Finding::error("parent_cycle", &handoff.path, 1, message)),
    );
    for plan in plans::all(ws, catalog) {
        findings.extend(plans::faults(&plan));
        if plans::is_stale(ws, &plan, &tasks) {
            findings.push(Finding::warning("stale_plan_page", &plan.path(VIEW_FILE), 1, "it no longer shows the plan as it stands; `handoff check --fix` writes it again".to_owned()).fixable());
        }
    }
    findings
}

pub fn clashes<'a>(ws: &Workspace, catalog: &'a Catalog) -> Clashes<'a> {
    Clashes::find(catalog, |file| ws.text(file).unwrap_or_default())
}

pub fn all(ws: &Workspace, catalog: &Catalog, clashes: &Clashes) -> (Vec<Finding>, Redirects) {
    let line_of = |file: &StoreFile, key: &str| {
        ws.text(file)
            .ok()
            .and_then(|text| text.lines().position(|line| line.starts_with(&format!("{key}:"))))
            .map_or(1, |at| at as u32 + 1)
    };
    let mut findings = clashes.findings.clone();
    findings.extend(check::dangling(catalog, &ws.ledger(catalog), line_of));
    findings.extend(check::unfinished(catalog, ws.now()));
    let inspect = |file: &&StoreFile| {
        let in_use = ![ASIDE_FOLDER, TEMPLATES_FOLDER]
            .iter()
            .any(|folder| paths::inside(folder, &file.path).is_some());
        // A plan's links were written for wherever its draft lay, and its versions never change.
        let in_plan = paths::inside(PLANS_FOLDER, &file.path).is_some();
        let text = ws.text(file).unwrap_or_default();
        let flaws =
            file.doc.flaws.iter().filter(|_| in_use).cloned().chain(hazards::secrets(&text)).chain(
                hazards::hidden_characters(if in_use && file.doc.is_editable() {
                    &text
                } else {
                    ""
                }),
            );
        let links = if in_use && !in_plan && (file.doc.has_wiki_links || !file.doc.links.is_empty())
        {
            link_findings(ws, catalog, &file.path, &text, file.doc.is_editable())
        } else {
            Vec::new()
        };
        flaws
            .map(|flaw| (Finding::of_flaw(&file.path, &flaw), None))
            .chain(links)
            .collect::<Vec<_>>()
    };
    let (in_files, redirects): (Vec<Finding>, Vec<_>) =
        catalog.files().collect::<Vec<_>>().par_iter().flat_map_iter(inspect).unzip();
    findings.extend(in_files);
    findings.extend(delegation(ws, catalog));
    findings.extend(links_from_outside(ws, catalog));
    findings.extend(check_hooks::findings(ws));
    let conflicts = super::merge::findings(ws, catalog);
    findings.retain(|finding| {
        finding.code == "secret"
            || !conflicts.iter().any(|conflict| {
                conflict.fixable && conflict.path == finding.path && !finding.fixable
            })
    });
    findings.extend(conflicts);
    findings.extend(crate::workspace::history::records_left_behind(ws, catalog).iter().map(
        |path| {
            let add = paths::for_shell(&ws.shown_in_store(paths::parent(path)));
            let message = format!(
                "the last commit left this record behind, so no clone has it; run `git add {add}`"
            );
            Finding::warning("uncommitted_record", path, 1, message)
        },
    ));
    findings.sort_by_cached_key(|finding| {
        (finding.severity, paths::natural(&finding.path), finding.line)
    });
    (findings, redirects.into_iter().flatten().collect())
}
