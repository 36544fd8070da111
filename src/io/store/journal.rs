//! The journal: a whole change, written down before its first step.
//!
//! Its file name is its phase. While it is `prepared` the change counts as not made, and recovery
//! undoes it. Once it is `committed` every file is in place, and recovery only tidies up.

use super::{files, project::Project, steps};
use crate::model::{Change, ChangeSet, Code, Doing, Result};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path, path::PathBuf};

/// Opens the file, so that a journal from another version is refused rather than misread.
const MAGIC: &[u8] = b"handoff journal 1\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Prepared,
    Committed,
}

/// In the store: names a journal in local state that was recovered from a sandbox, and still lies there.
const RECOVERED: &str = ".handoff-recovered";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journal {
    pub set: ChangeSet,
    /// The folders that the change makes, outermost first.
    pub folders: Vec<PathBuf>,
    /// Where local state is read-only, as in a sandbox, the journal lies in the store.
    #[serde(skip)]
    in_store: bool,
    /// Where the change was made. It follows the rest in the file, since earlier versions wrote none.
    #[serde(skip)]
    branch: String,
}

/// What a path held before an unfinished change.
#[derive(Clone, Debug)]
pub enum Before {
    Nothing,
    Bytes(Vec<u8>),
    /// The file that is now at this path.
    At(PathBuf),
}

/// Lets readers see the store as it was before an unfinished change.
pub type Overlay = BTreeMap<PathBuf, Before>;

impl Journal {
    pub fn new(set: ChangeSet, folders: Vec<PathBuf>, project: &Project) -> Self {
        let branch = project.repo.as_ref().and_then(|repo| repo.branch()).unwrap_or_default();
        let journal = Self { set, folders, in_store: false, branch };
        let in_store =
            journal.stays_in_store(project) && !files::is_writable(&project.state.folder);
        Self { in_store, ..journal }
    }

    /// Anyone can commit a file to the store, so a journal there may touch nothing else.
    fn stays_in_store(&self, project: &Project) -> bool {
        let is_inside = |path: &Path| {
            let real = files::real(&files::lexical(&project.root, path));
            let inner = real.strip_prefix(&project.real_store);
            inner.is_ok_and(|inner| !inner.components().any(|part| part.as_os_str() == ".git"))
                && !path.components().any(|part| part == std::path::Component::ParentDir)
        };
        let mut paths =
            self.set.changes.iter().flat_map(|change| [Some(change.path()), change.source()]);
        self.set.index.is_empty() && paths.all(|path| path.is_none_or(is_inside))
    }

    pub fn folder<'a>(&self, project: &'a Project) -> &'a Path {
        if self.in_store { &project.real_store } else { &project.state.folder }
    }

    fn file(&self, project: &Project, phase: &str) -> PathBuf {
        self.folder(project)
            .join(format!("{}journal.{phase}", if self.in_store { ".handoff-" } else { "" }))
    }

    pub fn path(&self, project: &Project, phase: Phase) -> PathBuf {
        self.file(project, if phase == Phase::Prepared { "prepared" } else { "committed" })
    }

    /// Differs for each journal that is ever written.
    fn identity(path: &Path) -> Vec<u8> {
        format!("{:?}", super::scan::Stamp::at(path).map(|stamp| (stamp.size, stamp.modified)))
            .into_bytes()
    }

    /// Removes it, or where that cannot be done marks it as dealt with.
    pub fn discard(&self, project: &Project, phase: Phase) -> std::io::Result<()> {
        let path = self.path(project, phase);
        if files::is_writable(self.folder(project)) {
            return steps::remove(&path);
        }
        std::fs::create_dir_all(&project.real_store)?;
        steps::write(&project.path(RECOVERED), &Self::identity(&path), steps::Mode::Plain)
    }

    /// Removes a journal that was never finished or only marked, and then the mark.
    pub fn sweep(project: &Project) {
        drop(std::fs::remove_file(
            Self { in_store: true, ..Self::default() }.file(project, "draft"),
        ));
        let Ok(mark) = files::read_io(&project.path(RECOVERED)) else { return };
        let paths =
            [Phase::Prepared, Phase::Committed].map(|phase| Self::default().path(project, phase));
        let mut marked = paths.iter().filter(|path| Self::identity(path) == mark);
        if marked.all(|path| std::fs::remove_file(path).is_ok()) {
            drop(std::fs::remove_file(project.path(RECOVERED)));
        }
    }

    fn map_paths(mut self, map: impl Fn(&Path) -> PathBuf) -> Self {
        self.set.changes =
            self.set.changes.into_iter().map(|change| change.map_paths(&map)).collect();
        self.set.prune.iter_mut().chain(&mut self.folders).for_each(|path| *path = map(path));
        self
    }

    /// Puts the journal on the disk, prepared.
    pub fn write(&self, project: &Project) -> Result<()> {
        let (path, draft) = (self.path(project, Phase::Prepared), self.file(project, "draft"));
        // Relative paths keep it right when the repository is moved or copied.
        let root = project.store_in_git().map(|(repo, _)| &repo.root);
        let portable = self.clone().map_paths(|path| {
            root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).to_owned()
        });
        let bytes = postcard::to_extend(&portable, MAGIC.to_vec())
            .map_err(|error| Code::Io.error(format!("cannot write the journal: {error}")))?;
        std::fs::create_dir_all(self.folder(project)).doing("create", self.folder(project))?;
        steps::write(&draft, &[&bytes, self.branch.as_bytes()].concat(), steps::Mode::Plain)
            .and_then(|()| steps::replace(&draft, &path))
            .inspect_err(|_| drop(std::fs::remove_file(&draft)))
            .doing("write the journal", &path)
    }

    /// The file of an unfinished change, whether it lies in the store, and its phase.
    pub fn first_file(project: &Project) -> Option<(PathBuf, bool, Phase)> {
        let places = [false, true].into_iter().flat_map(|in_store| {
            [Phase::Prepared, Phase::Committed].map(|phase| {
                (Self { in_store, ..Self::default() }.path(project, phase), in_store, phase)
            })
        });
        let is_marked = |path: &Path| {
            files::read_io(&project.path(RECOVERED)).is_ok_and(|mark| mark == Self::identity(path))
        };
        places.into_iter().find(|(path, ..)| files::is_regular(path) && !is_marked(path))
    }

    /// The journal of an unfinished change, if there is one.
    pub fn find(project: &Project) -> Result<Option<(Self, Phase)>> {
        let Some((path, in_store, phase)) = Self::first_file(project) else { return Ok(None) };
        let Ok(bytes) = std::fs::read(&path) else { return Ok(None) };
        let mut journal = bytes
            .strip_prefix(MAGIC)
            .and_then(|body| postcard::take_from_bytes::<Self>(body).ok())
            .map(|(journal, branch)| {
                let branch = String::from_utf8_lossy(branch).into_owned();
                Self { in_store, branch, ..journal }.map_paths(|path| project.root.join(path))
            })
            .filter(|journal| !in_store || journal.stays_in_store(project))
            .ok_or_else(|| {
                Code::Recovery
                    .error(format!(
                        "the journal {} is damaged or from another version",
                        path.display()
                    ))
                    .hint("`handoff check --fix` sets it aside and keeps the store as it is")
            })?;
        if phase == Phase::Prepared && !journal.is_lone_file() {
            journal.forget_what_git_took(project);
        }
        Ok(Some((journal, phase)))
    }

    pub fn is_from_other_branch(&self, project: &Project) -> bool {
        !self.branch.is_empty()
            && project
                .repo
                .as_ref()
                .is_some_and(|repo| repo.branch().as_ref() != Some(&self.branch))
    }

    /// After a stash, a clean or a switch of branch, some steps have nothing left to undo.
    fn forget_what_git_took(&mut self, project: &Project) {
        let elsewhere = project.repo.as_ref().filter(|_| self.is_from_other_branch(project));
        let tracked = elsewhere.map(|repo| {
            repo.staged(&Vec::from_iter(
                self.set.changes.iter().filter_map(|change| repo.relative(change.path())),
            ))
        });
        let belongs_here = |path: &Path| {
            elsewhere.and_then(|repo| tracked.as_ref()?.get(&repo.relative(path)?)).is_some()
        };
        self.set.changes.retain(|change| match change {
            Change::Replace { path, new, .. } if elsewhere.is_some() => {
                files::read_io(path).is_ok_and(|found| found == *new)
            }
            Change::Replace { path, .. } => files::exists(path),
            Change::Remove { path, .. } => {
                elsewhere.is_none() && path.parent().is_some_and(files::exists)
            }
            Change::Move { from, to } => {
                (files::exists(from) || files::exists(to)) && !belongs_here(to)
            }
            Change::Create { path, .. } => !belongs_here(path),
        });
    }

    /// A lone new file appears whole or not at all. Its writer may edit it at once.
    pub fn is_lone_file(&self) -> bool {
        self.set.index.is_empty() && matches!(self.set.changes[..], [Change::Create { .. }])
    }

    pub fn overlay(&self) -> Overlay {
        let mut overlay = Overlay::new();
        for change in self.set.changes.iter().rev().filter(|_| !self.is_lone_file()) {
            match change {
                Change::Create { path, .. } => overlay.insert(path.clone(), Before::Nothing),
                Change::Replace { path, old, .. } | Change::Remove { path, old } => {
                    overlay.insert(path.clone(), Before::Bytes(old.clone()))
                }
                Change::Move { from, to } => {
                    let moved = overlay
                        .insert(to.clone(), Before::Nothing)
                        .filter(|before| !matches!(before, Before::Nothing));
                    overlay.insert(
                        from.clone(),
                        moved.unwrap_or_else(|| {
                            Before::At(if files::exists(to) { to.clone() } else { from.clone() })
                        }),
                    )
                }
            };
        }
        overlay
    }
}
