//! What has happened since the leading handoff was written.

use super::layout::Part;
use crate::model::{Catalog, Commit, StoreFile};
use crate::text::{self, clean, clip};
use serde::Serialize;

pub const HEADING: &str = "Since then";

/// How far the repository has moved on since a handoff.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Drift {
    /// `None` when history no longer has the handoff's commit.
    pub commits: Option<usize>,
    /// The newest of the commits that it says nothing of.
    pub log: Vec<Commit>,
    /// Files that the handoff names and that no longer exist.
    pub gone: Vec<String>,
    pub uncommitted: Vec<String>,
    /// The handoff's branch, if that has been merged into the current one.
    pub merged: Option<String>,
    /// Handoffs that only another branch or work tree has, newest first.
    pub elsewhere: Vec<Elsewhere>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Elsewhere {
    /// `branch NAME` or `work tree PATH`.
    pub place: String,
    pub files: Vec<String>,
}

impl Drift {
    pub fn line(&self) -> String {
        let unknown = "unknown, as its commit is not in this history".to_owned();
        let mut facts =
            vec![self.commits.map_or(unknown, |n| format!("{} since", text::count(n, "commit")))];
        if !self.gone.is_empty() {
            facts.push(format!("files it names are gone: {}", text::some_of(&self.gone, 5)));
        }
        if !self.uncommitted.is_empty() {
            let count = text::count(self.uncommitted.len(), "uncommitted change");
            facts.push(format!("{count}: {}", text::some_of(&self.uncommitted, 5)));
        }
        clean::one_line(&format!("Drift: {}.", facts.join("; ")))
    }

    pub fn commit_lines(&self) -> impl Iterator<Item = String> {
        // One more than were counted is the commit that brought the handoff itself.
        let note = |n| if self.commits == Some(n) { " (committed with the handoff)" } else { "" };
        self.log.iter().enumerate().map(move |(n, commit)| clean::inert(&commit.line()) + note(n))
    }

    pub fn parts(&self) -> [Part; 3] {
        let merged =
            self.merged.iter().map(|branch| format!("- Its branch {branch} has been merged."));
        let elsewhere = self.elsewhere.iter().map(|other| {
            let files = text::some_of(&other.files, 2);
            clean::one_line(&format!("- Not here, but in {}: {files}", other.place))
        });
        let commits = Part::new(HEADING, 40, "commit", "git log")
            .with(self.commit_lines().map(|line| format!("- {line}")));
        [
            Part::new(HEADING, 300, "line on drift", "git status").with([self.line()]),
            Part { total: commits.total.max(self.commits.unwrap_or(0)), ..commits },
            Part::new(HEADING, 10, "other branch", "git branch").with(merged.chain(elsewhere)),
        ]
    }
}

/// The reports that are newer than `lead`: results of tasks, and other branches or lines of work.
pub fn newer(
    catalog: &Catalog,
    lead: Option<&StoreFile>,
    is_quoted: impl Fn(&StoreFile) -> bool,
) -> Part {
    let is_newer = |handoff: &&StoreFile| {
        handoff.is_report()
            && lead.is_some_and(|lead| handoff.age < lead.age)
            && !is_quoted(handoff)
    };
    let mut newer: Vec<&StoreFile> = catalog.handoffs.iter().filter(is_newer).collect();
    newer.sort_by_key(|handoff| handoff.age);
    let line = |handoff: &&StoreFile| {
        let label = match (handoff.line_of_work(), &handoff.doc.meta.branch) {
            _ if !handoff.is_session() => "Results".to_owned(),
            (Some(line), _) => format!("In {}", clip::at_most(line, 40)),
            (_, Some(branch)) => format!("On {}", clip::at_most(branch, 60)),
            _ => "Newer".to_owned(),
        };
        format!("- {label}: {}", mention(handoff, 100))
    };
    Part {
        total: newer.len(),
        ..Part::new(HEADING, 15, "newer handoff", "handoff list --all")
            .with(newer.iter().take(20).map(line))
    }
}

pub fn drafts(catalog: &Catalog) -> Option<String> {
    let drafts: Vec<&str> = catalog
        .active()
        .rev()
        .filter(|handoff| handoff.doc.draft)
        .map(|handoff| handoff.label.as_str())
        .collect();
    (!drafts.is_empty())
        .then(|| format!("Started but not filled in: {}.", text::some_of(&drafts, 3)))
}

/// `Title [4]: its first sentence`.
pub fn mention(handoff: &StoreFile, length: usize) -> String {
    let mut line =
        format!("{} [{}]", clean::inert(&clip::at_most(&handoff.doc.title, 90)), handoff.label);
    clip::append(&mut line, &clean::inert(&clip::at_sentence(handoff.doc.gist(), length)), ": ");
    line
}
