//! What a plan must hold to be accepted.

use crate::document::front_matter::{self, Fields};
use crate::domain::source::outline::{self, Chapter};
use crate::text::{self, clean, secrets};

/// The section called `name`: exactly so, or else as part of a heading such as `Implementation Steps`.
pub fn section<'a, 'b>(chapters: &'b [Chapter<'a>], name: &str) -> Option<&'b Chapter<'a>> {
    let name = text::words(name);
    let exact = chapters.iter().find(|chapter| {
        text::words(&chapter.heading).trim_end_matches('s') == name.trim_end_matches('s')
    });
    exact.or_else(|| chapters.iter().find(|chapter| chapter.level > 1 && chapter.mentions(&name)))
}

/// The plan's title, or every one of its faults.
pub fn check(text: &str, required: &[String]) -> Result<String, Vec<String>> {
    let chapters = outline::chapters(text);
    let is_section = |chapter: &&Chapter| {
        required.iter().any(|name| text::words(name) == text::words(&chapter.heading))
    };
    let heading = chapters
        .first()
        .filter(|first| first.level == 1 && !is_section(first))
        .map(|first| first.heading.clone());
    let title = front_matter::fence(text)
        .and_then(|fence| Fields::read(&text[fence.yaml], 2).0.text("title"))
        .or(heading);
    let fault = |name: &String| match section(&chapters, name) {
        None => Some(format!("the section `## {name}` is missing")),
        Some(chapter) => chapter.blank.then(|| {
            format!(
                "line {}: the section `{name}` is empty (write None if there is nothing)",
                chapter.line
            )
        }),
    };
    let untitled = title.is_none().then(|| "it has no title (a first line `# Title`)".to_owned());
    let faults: Vec<String> =
        untitled.into_iter().chain(required.iter().filter_map(fault)).collect();
    title
        .filter(|_| faults.is_empty())
        .map(|title| clean::one_line(&secrets::mask(&title)))
        .ok_or(faults)
}
