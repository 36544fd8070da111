//! `watch`: applies the rules whenever the store or the repository changes.

use crate::io::wake;
use crate::model::{HandoffView, Result};
use crate::ops::milestone::automatic::Outcome;
use crate::ops::watch::{self, Fingerprint};
use crate::ops::{hooks::git::Reminded, milestone::automatic as consolidate};
use crate::workspace::Workspace;
use jiff::Timestamp;
use serde::Serialize;
use std::{collections::HashMap, time::Duration, time::Instant};

pub struct Options {
    pub settle: Duration,
    pub poll: Option<Duration>,
}

/// One line of the watcher's output.
#[derive(Serialize)]
pub struct Event {
    pub event: &'static str,
    pub time: Timestamp,
    pub message: String,
    /// The handoffs concerned, from the store's root.
    pub paths: Vec<String>,
}

struct Watch<'a> {
    /// False when nobody is listening any more.
    emit: &'a mut dyn FnMut(&Event) -> bool,
    listening: bool,
    /// The active handoffs at the last look, with their flaws; `None` before the first.
    known: Option<HashMap<String, (HandoffView, Vec<String>)>>,
    reminded: Reminded,
    /// A milestone is due, and has not been tried since the last change.
    pending: bool,
    backlog_reported: bool,
}

impl Watch<'_> {
    fn say(&mut self, ws: &Workspace, event: &'static str, message: String, paths: Vec<String>) {
        self.listening &= (self.emit)(&Event { event, time: ws.now(), message, paths });
    }

    fn look(&mut self, ws: &Workspace) {
        let survey = match watch::run(ws) {
            Ok(survey) => survey,
            Err(error) => return self.say(ws, "error", error.to_string(), Vec::new()),
        };
        // Flaws are reported below, once each.
        ws.take_warnings();
        let known = self.known.take();
        for (handoff, flaws) in &survey.active {
            let (before, file) = (
                known.as_ref().and_then(|known| known.get(&handoff.path)),
                ws.shown_in_store(&handoff.path),
            );
            if known.is_some() && before.is_none_or(|(before, _)| before.draft && !handoff.draft) {
                let (event, what) =
                    if handoff.draft { ("draft", "New draft") } else { ("handoff", "New handoff") };
                self.say(ws, event, format!("{what}: {file}"), vec![handoff.path.clone()]);
            }
            for flaw in
                flaws.iter().filter(|flaw| before.is_none_or(|(_, before)| !before.contains(flaw)))
            {
                self.say(ws, "broken", format!("{file}:{flaw}"), vec![handoff.path.clone()]);
            }
        }
        let news = self.reminded.news(&survey.due);
        for (event, sentence) in ["handoff_due", "milestone_due"].into_iter().zip(news) {
            sentence.into_iter().for_each(|sentence| self.say(ws, event, sentence, Vec::new()));
        }
        self.pending = survey.due.milestone.due && !watch::is_merging(ws);
        self.say(
            ws,
            "checked",
            crate::text::count(survey.active.len(), "active handoff"),
            Vec::new(),
        );
        self.known =
            Some(survey.active.into_iter().map(|entry| (entry.0.path.clone(), entry)).collect());
    }

    fn consolidate(&mut self, ws: &Workspace) {
        self.pending = false;
        let outcome = consolidate::run(ws);
        let reported =
            std::mem::replace(&mut self.backlog_reported, matches!(outcome, Outcome::TooMany(_)));
        let (event, paths) = match &outcome {
            Outcome::Nothing => return,
            Outcome::TooMany(_) if reported => return,
            Outcome::TooMany(_) => ("backlog", Vec::new()),
            Outcome::Failed(failure) => ("failed", failure.handoffs.clone()),
            Outcome::Created(closed) => (
                closed.applied.tense("milestone", "would_create"),
                closed.milestone.handoffs.iter().map(|handoff| handoff.path.clone()).collect(),
            ),
        };
        ws.take_warnings()
            .into_iter()
            .for_each(|warning| self.say(ws, "warning", warning, Vec::new()));
        self.say(ws, event, outcome.sentence().unwrap_or_default(), paths);
    }
}

/// Watches until Ctrl-C or SIGTERM, or until `emit` returns false.
pub fn run(
    first: &Workspace,
    options: &Options,
    emit: &mut dyn FnMut(&Event) -> bool,
) -> Result<()> {
    let _claim = watch::claim(first)?;
    let mut waker = wake::Waker::new(options.poll)?;
    let mut ws = first.reopen()?;
    waker.watch(watch::folder(&ws), watch::outside_files(&ws))?;
    let mut watch = Watch {
        emit,
        listening: true,
        known: None,
        reminded: Reminded::default(),
        pending: false,
        backlog_reported: false,
    };
    watch.say(
        &ws,
        "started",
        format!("Watching {}. Stop with Ctrl-C.", ws.shown(ws.store())),
        Vec::new(),
    );
    let mut fingerprint = Fingerprint::of(&ws);
    // Time that passed before the start counts too.
    let quiet_for = fingerprint
        .last_write()
        .and_then(|time| Duration::try_from(ws.now().duration_since(time)).ok())
        .unwrap_or_default();
    let mut settled_at = Instant::now() + options.settle.saturating_sub(quiet_for);
    watch.look(&ws);
    while watch.listening
        && waker.sleep(watch.pending.then(|| settled_at.saturating_duration_since(Instant::now())))
    {
        if let Err(error) = waker.watch(watch::folder(&ws), watch::outside_files(&ws)) {
            watch.say(&ws, "error", error.to_string(), Vec::new());
        }
        let now = Fingerprint::of(&ws);
        if now != fingerprint {
            if !now.same_handoffs(&fingerprint) {
                settled_at = Instant::now() + options.settle;
            }
            fingerprint = now;
            match first.reopen() {
                Ok(fresh) => ws = fresh,
                Err(error) => watch.say(
                    &ws,
                    "error",
                    format!("{error}; the last good settings stay in force"),
                    Vec::new(),
                ),
            }
            watch.look(&ws);
        } else if watch.pending && Instant::now() >= settled_at {
            watch.consolidate(&ws);
        }
    }
    watch.say(&ws, "stopped", "Stopped.".to_owned(), Vec::new());
    Ok(())
}
