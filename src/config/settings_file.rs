//! Reads the settings file.

use super::settings::Settings;
use crate::document::front_matter::yaml;
use crate::model::{Code, Result};
use crate::text::encoding;
use serde_json::{Map, Value};

/// Spreads keys such as `milestone.auto` into maps, and drops keys that have no value.
fn nest(map: Map<String, Value>, into: &mut Map<String, Value>) {
    for (key, value) in map {
        let (key, value) = match key.split_once('.') {
            Some((head, tail)) => {
                (head.to_owned(), Value::Object(Map::from_iter([(tail.to_owned(), value)])))
            }
            None => (key, value),
        };
        match (value, into.get_mut(&key)) {
            (Value::Null, _) => {}
            (Value::Object(inner), Some(Value::Object(existing))) => nest(inner, existing),
            (Value::Object(inner), _) => {
                let mut fresh = Map::new();
                nest(inner, &mut fresh);
                into.insert(key, Value::Object(fresh));
            }
            (value, _) => drop(into.insert(key, value)),
        }
    }
}

/// The line of a dotted key: each part is looked for from the line of the one before.
fn line_of(text: &str, key: &str) -> usize {
    let lines: Vec<&str> =
        text.lines().map(|line| line.split('#').next().unwrap_or_default()).collect();
    let has =
        |line: &str, part: &str| line.split([':', '.', '{', ',']).any(|word| word.trim() == part);
    key.split(['.', '['])
        .fold(0, |from, part| (from..lines.len()).find(|&n| has(lines[n], part)).unwrap_or(from))
        + 1
}

/// The settings, and a warning for each unknown key. `file` is the name to use in messages.
pub fn parse(bytes: &[u8], file: &str) -> Result<(Settings, Vec<String>)> {
    // Settings that are copied from a web page bring no-break spaces.
    let text = encoding::text_of(bytes).replace('\u{A0}', " ");
    let fail =
        |line: usize, message: &str| Code::Settings.error(format!("{file}:{line}: {message}"));
    let mut tree = Map::new();
    match yaml::parse(&text).map_err(|fault| {
        fail(fault.line as usize, &format!("not valid YAML ({}); correct that line", fault.message))
    })? {
        Value::Object(map) => nest(map, &mut tree),
        Value::Null => {}
        _ => return Err(fail(1, "expected `key: value` lines, with a space after each colon")),
    }
    let mut warnings = Vec::new();
    let mut unknown = |key: serde_ignored::Path| {
        warnings.push(format!(
            "{file}:{}: unknown setting `{key}` is ignored",
            line_of(&text, &key.to_string())
        ));
    };
    let settings: Settings = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(
        Value::Object(tree),
        &mut unknown,
    ))
    .map_err(|error| {
        let key = error.path().to_string();
        let cause = ["usize", "u32", "u64"]
            .iter()
            .fold(error.inner().to_string(), |cause, name| cause.replace(name, "a whole number"));
        let cause = match cause.split_once("expected struct") {
            Some((found, _)) => format!("{found}expected indented `key: value` lines under it"),
            None => cause,
        };
        fail(
            line_of(&text, &key),
            &format!(
                "`{key}`: {}",
                cause.replace("f64", "a number").replace("a boolean", "true or false")
            ),
        )
    })?;
    match settings.fault() {
        Some((key, message)) => Err(fail(line_of(&text, &key), &format!("`{key}` {message}"))),
        None => Ok((settings, warnings)),
    }
}
