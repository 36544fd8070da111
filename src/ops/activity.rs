//! `activity`: the local log of what tools did.

use super::report::Report;
use super::workspace::Workspace;
use crate::model::activity::Activity;
use crate::model::error::{Code, Doing, Result};
use crate::store::activity as log;
use crate::text::{count, dates};
use crate::views::sources::Source;
use jiff::Timestamp;
use serde::Serialize;
use std::io::BufRead;

/// The records of `input` from `since` on, and how the source fared.
pub(super) fn read(name: &str, input: impl BufRead, since: Timestamp) -> (Vec<Activity>, Source) {
    let (mut records, mut lines, mut faults) = (Vec::new(), 0, Vec::new());
    for (number, line) in (1..)
        .zip(input.split(b'\n').map_while(std::io::Result::ok))
        .filter(|(_, line)| !line.trim_ascii().is_empty())
    {
        lines += 1;
        match Activity::parse(&String::from_utf8_lossy(&line), None) {
            Ok(record) => records.extend((record.time >= since).then_some(record)),
            Err(why) => faults.push((number, why)),
        }
    }
    let source = match faults.first() {
        Some((number, why)) => Source::broken(
            name,
            format!("{} skipped; line {number}: {why}", count(faults.len(), "line")),
        ),
        None if lines == 0 => Source::absent(name, "no records"),
        None => Source::read(name),
    };
    (records, source)
}

pub(super) fn local(ws: &Workspace, since: Timestamp) -> (Vec<Activity>, Source) {
    read("activity log", log::read(&ws.project.state).as_slice(), since)
}

#[derive(Serialize)]
pub struct Timeline {
    /// Oldest first.
    activity: Vec<Activity>,
    #[serde(skip)]
    advice: String,
}

pub fn show(ws: &Workspace, hours: Option<u32>, limit: usize) -> Timeline {
    let (mut activity, source) = local(
        ws,
        hours.map_or(Timestamp::MIN, |hours| dates::hours_before(ws.now(), hours.into())),
    );
    source.fault().into_iter().for_each(|fault| ws.warn(fault));
    activity.sort_by_key(|record| record.time);
    let advice = match activity.drain(..activity.len().saturating_sub(limit)).count() {
        0 if activity.is_empty() => "No activity is recorded.\n".to_owned(),
        0 => String::new(),
        earlier => format!("{earlier} earlier records are left out; raise --limit to see them.\n"),
    };
    Timeline { activity, advice }
}

/// Adds JSON lines, or one JSON document, to the log: all of them, or none if one is bad.
pub fn add(ws: &Workspace, text: &str) -> Result<Timeline> {
    let now = Some(ws.now());
    let records: Vec<(usize, Result<Activity, &str>)> = match serde_json::from_str(text) {
        Ok(serde_json::Value::Array(records)) => {
            (1..).zip(records.iter().map(|record| Activity::read(record, now))).collect()
        }
        Ok(record) => vec![(1, Activity::read(&record, now))],
        Err(_) => (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(number, line)| (number, Activity::parse(line, now)))
            .collect(),
    };
    let shape = r#"a record is a line such as {"tool": "deploy", "status": "ok"}"#;
    let checked = |(number, record): (usize, Result<Activity, &str>)| {
        record.map_err(|why| {
            Code::Invalid.error(format!("line {number}: {why}; {shape}. Nothing was added"))
        })
    };
    let activity: Vec<Activity> = records.into_iter().map(checked).collect::<Result<_>>()?;
    if activity.is_empty() {
        return Code::Invalid.fail(format!("there are no records to add; {shape}"));
    } else if ws.context.dry_run {
        return Ok(Timeline { activity, advice: "Dry run: nothing was changed.\n".to_owned() });
    }
    log::append(&ws.project.state, &activity)
        .doing("write the activity log in", &ws.project.state.0)?;
    Ok(Timeline { activity, advice: String::new() })
}

impl Report for Timeline {
    fn text(&self) -> String {
        self.activity.iter().map(|record| record.line() + "\n").collect()
    }

    fn advice(&self) -> String {
        self.advice.clone()
    }
}
