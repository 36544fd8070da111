//! `due`: applies the rules.

use super::measure::{Measured, TranscriptView};
use super::report::Report;
use super::workspace::{Scope, Workspace};
use super::{milestone_create, resume};
use crate::model::error::Result;
use crate::model::handoff::Shelf;
use crate::rules::{self, Backlog, Facts, Verdict};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// What the caller knows. The rest comes from git and the store.
    pub facts: Facts,
    pub transcript: Option<PathBuf>,
    /// What the context is weighed against; by default the latest exchanges.
    pub task: Option<String>,
    pub exit_code: bool,
}

#[derive(Clone, Serialize)]
pub struct Due {
    pub handoff: Verdict,
    pub milestone: Verdict,
    pub facts: Facts,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<TranscriptView>,
    /// The id of the latest handoff, and of the oldest that waits for a milestone. A verdict is
    /// news only once for each.
    #[serde(skip)]
    pub since: [String; 2],
    #[serde(skip)]
    side_branch: Option<String>,
    #[serde(skip)]
    exit_code: bool,
}

/// The handoffs that wait for a milestone, and any release since.
pub(super) fn backlog<'a>(ws: &Workspace, shelf: &'a Shelf) -> Backlog<'a> {
    let stays = milestone_create::stays(ws, shelf);
    let ready: Vec<_> = shelf.active().filter(|handoff| stays(handoff).is_none()).collect();
    let tag = ready
        .first()
        .zip(ws.project.repo.as_ref().filter(|repo| repo.may_have_tags()))
        .and_then(|(oldest, repo)| {
            let time = oldest.time.map(|time| time.timestamp());
            match (&oldest.doc.meta.commit, oldest.time) {
                (None, None) => {
                    repo.tag_after(Some(&format!("{}~0", resume::since(ws, oldest)?.anchor?)), None)
                }
                (commit, _) => repo.tag_after(commit.as_deref(), time),
            }
        });
    Backlog { ready, tag }
}

pub(super) fn judge(ws: &Workspace, shelf: &Shelf, mut facts: Facts) -> Due {
    let side_branch = ws.side_branch();
    let latest = shelf.last_report(side_branch.as_deref());
    let commits = || match latest {
        Some(latest) => resume::since(ws, latest).map(|since| since.commits),
        None => ws.project.repo.as_ref()?.count("HEAD"),
    };
    // Two branches that archive the same handoffs conflict, so only the default one is told to.
    let (commits, backlog) = rayon::join(commits, || {
        if side_branch.is_none() { backlog(ws, shelf) } else { Backlog::default() }
    });
    facts.commits = commits;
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
        side_branch: side_branch.filter(|_| shelf.active().count() >= ws.settings().milestone.due),
        transcript: None,
        exit_code: false,
    }
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Due> {
    let shelf = ws.load(Scope::Recent)?;
    let measured = request.transcript.as_ref().map(|path| Measured::read(ws, path)).transpose()?;
    let facts = match &measured {
        Some(measured) => {
            measured.facts(request.facts.clone(), ws.last_report(&shelf), request.task.as_deref())
        }
        None => request.facts.clone(),
    };
    let transcript = measured.as_ref().map(Measured::view);
    if let Some(skipped @ 1..) = transcript.as_ref().map(|transcript| transcript.skipped) {
        ws.warn(format!(
            "skipped {} of the transcript: unknown, cut short or over 2 MiB",
            crate::text::count(skipped, "record")
        ));
    }
    Ok(Due { transcript, exit_code: request.exit_code, ..judge(ws, &shelf, facts) })
}

impl Due {
    /// A sentence for each thing that is due or suggested.
    pub fn sentences(&self) -> Vec<String> {
        [self.handoff.sentence("handoff"), self.milestone.sentence("milestone")]
            .into_iter()
            .flatten()
            .collect()
    }

    fn facts_line(&self) -> String {
        let facts = &self.facts;
        let estimate = facts.relevance_estimate.map_or(String::new(), |shares| {
            format!(
                " (an estimate from words and paths; {} most and {} moderately relevant)",
                rules::percent(shares.most),
                rules::percent(shares.moderately)
            )
        });
        let window = facts.context_window.map_or(String::new(), |window| format!(" of {window}"));
        let all = [
            ("exchanges", facts.exchanges.map(|n| n.to_string())),
            ("debugging exchanges", facts.debug_exchanges.map(|n| n.to_string())),
            ("irrelevant context", facts.irrelevant.map(|share| rules::percent(share) + &estimate)),
            ("commits", facts.commits.map(|n| n.to_string())),
            ("context tokens", facts.context_tokens.map(|tokens| format!("{tokens}{window}"))),
        ];
        let known: Vec<String> = all
            .iter()
            .filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?)))
            .collect();
        let unknown: Vec<&str> =
            all.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| *name).collect();
        let lists = [("Known", known.join(", ")), ("Unknown", unknown.join(", "))];
        lists
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(name, list)| format!("{name}: {list}."))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl Report for Due {
    fn text(&self) -> String {
        let mut lines = self.sentences();
        if !self.handoff.due && !self.milestone.due {
            lines.insert(0, "Nothing is due.".to_owned());
        }
        lines.extend(
            self.side_branch.as_ref().map(|branch| {
                format!("Milestones wait for the default branch; this is `{branch}`.")
            }),
        );
        format!("{}\n{}\n", lines.join("\n"), self.facts_line())
    }

    fn exit_code(&self) -> u8 {
        if self.exit_code && (self.handoff.due || self.milestone.due) { 3 } else { 0 }
    }
}
