//! What the agents' hooks do. Each session has a small file of local state.

use super::recalled::Given;
use crate::config::settings::Trigger;
use crate::domain::rules::{Facts, Rule};
use crate::model::{Catalog, Doing, Event, Result, StoreFile};
use crate::ops::{generate, resume};
use crate::text::hash;
use crate::workspace::{
    Scope, Workspace, index, index::Check, measure::Measured, snapshot, verdicts, verdicts::Due,
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const FOLDER: &str = "sessions";
const GIVEN: &str = "given";
const MOST_SESSIONS: usize = 50;

/// What an agent tells a hook.
#[derive(Clone, Debug, Default)]
pub struct HookInput {
    pub session: String,
    pub transcript: Option<PathBuf>,
    pub prompt: String,
    pub window: Option<u64>,
    /// Set by callers that may fire twice for one prompt.
    pub prompt_id: Option<String>,
    /// The files that a tool has read or edited.
    pub files: Vec<PathBuf>,
    /// The session goes on with the context that it had.
    pub resumed: bool,
}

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
    briefed: bool,
    blocked: bool,
    measured: Measured,
}

struct Session<'a> {
    ws: &'a Workspace,
    input: &'a HookInput,
    state: State,
}

impl<'a> Session<'a> {
    fn file(input: &HookInput) -> String {
        format!("{FOLDER}/{:016x}.json", hash::bits(&[&input.session]))
    }

    fn open(ws: &'a Workspace, input: &'a HookInput) -> Self {
        Self { ws, input, state: ws.project.state.read(&Self::file(input)) }
    }

    fn save(&self) -> Result<()> {
        let (state, file) = (&self.ws.project.state, Self::file(self.input));
        state.write(&file, &self.state).doing("write", &state.path(&file))
    }

    /// Reads what is new in the transcript. It may lag the hook, or not exist yet.
    fn catch_up(&mut self) -> bool {
        self.input
            .transcript
            .as_ref()
            .is_some_and(|path| self.state.measured.catch_up(self.ws, path).is_ok())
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
        let (ws, measured) = (self.ws, self.catch_up());
        let mut judge = |catalog: &Catalog, prompts| {
            let latest = ws.last_report(catalog);
            self.notice(latest);
            self.state.exchanges += prompts;
            let stated = Facts { context_window: self.input.window, ..Facts::default() };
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
}

/// Changes what the session was given. An agent runs tools side by side, so their hooks take turns.
fn with_given<T>(
    ws: &Workspace,
    input: &HookInput,
    change: impl FnOnce(&mut Given) -> Result<T>,
) -> Result<T> {
    let state = &ws.project.state;
    let file = format!("{GIVEN}/{:016x}.json", hash::bits(&[&input.session]));
    let _turn = state.lock("given.lock");
    let mut given = state.read(&file);
    let outcome = change(&mut given)?;
    // Unsaved, the same would be recalled again and again.
    state.write(&file, &given).doing("write", &state.path(&file)).map(|()| outcome)
}

/// The brief, as `wrap` presents it, in under `most` characters. With `once`, only the first time.
pub fn start(
    ws: &Workspace,
    input: &HookInput,
    once: bool,
    most: usize,
    wrap: impl Fn(&str) -> String,
) -> Result<Option<String>> {
    let mut session = Session::open(ws, input);
    if std::mem::replace(&mut session.state.briefed, true) && once {
        return Ok(None);
    }
    [FOLDER, GIVEN].into_iter().for_each(|folder| ws.project.state.trim(folder, MOST_SESSIONS));
    // The brief matters more than remembering that it was given.
    drop(session.save());
    let mut budget = ws.settings().brief.budget.min(most / 4);
    loop {
        let brief =
            resume::run(ws, &resume::Request { budget: Some(budget), ..Default::default() })?.brief;
        let wrapped = wrap(&brief.text);
        if wrapped.chars().count() < most || budget < 200 {
            drop(with_given(ws, input, |given| {
                *given = if input.resumed { std::mem::take(given) } else { Given::default() };
                given.add_brief(&brief.text);
                Ok(())
            }));
            // The other hooks of this session must not have to read the archive.
            if ws.settings().recall.session_budget > 0 && !brief.sections.is_empty() {
                drop(index::ask(ws, Check::Whole, |_| ()));
            }
            return Ok((!brief.sections.is_empty()).then_some(wrapped));
        }
        budget = budget * 9 / 10;
    }
}

/// Counts an exchange. Gives a reminder when something has become due, and again after a while.
pub fn prompt(ws: &Workspace, input: &HookInput) -> Result<Option<String>> {
    let mut session = Session::open(ws, input);
    if input.prompt_id.is_some() && session.state.prompt_id == input.prompt_id {
        return Ok(None);
    }
    session.state.prompt_id.clone_from(&input.prompt_id);
    if input.transcript.is_none() {
        // With no transcript, the prompts are all that a snapshot can hold.
        session
            .state
            .measured
            .session
            .apply(Event::Prompt { text: input.prompt.clone(), time: Some(ws.now()) });
    }
    let recall = || with_given(ws, input, |given| given.recall(ws, &input.prompt, &[]));
    let (due, recalled) = rayon::join(|| session.judge(1), recall);
    let due = due?;
    let state = &mut session.state;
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
    // If it were not saved, the same reminder would come with every prompt.
    session.save()?;
    let reminder = (!sentences.is_empty()).then(|| sentences.join(" "));
    Ok(reminder.into_iter().chain(recalled?).reduce(|first, second| format!("{first}\n\n{second}")))
}

/// What bears on the files that a tool has touched for the first time.
pub fn after_tool(ws: &Workspace, input: &HookInput) -> Result<Option<String>> {
    if input.files.is_empty() || ws.settings().recall.session_budget == 0 {
        return Ok(None);
    }
    with_given(ws, input, |given| {
        let files = given.new_files(ws, &input.files);
        given.recall(ws, "", &files)
    })
}

/// The reason to keep the agent going, at most once in a session and only where that is asked for.
pub fn stop(ws: &Workspace, input: &HookInput) -> Result<Option<String>> {
    let mut session = Session::open(ws, input);
    if !ws.settings().hooks.block_stop || session.state.blocked || input.session.is_empty() {
        return Ok(None);
    }
    let mut verdict = session.judge(0)?.handoff;
    verdict.reasons.retain(|reason| !session.state.answered.contains(&reason.rule));
    session.state.blocked = !verdict.reasons.is_empty();
    // Unsaved, it would block for ever.
    session.save()?;
    Ok(verdict.sentence("handoff").filter(|_| session.state.blocked))
}

pub fn before_compaction(ws: &Workspace, input: &HookInput) -> Result<()> {
    let mut session = Session::open(ws, input);
    session.catch_up();
    session.state.briefed = false;
    with_given(ws, input, |given| Ok(drop(std::mem::take(given))))?;
    let catalog = ws.load(Scope::Recent)?;
    let latest = ws.lead(&catalog);
    snapshot::save(
        ws,
        latest,
        session.state.measured.account(latest, &ws.project.root).snapshot(),
    )?;
    session.save()
}

pub fn end(ws: &Workspace) {
    generate::automatic(ws, Trigger::SessionEnd, generate::View::Session);
}
