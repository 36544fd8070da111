//! Applies the rules to the store and to git.

use super::{Workspace, history, measure::TranscriptView};
use crate::domain::chain::Tasks;
use crate::domain::rules::{self, Backlog, Facts, Verdict};
use crate::io::store::files;
use crate::model::{Catalog, Shape, StoreFile};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Due {
    pub handoff: Verdict,
    pub milestone: Verdict,
    pub facts: Facts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<TranscriptView>,
    /// The id of the latest handoff, and of the oldest that waits for a milestone. A verdict is
    /// news only once for each.
    #[serde(skip)]
    pub since: [String; 2],
    #[serde(skip)]
    pub side_branch: Option<String>,
    #[serde(skip)]
    pub exit_code: bool,
}

/// The handoffs that wait for a milestone, and any release since.
pub fn backlog<'a>(ws: &Workspace, catalog: &'a Catalog) -> Backlog<'a> {
    let stays = stays(ws, catalog);
    let ready: Vec<_> = catalog.active().filter(|handoff| stays(handoff).is_none()).collect();
    let tag = ready
        .first()
        .zip(ws.project.repo.as_ref().filter(|repo| repo.may_have_tags()))
        .and_then(|(oldest, repo)| {
            let time = oldest.time.map(|time| time.timestamp());
            match (&oldest.doc.meta.commit, oldest.time) {
                (None, None) => repo
                    .tag_after(Some(&format!("{}~0", history::anchor(ws, oldest)?.commit?)), None),
                (commit, _) => repo.tag_after(commit.as_deref(), time),
            }
        });
    Backlog { ready, tag }
}

pub fn judge(ws: &Workspace, catalog: &Catalog, mut facts: Facts) -> Due {
    let side_branch = ws.side_branch();
    let latest = catalog.last_report(side_branch.as_deref());
    facts.commits = match latest {
        // A lower bound is worth stating only where it settles the rule.
        Some(latest) => history::since(ws, latest)
            .filter(|since| since.anchor.is_sure || since.commits >= ws.settings().rules.commits)
            .map(|since| since.commits),
        None => ws
            .project
            .repo
            .as_ref()
            .and_then(|repo| repo.count("HEAD", ws.project.package.as_deref())),
    };
    // Two branches that archive the same handoffs conflict, so only the default one is reminded.
    let backlog = if side_branch.is_none() { backlog(ws, catalog) } else { Backlog::default() };
    facts.context_window = facts.context_window.or(ws
        .settings()
        .rules
        .window
        .filter(|_| facts.context_tokens.is_some()));
    Due {
        handoff: rules::handoff(&facts, &ws.settings().rules),
        milestone: backlog.verdict(&ws.settings().milestone),
        since: [latest, backlog.ready.first().copied()]
            .map(|handoff| handoff.map_or(String::new(), |handoff| handoff.doc.id.clone())),
        facts,
        side_branch: side_branch
            .filter(|_| catalog.active().count() >= ws.settings().milestone.due),
        transcript: None,
        exit_code: false,
    }
}

/// Why an active handoff cannot move, if it cannot.
pub fn stays<'a>(
    ws: &'a Workspace,
    catalog: &'a Catalog,
) -> impl Fn(&StoreFile) -> Option<&'static str> {
    let tasks = Tasks::new(catalog);
    move |handoff| {
        let path = ws.project.path(&handoff.path);
        if handoff.shape != Shape::Single {
            Some("a file that is kept up to date in place")
        } else if handoff.doc.draft {
            Some("a draft with nothing filled in")
        } else if tasks.is_pending(handoff) {
            Some("a task that waits for its results")
        } else {
            // A relative link would break, and a pipe is nobody's handoff.
            (files::is_link(&path) || (files::exists(&path) && !files::is_regular(&path)))
                .then_some("a link or a special file")
        }
    }
}

impl Due {
    /// A sentence for each thing that is due or suggested.
    pub fn sentences(&self) -> Vec<String> {
        [self.handoff.sentence("handoff"), self.milestone.sentence("milestone")]
            .into_iter()
            .flatten()
            .collect()
    }
}
