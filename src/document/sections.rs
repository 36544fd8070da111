//! Groups blocks under their headings, counting bold lines and role labels as headings too.

use super::markdown::blocks::{Block, Line};
use super::{headings::roles::Roles, items::marks, items::wording::Field};
use crate::text::clip;

/// The level of a bold line that names a role; one that does not is a level deeper.
pub const BOLD_LEVEL: u8 = 7;

#[derive(Debug, Default)]
pub struct Section {
    pub level: u8,
    pub heading: Line,
    /// Where the heading starts in the body.
    pub offset: usize,
    pub blocks: Vec<Block>,
    pub children: Vec<Section>,
}

/// The level of a paragraph's first line, if its writer meant it as a heading.
fn heading_level(lines: &[Line], roles: &Roles) -> Option<u8> {
    let (line, rest) = lines.split_first()?;
    let bare = line.text.trim_end_matches([':', '：']);
    let after_bold = bare.get(line.bold..).unwrap_or_default().trim_start();
    let bold = line.bold > 0
        && (after_bold.is_empty() || (after_bold.starts_with('(') && after_bold.ends_with(')')));
    let unsuited = bare.ends_with(['.', '。', '!'])
        || clip::weight(bare) > 120
        || bare.contains("(^")
        || Field::of(&line.text).is_some()
        || marks::checkbox(bare).is_some();
    if unsuited || !(bold || bare.len() < line.text.len()) {
        return None;
    }
    // A sentence may have been wrapped just where its bold opening ends.
    let runs_on = bare.len() == line.text.len()
        && rest.first().is_some_and(|next| next.text.starts_with(char::is_lowercase));
    match roles.of_label(bare) {
        Some(_) => Some(BOLD_LEVEL),
        None => (bold && !runs_on).then_some(BOLD_LEVEL + 1),
    }
}

fn close(open: &mut Vec<Section>, level: u8) {
    while let Some(section) = open.pop_if(|section| section.level >= level) {
        if let Some(parent) = open.last_mut() {
            parent.children.push(section);
        }
    }
}

/// The whole document as a section of level 0.
pub fn group(blocks: Vec<Block>, roles: &Roles) -> Section {
    let mut open = vec![Section::default()];
    for block in blocks {
        let (heading, content) = match block {
            Block::Heading { level, line, offset } => (Some((level, line, offset)), None),
            Block::Paragraph { mut lines, quoted: false, offset } => {
                // A bold line right under the title is a summary or a warning.
                let under_title = |level: &u8| {
                    *level > BOLD_LEVEL && open.last().is_some_and(|section| section.level <= 1)
                };
                let level = heading_level(&lines, roles).filter(|level| !under_title(level));
                let heading = level.map(|level| (level, lines.remove(0), offset));
                let has_more = !lines.is_empty();
                let rest = Block::Paragraph { lines, quoted: false, offset };
                (heading, has_more.then_some(rest))
            }
            Block::Rule => {
                close(&mut open, BOLD_LEVEL + 1);
                continue;
            }
            other => (None, Some(other)),
        };
        if let Some((level, heading, offset)) = heading {
            // `**Concerns:**` after `**Next steps:**` is its sibling, whatever it names.
            let is_label = level > BOLD_LEVEL
                && heading.text.ends_with([':', '：'])
                && open.last().is_some_and(|s| !s.blocks.is_empty());
            close(&mut open, if is_label { BOLD_LEVEL } else { level });
            open.push(Section { level, heading, offset, ..Section::default() });
        }
        if let Some(section) = open.last_mut() {
            section.blocks.extend(content);
        }
    }
    close(&mut open, 1);
    open.pop().unwrap_or_default()
}
