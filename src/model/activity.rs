//! Activity: one record for each thing that a tool did.

use crate::text::{self, clean, clip, dates, secrets};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

const MOST_CHARACTERS: usize = 2000;

#[derive(Clone, Debug, Serialize)]
pub struct Activity {
    pub time: Timestamp,
    pub tool: String,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<String>,
}

/// Any JSON value as text that is safe to keep; `None` for null and for nothing.
pub fn text_of(value: &Value) -> Option<String> {
    let text = if value.is_null() {
        return None;
    } else {
        value.as_str().map_or_else(|| value.to_string(), str::to_owned)
    };
    Some(clip::at_most(&secrets::mask(&clean::printable(&text)), MOST_CHARACTERS))
        .filter(|text| !text::is_one_of(text.trim(), "|{}|[]"))
}

/// A list's entries as text; a lone value counts as a list of one.
pub fn texts_of(value: &Value) -> Vec<String> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(text_of)
        .collect()
}

impl Activity {
    pub fn new(time: Timestamp, tool: &str, error: Option<&str>) -> Self {
        let status = if error.is_some() { "error" } else { "ok" }.to_owned();
        Self {
            time,
            tool: tool.to_owned(),
            status,
            task: None,
            detail: error.and_then(|error| text_of(&error.into())),
            violations: Vec::new(),
        }
    }

    /// Reads a record. `now` stands in for a missing time, where that is allowed.
    pub fn read(record: &Value, now: Option<Timestamp>) -> Result<Self, &'static str> {
        // A database's NULL is a value that is not known; a missing key is a mistake.
        let field = |key: &str| {
            record.get(key).map(|value| text_of(value).unwrap_or_else(|| "unknown".to_owned()))
        };
        let time = match record["time"].as_str() {
            Some(time) => dates::find(time).map(|when| when.timestamp()),
            None => now.filter(|_| record["time"].is_null()),
        };
        Ok(Self {
            tool: field("tool").ok_or("it has no `tool`")?,
            status: field("status").ok_or("it has no `status`")?,
            time: time.ok_or("its `time` is not a time such as 2026-03-04T10:15:00Z")?,
            task: text_of(&record["task"]),
            detail: text_of(&record["detail"]),
            violations: texts_of(&record["violations"]).into_iter().take(50).collect(),
        })
    }

    pub fn parse(line: &str, now: Option<Timestamp>) -> Result<Self, &'static str> {
        Self::read(
            &serde_json::from_str(line.trim_start_matches('\u{feff}'))
                .map_err(|_| "it is not JSON")?,
            now,
        )
    }

    pub fn failed(&self) -> bool {
        is_failure(&self.status)
    }

    pub fn line(&self) -> String {
        let task = self.task.as_ref().map_or(String::new(), |task| format!(" [{task}]"));
        let detail = self.detail.as_ref().map_or(String::new(), |detail| format!(": {detail}"));
        let violations = if self.violations.is_empty() {
            String::new()
        } else {
            format!(" (violations: {})", self.violations.join("; "))
        };
        clean::one_line(&format!(
            "{} {} {}{task}{violations}{detail}",
            self.time.strftime("%Y-%m-%d %H:%M"),
            self.tool,
            self.status
        ))
    }
}

pub fn is_failure(status: &str) -> bool {
    text::mentions(
        &text::words(status),
        "error|errored|fail|failed|failing|failure|timeout|denied|blocked|down|unhealthy|degraded",
    )
}
