//! Finds the targets of links in the source text, so that they can be rewritten in place.

use super::{blocks::OPTIONS, prescan::Prescan};
use crate::document::front_matter;
use crate::text::paths;
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use std::ops::Range;

/// Splits a target into its path and its `#fragment` or `?query`.
pub fn split(target: &str) -> (&str, &str) {
    target.split_at(target.find(['#', '?']).unwrap_or(target.len()))
}

fn percent_decoded(path: &str) -> String {
    let (mut out, mut rest) = (Vec::new(), path.as_bytes());
    while let [first, tail @ ..] = rest {
        let escaped = tail
            .get(..2)
            .and_then(|hex| u8::from_str_radix(std::str::from_utf8(hex).ok()?, 16).ok());
        let (byte, used) = match (first, escaped, tail.first()) {
            (b'%', Some(byte), _) => (byte, 2),
            (b'\\', _, Some(next)) if b"()_ ".contains(next) => (*next, 1),
            _ => (*first, 0),
        };
        out.push(byte);
        rest = &tail[used..];
    }
    String::from_utf8(out).unwrap_or_else(|_| path.to_owned())
}

/// Where a relative link in `folder` leads. `None` for URLs, absolute paths and bare fragments.
pub fn resolve(folder: &str, target: &str) -> Option<String> {
    let (path, _) = split(target);
    let has_scheme = path
        .split('/')
        .next()
        .and_then(|first| first.split_once(':'))
        .is_some_and(|(scheme, _)| !scheme.contains('.'));
    let elsewhere = path.is_empty()
        || has_scheme
        || path.starts_with(['/', '\\', '~', '{', '$'])
        || path.starts_with("www.");
    (!elsewhere).then(|| paths::join(folder, &percent_decoded(path)))
}

/// A path as the target of a Markdown link.
pub fn encode(path: &str) -> String {
    let escape = |c: char| {
        if " ()<>%#?\"".contains(c) { format!("%{:02X}", c as u32) } else { c.to_string() }
    };
    path.chars().map(escape).collect()
}

/// The values of `src` and `href` attributes.
pub fn in_html(html: &str) -> impl Iterator<Item = Range<usize>> {
    let html = if html.trim_start().starts_with("<!--") { "" } else { html };
    html.match_indices('=')
        .filter(|(at, _)| html[..*at].ends_with(" src") || html[..*at].ends_with(" href"))
        .filter_map(|(at, _)| {
            let quote = html[at + 1..].chars().next().filter(|c| matches!(c, '"' | '\''))?;
            Some(at + 2..at + 2 + html[at + 2..].find(quote)?)
        })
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

/// The two parts of a bullet such as `- [Layout]: 40%`, which Markdown takes for a link definition.
pub fn mistaken_definition(bullet: &str) -> Option<(&str, &str)> {
    let (marker, rest) = bullet.trim().split_once(" [")?;
    let (label, value) = rest.lines().next()?.split_once("]:")?;
    let target = value.split_whitespace().next()?;
    (marker.len() <= 4 && !target.contains(['.', '/'])).then_some((label, value.trim()))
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
pub fn rewrite(text: &str, mut change: impl FnMut(&str) -> Option<String>) -> String {
    let (mut out, mut from) = (String::new(), 0);
    for range in find(text) {
        if let Some(target) = change(&text[range.clone()]) {
            out.push_str(&text[from..range.start]);
            out.push_str(&target);
            from = range.end;
        }
    }
    out + &text[from..]
}
