//! Reads JSON as JavaScript writes it.

use regex_lite::{Captures, Regex};
use std::{borrow::Cow, sync::LazyLock};

/// A whole pair, half of one, or any other escape, which must be passed over as one.
static ESCAPE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})|\\.").ok());

/// `text` with U+FFFD for each half of a cut emoji. That is valid JSON, which no Rust string can hold.
pub fn whole_characters(text: &str) -> Cow<'_, str> {
    let mended = |found: &Captures| found.get(1).map_or(&found[0], |_| r"\ufffd").to_owned();
    let escape = ESCAPE.as_ref().filter(|_| text.contains(r"\ud") || text.contains(r"\uD"));
    escape.map_or(text.into(), |escape| escape.replace_all(text, mended))
}

pub fn parse(bytes: &[u8]) -> serde_json::Result<serde_json::Value> {
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_str(&whole_characters(&String::from_utf8_lossy(bytes))))
}
