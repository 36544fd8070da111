//! Lists the Markdown files of a store without reading them.

use super::{files, project::Project};
use crate::model::{FileKind, Place, name};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::{fs, fs::Metadata, path::Path, path::PathBuf};

const MOST_DEPTH: usize = 32;

/// How much of the store a command needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// The active handoffs. The archive is not even listed.
    Active,
    /// The active handoffs and the newest milestone, one of which holds the latest handoff.
    Recent,
    All,
}

/// Changes whenever a file's content may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// Nanoseconds since 1970.
    pub modified: i64,
    /// When the file or its times were last set. Programs cannot reset this time.
    pub changed: i64,
    inode: u64,
}

impl Stamp {
    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::of(&metadata))
    }

    /// Whether any later edit is sure to change it. File systems keep coarse times, so an edit soon
    /// after the last may leave them as they are.
    pub fn is_settled(&self, now: jiff::Timestamp) -> bool {
        let tick = if self.changed % 10_000_000 == 0 { 2_000_000_000 } else { 100_000_000 };
        i128::from(self.changed) + tick < now.as_nanosecond()
    }

    fn of(metadata: &Metadata) -> Self {
        let since_1970 = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let modified = since_1970.map_or(0, |time| time.as_nanos() as i64);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (
                metadata
                    .ctime()
                    .saturating_mul(1_000_000_000)
                    .saturating_add(metadata.ctime_nsec()),
                metadata.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Self { size: metadata.len(), modified, changed, inode }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// From the store's root, with `/`.
    pub path: String,
    pub kind: FileKind,
    /// Or why the file must not be opened.
    pub stamp: Result<Stamp, &'static str>,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    pub warnings: Vec<String>,
}

impl Listing {
    fn merge(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.warnings.extend(other.warnings);
        self
    }
}

struct Walk<'a> {
    project: &'a Project,
    root: &'a Path,
    scope: Scope,
    /// Whether names are enough.
    names_only: bool,
}

impl Walk<'_> {
    /// What a link stands for. `None` for a second name of something that is listed anyway.
    fn follow(
        &self,
        link: &Path,
        visited: &[PathBuf],
    ) -> Option<Result<(Metadata, PathBuf), &'static str>> {
        let Ok((metadata, real)) =
            fs::metadata(link).and_then(|metadata| Ok((metadata, dunce::canonicalize(link)?)))
        else {
            return Some(Err("it is a link that loops or leads nowhere; remove it"));
        };
        let encloses = |inner: &Path| metadata.is_dir() && inner.starts_with(&real);
        if !self.project.holds(&real) {
            Some(Err("it is a link that leads out of the project; copy the file in instead"))
        } else if encloses(&files::real(link.parent()?))
            || encloses(self.root)
            || visited.contains(&real)
        {
            Some(Err("it is a link that loops back to a folder above it; remove it"))
        } else {
            (!real.starts_with(self.root)).then_some(Ok((metadata, real)))
        }
    }

    fn folder(&self, folder: &str, visited: &[PathBuf]) -> Listing {
        let mut listing = Listing::default();
        let entries = match fs::read_dir(self.root.join(folder)) {
            Ok(entries) => entries,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return listing,
            Err(error) => {
                return Listing {
                    warnings: vec![format!("{folder}/: not read: {error}")],
                    ..listing
                };
            }
        };
        let mut folders = Vec::new();
        for entry in entries.flatten() {
            let (name, Ok(file_type)) = (entry.file_name(), entry.file_type()) else { continue };
            let path = format!(
                "{folder}{}{}",
                if folder.is_empty() { "" } else { "/" },
                name.to_string_lossy()
            );
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            } else if name.to_str().is_none() {
                listing
                    .warnings
                    .push(format!("{path}: not read: its name is not UTF-8; rename it"));
                continue;
            } else if file_type.is_dir() {
                folders.push((path, visited.to_vec()));
                continue;
            }
            let kind = FileKind::of(&path);
            let metadata = match (file_type.is_symlink(), kind) {
                (false, None) => continue,
                (false, Some(_)) if self.names_only => Err(""),
                (false, Some(_)) => {
                    entry.metadata().map_err(|_| "it vanished or cannot be reached")
                }
                (true, _) => match self.follow(&entry.path(), visited) {
                    None => continue,
                    Some(Ok((metadata, real))) if metadata.is_dir() => {
                        folders.push((path, [visited, &[real]].concat()));
                        continue;
                    }
                    Some(followed) => followed.map(|(metadata, _)| metadata),
                },
            };
            let stamp = metadata.and_then(|metadata| {
                if metadata.is_file() {
                    Ok(Stamp::of(&metadata))
                } else {
                    Err("it is not a regular file; remove it")
                }
            });
            match (kind, stamp) {
                (Some(kind), stamp) => listing.files.push(Listed { path, kind, stamp }),
                (None, Err(why)) => listing.warnings.push(format!("{path}: not read: {why}")),
                (None, Ok(_)) => {}
            }
        }
        if folder.matches('/').count() >= MOST_DEPTH && !folders.is_empty() {
            listing.warnings.push(format!("{folder}/: not read further: folders nest too deeply"));
            return listing;
        }
        self.narrow(&mut folders);
        listing.merge(
            folders
                .par_iter()
                .map(|(path, visited)| self.folder(path, visited))
                .reduce(Listing::default, Listing::merge),
        )
    }

    /// Drops the folders that lie outside the scope.
    fn narrow(&self, folders: &mut Vec<(String, Vec<PathBuf>)>) {
        if self.scope == Scope::All {
            return;
        }
        let number = |path: &str| Place::of(path).milestone().map(|(number, _)| number);
        let newest = folders
            .iter()
            .filter_map(|(path, _)| number(path))
            .max()
            .filter(|_| self.scope == Scope::Recent);
        folders.retain(|(path, _)| {
            !name::is_reserved(path)
                && (Place::of(path) == Place::Active
                    || (newest.is_some() && number(path) == newest))
        });
    }
}

/// The store's files, in no particular order.
pub fn list(project: &Project, scope: Scope) -> Listing {
    match &project.only_file {
        Some(name) => {
            let stamp = Stamp::at(&project.path(name)).ok_or("it cannot be reached");
            Listing {
                files: vec![Listed { path: name.clone(), kind: FileKind::Handoff, stamp }],
                warnings: Vec::new(),
            }
        }
        None => {
            Walk { project, root: &project.real_store, scope, names_only: false }.folder("", &[])
        }
    }
}

/// The records of the store around this one, where `--dir` names a ticket's folder.
pub fn records_above(project: &Project) -> Vec<Listed> {
    let folder = format!("../{}", name::LEDGER_FOLDER);
    if !project.is_named || !project.path(&folder).is_dir() {
        return Vec::new();
    }
    under(project, &folder)
}

/// The files under one folder of the store.
pub fn under(project: &Project, folder: &str) -> Vec<Listed> {
    Walk { project, root: &project.real_store, scope: Scope::All, names_only: false }
        .folder(folder, &[])
        .files
}

/// The handoffs and milestone files in this store's twins in other work trees: the tree and the path.
pub fn in_other_worktrees(project: &Project) -> Vec<(PathBuf, String)> {
    let Some((repo, folder)) = project.store_in_git() else { return Vec::new() };
    let of_tree = |tree: PathBuf| {
        let walk = Walk { project, root: &tree.join(&folder), scope: Scope::All, names_only: true };
        let files = walk.folder("", &[]).files.into_iter();
        files
            .filter(|file| !matches!(file.kind, FileKind::Record | FileKind::Other))
            .map(move |file| (tree.clone(), file.path))
    };
    repo.other_worktrees().into_iter().flat_map(of_tree).collect()
}
