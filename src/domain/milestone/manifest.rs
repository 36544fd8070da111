//! The front-matter of a milestone's summary: all that an undo needs, in any clone.

use super::relink::LinkEdit;
use crate::document::front_matter::{self, yaml};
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
    let with_hash = |own: &str| {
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
            .raw("summary_hash", Some(own));
        front.finish() + &summary
    };
    [with_hash(&own_hash(&with_hash(""))), lessons]
}

impl Manifest {
    /// `None` for a summary that the tool did not write.
    pub fn read(summary: &[u8]) -> Option<Self> {
        let text = encoding::text_of(summary);
        serde_json::from_value(yaml::parse(&text[front_matter::fence(&text)?.yaml]).ok()?).ok()
    }

    /// Whether a summary or lessons file is just as it was generated.
    pub fn generated(&self, bytes: &[u8]) -> bool {
        let text = encoding::decode(bytes).text;
        own_hash(&text) == self.summary_hash || hash::of_text(&text) == self.lessons_hash
    }
}
