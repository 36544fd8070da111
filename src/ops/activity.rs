//! `activity`: the local log of what tools did.

use super::report::Report;
use crate::io::store::activity as log;
use crate::model::{Activity, Code, Doing, Result};
use crate::text::dates;
use crate::workspace::{Workspace, activity_log::local};
use jiff::Timestamp;
use serde::Serialize;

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
            Code::Invalid
                .error(format!("line {number}: {why}"))
                .hint(format!("{shape}. Nothing was added"))
        })
    };
    let activity: Vec<Activity> = records.into_iter().map(checked).collect::<Result<_>>()?;
    if activity.is_empty() {
        return Code::Invalid.hinted("there are no records to add", shape);
    } else if ws.context.origin.dry_run {
        return Ok(Timeline { activity, advice: "Dry run: nothing was changed.\n".to_owned() });
    }
    log::append(&ws.project.state, &activity)
        .doing("write the activity log in", &ws.project.state.folder)?;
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
