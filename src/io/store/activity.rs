//! The activity log: two files of JSON lines, the older of which is dropped when the newer fills.

use super::{files, state::StateDir};
use crate::model::Activity;
use std::io;

const OLDER: &str = "activity.1.jsonl";
const NEWER: &str = "activity.jsonl";
const MOST_BYTES: u64 = 512 << 10;

pub fn append(state: &StateDir, records: &[Activity]) -> io::Result<()> {
    let lines = records.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    state.append(NEWER, OLDER, MOST_BYTES, &lines)
}

pub fn read(state: &StateDir) -> Vec<u8> {
    [OLDER, NEWER].map(|name| files::read_io(&state.path(name)).unwrap_or_default()).concat()
}
