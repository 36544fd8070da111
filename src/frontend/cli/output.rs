//! Prints results to stdout and everything else to stderr.

use super::progress;
use crate::model::{Code, Error, Result};
use crate::ops::report::Report;
use crate::text::clean;
use crate::workspace::Workspace;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use std::io::Write;

const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();

#[derive(Serialize)]
struct Envelope<'a, T> {
    store: Option<String>,
    #[serde(flatten)]
    body: &'a T,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Failure<'a> {
    error: &'a Error,
}

/// Writes to stdout. False if that failed; a reader that has gone away is no failure.
pub fn print(text: &str) -> bool {
    progress::clear();
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(clean::printable(text).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            labelled(ERROR, "error", &format!("cannot write the output: {error}"));
            false
        }
        _ => true,
    }
}

pub fn advise(text: &str) {
    drop(std::io::stderr().write_all(clean::defused(text).as_bytes()));
}

fn labelled(style: Style, label: &str, message: &str) {
    progress::clear();
    drop(writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", clean::defused(message)));
}

pub fn warn(message: &str) {
    labelled(WARNING, "warning", message);
}

/// How results are printed.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    fn emit(
        self,
        ws: Option<&Workspace>,
        body: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> bool {
        let warnings = ws.map(Workspace::take_warnings).unwrap_or_default();
        warnings.iter().for_each(|warning| warn(warning));
        let store = ws.map(|ws| ws.store().to_string_lossy().into_owned());
        print(&if self.json {
            serde_json::to_string(&Envelope { store, body, warnings }).unwrap_or_default() + "\n"
        } else {
            text()
        })
    }

    /// Prints one of the watcher's events. False once stdout is closed.
    pub fn event(self, event: &crate::frontend::watch::Event) -> bool {
        let line = match self.json {
            true => serde_json::to_string(event).unwrap_or_default(),
            false if event.event == "checked" => return true,
            false => format!(
                "{}  {}",
                event.time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%H:%M:%S"),
                event.message
            ),
        };
        progress::clear();
        writeln!(std::io::stdout(), "{}", clean::printable(&line)).is_ok()
    }

    /// Prints a failure and gives the exit code.
    pub fn fail(self, ws: Option<&Workspace>, error: &Error) -> u8 {
        self.emit(ws, &Failure { error }, String::new);
        labelled(ERROR, "error", &error.to_string());
        if error.code == Code::Usage { 2 } else { 1 }
    }

    /// Prints a report and gives the exit code.
    pub fn report(self, ws: &Workspace, report: &impl Report) -> Result<u8> {
        let printed = self.emit(Some(ws), report, || report.printed());
        if !self.json {
            advise(&report.advice());
        }
        Ok(if printed { report.exit_code() } else { 1 })
    }
}
