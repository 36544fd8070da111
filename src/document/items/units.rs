//! Sub-sections that are one item each, rather than lists of items.

use super::marks;
use super::piece::{Piece, split_bullet, statements, unnumbered};
use super::wording::{self, Field};
use crate::document::markdown::blocks::{Block, Line};
use crate::document::sections::{BOLD_LEVEL, Section};
use crate::model::{ItemKind, Role};
use crate::text::clip;

fn heads(blocks: &[Block]) -> impl Iterator<Item = Line> {
    blocks.iter().flat_map(|block| match block {
        Block::Paragraph { lines, .. } => statements(lines),
        Block::List(bullets) => bullets.iter().map(|bullet| split_bullet(bullet).0).collect(),
        _ => Vec::new(),
    })
}

/// The role under which a sub-section is one item, rather than a list of them.
pub fn role(section: &Section, role: Role) -> Option<Role> {
    let lines: Vec<Line> = heads(&section.blocks).collect();
    let named_by_children =
        section.children.iter().filter_map(|child| Field::named(&child.heading.text));
    let fields: Vec<Field> =
        lines.iter().filter_map(|line| Field::of(&line.text)).chain(named_by_children).collect();
    let count = |field: Field| fields.iter().filter(|&&other| other == field).count();
    if count(Field::Problem) > 1
        || count(Field::Why) > 2
        || lines.iter().any(|line| {
            line.text.contains("(^")
                || (line.text.starts_with('[') && marks::checkbox(&line.text).is_some())
        })
    {
        return None;
    }
    let solved = count(Field::Solution) > 0 && count(Field::Problem) + count(Field::Why) > 0;
    if solved && section.level > 1 && matches!(role, Role::Plain | Role::Items(ItemKind::Discovery))
    {
        return Some(Role::Items(ItemKind::Problem));
    }
    role.kind()?;
    let has_list =
        section.blocks.iter().any(|block| matches!(block, Block::List(_) | Block::Table(_)));
    let is_unit = match section.blocks.first() {
        _ if !fields.is_empty() => true,
        Some(Block::Paragraph { .. }) => {
            let introduces = |line: &Line| {
                line.text.ends_with([':', '：']) && (has_list || section.blocks.len() == 1)
            };
            lines
                .first()
                .is_some_and(|line| !wording::says_nothing(&line.text) && !introduces(line))
        }
        Some(Block::Code(_)) => {
            role.is_work() || section.blocks.len() > 1 || clip::weight(&section.heading.text) > 40
        }
        Some(_) => {
            role == Role::Items(ItemKind::Problem)
                && lines.len() < 6
                && unnumbered(&section.heading.text).contains(|c: char| c.is_ascii_digit())
        }
        // A bare heading of a word or two is an empty section, not a statement.
        None => {
            section.children.is_empty()
                && clip::weight(&section.heading.text) > 20
                && !section.heading.text.ends_with([':', '：'])
        }
    };
    is_unit.then_some(role)
}

/// Whether a label inside an item, such as `Lessons:`, opens items that would be lost as its details.
pub fn stands_alone(role: Role, section: &Section) -> bool {
    let listed = matches!(section.blocks.first(), Some(Block::List(_)))
        && Field::named(&section.heading.text).is_none();
    role.is_work()
        || (listed
            && matches!(
                role.kind(),
                Some(
                    ItemKind::Decision
                        | ItemKind::Discovery
                        | ItemKind::Problem
                        | ItemKind::DeadEnd
                )
            ))
}

/// Whether a sub-section is part of the item above it.
pub fn is_part(section: &Section) -> bool {
    let has_boxes = heads(&section.blocks).any(|line| line.text.starts_with("[ ]"));
    !has_boxes && (section.level >= BOLD_LEVEL || Field::named(&section.heading.text).is_some())
}

pub fn absorb(piece: &mut Piece, section: &Section, with_heading: bool) {
    if with_heading {
        piece.parts.push(format!("{}:", section.heading.plain().trim_end_matches([':', '：'])));
    }
    piece.absorb(&section.blocks);
    for child in section.children.iter().filter(|_| with_heading) {
        absorb(piece, child, true);
    }
}
