//! `due`: applies the rules.

use super::report::Report;
use crate::domain::rules::{self, Facts};
use crate::model::Result;
use crate::workspace::{Scope, Workspace, measure::Measured, verdicts, verdicts::Due};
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

pub fn run(ws: &Workspace, request: &Request) -> Result<Due> {
    let catalog = ws.load(Scope::Recent)?;
    let measured = request.transcript.as_ref().map(|path| Measured::read(ws, path)).transpose()?;
    let facts = match &measured {
        Some(measured) => {
            measured.facts(request.facts.clone(), ws.last_report(&catalog), request.task.as_deref())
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
    Ok(Due { transcript, exit_code: request.exit_code, ..verdicts::judge(ws, &catalog, facts) })
}

impl Due {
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
