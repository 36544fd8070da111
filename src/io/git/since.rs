//! Where in history a handoff stands, and what came after it.

use super::Repo;
use crate::model::Commit;
use jiff::Timestamp;

/// How many commits are named. Only more than these take a second call to count.
pub const MOST_NAMED: usize = 12;
/// A commit may carry an earlier time than the handoff that it brings, if a clock was wrong.
const CLOCK_SLACK_SECONDS: i64 = 7 * 24 * 3600;

/// The point in history that a handoff describes.
#[derive(Clone)]
pub struct Anchor {
    /// `None` when the handoff is older than the first commit.
    pub commit: Option<String>,
    /// False where this history lacks that point, and `commit` is only near it.
    pub is_sure: bool,
}

/// How far HEAD has come from an anchor.
pub struct Since {
    pub anchor: Anchor,
    /// A lower bound, unless the anchor is sure.
    pub commits: usize,
    /// The newest of them, newest first.
    pub newest: Vec<Commit>,
}

impl Repo {
    fn first_parent_log(&self, options: &[&str], paths: &[String]) -> Option<String> {
        let log = ["--literal-pathspecs", "log", "--first-parent", "--format=%H", "--no-patch"];
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        self.ask(&[&log, options, &["--"], &paths].concat())
    }

    fn anchor_at(&self, commit: &str) -> Anchor {
        // A shallow clone's oldest commit seems to add every file.
        let shallow = std::fs::read_to_string(self.common_dir.join("shallow")).unwrap_or_default();
        Anchor {
            commit: Some(commit.to_owned()),
            is_sure: !shallow.lines().any(|end| end == commit),
        }
    }

    /// The commit that brought the handoff at one of `paths`, which a squash or a rebase keeps;
    /// failing that the `commit` that it names, or the last one before its `time`.
    pub fn anchor(
        &self,
        paths: &[String],
        commit: Option<&str>,
        time: Option<Timestamp>,
    ) -> Option<Anchor> {
        let added = |range: &[&str]| {
            self.first_parent_log(&[&["--no-renames", "--diff-filter=A"], range].concat(), paths)
        };
        // Without a bound, git would read the whole history in search of an earlier one.
        let bound = time
            .filter(|_| commit.is_some())
            .map(|time| format!("--since=@{}", (time.as_second() - CLOCK_SLACK_SECONDS).max(0)));
        let after_own = commit.and_then(|commit| added(&[&format!("{commit}..HEAD")]));
        let log =
            after_own.or_else(|| added(&[bound.as_deref().as_slice(), &["HEAD"]].concat()))?;
        let is_in_history =
            |commit: &&str| self.ask(&["merge-base", "--is-ancestor", commit, "HEAD"]).is_some();
        if let Some(known) = log.lines().last().or_else(|| commit.filter(is_in_history)) {
            return Some(self.anchor_at(known));
        }
        let before = format!("--before=@{}", time?.as_second());
        let near = self.ask(&["rev-list", "--first-parent", "-1", &before, "HEAD", "--"])?;
        let is_cut_off = near.is_empty() && self.common_dir.join("shallow").exists();
        Some(Anchor {
            commit: Some(near).filter(|near| !near.is_empty()),
            is_sure: commit.is_none() && !is_cut_off,
        })
    }

    /// The last commit that changed a file which is kept up to date.
    pub fn last_change(&self, paths: &[String]) -> Option<Anchor> {
        Some(self.anchor_at(self.first_parent_log(&["-1"], paths)?.lines().next()?))
    }

    /// The commits after `anchor` that touch `folder`, or anything.
    pub fn since(&self, anchor: Anchor, folder: Option<&str>) -> Option<Since> {
        let range =
            anchor.commit.as_ref().map_or("HEAD".to_owned(), |from| format!("{from}..HEAD"));
        let newest = self.commits(&range, folder, MOST_NAMED)?;
        let commits =
            if newest.len() < MOST_NAMED { newest.len() } else { self.count(&range, folder)? };
        Some(Since { anchor, commits, newest })
    }
}
