//! Each session's trail in local state, and which of them no handoff accounts for.

use super::{Workspace, measure::Measured};
use crate::domain::brief::layout::Part;
use crate::domain::session::trail::Trail;
use crate::io::process::{self, Process};
use crate::io::store::{files, scan::Stamp};
use crate::model::{Catalog, Code, Doing, Event, Result, StoreFile};
use crate::text::hash;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "trails";
/// A session that has been silent this long is reported, but never as ended.
const IDLE: SignedDuration = SignedDuration::from_hours(2);
/// A hook hears of a new handoff within this time.
const HEARD_WITHIN: SignedDuration = SignedDuration::from_secs(30);
const MOST_SHOWN: usize = 3;

/// One session of an agent.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tracked {
    id: String,
    agent: String,
    started: Timestamp,
    pub last_heard: Timestamp,
    /// The processes above all of its hooks. The first is the agent, once two have been seen.
    callers: Vec<Process>,
    calls: u32,
    pub has_ended: bool,
    pub was_compacted: bool,
    /// When a handoff was drafted from it.
    drafted: Option<Timestamp>,
    pub transcript: Option<PathBuf>,
    pub trail: Trail,
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Running,
    Idle,
    Ended,
}

/// What a session's files are named for. Its own id may hold anything.
pub fn key(session: &str) -> String {
    format!("{:016x}", hash::bits(&[session]))
}

impl Tracked {
    /// The session as of a call of its hook. With `is_new_process`, it may have been resumed.
    pub fn called(ws: &Workspace, session: &str, agent: &str, is_new_process: bool) -> Self {
        let mut tracked: Self = ws.project.state.read(&format!("{FOLDER}/{}.json", key(session)));
        let (callers, now) = (process::ancestors(), ws.now());
        if tracked.id.is_empty() {
            tracked = Self {
                id: key(session),
                agent: agent.to_owned(),
                started: now,
                last_heard: now,
                ..tracked
            };
        }
        tracked.callers.retain(|caller| callers.contains(caller));
        if is_new_process || tracked.callers.is_empty() {
            (tracked.callers, tracked.calls) = (callers, 0);
        }
        Self { calls: tracked.calls + 1, has_ended: false, ..tracked }
    }

    pub fn save(&self, ws: &Workspace) -> Result<()> {
        let (state, file) = (&ws.project.state, format!("{FOLDER}/{}.json", self.id));
        state.write(&file, self).doing("write", &state.path(&file))
    }

    pub fn mark_drafted(mut self, ws: &Workspace) {
        self.drafted = Some(ws.now());
        // Unsaved, the new handoff accounts for it all the same.
        drop(self.save(ws));
    }

    fn life(&self, now: Timestamp) -> Life {
        let agent = self.callers.first().filter(|_| self.calls > 1);
        if self.has_ended || agent.and_then(Process::is_running) == Some(false) {
            Life::Ended
        } else if now.duration_since(self.last_heard) > IDLE {
            Life::Idle
        } else {
            Life::Running
        }
    }

    /// Copilot saves its transcript only after its last hook, and tells no hook what it answered.
    fn add_last_answer(&self, ws: &Workspace, trail: &mut Trail) {
        let is_missing = trail.is_real_work() && !trail.has_answer() && self.has_ended;
        let is_small = |path: &&Path| Stamp::at(path).is_some_and(|file| file.size < 16 << 20);
        let path = self.transcript.as_deref().filter(|_| is_missing).filter(is_small);
        if let Some(measured) = path.and_then(|path| Measured::read(ws, path).ok()) {
            trail.hear(&Event::Answer(measured.session.answer), self.last_heard, &|_| None);
        }
    }

    fn is_asking(&self, ws: &Workspace) -> bool {
        ws.context.session.as_ref().is_some_and(|session| key(session) == self.id)
    }

    /// Whether a handoff written at `time` accounts for this session's work until then. Another
    /// session's does only if that one started later, and so was told of it.
    fn is_covered_by(&self, time: Timestamp, all: &[Self]) -> bool {
        let is_then = |heard: &Timestamp| {
            (SignedDuration::from_secs(-1)..HEARD_WITHIN).contains(&heard.duration_since(time))
        };
        let wrote = |tracked: &Self| tracked.trail.handed_off.iter().any(is_then);
        match all.iter().find(|other| other.drafted.as_ref().is_some_and(is_then)) {
            Some(source) => source.id == self.id,
            None => {
                wrote(self)
                    || all.iter().all(|other| !wrote(other) || other.started > self.last_heard)
            }
        }
    }
}

/// When a handoff was written. The time that it states is cut to the second.
fn written(ws: &Workspace, handoff: &StoreFile) -> Option<Timestamp> {
    let saved =
        Timestamp::from_nanosecond(Stamp::at(&ws.project.path(&handoff.path))?.modified.into())
            .ok()?;
    let stated = handoff.doc.meta.created.filter(|_| handoff.doc.meta.format.is_some());
    let latest =
        stated.and_then(|time| time.timestamp().checked_add(SignedDuration::from_millis(999)).ok());
    Some(latest.map_or(saved, |latest| saved.min(latest)))
}

/// Each session with the part of its trail that no handoff accounts for, newest first.
fn untold(ws: &Workspace, catalog: &Catalog) -> Vec<(Tracked, Trail)> {
    let state = &ws.project.state;
    let names = files::names(&state.path(FOLDER));
    let mut all: Vec<Tracked> =
        names.iter().map(|name| state.read(&format!("{FOLDER}/{name}"))).collect();
    all.retain(|tracked| !tracked.trail.is_empty() || !tracked.trail.handed_off.is_empty());
    all.sort_by_key(|tracked| std::cmp::Reverse(tracked.last_heard));
    let recent = catalog
        .handoffs
        .iter()
        .filter(|file| !all.is_empty() && file.is_report() && file.age < 100);
    let times: Vec<Timestamp> = recent.filter_map(|handoff| written(ws, handoff)).collect();
    let rest = |tracked: &Tracked| {
        let covered = times.iter().filter(|time| tracked.is_covered_by(**time, &all)).max();
        let mut trail = tracked.trail.since(covered.copied().unwrap_or_default());
        tracked.add_last_answer(ws, &mut trail);
        trail
    };
    let trails: Vec<Trail> = all.iter().map(rest).collect();
    all.into_iter().zip(trails).filter(|(_, trail)| !trail.is_empty()).collect()
}

/// The session to draft a handoff from: the one whose id opens with `id`, or else the last that
/// stopped without one, the one that is asking, or the last of all.
pub fn to_draft_from(ws: &Workspace, catalog: &Catalog, id: &str) -> Result<(Tracked, Trail)> {
    let all = untold(ws, catalog).into_iter().filter(|(tracked, _)| tracked.id.starts_with(id));
    let rank = |(tracked, trail): &(Tracked, Trail)| {
        (!trail.is_real_work(), tracked.life(ws.now()) == Life::Running, !tracked.is_asking(ws))
    };
    all.min_by_key(rank).ok_or_else(|| {
        Code::NotFound
            .error(if id.is_empty() { "no session has left work without a handoff".to_owned() } else { format!("no session `{id}` has left work without a handoff") })
            .hint("sessions are recorded by the hooks that `handoff install AGENT` adds; leave out --from-session for an empty draft")
    })
}

/// For the brief: the asking session's own work before a compaction, and the sessions that left none.
pub fn parts(ws: &Workspace, catalog: &Catalog) -> Vec<Part> {
    let (now, all) = (ws.now(), untold(ws, catalog));
    let bullets =
        |trail: &Trail| Vec::from_iter(trail.lines().into_iter().map(|line| format!("- {line}")));
    let part = |heading: &str| {
        Part::new(heading, 45, "line on a session", "handoff new \"title\" --from-session")
    };
    let is_compacted = |(tracked, _): &&(Tracked, Trail)| {
        // A command in a shell may not know its session, which is then sure only if there is one.
        let is_only = || {
            all.iter().all(|(other, _)| other.id == tracked.id || other.life(now) != Life::Running)
        };
        let may_be_asking =
            ws.context.session.is_none() && tracked.life(now) == Life::Running && is_only();
        tracked.was_compacted && (tracked.is_asking(ws) || may_be_asking)
    };
    let own = all.iter().find(is_compacted).map(|(_, trail)| {
        part("Since then (a snapshot from before compaction)").with(bullets(trail))
    });
    let left = all.iter().filter(|(tracked, trail)| trail.is_real_work() && !tracked.is_asking(ws));
    let left = left
        .map(|(tracked, trail)| (tracked, trail, tracked.life(now)))
        .filter(|(.., life)| *life != Life::Running);
    let told = |(n, (tracked, trail, life)): (usize, (&Tracked, &Trail, Life))| {
        let (agent, day) = (&tracked.agent, tracked.last_heard.strftime("%Y-%m-%d"));
        let what = match life {
            Life::Ended => format!("ended on {day} without a handoff"),
            _ => format!("has been silent since {day}, and has written no handoff"),
        };
        let id = if n == 0 {
            String::new()
        } else {
            format!("={}", tracked.id.get(..6).unwrap_or_default())
        };
        let opening = format!(
            "A session in {agent} {what}. `handoff new \"title\" --from-session{id}` drafts one."
        );
        let lines = bullets(trail).into_iter().filter(|_| n < MOST_SHOWN);
        part("Since then (work with no handoff)").with([opening].into_iter().chain(lines))
    };
    own.into_iter().chain(left.enumerate().map(told)).collect()
}
