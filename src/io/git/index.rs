//! Reads and changes git's index.

use super::{Repo, fields};
use crate::model::{Code, IndexEdit, Result};
use std::{collections::HashMap, collections::HashSet, time::Duration};

/// The blob of an empty file, which is also what `git add -N` stages.
const EMPTY_BLOBS: [&str; 2] = [
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
];
/// Keeps a command line within every system's limit.
const PATHS_PER_CALL: usize = 100;

/// What the index holds for a path.
#[derive(Clone)]
pub struct Staged {
    pub mode: String,
    pub blob: String,
    pub unmerged: bool,
}

/// A path in a merge conflict, and which of the three versions it has.
pub struct Unmerged {
    pub path: String,
    pub blob: String,
    pub base: bool,
    pub ours: bool,
    pub theirs: bool,
}

impl Staged {
    pub fn is_empty(&self) -> bool {
        EMPTY_BLOBS.contains(&self.blob.as_str())
    }
}

impl Repo {
    pub(super) fn for_paths(&self, args: &[&str], paths: &[String]) -> String {
        let call = |chunk: &[String]| {
            let args: Vec<&str> = ["--literal-pathspecs"]
                .iter()
                .chain(args)
                .copied()
                .chain(["--"])
                .chain(chunk.iter().map(String::as_str))
                .collect();
            self.ask(&args).unwrap_or_default()
        };
        paths.chunks(PATHS_PER_CALL).map(call).collect()
    }

    /// The index entries of those of `paths` that are tracked.
    pub fn staged(&self, paths: &[String]) -> HashMap<String, Staged> {
        let entry = |entry: &str| {
            let (facts, path) = entry.split_once('\t')?;
            let mut facts = facts.split(' ');
            Some((
                path.to_owned(),
                Staged {
                    mode: facts.next()?.to_owned(),
                    blob: facts.next()?.to_owned(),
                    unmerged: facts.next()? != "0",
                },
            ))
        };
        fields(&self.for_paths(&["ls-files", "--stage", "-z"], paths)).filter_map(entry).collect()
    }

    /// The conflicts under `folder`.
    pub fn unmerged(&self, folder: &str) -> Vec<Unmerged> {
        let listing = self.for_paths(&["ls-files", "--unmerged", "-z"], &[format!("./{folder}")]);
        let entries = Vec::from_iter(fields(&listing).filter_map(|entry| entry.split_once('\t')));
        let conflict = |stages: &[(&str, &str)]| {
            let ((facts, path), has) =
                (stages.first()?, |stage| stages.iter().any(|(facts, _)| facts.ends_with(stage)));
            Some(Unmerged {
                path: path.to_string(),
                blob: facts.split(' ').nth(1)?.to_owned(),
                base: has('1'),
                ours: has('2'),
                theirs: has('3'),
            })
        };
        entries.chunk_by(|a, b| a.1 == b.1).filter_map(conflict).collect()
    }

    /// The tracked files under `folders` that a sparse checkout leaves out.
    pub fn left_out(&self, folders: &[String]) -> Vec<String> {
        let is_sparse = self.git_dir.join("info/sparse-checkout").exists();
        let listing =
            self.for_paths(&["ls-files", "-t", "-z"], if is_sparse { folders } else { &[] });
        let skipped = fields(&listing).filter_map(|entry| entry.strip_prefix("S "));
        skipped.filter(|path| !self.root.join(path).exists()).map(str::to_owned).collect()
    }

    /// Those of `paths` that have edits which are not staged.
    pub fn unstaged(&self, paths: &[String]) -> HashSet<String> {
        fields(&self.for_paths(&["ls-files", "--modified", "-z"], paths))
            .map(str::to_owned)
            .collect()
    }

    /// The files under `folder` that are neither tracked nor ignored.
    pub fn untracked(&self, folder: &str) -> Vec<String> {
        let args = ["ls-files", "--others", "--exclude-standard", "-z"];
        fields(&self.for_paths(&args, &[folder.to_owned()])).map(str::to_owned).collect()
    }

    /// Applies all of `edits` in one update of the index, or none. Safe to repeat.
    pub fn stage(&self, edits: &[IndexEdit]) -> Result<()> {
        let fail = |cause: String| Code::Git.error(format!("cannot update git's index: {cause}"));
        let on_disk: String = edits
            .iter()
            .filter_map(|edit| {
                if let IndexEdit::Add { path, .. } = edit {
                    Some(format!("{path}\n"))
                } else {
                    None
                }
            })
            .collect();
        let hashed = if on_disk.is_empty() {
            String::new()
        } else {
            self.feed(&["hash-object", "-w", "--stdin-paths"], &on_disk).map_err(fail)?
        };
        let mut blobs = hashed.lines();
        let entry = |edit: &IndexEdit| match edit {
            IndexEdit::Remove { path, blob } => format!("0 {blob}\t{path}\0"),
            IndexEdit::Put { path, mode, blob } => format!("{mode} {blob}\t{path}\0"),
            IndexEdit::Add { path, mode } => {
                format!("{mode} {}\t{path}\0", blobs.next().unwrap_or_default())
            }
        };
        let input: String = edits.iter().map(entry).collect();
        // An editor's background `git status` holds the index for a moment now and then.
        let mut tries = 0;
        loop {
            let was_locked = self.git_dir.join("index.lock").exists();
            match self.feed(&["update-index", "-z", "--index-info"], &input) {
                Err(_) if tries < 20 && (tries == 0 || was_locked) => {
                    std::thread::sleep(Duration::from_millis(50))
                }
                Err(cause) if was_locked => {
                    let lock = crate::text::paths::for_shell(
                        &self.git_dir.join("index.lock").to_string_lossy(),
                    );
                    return Err(
                        fail(cause).hint(format!("if no git command is running, run `rm {lock}`"))
                    );
                }
                result => return result.map(drop).map_err(fail),
            }
            tries += 1;
        }
    }
}
