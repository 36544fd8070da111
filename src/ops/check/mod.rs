//! `check`: the store's health.

pub mod findings;
pub mod fix;
pub mod hooks;
pub mod links;
pub mod merge;

use super::report::Report;
use crate::domain::{check::Finding, check::Severity};
use crate::model::Result;
use crate::text;
use crate::workspace::{Scope, Workspace, applied::Applied};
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

pub fn run(ws: &Workspace, fix: bool) -> Result<Checked> {
    let writer = fix.then(|| ws.forced_writer()).transpose()?;
    let mut catalog = ws.load_quietly(Scope::All)?;
    let (mut fixed, mut applied) = (Vec::new(), Applied::default());
    let resolving = writer.as_ref().map(|writer| (writer, merge::settle(ws, &catalog)));
    if let Some((writer, set)) = resolving.filter(|(_, set)| !set.index.is_empty()) {
        fixed =
            merge::findings(ws, &catalog).into_iter().filter(|finding| finding.fixable).collect();
        applied = writer.apply(set)?;
        catalog = ws.load_quietly(Scope::All)?;
    }
    let clashes = findings::clashes(ws, &catalog);
    let (mut found, redirects) = findings::all(ws, &catalog, &clashes);
    if let Some(writer) = &writer {
        // What comes after the conflicts cannot be worked out while they are only pretended away.
        if !applied.dry_run {
            applied = applied.then(fix::apply(ws, writer, &catalog, &clashes, redirects)?);
        }
        let mended = found.extract_if(.., |finding| finding.fixable);
        fixed.extend(mended.filter(|finding| finding.code != "merge_conflict"));
        if !applied.dry_run && !fixed.is_empty() {
            let catalog = ws.load_quietly(Scope::All)?;
            found = findings::all(ws, &catalog, &findings::clashes(ws, &catalog)).0;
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
