//! A document as its headed sections, for the kinds of file that must have certain ones.

use super::prescan::Prescan;
use super::sections::{self, Section};
use super::{Roles, blocks, front, piece, prose};
use crate::text;

/// A heading and everything under it.
pub struct Chapter<'a> {
    /// Without its number.
    pub heading: String,
    pub level: u8,
    pub line: u32,
    /// The source under the heading, sub-sections included.
    pub text: &'a str,
    /// Whether it holds only hints and blanks.
    pub blank: bool,
}

impl Chapter<'_> {
    /// Whether the heading holds one of `phrases` (see [`text::mentions`]).
    pub fn mentions(&self, phrases: &str) -> bool {
        text::mentions(&text::words(&self.heading), phrases)
    }
}

fn collect<'a>(parent: &Section, end: usize, body: &'a str, chapters: &mut Vec<Chapter<'a>>) {
    for (n, section) in parent.children.iter().enumerate() {
        let line_start = |at: usize| body[..at].rfind('\n').map_or(0, |before| before + 1);
        let end = parent.children.get(n + 1).map_or(end, |next| line_start(next.offset));
        let under = body
            .get(section.offset..end)
            .and_then(|own| own.split_once('\n'))
            .map_or("", |(_, under)| under);
        let heading = piece::unnumbered(&section.heading.plain()).trim_end_matches(':').to_owned();
        chapters.push(Chapter {
            heading,
            level: section.level,
            line: section.heading.number,
            text: under.trim(),
            blank: prose::is_blank(section)
                && !section.children.iter().any(|step| step.heading.text.contains(' ')),
        });
        collect(section, end, body, chapters);
    }
}

/// Every section of `text`, in order. Its line ends must be `\n`.
pub fn chapters(text: &str) -> Vec<Chapter<'_>> {
    let body = front::body(text);
    let tree =
        blocks::parse(body, &Prescan::of(body), text::line_at(text, text.len() - body.len()), "")
            .unwrap_or_default();
    let mut chapters = Vec::new();
    collect(
        &sections::group(tree.blocks, &Roles::new(&Default::default())),
        body.len(),
        body,
        &mut chapters,
    );
    chapters
}
