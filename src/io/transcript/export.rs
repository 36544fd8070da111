//! The Markdown export of Cline and Roo.

use super::{cline, lines::MOST_LINE_BYTES, lines::read_line, message};
use crate::model::Sink;
use serde_json::{Value, json};
use std::io::{self, BufRead};

fn turn(speaker: &str, text: &str, sink: Sink) {
    let text = text.trim().trim_end_matches("---").trim_end();
    if speaker == "**User:**" {
        return cline::user_text(text, None, sink);
    }
    let mut parts = text.split("[Tool Use: ");
    cline::assistant_text(parts.next().unwrap_or_default(), sink);
    for (tool, fields) in parts.filter_map(|part| part.split_once(']')) {
        // The first of each field counts: later lines are a file's content.
        let input = fields
            .lines()
            .rev()
            .filter_map(|line| line.split_once(": "))
            .map(|(key, value)| (key.to_lowercase(), json!(value)))
            .collect();
        message::call("", tool, &Value::Object(input), sink);
    }
}

/// Gives the number of turns.
pub fn read(mut reader: impl BufRead, sink: Sink) -> io::Result<usize> {
    let (mut bytes, mut text, mut speaker, mut turns, mut after_rule) =
        (Vec::new(), String::new(), None, 0, true);
    while read_line(&mut reader, &mut bytes)? > 0 {
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_end();
        // Nothing is escaped, so neither a rule nor a speaker's name alone opens a turn.
        match ["**User:**", "**Assistant:**"]
            .into_iter()
            .find(|name| *name == line && (after_rule || speaker.is_none()))
        {
            Some(next) => {
                speaker.replace(next).into_iter().for_each(|speaker| turn(speaker, &text, sink));
                text.clear();
                turns += 1;
            }
            None if (text.len() as u64) < MOST_LINE_BYTES => text.extend([line, "\n"]),
            None => {}
        }
        after_rule = line == "---" || (after_rule && line.is_empty());
    }
    speaker.into_iter().for_each(|speaker| turn(speaker, &text, sink));
    Ok(turns)
}
