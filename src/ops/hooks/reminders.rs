//! Counts a session's exchanges, and says when something has become due.

use crate::domain::rules::{Facts, Rule};
use crate::model::{Catalog, Doing, Result, StoreFile};
use crate::workspace::{Scope, Workspace, measure::Measured, trails, verdicts, verdicts::Due};
use serde::{Deserialize, Serialize};
use std::path::Path;

pub const FOLDER: &str = "sessions";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    /// The handoffs that have been the latest during this session.
    seen: Vec<String>,
    /// Prompts since the last of them.
    exchanges: u32,
    prompt_id: Option<String>,
    /// The count at the last reminder, and the rules that it named.
    #[serde(rename = "told")]
    last_reminder: Option<(u32, Vec<Rule>)>,
    /// Rules that a handoff has answered, although it cannot stop them from holding.
    answered: Vec<Rule>,
    #[serde(rename = "told_of_milestone")]
    milestone_reminder: Option<String>,
    blocked: bool,
    /// How many compactions the transcript showed at the last prompt.
    compactions: usize,
    /// Claude Code states it only to some hooks.
    window: Option<u64>,
    measured: Measured,
}

pub struct Reminders<'a> {
    ws: &'a Workspace,
    file: String,
    state: State,
    is_measured: bool,
}

impl<'a> Reminders<'a> {
    /// Reads what is new in the transcript, which may lag the hook or not exist yet.
    pub fn open(
        ws: &'a Workspace,
        session: &str,
        transcript: Option<&Path>,
        window: Option<u64>,
    ) -> Self {
        let file = format!("{FOLDER}/{}.json", trails::key(session));
        let mut state: State = ws.project.state.read(&file);

        let is_measured = transcript.is_some_and(|path| state.measured.catch_up(ws, path).is_ok());
        state.window = window.or(state.window);
        Self { ws, file, is_measured, state }
    }

    /// Whether the transcript shows a compaction since this was last asked.
    pub fn was_compacted(&mut self) -> bool {
        let now = self.state.measured.session.compactions;
        std::mem::replace(&mut self.state.compactions, now) < now
    }

    pub fn transcript(&self) -> Option<&crate::domain::session::Session> {
        self.is_measured.then_some(&self.state.measured.session)
    }

    pub fn save(&self) -> Result<()> {
        let state = &self.ws.project.state;
        state.write(&self.file, &self.state).doing("write", &state.path(&self.file))
    }

    /// Whether a prompt with this id was counted already. Cursor may fire twice for one.
    pub fn is_repeat(&mut self, id: Option<&str>) -> bool {
        let last = std::mem::replace(&mut self.state.prompt_id, id.map(str::to_owned));
        id.is_some() && last.as_deref() == id
    }

    /// Starts the count again if `latest` is new to this session.
    fn notice(&mut self, latest: Option<&StoreFile>) {
        let state = &mut self.state;
        if let Some(latest) = latest.filter(|latest| !state.seen.contains(&latest.doc.id)) {
            state.seen.push(latest.doc.id.clone());
            state.exchanges = 0;
            state.answered.extend(
                state
                    .last_reminder
                    .take()
                    .into_iter()
                    .flat_map(|(_, rules)| rules)
                    .filter(|rule| matches!(rule, Rule::Context | Rule::Irrelevant)),
            );
        }
    }

    /// The verdicts, with `prompts` more prompts counted.
    fn judge(&mut self, prompts: u32) -> Result<Due> {
        let (ws, measured) = (self.ws, self.is_measured);
        let mut judge = |catalog: &Catalog, prompts| {
            let latest = ws.last_report(catalog);
            self.notice(latest);
            self.state.exchanges += prompts;
            let stated = Facts { context_window: self.state.window, ..Facts::default() };
            let mut facts =
                if measured { self.state.measured.facts(stated, latest, None) } else { stated };
            facts.exchanges = facts.exchanges.max(Some(self.state.exchanges));
            verdicts::judge(ws, catalog, facts)
        };
        // The archive is looked at only when the active handoffs cannot settle it.
        let active = ws.load_quietly(Scope::Active)?;
        match active.latest().map(|_| judge(&active, prompts)) {
            Some(due) if !due.handoff.due => Ok(due),
            first => Ok(judge(&ws.load(Scope::Recent)?, if first.is_some() { 0 } else { prompts })),
        }
    }

    /// Counts an exchange. Gives a reminder when something has become due, and again after a while.
    pub fn count(&mut self) -> Result<Option<String>> {
        let (ws, due) = (self.ws, self.judge(1)?);
        let state = &mut self.state;
        let rules: Vec<Rule> = due.handoff.reasons.iter().map(|reason| reason.rule).collect();
        state.answered.retain(|rule| rules.contains(rule));
        let rested = |(at, _): &(u32, _)| {
            state.exchanges.saturating_sub(*at) >= ws.settings().hooks.remind_every
        };
        let mut sentences = Vec::new();
        if rules.iter().any(|rule| !state.answered.contains(rule))
            && state.last_reminder.as_ref().is_none_or(rested)
        {
            state.last_reminder = Some((state.exchanges, rules));
            sentences.extend(due.handoff.sentence("handoff"));
        }
        if due.milestone.due
            && state
                .milestone_reminder
                .replace(due.since[1].clone())
                .is_none_or(|last| last != due.since[1])
        {
            sentences.extend(due.milestone.sentence("milestone"));
        }
        Ok((!sentences.is_empty()).then(|| sentences.join(" ")))
    }

    /// The reason to keep the agent going, at most once in a session.
    pub fn reason_to_go_on(&mut self) -> Result<Option<String>> {
        if self.state.blocked {
            return Ok(None);
        }
        let mut verdict = self.judge(0)?.handoff;
        verdict.reasons.retain(|reason| !self.state.answered.contains(&reason.rule));
        self.state.blocked = !verdict.reasons.is_empty();
        Ok(verdict.sentence("handoff").filter(|_| self.state.blocked))
    }
}
