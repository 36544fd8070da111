//! A piece of a document that may become an item: a bullet, a paragraph, a table row or a whole
//! sub-section, with everything under it flattened into one line.

use super::{marks, marks::Marked, wording, wording::Field};
use crate::document::markdown::blocks::{Block, Line, joined};
use crate::model::{Tick, id::says_finished};
use crate::text::{self, clip};

const MOST_CODE_LINES: usize = 12;
const MOST_CODE_BYTES: usize = 700;

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub head: Marked,
    /// The text of what belongs to it, in order.
    pub parts: Vec<String>,
    /// The last short code block under it.
    pub code: String,
    /// The first command of the first code block under it, however long that is.
    command: String,
}

/// `text` without a leading `1.`, `2)` or `3.1`, and without leading symbols.
pub fn unnumbered(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| {
        !c.is_ascii() && !c.is_alphanumeric() && !"“「（".contains(c) || c == ' '
    });
    match text.split_once(' ') {
        Some((number, rest))
            if number.contains(['.', ')'])
                && number.len() <= 6
                && number.starts_with(|c: char| c.is_ascii_digit())
                && !number.contains(char::is_alphabetic) =>
        {
            rest
        }
        _ => text,
    }
}

/// A bullet's first paragraph, and the blocks after it.
pub fn split_bullet(bullet: &[Block]) -> (Line, &[Block]) {
    match bullet {
        [Block::Paragraph { lines, .. }, rest @ ..] => (joined(lines), rest),
        [Block::Heading { line, .. }, rest @ ..] => (line.clone(), rest),
        _ => (Line::default(), bullet),
    }
}

/// A paragraph as statements: a new one starts at each checkbox, label or reference.
pub fn statements(lines: &[Line]) -> Vec<Line> {
    let starts = |line: &Line| {
        marks::checkbox(&line.text).is_some()
            || (marks::label(&line.text).is_some()
                && (line.bold > 0 || Field::of(&line.text).is_some()))
            || line.struck
    };
    lines
        .chunk_by(|before, line| !starts(line) && !before.text.contains("(^"))
        .map(joined)
        .collect()
}

impl Piece {
    pub fn new(line: &Line) -> Self {
        Self { head: Marked::read(line), ..Self::default() }
    }

    /// A row reads as its first telling cell, then `Header: cell` for the others.
    pub fn from_row(header: &[Line], row: &[Line]) -> Self {
        let mut lead = Line::default();
        let mut piece = Self::default();
        let (mut priority, mut finished, mut unfinished) = (None, false, false);
        for (name, cell) in
            header.iter().zip(row).filter(|(_, cell)| !wording::is_placeholder(&cell.text))
        {
            let column = text::words(&name.text);
            let is_status = text::is_one_of(&column, "status|state|done|状态|状態");
            finished |= is_status && says_finished(&cell.text);
            unfinished |= is_status && wording::says_unfinished(&cell.text);
            if let Some(level) = marks::priority(&cell.text)
                .filter(|_| lead.text.is_empty() || column.starts_with("prio"))
            {
                priority = Some(level);
            } else if lead.text.is_empty() && !cell.text.contains(char::is_alphabetic) {
                // A row's number means something only under a name such as `Phase`.
                piece
                    .parts
                    .extend((column.len() > 2).then(|| format!("{} {}", name.text, cell.text)));
            } else if lead.text.is_empty() && !is_status {
                lead = cell.clone();
            } else if piece.parts.is_empty()
                && lead.text.len() <= 8
                && lead.text.contains(|c: char| c.is_ascii_digit())
                && cell.text.contains(char::is_alphabetic)
                && !is_status
            {
                // `S.4` or `Plan 7` only labels the cell after it.
                lead.text = format!("{}: {}", lead.text, cell.text);
            } else {
                let part = format!("{}: {}", name.text, cell.plain());
                let at = if Field::of(&part) == Some(Field::Why) { 0 } else { piece.parts.len() };
                piece.parts.insert(at, part);
            }
        }
        lead.number = row.iter().map(|cell| cell.number).max().unwrap_or_default();
        piece.head = Marked::read(&lead);
        piece.head.priority = piece.head.priority.or(priority);
        piece.head.tracked |= unfinished;
        let ticked_cell = row
            .iter()
            .any(|cell| matches!(cell.text.trim_end_matches('\u{FE0F}'), "✅" | "✔" | "✓" | "[x]"));
        piece.head.tick = piece.head.tick.or((finished || ticked_cell).then_some(Tick::Checked));
        piece
    }

    /// Adds the text of `blocks`. References are left out: they are never part of an item.
    pub fn absorb(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Heading { line, .. } => self.parts.push(format!("{}:", line.plain())),
                Block::Paragraph { lines, .. } => {
                    statements(lines).iter().for_each(|line| self.add(Marked::read(line)))
                }
                Block::List(bullets) => bullets.iter().for_each(|bullet| self.absorb(bullet)),
                Block::Table(rows) => self
                    .parts
                    .extend(rows.iter().skip(1).map(|row| Self::from_row(&rows[0], row).text())),
                Block::Code(code) => self.add_code(code),
                Block::Rule => {}
            }
        }
    }

    fn add_code(&mut self, code: &str) {
        if code.len() <= MOST_CODE_BYTES && code.lines().count() <= MOST_CODE_LINES {
            self.code = code.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        }
        if self.command.is_empty() {
            let is_command =
                |line: &&str| line.starts_with(|c: char| c.is_alphanumeric() || c == '.');
            code.lines()
                .map(str::trim)
                .find(is_command)
                .unwrap_or_default()
                .clone_into(&mut self.command);
        }
    }

    fn add(&mut self, part: Marked) {
        let text = part.text();
        if part.refs.is_empty() && !wording::is_placeholder(&text) {
            if let Some(("Status", status)) = marks::label(&text) {
                self.head.tick = self.head.tick.or(says_finished(status).then_some(Tick::Checked));
            }
            self.parts.push(if part.tick.is_some() { format!("{text} (done)") } else { text });
        }
    }

    /// Takes in a later piece that is one of this one's fields.
    pub fn attach(&mut self, other: Self) {
        self.add(other.head);
        self.parts.extend(other.parts);
        if !other.code.is_empty() {
            self.code = other.code;
        }
    }

    /// Like [`Self::text`], but a list stays a list: of indented bullets, after the first line.
    pub fn laid_out(&self) -> String {
        if self.parts.len() < 2 {
            return self.text();
        }
        let mut lines = vec![self.head.text()];
        for part in &self.parts {
            // Fields and the cells of a row read as sentences, and a label takes what follows it.
            let runs_on = lines.len() == 1 && marks::labelled(part).is_some();
            match lines.last_mut() {
                Some(last) if runs_on => clip::append(last, part, ". "),
                _ => lines.push(part.clone()),
            }
        }
        // A label whose code block is not quoted would promise something that never comes.
        if lines.len() > 1 {
            lines.pop_if(|last| last.ends_with([':', '：']));
        }
        lines.join("\n  - ")
    }

    /// Everything on one line, bookkeeping last.
    pub fn text(&self) -> String {
        let mut text = self.head.text();
        let is_detail = |part: &&String| {
            Field::of(part) == Some(Field::Detail)
                && !part.ends_with(':')
                && !part.starts_with("Goal")
        };
        let ordered = self
            .parts
            .iter()
            .filter(|part| !is_detail(part))
            .chain(self.parts.iter().filter(is_detail));
        for (n, part) in ordered.enumerate() {
            let separator = if marks::label(part).is_some() && (n == 0 || Field::of(part).is_some())
            {
                ". "
            } else if n == 0 {
                ": "
            } else {
                "; "
            };
            clip::append(&mut text, part, separator);
        }
        // What a closing colon promises is the code under it.
        let quotable = |code: &str| (1..=200).contains(&code.len()) && !code.contains('`');
        match text.ends_with([':', '：']) {
            true if quotable(&self.code) => {
                format!("{text} `{}`", self.code.trim().replace('\n', "; "))
            }
            true if quotable(&self.command) => format!("{text} `{}` …", self.command),
            _ => text,
        }
    }
}
