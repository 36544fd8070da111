//! The activity log: two files of JSON lines, the older of which is dropped when the newer fills.

use super::{files, lock::Lock, state::StateDir};
use crate::model::activity::Activity;
use std::{
    io::{self, Write},
    time::Duration,
};

const OLDER: &str = "activity.1.jsonl";
const NEWER: &str = "activity.jsonl";
const MOST_BYTES: u64 = 512 << 10;

pub fn append(state: &StateDir, records: &[Activity]) -> io::Result<()> {
    let _lock = Lock::exclusive(&state.path("activity.lock"), Duration::from_secs(1), |_| {})
        .map_err(io::Error::other)?;
    for record in records {
        if state.path(NEWER).metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
            std::fs::rename(state.path(NEWER), state.path(OLDER))?;
        }
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(state.path(NEWER))?
            .write_all((serde_json::to_string(record)? + "\n").as_bytes())?;
    }
    Ok(())
}

pub fn read(state: &StateDir) -> Vec<u8> {
    [OLDER, NEWER].map(|name| files::read_io(&state.path(name)).unwrap_or_default()).concat()
}
