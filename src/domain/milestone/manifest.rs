//! The front-matter of a milestone's summary: all that an undo needs, in any clone.

use super::relink::LinkEdit;
use crate::document::front_matter::{self, yaml};
use crate::domain::source::content::{self, Links};
use crate::model::front_writer::{Writer, quote};
use crate::text::{encoding, hash};
use jiff::Timestamp;
use serde::Deserialize;

const OWN_HASH: &str = "summary_hash: ";

#[derive(Debug, Deserialize)]
pub struct Source {
    pub id: String,
    /// Where it was before the milestone.
    pub path: String,
}

#[derive(Debug, Deserialize)]
pub struct Manifest {
    pub sources: Vec<Source>,
    #[serde(default)]
    pub links: Vec<LinkEdit>,
    #[serde(default)]
    lessons_hash: String,
    #[serde(default)]
    summary_hash: String,
    /// Of what the summary and the lessons say. Earlier versions wrote none.
    #[serde(default)]
    content_hash: Vec<String>,
}

/// How the pages' titles open, before the number.
const TITLES: [&str; 2] = ["# Milestone ", "# Lessons from milestone "];

/// `page` with `number` in its title.
pub fn renumbered(page: &str, number: u32) -> String {
    let line = |line: &str| {
        let opening = TITLES.iter().find(|title| line.starts_with(**title))?;
        let (old, rest) = line[opening.len()..].split_once(':')?;
        old.parse::<u32>().is_ok().then(|| format!("{opening}{number}:{rest}"))
    };
    let found =
        crate::text::lines_at(page).find_map(|(at, old)| Some((at..at + old.len(), line(old)?)));
    found
        .map_or(page.to_owned(), |(old, new)| [&page[..old.start], &new, &page[old.end..]].concat())
}

/// What a page says, whatever a formatter or a renumbering has done to it.
pub fn content(page: &str) -> String {
    content::fingerprint(&renumbered(page, 0), Links::Mended)
}

/// The hash of a summary, front-matter and all, but for the line that holds it.
fn own_hash(summary: &str) -> String {
    hash::of_text(
        &summary
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(OWN_HASH))
            .collect::<String>(),
    )
}

/// A milestone's identity.
pub struct Heading<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub created: Timestamp,
}

/// The summary and the lessons file, given their bodies.
pub fn files(
    heading: &Heading,
    sources: &[Source],
    links: &[LinkEdit],
    bodies: [String; 2],
) -> [String; 2] {
    let [summary, lessons] = bodies;
    let lessons_id = crate::model::id::for_file(&[heading.id, "lessons"]);
    let lessons = Writer::new(&lessons_id, None, heading.created)
        .text("milestone", Some(heading.id))
        .finish()
        + &lessons;
    let with_hash = |own: &str, contents: &[String]| {
        let front = Writer::new(heading.id, Some(heading.title), heading.created)
            .rows(
                "sources",
                sources.iter().map(|source| {
                    format!("{{id: {}, path: {}}}", quote(&source.id), quote(&source.path))
                }),
            )
            .rows(
                "links",
                links.iter().map(|edit| {
                    format!(
                        "{{id: {}, nth: {}, from: {}, to: {}}}",
                        quote(&edit.id),
                        edit.nth,
                        quote(&edit.from),
                        quote(&edit.to)
                    )
                }),
            )
            .raw("lessons_hash", Some(hash::of_text(&lessons)))
            .list("content_hash", contents)
            .raw("summary_hash", Some(own));
        front.finish() + &summary
    };
    let contents = [content(&with_hash("", &[])), content(&lessons)];
    [with_hash(&own_hash(&with_hash("", &contents)), &contents), lessons]
}

impl Manifest {
    /// `None` for a summary that the tool did not write.
    pub fn read(summary: &[u8]) -> Option<Self> {
        let text = encoding::text_of(summary);
        serde_json::from_value(yaml::parse(&text[front_matter::fence(&text)?.yaml]).ok()?).ok()
    }

    /// Whether a summary or lessons file says just what was generated. Where only its bytes were
    /// recorded, one of its `earlier` texts may have them.
    pub fn generated(&self, bytes: &[u8], earlier: impl FnOnce() -> Vec<String>) -> bool {
        let text = encoding::decode(bytes).text;
        let is_exact = |text: &str| {
            own_hash(text) == self.summary_hash || hash::of_text(text) == self.lessons_hash
        };
        let own = content(&text);
        is_exact(&text)
            || self.content_hash.contains(&own)
            || (self.content_hash.is_empty()
                && earlier().iter().any(|old| is_exact(old) && content(old) == own))
    }
}
