//! What the agents' hooks do. Each session has a few small files of local state.

use super::recalled::{self, Given};
use super::reminders::{self, Reminders};
use crate::config::settings::Trigger;
use crate::model::{Doing, Event, Result};
use crate::ops::{generate, resume};
use crate::workspace::{Workspace, index, index::Check, trails, trails::Tracked};
use std::path::{Path, PathBuf};

const MOST_SESSIONS: usize = 50;
/// Agents replace a longer reply with a preview.
const MOST_CHARACTERS: usize = 7850;

/// Whether the agent passes this hook's answer on to its model.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Now,
    /// It does not, so the answer waits.
    WithNextTool,
    /// It should, and is known not to. The answer is given, and waits as well.
    Doubtful,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Fresh,
    /// The session goes on with the context that it had.
    Resumed,
    /// It goes on, but its agent keeps nothing that hooks said at a start.
    ResumedBare,
    Compacted,
    /// It may be the first time, or any later one.
    Repeated,
}

/// What an agent tells every hook.
pub struct HookInput {
    pub session: String,
    pub agent: &'static str,
    pub transcript: Option<PathBuf>,
    pub window: Option<u64>,
    /// What has just happened.
    pub events: Vec<Event>,
    pub reach: Reach,
}

impl HookInput {
    fn reminders<'a>(&self, ws: &'a Workspace) -> Reminders<'a> {
        Reminders::open(ws, &self.session, self.transcript.as_deref(), self.window)
    }
}

/// Changes what the session was given. An agent runs tools side by side, so their hooks take turns.
fn with_given<T>(
    ws: &Workspace,
    input: &HookInput,
    change: impl FnOnce(&mut Given) -> Result<T>,
) -> Result<T> {
    let (state, file) =
        (&ws.project.state, format!("{}/{}.json", recalled::FOLDER, trails::key(&input.session)));
    let _turn = state.lock("given.lock");
    let mut given = state.read(&file);
    let outcome = change(&mut given)?;
    // Unsaved, the same would be said again and again.
    state.write(&file, &given).doing("write", &state.path(&file)).map(|()| outcome)
}

/// Adds what has happened to the session's trail. Losing that is no reason to withhold an answer.
fn track(
    ws: &Workspace,
    input: &HookInput,
    reminders: Option<&Reminders>,
    is_start: bool,
    change: impl FnOnce(&mut Tracked),
) {
    let _turn = ws.project.state.lock("trails.lock");
    let mut tracked = Tracked::called(ws, &input.session, input.agent, is_start);
    let own_path = |path: &str| ws.work_file(Path::new(path));
    input.events.iter().for_each(|event| tracked.trail.hear(event, ws.now(), &own_path));
    if let Some(transcript) = reminders.and_then(Reminders::transcript) {
        tracked.trail.absorb(transcript, tracked.last_heard, &own_path);
    }
    tracked.last_heard = ws.now();
    tracked.transcript = input.transcript.clone().or(tracked.transcript.take());
    change(&mut tracked);
    drop(tracked.save(ws));
}

/// The brief, in as much as an agent takes; `None` if it has nothing to tell.
fn brief(ws: &Workspace) -> Result<Option<String>> {
    let mut budget = ws.settings().brief.budget.min(2000);
    loop {
        let brief =
            resume::run(ws, &resume::Request { budget: Some(budget), ..Default::default() })?.brief;
        if serde_json::json!(brief.text).to_string().chars().count() < MOST_CHARACTERS
            || budget < 200
        {
            return Ok((!brief.sections.is_empty()).then_some(brief.text));
        }
        budget = budget * 9 / 10;
    }
}

/// The brief, if a compaction has taken it and no start of a session has followed.
fn owed_brief(ws: &Workspace, given: &mut Given) -> Result<Option<String>> {
    let brief = std::mem::take(&mut given.is_owed_brief).then(|| brief(ws)).transpose()?.flatten();
    brief.iter().for_each(|brief| given.add_brief(brief));
    Ok(brief)
}

/// What to say now. The rest waits in `given`.
fn deliver(
    given: &mut Given,
    reach: Reach,
    parts: impl IntoIterator<Item = Option<String>>,
) -> Option<String> {
    let all = given.waiting.take().into_iter().chain(parts.into_iter().flatten());
    let text = all.reduce(|first, second| format!("{}\n\n{second}", first.trim_end()));
    given.waiting = text.clone().filter(|_| reach != Reach::Now);
    text.filter(|_| reach != Reach::WithNextTool)
}

/// The brief, unless the session holds this very one.
pub fn start(ws: &Workspace, input: &HookInput, start: Start) -> Result<Option<String>> {
    if start == Start::Repeated
        && with_given(ws, input, |given| Ok(given.is_briefed())).unwrap_or(false)
    {
        return Ok(None);
    }
    track(ws, input, None, start != Start::Compacted, |tracked| match start {
        Start::Compacted => tracked.was_compacted = true,
        Start::Resumed | Start::ResumedBare => tracked.was_compacted = false,
        Start::Fresh | Start::Repeated => {}
    });
    for folder in [reminders::FOLDER, recalled::FOLDER] {
        ws.project.state.trim(folder, MOST_SESSIONS);
    }
    ws.project.state.trim(trails::FOLDER, 4 * MOST_SESSIONS);
    let brief = brief(ws)?;
    // The other hooks of this session must not have to read the archive.
    if ws.settings().recall.session_budget > 0 && brief.is_some() {
        drop(index::ask(ws, Check::Whole, |_| ()));
    }
    let give = |given: &mut Given| {
        let text = brief.as_deref().unwrap_or_default();
        let is_news = start != Start::Resumed || !given.holds_brief(text);
        // Copilot sends the first prompt before it starts the session.
        let goes_on = matches!(start, Start::Resumed | Start::ResumedBare);
        if start == Start::Compacted || (given.is_briefed() && !goes_on) {
            *given = Given::default();
        }
        given.add_brief(text);
        Ok(deliver(given, input.reach, [brief.clone().filter(|_| is_news)]))
    };
    // The brief matters more than remembering that it was given.
    Ok(with_given(ws, input, give).unwrap_or(brief.clone()))
}

/// Counts an exchange, and gives any reminder and what bears on the prompt. `id` is set by callers
/// that may fire twice, and `watches` by those that announce no compaction.
pub fn prompt(
    ws: &Workspace,
    input: &HookInput,
    text: &str,
    id: Option<&str>,
    watches: bool,
) -> Result<Option<String>> {
    let mut reminders = input.reminders(ws);
    if reminders.is_repeat(id) {
        return Ok(None);
    }
    let was_compacted = watches && reminders.was_compacted();
    track(ws, input, Some(&reminders), false, |tracked| tracked.was_compacted |= was_compacted);
    with_given(ws, input, |given| {
        if was_compacted {
            *given = Given::after_compaction();
        }
        let brief = owed_brief(ws, given)?;
        let (reminder, recalled) =
            crate::io::git::together(|| reminders.count(), || given.recall(ws, text, &[]));
        // Unsaved, the same reminder would come with every prompt.
        reminders.save()?;
        Ok(deliver(given, input.reach, [brief, reminder?, recalled?]))
    })
}

/// Whatever has been waiting, and what bears on the `files` that are touched for the first time.
pub fn after_tool(ws: &Workspace, input: &HookInput, files: &[PathBuf]) -> Result<Option<String>> {
    track(ws, input, None, false, |_| {});
    with_given(ws, input, |given| {
        let (brief, files) = (owed_brief(ws, given)?, given.new_files(ws, files));
        let recalled = given.recall(ws, "", &files)?;
        Ok(deliver(given, input.reach, [brief, recalled]))
    })
}

/// The reason to keep the agent going, where that is asked for and possible.
pub fn stop(ws: &Workspace, input: &HookInput, can_block: bool) -> Result<Option<String>> {
    let mut reminders = input.reminders(ws);
    track(ws, input, Some(&reminders), false, |_| {});
    if ws.exists_in_store(crate::model::name::PLANS_FOLDER) {
        crate::workspace::plans::catch_up(ws, &ws.load_quietly(crate::workspace::Scope::Active)?);
    }
    let may_block = can_block && ws.settings().hooks.block_stop && !input.session.is_empty();
    let reason = may_block.then(|| reminders.reason_to_go_on()).transpose()?.flatten();
    // Unsaved, it would block for ever.
    reminders.save().map(|()| reason)
}

pub fn before_compaction(ws: &Workspace, input: &HookInput) -> Result<()> {
    let reminders = input.reminders(ws);
    track(ws, input, Some(&reminders), false, |tracked| tracked.was_compacted = true);
    with_given(ws, input, |given| {
        *given = Given::after_compaction();
        Ok(())
    })?;
    reminders.save()
}

/// `is_over` is false for an agent that reports each answer as an end.
pub fn end(ws: &Workspace, input: &HookInput, is_over: bool) -> Result<()> {
    // Marked first, since agents give this hook little time.
    track(ws, input, None, false, |tracked| tracked.has_ended = is_over);
    let reminders = input.reminders(ws);
    if reminders.transcript().is_some() {
        track(ws, input, Some(&reminders), false, |tracked| tracked.has_ended = is_over);
    }
    generate::automatic(ws, Trigger::SessionEnd, generate::View::Session);
    reminders.save()
}
