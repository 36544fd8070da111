//! Reads the sources of a view. Each is named with how it fared.

use crate::domain::views::sources::{Envelope, Gathered, Planning, Source};
use crate::domain::{agents::block::MARKDOWN, source::outline, views::state::Outdated};
use crate::io::{store::files, store::scan::Stamp};
use crate::model::{Catalog, StoreFile};
use crate::text::{self, encoding, paths, secrets};
use crate::workspace::{Workspace, activity_log, history};
use jiff::Timestamp;
use serde_json::Value;
use std::io::BufRead;

/// How many of the newest handoffs are asked whether their documents have changed.
const MOST_CITING: usize = 10;

/// Activity from another system, with its name.
pub type Piped = (String, Box<dyn BufRead>);

/// The path and text of each file that matches `globs`.
fn texts(ws: &Workspace, globs: &[String], sources: &mut Vec<Source>) -> Vec<(String, String)> {
    let mut texts = Vec::new();
    for glob in globs {
        let (paths, read_before) = (ws.project.files_matching(glob), texts.len());
        if paths.is_empty() {
            sources.push(Source::absent(glob, ""));
        }
        for path in paths {
            match files::read_io(&ws.project.root.join(&path)) {
                Ok(bytes) => texts.push((path, encoding::text_of(&bytes))),
                Err(error) => sources.push(Source::broken(&path, error.to_string())),
            }
        }
        sources.extend((texts.len() > read_before).then(|| Source::read(glob)));
    }
    texts
}

fn masked(value: Value) -> Value {
    match value {
        Value::String(text) => secrets::mask(&text).into(),
        Value::Array(values) => values.into_iter().map(masked).collect(),
        Value::Object(map) => map.into_iter().map(|(key, value)| (key, masked(value))).collect(),
        other => other,
    }
}

fn modified(path: &std::path::Path) -> Option<Timestamp> {
    Timestamp::from_nanosecond(Stamp::at(path)?.modified.into()).ok()
}

fn envelopes(ws: &Workspace, globs: &[String], sources: &mut Vec<Source>) -> Vec<Envelope> {
    let mut envelopes = Vec::new();
    for (path, text) in texts(ws, globs, sources) {
        match serde_json::from_str(&text) {
            Ok(data) => envelopes.push(Envelope::new(
                path.clone(),
                masked(data),
                modified(&ws.project.root.join(path)).unwrap_or_default(),
            )),
            Err(error) => {
                sources.retain(|source| source.name != path);
                sources.push(Source::broken(&path, format!("not JSON: {error}")));
            }
        }
    }
    envelopes.sort_by_key(|envelope| std::cmp::Reverse(envelope.time));
    envelopes
}

pub fn all(
    ws: &Workspace,
    catalog: &Catalog,
    git_answers: bool,
    since: Timestamp,
    piped: Option<Piped>,
) -> Gathered {
    let flawed: Vec<&str> = catalog
        .files()
        .filter(|file| !file.doc.flaws.is_empty())
        .map(|file| file.path.as_str())
        .collect();
    let store = match flawed[..] {
        _ if !ws.project.has_store() => Source::absent("store", "no folder of handoffs"),
        [] => Source::read("store"),
        _ => Source::broken("store", format!("in part: {}", text::some_of(&flawed, 3))),
    };
    let git = match (&ws.project.repo, git_answers) {
        (None, _) => Source::absent("git", "not a repository"),
        (_, false) => Source::broken("git", "it did not answer".to_owned()),
        (_, true) => Source::read("git"),
    };
    let (mut sources, settings) = (vec![store, git], &ws.settings().generate);
    let planning = texts(ws, &settings.planning_files, &mut sources)
        .into_iter()
        .map(|(path, text)| Planning { path, entries: outline::entries(&text) })
        .collect();
    let [completions, work_context, health] =
        [&settings.completions, &settings.work_context, &settings.health]
            .map(|globs| envelopes(ws, globs, &mut sources));
    let logs = [
        Some(activity_log::local(ws, since)),
        piped.map(|(name, input)| activity_log::read(&name, input, since)),
    ];
    let (records, states): (Vec<_>, Vec<_>) = logs.into_iter().flatten().unzip();
    sources.extend(states);
    let mut activity = records.concat();
    activity.sort_by_key(|record| std::cmp::Reverse(record.time));
    Gathered { sources, planning, completions, work_context, health, activity }
}

/// Each contract file's path and main points. Our own rules in it are no news to an agent.
pub fn contracts(
    ws: &Workspace,
    globs: &[String],
    sources: &mut Vec<Source>,
) -> Vec<(String, Vec<String>)> {
    let points = |text: String| {
        outline::points(&MARKDOWN.take(&text).map_or(text.clone(), Option::unwrap_or_default))
    };
    texts(ws, globs, sources).into_iter().map(|(path, text)| (path, points(text))).collect()
}

/// The files that have changed since one of the newest handoffs named them. `None` outside git.
pub fn outdated(
    ws: &Workspace,
    catalog: &Catalog,
    uncommitted: &[String],
) -> Option<Vec<Outdated>> {
    let repo = ws.project.repo.as_ref()?;
    let store = repo.relative(&ws.project.real_store).filter(|store| !store.is_empty());
    let of = |handoff: &StoreFile| {
        let (text, written) =
            (ws.text(handoff).unwrap_or_default(), modified(&ws.project.path(&handoff.path)));
        let mut changed = history::anchor(ws, handoff)
            .and_then(|anchor| anchor.commit)
            .map(|anchor| repo.changed_since(&anchor, "MDT"))
            .unwrap_or_default();
        changed.extend(
            uncommitted
                .iter()
                .filter(|path| {
                    modified(&repo.root.join(path)).is_none_or(|edited| Some(edited) > written)
                })
                .cloned(),
        );
        changed.retain(|path| {
            store.as_ref().is_none_or(|store| paths::inside(store, path).is_none())
                && paths::is_named(path, crate::document::front_matter::body(&text))
        });
        changed
            .into_iter()
            .map(|path| Outdated { path, handoff: handoff.path.clone() })
            .collect::<Vec<_>>()
    };
    let mut outdated: Vec<Outdated> = catalog
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| !handoff.doc.draft)
        .take(MOST_CITING)
        .flat_map(of)
        .collect();
    let mut seen = std::collections::HashSet::new();
    outdated.retain(|document| seen.insert((document.path.clone(), document.handoff.clone())));
    Some(outdated)
}
