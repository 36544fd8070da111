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

impl Phase {
    pub fn path(self, project: &Project) -> PathBuf {
        project.state.path(if self == Self::Prepared {
            "journal.prepared"
        } else {
            "journal.committed"
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Journal {
    pub set: ChangeSet,
    /// The folders that the change makes, outermost first.
    pub folders: Vec<PathBuf>,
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
    fn map_paths(mut self, map: impl Fn(&Path) -> PathBuf) -> Self {
        self.set.changes =
            self.set.changes.into_iter().map(|change| change.map_paths(&map)).collect();
        self.set.prune.iter_mut().chain(&mut self.folders).for_each(|path| *path = map(path));
        self
    }

    /// Puts the journal on the disk, prepared.
    pub fn write(&self, project: &Project) -> Result<()> {
        let (path, draft) = (Phase::Prepared.path(project), project.state.path("journal.draft"));
        // Relative paths keep it right when the repository is moved or copied.
        let root = project.store_in_git().map(|(repo, _)| &repo.root);
        let portable = self.clone().map_paths(|path| {
            root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).to_owned()
        });
        let bytes = postcard::to_extend(&portable, MAGIC.to_vec())
            .map_err(|error| Code::Io.error(format!("cannot write the journal: {error}")))?;
        std::fs::create_dir_all(&project.state.folder).doing("create", &project.state.folder)?;
        steps::write(&draft, &bytes, steps::Mode::Plain)
            .and_then(|()| steps::replace(&draft, &path))
            .doing("write the journal", &path)
    }

    /// The journal of an unfinished change, if there is one.
    pub fn find(project: &Project) -> Result<Option<(Self, Phase)>> {
        for phase in [Phase::Prepared, Phase::Committed] {
            let path = phase.path(project);
            let Ok(bytes) = std::fs::read(&path) else { continue };
            let journal: Self = bytes
                .strip_prefix(MAGIC)
                .and_then(|body| postcard::from_bytes(body).ok())
                .ok_or_else(|| {
                    Code::Recovery
                        .error(format!(
                            "the journal {} is damaged or from another version",
                            path.display()
                        ))
                        .hint("look over the store with `git status`, then delete the journal")
                })?;
            return Ok(Some((journal.map_paths(|path| project.root.join(path)), phase)));
        }
        Ok(None)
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
