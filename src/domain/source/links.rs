//! Finds the targets of links in a file's text, so that they can be rewritten in place.

use crate::document::markdown::links::{in_html, mistaken_definition};
pub use crate::document::markdown::links::{resolve, split};
use crate::document::{front_matter, markdown::blocks::OPTIONS, markdown::prescan::Prescan};
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use std::ops::Range;

/// A path as the target of a Markdown link.
pub fn encode(path: &str) -> String {
    let escape = |c: char| {
        if " ()<>%#?\"".contains(c) { format!("%{:02X}", c as u32) } else { c.to_string() }
    };
    path.chars().map(escape).collect()
}

/// The destination that starts at `from`, after any spaces.
fn destination(text: &str, from: usize) -> Option<Range<usize>> {
    let start = text.len() - text[from..].trim_start().len();
    if text[start..].starts_with('<') {
        return Some(start + 1..start + text[start..].find('>')?);
    }
    let (mut depth, mut escaped) = (0, false);
    let end = text[start..].find(|c: char| {
        if !std::mem::replace(&mut escaped, c == '\\') {
            depth += i32::from(c == '(') - i32::from(c == ')');
        }
        depth < 0 || c.is_ascii_whitespace()
    });
    Some(start..end.map_or(text.len(), |end| start + end))
}

fn in_segment(text: &str) -> Vec<Range<usize>> {
    let mut events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    let definitions = events.reference_definitions().iter();
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let mut found: Vec<_> = definitions
        .filter(|(_, definition)| {
            mistaken_definition(&text[line_start(definition.span.start)..definition.span.end])
                .is_none()
        })
        .filter_map(|(_, definition)| {
            destination(text, definition.span.start + text[definition.span.clone()].find("]:")? + 2)
        })
        .collect();
    let (mut inline, mut label_end) = (Vec::new(), 0);
    for (event, range) in &mut events {
        match event {
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                inline.push(link_type == LinkType::Inline);
                label_end = range.start;
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) if inline.pop() == Some(true) => {
                let opening = text.get(label_end..range.end).and_then(|rest| rest.find("]("));
                found.extend(
                    opening.and_then(|at| destination(&text[..range.end], label_end + at + 2)),
                );
            }
            Event::Html(_) | Event::InlineHtml(_) => found.extend(
                in_html(&text[range.clone()])
                    .map(|at| range.start + at.start..range.start + at.end),
            ),
            _ => {}
        }
        label_end = range.end;
    }
    found
}

/// The byte ranges of all link targets in a file, in order. Code is not searched.
pub fn find(text: &str) -> Vec<Range<usize>> {
    // Old Mac line ends; the swap keeps every offset.
    let text = if text.contains('\n') {
        text.into()
    } else {
        std::borrow::Cow::from(text.replace('\r', "\n"))
    };
    let body = front_matter::body(&text);
    let scan = Prescan::of(body);
    let mut found = Vec::new();
    for segment in scan.segments(body.len()).filter(|_| scan.too_deep.is_none()) {
        let base = text.len() - body.len() + segment.start;
        found.extend(
            in_segment(&body[segment])
                .into_iter()
                .map(|range| base + range.start..base + range.end),
        );
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|later, earlier| later.start < earlier.end);
    found
}

/// `text` with each target replaced by what `change` returns for it.
pub fn rewrite(text: &str, change: impl FnMut(&str) -> Option<String>) -> String {
    replace(text, find(text), change)
}

pub fn replace(
    text: &str,
    targets: Vec<Range<usize>>,
    mut change: impl FnMut(&str) -> Option<String>,
) -> String {
    let (mut out, mut from) = (String::new(), 0);
    for range in targets {
        if let Some(target) = change(&text[range.clone()]) {
            out.push_str(&text[from..range.start]);
            out.push_str(&target);
            from = range.end;
        }
    }
    out + &text[from..]
}
