//! Takes the running text from a document: summary, state, remarks and `Key: value` lines.

use super::items::marks::{self, Marked};
use super::items::piece::{Piece, split_bullet, statements};
use super::items::{inherited, wording};
use super::markdown::blocks::{Block, Line};
use super::sections::Section;
use crate::model::{Document, Remark, Role};
use crate::text::{self, clean, clip, dates, secrets, signs};

const MOST_SUMMARY: usize = 1200;
const MOST_STATE: usize = 900;
const MOST_REMARKS: usize = 40;
const LONGEST_REMARK: usize = 600;

pub fn safe(text: &str, most: usize) -> String {
    clip::at_sentence(&secrets::mask(&clean::one_line(text)), most)
}

/// Whether a line such as `Date: 2026-03-04` is about the document rather than the work.
fn is_metadata(text: &str) -> bool {
    marks::label(text).is_some_and(|(label, value)| {
        !value.is_empty() && label.split(' ').count() <= 4 && clip::weight(value) < 60
    })
}

fn is_warning(text: &str) -> bool {
    text.starts_with(['⚠', '🚨', '❗'])
        || text::opens_with(
            &text::words(text),
            "warning|caution|important|note|attention|do not|read this|achtung|注意",
        )
}

/// Each paragraph and bullet of `blocks` as one line. A lead-in to code or a table is left out.
pub fn passages(blocks: &[Block]) -> Vec<String> {
    pieces(blocks).iter().map(Piece::text).collect()
}

fn pieces(blocks: &[Block]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (n, block) in blocks.iter().enumerate() {
        match block {
            Block::Paragraph { lines, .. } => {
                pieces.extend(statements(lines).iter().map(Piece::new));
                pieces.pop_if(|last| {
                    last.head.text().ends_with([':', '：'])
                        && clip::weight(&last.head.text()) < 80
                        && !matches!(blocks.get(n + 1), Some(Block::List(_)))
                });
            }
            Block::List(bullets) => pieces.extend(bullets.iter().map(|bullet| {
                let (line, children) = split_bullet(bullet);
                let mut piece = Piece::new(&line);
                piece.absorb(children);
                piece
            })),
            _ => {}
        }
    }
    pieces.retain(|piece| {
        piece.head.refs.is_empty() && !piece.head.pinned && !wording::says_nothing(&piece.text())
    });
    pieces
}

/// The passages that are no items, but stand among advice or show a sign of lasting use. In a
/// `reference` file, which is all knowledge, any statement will do.
fn remarks(doc: &Document, sections: &[(&Section, Role, bool)], reference: bool) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for (section, role, _) in sections {
        let heading = section.heading.plain();
        let is_item = |line: u32| doc.items.iter().any(|item| item.line == line);
        if !matches!(role, Role::Notes | Role::Plain) || is_item(section.heading.number) {
            continue;
        }
        let warns = section.level > 1 && inherited::warns(&heading);
        for piece in pieces(&section.blocks).iter().filter(|piece| !piece.head.tracked) {
            let text = piece.laid_out();
            let (signs, length) = (signs::of(&text, warns), clip::weight(&text));
            let stands_alone = (if reference { 15 } else { 30 }..=LONGEST_REMARK).contains(&length)
                && !text.ends_with([':', '：']);
            let telling =
                reference || *role == Role::Notes || signs.rule || signs.from_user || signs.warning;
            if stands_alone && telling && remarks.len() < MOST_REMARKS && !is_item(piece.head.line)
            {
                // Under a heading of its own, a bullet takes its subject for granted.
                let is_topic = *role == Role::Plain && !warns && section.level > 1;
                let mut whole = if is_topic {
                    super::items::piece::unnumbered(&heading).to_owned()
                } else {
                    String::new()
                };
                clip::append(&mut whole, &text, ": ");
                remarks.push(Remark {
                    line: piece.head.line,
                    text: secrets::mask(&whole).into_owned(),
                    signs,
                });
            }
        }
    }
    remarks
}

fn join(passages: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut all = String::new();
    for passage in passages {
        if all.len() > most * 3 {
            break;
        }
        clip::append(&mut all, &passage, ". ");
    }
    safe(&all, most)
}

/// The first `Key: value` line near the top whose key is one of `keys`.
fn stated(sections: &[(&Section, Role, bool)], keys: &str) -> Option<String> {
    let near_top = sections.iter().take(4).flat_map(|(section, ..)| section.blocks.iter().take(4));
    let lines = near_top.flat_map(|block| match block {
        Block::Paragraph { lines, .. } => lines.iter().map(Line::plain).collect(),
        Block::List(bullets) => {
            bullets.iter().take(12).map(|bullet| split_bullet(bullet).0.plain()).collect()
        }
        Block::Table(rows) => rows
            .iter()
            .take(12)
            .filter_map(|row| Some(format!("{}: {}", row.first()?.text, row.get(1)?.text)))
            .collect(),
        _ => Vec::new(),
    });
    lines.into_iter().find_map(|line: String| {
        let (key, value) = marks::label(&line)?;
        text::is_one_of(&text::words(key), keys).then(|| value.to_owned())
    })
}

/// Whether anyone has written anything in `blocks`.
fn has_content(blocks: &[Block]) -> bool {
    let written = |line: &Line| {
        let marked = Marked::read(line);
        if marked.refs.is_empty() {
            !wording::is_placeholder(&marked.text()) && !line.text.ends_with(':')
        } else {
            marked.tick.is_some()
        }
    };
    blocks.iter().any(|block| match block {
        Block::Paragraph { lines, .. } => statements(lines).iter().any(written),
        Block::List(bullets) => bullets.iter().any(|bullet| has_content(bullet)),
        Block::Table(rows) => rows.iter().skip(1).flatten().any(written),
        Block::Code(code) => !code.trim().is_empty(),
        Block::Heading { .. } | Block::Rule => false,
    })
}

pub fn is_blank(section: &Section) -> bool {
    !has_content(&section.blocks) && section.children.iter().all(is_blank)
}

/// Fills in the document's prose, and its date and branch where the front-matter gave none.
pub fn read(doc: &mut Document, sections: &[(&Section, Role, bool)], reference: bool) {
    let with_role = |role: Role| {
        sections.iter().filter(move |(_, other, _)| *other == role).map(|(section, ..)| *section)
    };
    let first_of = |role: Role, most: usize| {
        let mut texts = with_role(role).map(|section| {
            // A bold first line was taken for a heading, but here it is the message.
            let lead =
                (section.level > super::sections::BOLD_LEVEL).then(|| section.heading.plain());
            join(lead.into_iter().chain(passages(&section.blocks)), most)
        });
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    };
    if doc.summary.is_empty() {
        doc.summary = first_of(Role::Summary, MOST_SUMMARY);
    }
    if doc.summary.is_empty() {
        doc.summary = stated(sections, "summary|tl dr|tldr|one liner|goal")
            .map(|text| safe(&text, MOST_SUMMARY))
            .unwrap_or_default();
    }
    doc.state = first_of(Role::State, MOST_STATE);
    doc.remarks = remarks(doc, sections, reference);
    if doc.summary.is_empty() {
        // Prose that comes after the items is detail, not an opening.
        let first_item = doc
            .items
            .iter()
            .map(|item| item.line)
            .filter(|line| {
                sections.iter().any(|(section, ..)| (1..*line).contains(&section.heading.number))
            })
            .min();
        let early = with_role(Role::Plain)
            .take(4)
            .filter(|section| first_item.is_none_or(|line| section.heading.number < line));
        let mut openings = early.map(|section| {
            let unquoted: Vec<Block> = section
                .blocks
                .iter()
                .take(4)
                .filter(|block| !matches!(block, Block::Paragraph { quoted: true, .. }))
                .cloned()
                .collect();
            join(
                passages(&unquoted)
                    .into_iter()
                    .filter(|text| !is_metadata(text) && !is_warning(text)),
                MOST_STATE,
            )
        });
        doc.opening = openings.find(|text| !text.is_empty()).unwrap_or_default();
    }
    let date_keys = "date|created|created at|date time|session date|timestamp|written|completed|updated|last updated|generated|datum|datum und uhrzeit|stand|erstellt|erstellt am|fecha|data|дата|日期|时间|日付|作成日";
    doc.meta.created = doc
        .meta
        .created
        .or_else(|| dates::find(&stated(sections, date_keys)?))
        .or_else(|| dates::find(&doc.title).filter(|_| doc.meta.format.is_none()));
    if doc.meta.format.is_none() && doc.meta.branch.is_none() {
        let branch = stated(sections, "branch|git branch|分支");
        doc.meta.branch = branch
            .and_then(|text| Some(safe(text.split_whitespace().next()?.trim_matches('`'), 200)));
    }
}
