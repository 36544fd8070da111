//! Links that lead nowhere, and where each must have meant.

use crate::domain::check::{Finding, Names};
use crate::domain::source::{links, wiki};
use crate::io::store::files;
use crate::model::Place;
use crate::text::{self, encoding, paths};
use crate::workspace::Workspace;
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
    names: &Names,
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
        let moved =
            names.moved(&leads).filter(|_| !ws.exists_in_store(&leads) && !ws.has_file(&leads))?;
        let still_fits = wiki::folder_before(target, &paths::join(&base, &moved.path)).is_some();
        (!still_fits).then(|| (text::line_at(text, range.start), target.to_owned(), leads))
    };
    wiki::find(text).into_iter().take(1000).filter_map(broken).collect()
}

/// Where a link leads from the other side of an archiving. A merge can give a file the links of either.
fn before_a_move(ws: &Workspace, path: &str, target: &str) -> Option<String> {
    let folder = paths::parent(path);
    let other = match Place::of(folder).milestone() {
        Some((_, milestone)) => folder[milestone.len()..].trim_start_matches('/').to_owned(),
        None => paths::join("milestone", folder),
    };
    links::resolve(&other, target).filter(|leads| files::exists(&ws.project.path(leads)))
}

/// Links in the store that are broken, and where each must have meant.
pub type Redirects = Vec<(String, String)>;

pub fn link_findings(
    ws: &Workspace,
    names: &Names,
    path: &str,
    text: &str,
    editable: bool,
) -> Vec<(Finding, Option<(String, String)>)> {
    let outside = path.starts_with("..");
    let finding = |(line, target, leads): (u32, String, String)| {
        let moved = names.moved(&leads).filter(|_| !leads.starts_with(".."));
        let now = moved
            .map(|handoff| handoff.path.clone())
            .or_else(|| before_a_move(ws, path, &target).filter(|_| !outside));
        let remedy = now.as_ref().map_or("correct or remove the link".to_owned(), |now| {
            format!(
                "that {} is now {now}, so link to it there",
                if moved.is_some() { "handoff" } else { "file" }
            )
        });
        let redirect = now.filter(|_| editable).map(|now| (leads, now));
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
        .chain(broken_wiki_links(ws, names, path, text))
        .filter(|(_, _, leads)| !(outside && leads.starts_with("..")))
        .map(finding)
        .collect()
}

/// Links from the project's other Markdown files into the store.
pub fn links_from_outside(ws: &Workspace, names: &Names) -> Vec<Finding> {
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
            .then(|| link_findings(ws, names, &paths::relative(&store, path), &text, false))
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
