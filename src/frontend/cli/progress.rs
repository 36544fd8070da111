//! A line on the terminal for work that takes over a second.

use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

const QUIET_FOR: Duration = Duration::from_secs(1);
const BETWEEN: Duration = Duration::from_millis(100);

struct Line {
    due: Instant,
    shown: bool,
}

/// `None` where stderr is no terminal.
static LINE: LazyLock<Option<Mutex<Line>>> = LazyLock::new(|| {
    std::io::stderr()
        .is_terminal()
        .then(|| Mutex::new(Line { due: Instant::now() + QUIET_FOR, shown: false }))
});

fn with_line(change: impl FnOnce(&mut Line)) {
    if let Some(line) = &*LINE {
        change(&mut line.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

pub fn show(doing: std::fmt::Arguments) {
    with_line(|line| {
        if Instant::now() >= line.due {
            *line = Line { due: Instant::now() + BETWEEN, shown: true };
            drop(write!(std::io::stderr(), "\r{:<50}", format!("{doing}…")));
        }
    });
}

/// Wipes the line before anything else is printed.
pub fn clear() {
    with_line(|line| {
        if std::mem::replace(line, Line { due: Instant::now() + QUIET_FOR, shown: false }).shown {
            drop(write!(std::io::stderr(), "\r{:<50}\r", ""));
        }
    });
}
