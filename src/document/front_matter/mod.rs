//! Finds the front-matter by byte offsets and reads what can be read of it.

pub mod meta;
pub mod yaml;

use crate::model::front_writer::quote;
use crate::text::{self, lines_at};
use serde_json::Value;
use std::ops::Range;

/// Where the parts of a file with front-matter lie.
pub struct Fence {
    pub yaml: Range<usize>,
    pub body: usize,
}

fn key_of(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let named = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_- .".contains(c));
    (named && key.split_whitespace().count() <= 3).then(|| (key.trim_end(), value.trim()))
}

fn opening(text: &str) -> Option<usize> {
    let (at, line) = lines_at(text).find(|(_, line)| !line.trim().is_empty())?;
    (line.trim_end() == "---").then_some(at + line.len())
}

/// `None` where there is none: two rules around a heading or prose are Markdown.
pub fn fence(text: &str) -> Option<Fence> {
    let start = opening(text)?;
    let (length, close) =
        lines_at(&text[start..]).find(|(_, line)| matches!(line.trim_end(), "---" | "..."))?;
    let block = &text[start..start + length];
    let first = block.lines().find(|line| !line.trim().is_empty() && !line.starts_with(['#', '<']));
    let is_yaml = first.map_or(block.trim().is_empty(), |line| {
        key_of(line.trim_start()).is_some() || line.starts_with(['"', '{', '['])
    });
    is_yaml.then_some(Fence { yaml: start..start + length, body: start + length + close.len() })
}

/// Whether the text opens like front-matter that is never closed.
pub fn is_unclosed(text: &str) -> bool {
    opening(text).is_some_and(|start| text[start..].lines().next().and_then(key_of).is_some())
        && fence(text).is_none()
}

/// The text under the front-matter.
pub fn body(text: &str) -> &str {
    fence(text).map_or(text, |fence| &text[fence.body..])
}

/// Sets `id` in the front-matter, or makes one for it. Every other byte stays.
pub fn with_id(text: &str, id: &str) -> String {
    let (newline, id) = (text::newline_of(text), quote(id));
    match fence(text) {
        Some(Fence { yaml, .. }) => {
            let stated = lines_at(&text[yaml.clone()]).find(|(_, line)| line.starts_with("id:"));
            let (at, old) = stated.map_or((yaml.start, ""), |(at, line)| (yaml.start + at, line));
            format!("{}id: {id}{newline}{}", &text[..at], &text[at + old.len()..])
        }
        None => format!("---\nid: {id}\n---\n").replace('\n', newline) + text,
    }
}

/// A top-level key as it was typed.
struct Field<'a> {
    key: &'a str,
    line: u32,
    value: &'a str,
    entries: Vec<(u32, &'a str)>,
}

/// The keys of a front-matter block. Where YAML fails or would change a value (`1e5` as a
/// commit, `Fix #12` as a title), the line is taken as typed.
#[derive(Default)]
pub struct Fields<'a> {
    parsed: Value,
    typed: Vec<Field<'a>>,
}

fn unquote(value: &str) -> &str {
    ['"', '\'']
        .iter()
        .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
}

fn flatten(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(values) => values.iter().map(flatten).collect::<Vec<_>>().join(", "),
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| format!("{key}: {}", flatten(value)))
            .collect::<Vec<_>>()
            .join("; "),
        other => other.to_string(),
    }
}

impl<'a> Fields<'a> {
    /// `first_line` is the block's first line in its file.
    pub fn read(block: &'a str, first_line: u32) -> (Self, Option<yaml::Fault>) {
        let mut typed: Vec<Field> = Vec::new();
        for (line, content) in (first_line..).zip(block.lines()) {
            if let Some((key, value)) = key_of(content) {
                typed.push(Field { key, line, value, entries: Vec::new() });
            } else if let (Some(entry), Some(field)) =
                (content.trim().strip_prefix("- "), typed.last_mut())
            {
                field.entries.push((line, entry.trim()));
            }
        }
        match yaml::parse(block) {
            Ok(parsed) => (Self { parsed, typed }, None),
            Err(fault) => (
                Self { parsed: Value::Null, typed },
                Some(yaml::Fault { line: first_line + fault.line - 1, ..fault }),
            ),
        }
    }

    fn field(&self, key: &str) -> Option<&Field<'a>> {
        self.typed.iter().find(|field| field.key.eq_ignore_ascii_case(key))
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.typed.iter().map(|field| field.key)
    }

    pub fn line(&self, key: &str) -> u32 {
        self.field(key).map_or(1, |field| field.line)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        let field = self.field(key);
        let typed = field.map_or("", |field| field.value);
        let text = match self.parsed.get(field.map_or(key, |field| field.key)) {
            Some(Value::String(_))
                if key == "title" && typed.contains(" #") && !typed.starts_with(['"', '\'']) =>
            {
                typed
            }
            Some(Value::String(text)) => text,
            Some(Value::Array(_) | Value::Object(_) | Value::Null) => "",
            Some(_) => typed.split(" #").next().unwrap_or(typed),
            None => unquote(typed),
        };
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The first of `keys` that has a value.
    pub fn any(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.text(key))
    }

    /// The entries of a list, each with its line. A map of lists counts as one list.
    pub fn list(&self, key: &str) -> Vec<(u32, String)> {
        let Some(field) = self.field(key) else { return Vec::new() };
        let values: Vec<&Value> = match self.parsed.get(field.key) {
            Some(Value::Array(values)) => values.iter().collect(),
            Some(Value::Object(map)) => {
                map.values().filter_map(Value::as_array).flatten().collect()
            }
            Some(Value::Null) => Vec::new(),
            Some(_) => return self.text(key).map(|text| (field.line, text)).into_iter().collect(),
            None => {
                let inline = field
                    .value
                    .trim_matches(['[', ']'])
                    .split(',')
                    .map(|entry| (field.line, entry.trim()));
                let entries = field.entries.iter().copied().chain(inline);
                return entries
                    .filter(|(_, entry)| !entry.is_empty())
                    .map(|(line, entry)| (line, unquote(entry).to_owned()))
                    .collect();
            }
        };
        let aligned = values.len() == field.entries.len();
        let entry = |(n, value): (usize, &Value)| match field.entries.get(n).filter(|_| aligned) {
            Some(&(line, typed)) if typed.contains(" #") && !typed.starts_with(['"', '\'']) => {
                (line, typed.to_owned())
            }
            typed => (typed.map_or(field.line, |(line, _)| *line), flatten(value)),
        };
        values.into_iter().enumerate().map(entry).collect()
    }

    pub fn strings(&self, key: &str) -> Vec<String> {
        self.list(key).into_iter().map(|(_, text)| text).collect()
    }
}
