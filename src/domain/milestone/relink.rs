//! Keeps relative links resolving when files move.

use crate::domain::source::links;
use crate::domain::source::wiki;
use crate::model::StoreFile;
use crate::text::{encoding, paths};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};

/// One rewritten target, kept so that an undo restores its exact spelling.
#[derive(Clone, Debug, Deserialize)]
pub struct LinkEdit {
    /// The id of the file that holds the link.
    pub id: String,
    /// Which of the file's links to `to` it is, from 0.
    pub nth: usize,
    pub from: String,
    pub to: String,
}

/// Files and folders that move within a store.
#[derive(Debug, Default)]
pub struct Moves {
    /// The store's own path, for links that leave it and come back.
    base: String,
    pub paths: BTreeMap<String, String>,
    /// Where links to a path should lead, when that is not where a file moves.
    pub redirects: BTreeMap<String, String>,
}

impl Moves {
    pub fn new(store: &std::path::Path, paths: impl IntoIterator<Item = (String, String)>) -> Self {
        Self {
            base: paths::join("", &paths::slashed(store)),
            paths: paths.into_iter().collect(),
            redirects: BTreeMap::new(),
        }
    }

    /// Where the file at `path` will be.
    pub fn new_path<'a>(&'a self, path: &'a str) -> &'a str {
        self.paths.get(path).map_or(path, String::as_str)
    }

    /// Where a link to `path` has to lead, if that changes.
    fn destination(&self, path: &str) -> Option<&str> {
        let full = path.starts_with("..").then(|| paths::join(&self.base, path));
        let path = full.as_deref().and_then(|full| paths::inside(&self.base, full)).unwrap_or(path);
        self.redirects.get(path).or(self.paths.get(path)).map(String::as_str)
    }

    /// Whether `file` may need an edit.
    pub fn touches(&self, file: &StoreFile) -> bool {
        // A plan's versions never change, and the rest of its files quote them.
        file.doc.is_editable()
            && paths::inside(crate::model::name::PLANS_FOLDER, &file.path).is_none()
            && (self.paths.contains_key(&file.path)
                || file.doc.has_wiki_links
                || file.doc.links.iter().any(|link| self.destination(link).is_some()))
    }

    /// The new spelling of a target in the file at `path`, if the old one would no longer do.
    fn retarget(&self, path: &str, target: &str) -> Option<String> {
        let (old_folder, new_folder) = (paths::parent(path), paths::parent(self.new_path(path)));
        let old = links::resolve(old_folder, target)?;
        let new = self.destination(&old).unwrap_or(&old);
        if paths::join(&self.base, &links::resolve(new_folder, target)?)
            == paths::join(&self.base, new)
        {
            return None;
        }
        let (spelled, suffix) = links::split(target);
        let slash = if spelled.ends_with('/') { "/" } else { "" };
        Some(format!("{}{slash}{suffix}", links::encode(&paths::relative(new_folder, new))))
    }

    /// Like [`Self::retarget`], for a wiki link. One with a path keeps the folder that it starts from.
    fn retarget_wiki(&self, path: &str, target: &str) -> Option<String> {
        if target.starts_with("./") || target.starts_with("../") {
            let new =
                links::resolve("", &self.retarget(path, &links::encode(&wiki::file(target)))?)?;
            return Some(wiki::like(
                target,
                &if new.starts_with("../") { new } else { format!("./{new}") },
            ));
        }
        let whole = |path: &str| paths::join(&self.base, path);
        let name = wiki::file(paths::file_name(target));
        let namesakes = self
            .redirects
            .iter()
            .chain(&self.paths)
            .filter(|(from, _)| paths::file_name(from).eq_ignore_ascii_case(&name));
        let (start, to) = namesakes.into_iter().find_map(|(from, to)| {
            Some((wiki::folder_before(target, &whole(from))?.to_owned(), whole(to)))
        })?;
        let new = match to.strip_prefix(&start) {
            _ if !target.contains('/') => paths::file_name(&to),
            Some(rest) => rest,
            None if wiki::folder_before(target, &to).is_some() => return None,
            None => paths::inside(&self.base, &to)?,
        };
        (!new.eq_ignore_ascii_case(&wiki::file(target))).then(|| wiki::like(target, new))
    }

    /// The bytes of `file` with its links mended, and the edits. `None` if its encoding forbids it.
    ///
    /// Where an edit in `undone` led to the same place, its original spelling is used.
    pub fn mend(
        &self,
        file: &StoreFile,
        bytes: &[u8],
        undone: &[LinkEdit],
    ) -> Option<(Vec<u8>, Vec<LinkEdit>)> {
        let new_folder = paths::parent(self.new_path(&file.path));
        let leads_to = |target: &str| {
            links::resolve(new_folder, target).map(|path| paths::join(&self.base, &path))
        };
        let (mut before, mut after, mut edits) = (HashMap::new(), HashMap::new(), Vec::new());
        let next = |seen: &mut HashMap<String, usize>, target: &str| {
            *seen.entry(target.to_owned()).and_modify(|n| *n += 1).or_insert(0)
        };
        let old = encoding::decode(bytes).text;
        let text = links::rewrite(&old, |target| {
            let nth = next(&mut before, target);
            let needed = self.retarget(&file.path, target);
            let destination = leads_to(needed.as_deref().unwrap_or(target));
            let mut recorded = undone
                .iter()
                .filter(|edit| edit.id == file.doc.id && edit.to == target && edit.nth == nth);
            let new = recorded
                .find(|edit| leads_to(&edit.from) == destination)
                .map(|edit| edit.from.clone())
                .or(needed);
            let nth = next(&mut after, new.as_deref().unwrap_or(target));
            edits.extend(new.clone().map(|to| LinkEdit {
                id: file.doc.id.clone(),
                nth,
                from: target.to_owned(),
                to,
            }));
            new
        });
        let text = wiki::rewrite(&text, |target| self.retarget_wiki(&file.path, target));
        let bytes = if text == old { bytes.to_vec() } else { encoding::edit(bytes, |_| text)? };
        Some((bytes, edits))
    }
}
