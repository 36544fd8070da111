//! What git's hooks need to know.

use super::{Repo, fields};
use crate::model::MOST_FILE_BYTES;
use std::path::{Path, PathBuf};

impl Repo {
    /// The folder that git runs hooks from, which `core.hooksPath` may have moved.
    pub fn hooks_folder(&self) -> Option<PathBuf> {
        Some(self.root.join(self.ask(&["rev-parse", "--git-path", "hooks"])?))
    }

    /// Whether a rebase, merge, cherry-pick or bisection is under way.
    pub fn is_mid_operation(&self) -> bool {
        ["rebase-merge", "rebase-apply", "sequencer", "BISECT_LOG"]
            .iter()
            .any(|name| self.git_dir.join(name).exists())
    }

    /// Whether a merge, a revert or a cherry-pick waits for its commit. `post-merge` runs before git removes this file.
    pub fn is_merging(&self) -> bool {
        ["MERGE_HEAD", "REVERT_HEAD", "CHERRY_PICK_HEAD"]
            .iter()
            .any(|name| self.git_dir.join(name).exists())
    }

    /// The files that a commit would add or change, as they are staged in `index`.
    pub fn to_be_committed(
        &self,
        index: Option<&Path>,
        wanted: impl Fn(&str) -> bool,
    ) -> Option<Vec<(String, Vec<u8>)>> {
        let mut command = self.command(&[
            "--literal-pathspecs",
            "diff",
            "--cached",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-relative",
            "-M100%",
            "--diff-filter=AM",
        ]);
        // `commit -a` and `commit PATH` stage into an index of their own.
        command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
        let listing = String::from_utf8_lossy(&Self::finish(command, &[]).ok()?).into_owned();
        let entries: Vec<&str> = fields(&listing).collect();
        let mut blobs: Vec<(&str, &str)> = entries
            .chunks_exact(2)
            .filter(|pair| wanted(pair[1]))
            .filter_map(|pair| Some((pair[1], pair[0].split(' ').nth(3)?)))
            .collect();
        if blobs.is_empty() {
            return Some(Vec::new());
        }
        let request = |blobs: &[(&str, &str)]| {
            blobs.iter().map(|(_, blob)| format!("{blob}\n")).collect::<String>()
        };
        let sizes =
            self.feed(&["cat-file", "--batch-check=%(objectsize)"], &request(&blobs)).ok()?;
        let mut sizes = sizes.lines().map(|size| size.parse().unwrap_or(u64::MAX));
        blobs.retain(|_| sizes.next().is_some_and(|size| size <= MOST_FILE_BYTES));
        let output = Self::finish(
            self.command(&["cat-file", "--batch=%(objectsize)"]),
            request(&blobs).as_bytes(),
        )
        .ok()?;
        let mut rest = output.as_slice();
        let content = |(path, _): (&str, &str)| {
            let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)?);
            let size: usize = std::str::from_utf8(size).ok()?.parse().ok()?;
            rest = after.get(size + 2..)?;
            Some((path.to_owned(), after[1..=size].to_vec()))
        };
        blobs.into_iter().map(content).collect()
    }
}
