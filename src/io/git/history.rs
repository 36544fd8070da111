//! What has happened in the repository since a handoff.

use super::{Repo, fields};
use crate::model::Commit;
use crate::text::paths;
use jiff::Timestamp;
use std::collections::HashMap;

/// A file that differs from HEAD.
pub struct Uncommitted {
    pub path: String,
    pub deleted: bool,
}

/// Reads `SECONDS ID SUBJECT`.
fn dated(line: &str) -> Option<(Timestamp, Commit)> {
    let (seconds, rest) = line.split_once(' ')?;
    let (id, subject) = rest.split_once(' ')?;
    Some((Timestamp::from_second(seconds.parse().ok()?).ok()?, Commit::new(id, subject)))
}

impl Repo {
    /// The first-parent commits of `range` that touch `folder`, or anything.
    pub fn count(&self, range: &str, folder: Option<&str>) -> Option<usize> {
        let args = ["--literal-pathspecs", "rev-list", "--first-parent", "--count", range, "--"];
        self.ask(&[&args, folder.as_slice()].concat())?.parse().ok()
    }

    /// When the file at `path` was last committed; `None` if it has changed since.
    pub fn last_committed(&self, path: &str) -> Option<Timestamp> {
        self.ask(&["--literal-pathspecs", "status", "--porcelain", "--", path])
            .filter(String::is_empty)?;
        let seconds =
            self.ask(&["--literal-pathspecs", "log", "-1", "--format=%at", "--", path])?;
        Timestamp::from_second(seconds.parse().ok()?).ok()
    }

    /// Whether `branch` has nothing that HEAD lacks, as is so of one that was deleted.
    pub fn has_merged(&self, branch: &str) -> bool {
        self.count(&format!("HEAD..refs/heads/{branch}"), None).is_none_or(|ahead| ahead == 0)
    }

    /// The newest `most` first-parent commits of `range` that touch `folder`, or anything.
    pub fn commits(&self, range: &str, folder: Option<&str>, most: usize) -> Option<Vec<Commit>> {
        let most = format!("-{most}");
        let args = [
            "--literal-pathspecs",
            "log",
            "-z",
            "--first-parent",
            &most,
            "--format=%h%n%s%n%b",
            range,
            "--",
        ];
        let log = self.ask(&[&args, folder.as_slice()].concat())?;
        let commit = |entry: &str| {
            let mut lines = entry.lines();
            let (id, subject) = (lines.next()?, lines.next().unwrap_or_default());
            // A forge puts a pull request's title in the body of its merge.
            let request = subject
                .strip_prefix("Merge pull request ")
                .and_then(|rest| Some((rest.split(' ').next()?, lines.next()?)));
            Some(Commit::new(
                id,
                &request.map_or(subject.to_owned(), |(number, title)| {
                    format!("Merged {number}: {title}")
                }),
            ))
        };
        Some(fields(&log).filter_map(commit).collect())
    }

    /// The newest `most` commits with their times, those of merged branches too.
    pub fn dated_commits(&self, most: usize) -> Vec<(Timestamp, Commit)> {
        let log = self.ask(&["log", "-z", &format!("-{most}"), "--format=%ct %h %s", "HEAD", "--"]);
        fields(&log.unwrap_or_default()).filter_map(dated).collect()
    }

    /// For each file that one of the newest `most` commits with a deletion removed: that commit.
    pub fn removals(&self, most: usize) -> HashMap<String, (Timestamp, Commit)> {
        let (most, format) = (format!("-{most}"), "--format=%x01%ct %h %s");
        let args = ["log", "-z", &most, "--no-renames", "--diff-filter=D", "--name-only", format];
        let (log, mut commit, mut removed) = (self.ask(&args), None, HashMap::new());
        for field in fields(&log.unwrap_or_default()).map(|field| field.trim_start_matches('\n')) {
            match (field.strip_prefix('\u{1}'), &commit) {
                (Some(line), _) => commit = dated(line),
                (None, Some(by)) => _ = removed.entry(field.to_owned()).or_insert(by.clone()),
                (None, None) => {}
            }
        }
        removed
    }

    /// What the file at `path` holds in the index and held in its last commits, through renames.
    pub fn versions(&self, path: &str) -> Vec<Vec<u8>> {
        let args = [
            "--literal-pathspecs",
            "log",
            "-20",
            "--follow",
            "--raw",
            "--no-abbrev",
            "--format=",
            "--",
            path,
        ];
        let (log, staged) = (self.ask(&args).unwrap_or_default(), format!(":0:{path}"));
        let blobs = [staged.as_str()]
            .into_iter()
            .chain(log.lines().filter_map(|line| line.split(' ').nth(3)));
        blobs
            .filter_map(|blob| Self::finish(self.command(&["cat-file", "blob", blob]), &[]).ok())
            .collect()
    }

    /// Whether all of `paths` are committed, and the last to come had been taken away before.
    pub fn brought_back(&self, paths: &[String], since: Timestamp) -> bool {
        let since = format!("--since=@{}", since.as_second().max(0));
        let log = self.for_paths(
            &[
                "log",
                "-z",
                &since,
                "--no-renames",
                "--diff-filter=AD",
                "--name-only",
                "--format=%x01",
            ],
            paths,
        );
        let commits = Vec::from_iter(log.split('\u{1}').map(|files| {
            Vec::from_iter(fields(files).map(str::trim).filter(|file| !file.is_empty()))
        }));
        let mut commits = commits.iter().filter(|files| !files.is_empty());
        let (last, earlier) = (commits.next(), Vec::from_iter(commits.flatten()));
        last.is_some_and(|files| files.iter().all(|file| earlier.contains(&file)))
            && self.staged(paths).len() == paths.len()
    }

    /// The paths that git tracks.
    pub fn tracked(&self) -> Vec<String> {
        fields(&self.ask(&["ls-files", "-z"]).unwrap_or_default()).map(str::to_owned).collect()
    }

    /// The files that `commit` itself added or changed.
    pub fn files_of(&self, commit: &str) -> Vec<String> {
        let output = self.ask(&[
            "diff-tree",
            "-r",
            "-z",
            "--no-commit-id",
            "--name-only",
            "--no-renames",
            "--diff-filter=d",
            commit,
            "--",
        ]);
        fields(&output.unwrap_or_default()).map(str::to_owned).collect()
    }

    /// The files under `folder` that other local branches have added, newest first, each with its branch.
    pub fn added_on_other_branches(&self, folder: &str) -> Vec<(String, String)> {
        let folder = if folder.is_empty() { "." } else { folder };
        let args = [
            "--literal-pathspecs",
            "log",
            "-z",
            "-200",
            "--diff-filter=A",
            "--name-only",
            "--format=%x01%S",
            "--branches",
            "--not",
            "HEAD",
            "--",
            folder,
        ];
        let (output, mut branch, mut added) = (self.ask(&args).unwrap_or_default(), "", Vec::new());
        for field in fields(&output).map(|field| field.trim_start_matches('\n')) {
            match field.strip_prefix('\u{1}') {
                Some(source) => branch = source.trim_start_matches("refs/heads/"),
                None => added.push((branch.to_owned(), field.to_owned())),
            }
        }
        added
    }

    /// The files that commits since `commit` have changed, by a `--diff-filter`.
    pub fn changed_since(&self, commit: &str, filter: &str) -> Vec<String> {
        let output = self.ask(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            &format!("--diff-filter={filter}"),
            commit,
            "HEAD",
            "--",
        ]);
        fields(&output.unwrap_or_default()).map(str::to_owned).collect()
    }

    /// Uncommitted changes, untracked files included, outside the folder `except`.
    pub fn uncommitted(&self, except: Option<&str>) -> Option<Vec<Uncommitted>> {
        let except = except.filter(|folder| !folder.is_empty());
        let outside = except.map(|folder| format!(":(exclude,literal){folder}"));
        // Git walks a folder that a pathspec excludes, but not one that it is told to ignore.
        let is_plain = |folder: &&str| !folder.contains(['*', '?', '[', '\\']);
        let ignore = except.filter(is_plain).map(|folder| format!("--exclude=/{folder}/"));
        let ask = |command: &[&str], option: Option<&str>| {
            self.ask(
                &[command, option.as_slice(), &["--", "."], outside.as_deref().as_slice()].concat(),
            )
        };
        let (tracked, untracked) = super::together(
            || ask(&["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"], None),
            || ask(&["ls-files", "-z", "--others", "--exclude-standard"], ignore.as_deref()),
        );
        let (tracked, untracked) = (tracked?, untracked?);
        let changed = fields(&tracked).filter_map(|entry| {
            Some(Uncommitted {
                path: entry.get(3..)?.to_owned(),
                deleted: entry.get(..2)?.contains('D'),
            })
        });
        let added =
            fields(&untracked).map(|path| Uncommitted { path: path.to_string(), deleted: false });
        Some(changed.chain(added).collect())
    }

    /// When each file name under `folder` was first committed. A move changes the path but keeps the name.
    pub fn first_seen(&self, folder: &str) -> HashMap<String, Timestamp> {
        let folder = if folder.is_empty() { "." } else { folder };
        let output = self
            .ask(&[
                "--literal-pathspecs",
                "log",
                "-z",
                "--no-renames",
                "--diff-filter=A",
                "--name-only",
                "--format=%x01%at",
                "--",
                folder,
            ])
            .unwrap_or_default();
        let (mut seen, mut time) = (HashMap::new(), None);
        // Commits of one second keep their order, as milliseconds.
        let commits = output.matches('\u{1}').count() as i64;
        let mut position = 0;
        for field in fields(&output).map(|field| field.trim_start_matches('\n')) {
            if let Some(seconds) = field.strip_prefix('\u{1}') {
                position += 1;
                time = seconds.parse().ok().and_then(|seconds: i64| {
                    Timestamp::from_millisecond(seconds * 1000 + (commits - position).min(999)).ok()
                });
            } else if let Some(time) = time {
                seen.insert(paths::file_name(field).to_owned(), time);
            }
        }
        seen
    }
}
