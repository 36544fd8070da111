//! A change to files, worked out in full before anything is touched.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// One step. Each names what it expects to find, so that nothing is overwritten unseen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Create { path: PathBuf, bytes: Vec<u8>, executable: bool },
    Replace { path: PathBuf, old: Vec<u8>, new: Vec<u8> },
    Remove { path: PathBuf, old: Vec<u8> },
    Move { from: PathBuf, to: PathBuf },
}

impl Change {
    pub fn create(path: PathBuf, bytes: impl Into<Vec<u8>>) -> Self {
        Self::Create { path, bytes: bytes.into(), executable: false }
    }

    /// The path that the step writes or removes.
    pub fn path(&self) -> &Path {
        match self {
            Self::Create { path, .. } | Self::Replace { path, .. } | Self::Remove { path, .. } => {
                path
            }
            Self::Move { to, .. } => to,
        }
    }

    /// Where a move starts.
    pub fn source(&self) -> Option<&Path> {
        if let Self::Move { from, .. } = self { Some(from) } else { None }
    }

    pub fn verb(&self) -> &'static str {
        match self {
            Self::Create { .. } => "create",
            Self::Replace { .. } => "edit",
            Self::Remove { .. } => "remove",
            Self::Move { .. } => "move",
        }
    }

    /// The same step with each path rewritten.
    pub fn map_paths(mut self, map: impl Fn(&Path) -> PathBuf) -> Self {
        match &mut self {
            Self::Create { path, .. } | Self::Replace { path, .. } | Self::Remove { path, .. } => {
                *path = map(path)
            }
            Self::Move { from, to } => (*from, *to) = (map(from), map(to)),
        }
        self
    }
}

/// One change to git's index. Paths are relative to the repository's root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum IndexEdit {
    Remove {
        path: String,
        blob: String,
    },
    /// Stages what is already in git's object store, which leaves unstaged edits unstaged.
    Put {
        path: String,
        mode: String,
        blob: String,
    },
    /// Stages the file as it is on disk.
    Add {
        path: String,
        mode: String,
    },
}

/// Everything that one command changes: all of it happens, or none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChangeSet {
    /// The command, for messages about recovery.
    pub what: String,
    pub changes: Vec<Change>,
    pub index: Vec<IndexEdit>,
    /// Folders to remove afterwards if they are empty, deepest first.
    pub prune: Vec<PathBuf>,
}

impl ChangeSet {
    pub fn new(what: impl Into<String>, changes: Vec<Change>) -> Self {
        Self { what: what.into(), changes, ..Self::default() }
    }
}
