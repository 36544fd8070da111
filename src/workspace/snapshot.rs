//! What a session was doing when its context was compacted. It lives in local state, and the brief
//! shows it until the next handoff.

use super::Workspace;
use crate::domain::brief::layout::Part;
use crate::model::{Doing, Result, StoreFile};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

const FILE: &str = "snapshot.json";
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(72);

#[derive(Default, Serialize, Deserialize)]
struct Snapshot {
    time: Timestamp,
    /// The id of the handoff that was the latest.
    after: Option<String>,
    lines: Vec<String>,
}

pub fn save(ws: &Workspace, latest: Option<&StoreFile>, lines: Vec<String>) -> Result<()> {
    let snapshot =
        Snapshot { time: ws.now(), after: latest.map(|latest| latest.doc.id.clone()), lines };
    ws.project.state.write(FILE, &snapshot).doing("write", &ws.project.state.path(FILE))
}

/// Empty unless the snapshot is newer than `latest`.
pub fn part(ws: &Workspace, latest: Option<&StoreFile>) -> Part {
    let snapshot: Snapshot = ws.project.state.read(FILE);
    let current = snapshot.after.as_ref() == latest.map(|latest| &latest.doc.id)
        && ws.now().duration_since(snapshot.time) < KEPT_FOR;
    let lines = snapshot.lines.iter().filter(|_| current).map(|line| format!("- {line}"));
    Part::new(
        "Since then (a snapshot from before compaction)",
        30,
        "snapshot line",
        "handoff resume --full",
    )
    .with(lines)
}
