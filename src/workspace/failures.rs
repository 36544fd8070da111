//! The log of automatic work that failed. Such work never interrupts anyone, so the status shows it.

use super::Workspace;
use crate::text::{self, clean, secrets};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

const FILE: &str = "failures.json";
const MOST_KEPT: usize = 20;
pub const MILESTONE: &str = "automatic milestone";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub time: Timestamp,
    pub what: String,
    pub handoffs: Vec<String>,
    pub message: String,
}

impl Failure {
    pub fn sentence(&self) -> String {
        let over = if self.handoffs.is_empty() {
            String::new()
        } else {
            format!(" of {}", text::some_of(&self.handoffs, 10))
        };
        let again = if self.what == MILESTONE {
            " It is tried again at the next commit or change."
        } else {
            ""
        };
        format!("The {}{over} failed: {}.{again}", self.what, self.message.trim_end_matches('.'))
    }
}

fn update(ws: &Workspace, change: impl FnOnce(&mut Vec<Failure>)) {
    let mut failures: Vec<Failure> = ws.project.state.read(FILE);
    let before = failures.len();
    change(&mut failures);
    if before + failures.len() > 0 {
        // With the log unwritable too, there is nowhere left to say so.
        drop(ws.project.state.write(FILE, &&failures[failures.len().saturating_sub(MOST_KEPT)..]));
    }
}

/// Logs a failure in place of the last one of its kind.
pub fn log(ws: &Workspace, what: &str, handoffs: Vec<String>, message: &str) -> Failure {
    let failure = Failure {
        time: ws.now(),
        what: what.to_owned(),
        handoffs,
        message: clean::one_line(&secrets::mask(message)),
    };
    update(ws, |failures| {
        failures.retain(|failure| failure.what != what);
        failures.push(failure.clone());
    });
    failure
}

pub fn clear(ws: &Workspace, what: &str) {
    update(ws, |failures| failures.retain(|failure| failure.what != what));
}

/// A failed milestone stands until one succeeds; anything else for a day.
pub fn standing(ws: &Workspace) -> Vec<Failure> {
    let mut failures: Vec<Failure> = ws.project.state.read(FILE);
    failures.retain(|failure| {
        failure.what == MILESTONE
            || ws.now().duration_since(failure.time) < SignedDuration::from_hours(24)
    });
    failures
}
