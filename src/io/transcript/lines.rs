//! Reads lines of bounded length.

use std::io::{self, BufRead, Read};

/// A longer line is an image or a dump, and is skipped rather than held in memory.
pub const MOST_LINE_BYTES: u64 = 2 << 20;

/// Reads one line into `line`, but no more of it than the limit. Gives the bytes passed.
pub fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<u64> {
    line.clear();
    let mut length = reader.take(MOST_LINE_BYTES).read_until(b'\n', line)?;
    if length as u64 == MOST_LINE_BYTES && !line.ends_with(b"\n") {
        length += reader.skip_until(b'\n')?;
        line.push(b'\n');
    }
    Ok(length as u64)
}
