//! Reads the targets of links.

use crate::text::paths;
use std::ops::Range;

/// Splits a target into its path and its `#fragment` or `?query`.
pub fn split(target: &str) -> (&str, &str) {
    target.split_at(target.find(['#', '?']).unwrap_or(target.len()))
}

fn percent_decoded(path: &str) -> String {
    let path = ["(", ")", "_", " "]
        .iter()
        .fold(path.to_owned(), |path, mark| path.replace(&format!("\\{mark}"), mark));
    percent_encoding::percent_decode_str(&path).decode_utf8().map_or(path.clone(), String::from)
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

/// The two parts of a bullet such as `- [Layout]: 40%`, which Markdown takes for a link definition.
pub fn mistaken_definition(bullet: &str) -> Option<(&str, &str)> {
    let (marker, rest) = bullet.trim().split_once(" [")?;
    let (label, value) = rest.lines().next()?.split_once("]:")?;
    let target = value.split_whitespace().next()?;
    (marker.len() <= 4 && !target.contains(['.', '/'])).then_some((label, value.trim()))
}
