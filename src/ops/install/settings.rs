//! Adds to an agent's JSON settings, and takes that out again.

use super::edits::Edits;
use crate::domain::agents::{Agent, block::Fault, hooks::CALL, json::Settings};
use crate::io::store::files;
use crate::model::Result;
use crate::text::hash;
use std::path::PathBuf;

/// The settings file at `path`, or its `.jsonc` twin.
pub fn file(edits: &Edits, path: &str) -> PathBuf {
    Some(edits.at(&format!("{path}c")))
        .filter(|twin| files::is_regular(twin))
        .unwrap_or(edits.at(path))
}

/// Adding and removing cannot restore every layout, so local state keeps the file as it was.
fn original_name(path: &str) -> String {
    format!("originals/{:016x}.json", hash::bits(&[path]))
}

pub fn extend(
    edits: &mut Edits,
    agent: &Agent,
    path: &str,
    add: impl FnOnce(&Settings) -> Result<(), Fault>,
) -> Result<()> {
    let (ws, real, lenient) = (edits.ws, file(edits, path), agent.allows_comments);
    edits.update(&real, |old| {
        let settings = Settings::parse(old, lenient)?;
        add(&settings)?;
        let is_untouched =
            old.is_none_or(|old| !old.contains("\"handoff\"") && !old.contains(CALL));
        if is_untouched && old != Some(&settings.text()) {
            // Without it, uninstalling still works, and only the layout may differ.
            drop(ws.project.state.write(&original_name(path), &old));
        }
        Ok(Some(settings.text()))
    })
}

pub fn shrink(
    edits: &mut Edits,
    agent: &Agent,
    path: &str,
    remove: impl FnOnce(&Settings),
) -> Result<()> {
    let (ws, real, lenient) = (edits.ws, file(edits, path), agent.allows_comments);
    edits.update(&real, |old| {
        let Some(old) = old.filter(|old| old.contains("handoff")) else {
            return Ok(old.map(str::to_owned));
        };
        let settings = Settings::parse(Some(old), lenient)?;
        remove(&settings);
        let original: Option<String> = ws.project.state.read(&original_name(path));
        // Comments are no part of the substance, and one may have been added since.
        let comments = |text: &str| {
            text.lines()
                .filter_map(|line| {
                    line.find("//").or(line.find("/*")).map(|at| line[at..].to_owned())
                })
                .collect::<Vec<_>>()
        };
        let same = |original: &str| {
            Settings::parse(Some(original), lenient)
                .is_ok_and(|was| was.substance() == settings.substance())
                && (!lenient || comments(original) == comments(old))
        };
        Ok(match settings.text() {
            text if text == old => Some(text),
            _ if same(original.as_deref().unwrap_or_default()) => original,
            text => Some(text),
        })
    })
}
