//! What files held at an earlier commit.

use super::{Repo, fields};
use jiff::Timestamp;
use std::collections::HashSet;

/// Some files as a commit had them, by their paths from the repository's root.
#[derive(Default)]
pub struct Past {
    /// Those that are the same today.
    pub same: HashSet<String>,
    /// The others, with what they held.
    pub changed: Vec<(String, Vec<u8>)>,
}

/// Takes the first object off the output of `cat-file --batch`.
fn next_object<'a>(output: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (header, rest) = output.split_at(memchr::memchr(b'\n', output)? + 1);
    let size = str::from_utf8(header).ok()?.trim_end().rsplit(' ').next()?.parse().ok()?;
    let (object, rest) = rest.split_at_checked(size)?;
    *output = rest.get(1..)?;
    Some(object)
}

impl Repo {
    /// The commit that a branch, a tag or any other revision names.
    pub fn resolve(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
    }

    /// The newest commit that HEAD shares with one of `commits`, and its time.
    pub fn fork_point(&self, commits: &[String]) -> Option<(String, Timestamp)> {
        let commits = commits.iter().map(String::as_str);
        let base = self.ask(&Vec::from_iter(["merge-base", "HEAD"].into_iter().chain(commits)))?;
        let seconds = self.ask(&["log", "-1", "--format=%ct", &base, "--"])?.parse().ok()?;
        Some((base, Timestamp::from_second(seconds).ok()?))
    }

    /// The Markdown files at or under `paths` in `commit`.
    pub fn past(&self, commit: &str, paths: &[String]) -> Option<Past> {
        let ask = |command: &[&str]| {
            let paths = Vec::from_iter(paths.iter().map(String::as_str));
            self.ask(&[&["--literal-pathspecs"], command, &["-z", commit, "--"], &paths].concat())
        };
        let (tree, diff) =
            (ask(&["ls-tree", "-r"])?, ask(&["diff", "--name-only", "--no-renames"])?);
        let differing: HashSet<&str> = fields(&diff).collect();
        let (changed, same): (Vec<_>, Vec<_>) = fields(&tree)
            .filter_map(|entry| entry.split_once('\t'))
            .filter_map(|(facts, path)| Some((facts.split_once(" blob ")?.1, path)))
            .filter(|(_, path)| path.to_lowercase().ends_with(".md"))
            .partition(|(_, path)| differing.contains(path));
        let blobs = String::from_iter(changed.iter().map(|(blob, _)| format!("{blob}\n")));
        let output = Self::finish(self.command(&["cat-file", "--batch"]), blobs.as_bytes()).ok()?;
        let mut rest = &output[..];
        let read =
            |(_, path): &(_, &str)| Some((path.to_string(), next_object(&mut rest)?.to_vec()));
        Some(Past {
            changed: changed.iter().map(read).collect::<Option<_>>()?,
            same: same.iter().map(|(_, path)| path.to_string()).collect(),
        })
    }
}
