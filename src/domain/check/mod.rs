//! Finds what is wrong with a store, and works out what is safe to mend.

pub mod hazards;
pub mod identity;
pub mod sides;

use super::ledger::Ledger;
use crate::model::name::{self, SUMMARY_FILE};
use crate::model::{Catalog, Flaw, FlawKind, StoreFile, item::named_enum};
use crate::text::paths;
use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashSet;
use serde::Serialize;

named_enum! {
    /// Errors fail `check`; warnings do not.
    Severity { Error = "error", Warning = "warning" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub code: &'static str,
    /// From the store's root.
    pub path: String,
    pub line: u32,
    /// The cause and the remedy.
    pub message: String,
    /// Whether `check --fix` mends it.
    pub fixable: bool,
}

impl Finding {
    pub fn error(code: &'static str, path: &str, line: u32, message: String) -> Self {
        Self {
            severity: Severity::Error,
            code,
            path: path.to_owned(),
            line,
            message,
            fixable: false,
        }
    }

    pub fn warning(code: &'static str, path: &str, line: u32, message: String) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, path, line, message) }
    }

    pub fn fixable(self) -> Self {
        Self { fixable: true, ..self }
    }

    pub fn of_flaw(path: &str, flaw: &Flaw) -> Self {
        let make =
            if matches!(flaw.kind, FlawKind::NewerFormat | FlawKind::FutureDate | FlawKind::Hidden)
            {
                Self::warning
            } else {
                Self::error
            };
        make(flaw.kind.name(), path, flaw.line, flaw.message.clone())
    }
}

/// Closures and parents that point at nothing. `line_of` finds a front-matter key in a file.
pub fn dangling(
    catalog: &Catalog,
    ledger: &Ledger,
    line_of: impl Fn(&StoreFile, &str) -> u32,
) -> Vec<Finding> {
    let handoffs: FxHashSet<&str> =
        catalog.handoffs.iter().map(|handoff| handoff.doc.id.as_str()).collect();
    let items: FxHashSet<&str> =
        ledger.entries.iter().map(|entry| entry.item.id.as_str()).collect();
    let known = |id: &str| {
        items.contains(id) || handoffs.contains(id) || (id.len() < 8 && ledger.find(id).is_ok())
    };
    let mut findings = Vec::new();
    for file in catalog.handoffs.iter().chain(&catalog.milestone_files).chain(&catalog.records) {
        // The records of the store around this one are mostly about other tickets.
        let is_own_record =
            file.file_kind == name::FileKind::Record && !file.path.starts_with("../");
        for mark in file.doc.marks.iter().filter(|mark| {
            (is_own_record || mark.tick.is_some() || mark.replacement.is_some()) && !known(&mark.id)
        }) {
            let message = format!(
                "no item has the id {}, so this does nothing; if the item was reworded it has a new id in `handoff items`, else remove this line",
                mark.id
            );
            findings.push(Finding::warning("dangling_closure", &file.path, mark.line, message));
        }
        if let Some(parent) =
            file.doc.meta.parent.as_deref().filter(|parent| !handoffs.contains(parent))
        {
            let message = format!(
                "its parent {parent} is not in the store; restore that file, merge its branch, or remove the `parent` line"
            );
            findings.push(Finding::error(
                "dangling_parent",
                &file.path,
                line_of(file, "parent"),
                message,
            ));
        }
    }
    findings
}

/// Drafts that were never filled in, and milestones without a summary.
pub fn unfinished(catalog: &Catalog, now: Timestamp) -> Vec<Finding> {
    let is_old = |draft: &&StoreFile| {
        draft.doc.draft
            && draft.time.is_none_or(|time| {
                now.duration_since(time.timestamp()) > SignedDuration::from_hours(24)
            })
    };
    let drafts = catalog.active().filter(is_old).map(|draft| {
        Finding::warning(
            "old_draft",
            &draft.path,
            1,
            "nothing was ever filled in; write it or delete it".to_owned(),
        )
    });
    let milestones = catalog.milestones();
    // A phase's folder is summed up by its own files.
    let bare = milestones.iter().filter(|m| {
        m.summary.is_none()
            && !m.handoffs.iter().any(|handoff| name::is_phase_name(handoff.stem(), &handoff.place))
    });
    let message = format!(
        "this milestone has no summary; write {SUMMARY_FILE}, or move its handoffs out and run `milestone create`"
    );
    drafts
        .chain(bare.map(|milestone| {
            Finding::warning("missing_summary", milestone.folder, 1, message.clone())
        }))
        .collect()
}

/// The handoffs by their file names and slugs. `None` stands for several.
#[derive(Default)]
pub struct Names<'a> {
    files: rustc_hash::FxHashMap<&'a str, Option<&'a StoreFile>>,
    slugs: rustc_hash::FxHashMap<&'a str, Option<&'a StoreFile>>,
}

impl<'a> Names<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let mut names = Self::default();
        for handoff in catalog.handoffs.iter().filter(|handoff| !handoff.is_copy) {
            let (file, slug) = (paths::file_name(&handoff.path), name::slug_of(handoff.stem()));
            for entry in [names.files.entry(file), names.slugs.entry(slug)] {
                entry.and_modify(|only| *only = None).or_insert(Some(handoff));
            }
        }
        names
    }

    /// The one handoff that a broken link to `target` must mean: it was archived or renumbered.
    pub fn moved(&self, target: &str) -> Option<&'a StoreFile> {
        let slug = name::numbered(paths::stem(target))
            .filter(|_| target.to_lowercase().ends_with(".md"))
            .map(|_| name::slug_of(paths::stem(target)));
        self.files
            .get(paths::file_name(target))
            .copied()
            .flatten()
            .or_else(|| *self.slugs.get(slug?)?)
    }
}
