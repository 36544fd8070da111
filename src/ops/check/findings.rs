//! Everything that is wrong with a store.

use super::hooks as check_hooks;
use super::links::{Redirects, link_findings, links_from_outside};
use crate::domain::chain::{self, Tasks, builder};
use crate::domain::check::{self, Finding, hazards};
use crate::domain::{check::identity::Clashes, plan::VIEW_FILE};
use crate::model::name::{ASIDE_FOLDER, PLANS_FOLDER, TEMPLATES_FOLDER};
use crate::model::{Catalog, Kind, StoreFile};
use crate::text::paths;
use crate::workspace::{Workspace, plans};
use rayon::prelude::*;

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
    let names = check::Names::new(catalog);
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
            link_findings(ws, &names, &file.path, &text, file.doc.is_editable())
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
    findings.extend(links_from_outside(ws, &names));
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
