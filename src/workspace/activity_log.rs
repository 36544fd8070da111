//! Reads logs of activity.

use super::Workspace;
use crate::domain::views::sources::Source;
use crate::io::store::activity as log;
use crate::model::Activity;
use crate::text::count;
use jiff::Timestamp;
use std::io::BufRead;

/// The records of `input` from `since` on, and the source's status.
pub fn read(name: &str, input: impl BufRead, since: Timestamp) -> (Vec<Activity>, Source) {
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

pub fn local(ws: &Workspace, since: Timestamp) -> (Vec<Activity>, Source) {
    read("activity log", log::read(&ws.project.state).as_slice(), since)
}
