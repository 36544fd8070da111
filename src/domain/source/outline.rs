//! A document as its headed sections, for the kinds of file that must have certain ones.

use crate::document::markdown::blocks::{self, Block};
use crate::document::sections::{self, Section};
use crate::document::{Roles, front_matter, items::piece, markdown::prescan::Prescan, prose};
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
    pub fn points(&self) -> Vec<String> {
        points(self.text)
    }

    /// Whether the heading holds one of `phrases` (see [`text::mentions`]).
    pub fn mentions(&self, phrases: &str) -> bool {
        text::mentions(&text::words(&self.heading), phrases)
    }
}

fn blocks_of(text: &str) -> Vec<Block> {
    let body = front_matter::body(text);
    blocks::parse(body, &Prescan::of(body), text::line_at(text, text.len() - body.len()), "")
        .unwrap_or_default()
        .blocks
}

/// Each paragraph and bullet of `text` on one line, with secrets masked.
pub fn points(text: &str) -> Vec<String> {
    prose::passages(&blocks_of(text)).iter().map(|point| prose::safe(point, 1000)).collect()
}

/// A top-level bullet of a planning file.
pub struct Entry {
    pub line: u32,
    pub text: String,
    /// What stands under it.
    pub parts: Vec<String>,
    pub done: bool,
}

/// The top-level bullets of `text`; in a file without any, its `##` sections.
pub fn entries(text: &str) -> Vec<Entry> {
    let blocks = blocks_of(text);
    let bullets = blocks
        .iter()
        .filter_map(|block| if let Block::List(bullets) = block { Some(bullets) } else { None })
        .flatten();
    let mut heads: Vec<_> = bullets.map(|bullet| piece::split_bullet(bullet)).collect();
    if heads.is_empty() {
        let sections = blocks.chunk_by(|_, next| !matches!(next, Block::Heading { level: 2, .. }));
        heads = sections
            .filter(|section| matches!(section[0], Block::Heading { level: 2, .. }))
            .map(piece::split_bullet)
            .collect();
    }
    let entry = |(line, under)| {
        let mut piece = piece::Piece::new(&line);
        piece.absorb(under);
        piece.head.read_share();
        piece.head.read_status();
        Entry {
            line: piece.head.line,
            text: prose::safe(&piece.head.text(), 1000),
            parts: piece.parts.iter().map(|part| prose::safe(part, 1000)).collect(),
            done: piece.head.tick.is_some(),
        }
    };
    heads.into_iter().map(entry).collect()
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
    let body = front_matter::body(text);
    let mut chapters = Vec::new();
    collect(
        &sections::group(blocks_of(text), &Roles::new(&Default::default())),
        body.len(),
        body,
        &mut chapters,
    );
    chapters
}
