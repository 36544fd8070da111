//! `[[Wiki links]]`, which name a file by its stem or by the end of its path.

use crate::document::markdown::blocks::OPTIONS;
use crate::text::paths;
use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

/// The byte ranges of their targets, without any `#heading` or `|label`. Code is not searched.
pub fn find(text: &str) -> Vec<Range<usize>> {
    if !text.contains("[[") {
        return Vec::new();
    }
    let is_code =
        |(event, _): &(Event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<Range<usize>> = Parser::new_ext(text, OPTIONS)
        .into_offset_iter()
        .filter(is_code)
        .map(|(_, range)| range)
        .collect();
    let target = |(at, _): (usize, &str)| {
        let rest = &text[at + 2..];
        let inside =
            &rest[..rest.find(['[', ']', '\n']).filter(|end| rest[*end..].starts_with("]]"))?];
        let target = inside.split(['|', '#']).next()?.trim_end_matches('\\');
        let in_code = code
            .get(code.partition_point(|range| range.end <= at))
            .is_some_and(|range| range.start <= at);
        (!in_code && !target.is_empty() && target.trim() == target)
            .then_some(at + 2..at + 2 + target.len())
    };
    text.match_indices("[[").filter_map(target).collect()
}

/// `text` with each target replaced by what `change` returns for it.
pub fn rewrite(text: &str, change: impl FnMut(&str) -> Option<String>) -> String {
    super::links::replace(text, find(text), change)
}

/// The end of a path that `target` stands for.
pub fn file(target: &str) -> String {
    let target = target.trim_start_matches('/');
    if target.to_lowercase().ends_with(".md") { target.to_owned() } else { format!("{target}.md") }
}

/// What stands before `target` in `path`, if it names that file.
pub fn folder_before<'a>(target: &str, path: &'a str) -> Option<&'a str> {
    let file = file(target);
    let (folder, end) = path.split_at_checked(path.len().checked_sub(file.len())?)?;
    (end.to_lowercase() == file.to_lowercase() && (folder.is_empty() || folder.ends_with('/')))
        .then_some(folder)
}

/// A link to `file`, spelled as `target` was.
pub fn like(target: &str, file: &str) -> String {
    let keeps_extension = paths::file_name(&self::file(target)) == paths::file_name(target);
    let slash = if target.starts_with('/') { "/" } else { "" };
    format!(
        "{slash}{}",
        if keeps_extension { file } else { file.strip_suffix(".md").unwrap_or(file) }
    )
}
