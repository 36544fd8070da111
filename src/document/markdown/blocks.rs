//! Markdown as a small tree of blocks, with the text of each line made plain.

use super::links;
use super::prescan::{MOST_LEVELS, Prescan, is_bullet};
use crate::text::{clean, clip, paths};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::{borrow::Cow, ops::Range};

pub const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);

/// Around a link's target within a line's text. Cleaning removes both from what a file says.
pub const TARGET: (char, char) = ('\u{1}', '\u{2}');

/// One source line without emphasis, comments or link syntax.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub number: u32,
    pub text: String,
    /// The bytes of `text` up to the end of its first bold run, if only marks stand before that.
    pub bold: usize,
    /// Whether its first words are struck through.
    pub struck: bool,
}

impl Line {
    /// The text for a reader: link targets in brackets.
    pub fn plain(&self) -> String {
        shown(&self.text)
    }
}

/// `text` with its link targets in brackets.
pub fn shown(text: &str) -> String {
    if text.contains(TARGET.0) {
        text.replace(TARGET.0, " (").replace(TARGET.1, ")")
    } else {
        text.to_owned()
    }
}

#[derive(Clone, Debug)]
pub enum Block {
    Heading {
        level: u8,
        line: Line,
        offset: usize,
    },
    Paragraph {
        lines: Vec<Line>,
        quoted: bool,
        offset: usize,
    },
    /// Each entry holds the blocks of one bullet.
    List(Vec<Vec<Block>>),
    /// The first row is the header.
    Table(Vec<Vec<Line>>),
    Code(String),
    Rule,
}

/// The lines of a paragraph as one.
pub fn joined(lines: &[Line]) -> Line {
    let mut all = lines.first().cloned().unwrap_or_default();
    for line in lines.iter().skip(1) {
        let whole_bold = all.bold >= all.text.len();
        let unspaced = |c: char| crate::text::is_cjk(c) || "，。；：、".contains(c);
        if !(all.text.ends_with(unspaced) && line.text.starts_with(unspaced)) {
            all.text.push(' ');
        }
        if whole_bold && line.bold > 0 {
            all.bold = all.text.len() + line.bold;
        }
        all.text.push_str(&line.text);
    }
    all
}

/// The blocks of a text, and the targets of its relative links.
#[derive(Default)]
pub struct Tree {
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    /// The document's folder in the store.
    folder: &'a str,
    /// The offset and number of the last line that was counted to.
    counted: (usize, u32),
    /// The blocks of the document, then of each open bullet.
    levels: Vec<Vec<Block>>,
    lists: Vec<Vec<Vec<Block>>>,
    rows: Vec<Vec<Line>>,
    lines: Vec<Line>,
    line: Line,
    /// Where the paragraph being read starts.
    offset: usize,
    code: Option<String>,
    html: Option<String>,
    quotes: usize,
    /// The text that closes each open span, and where its content starts.
    spans: Vec<(String, usize)>,
    links: Vec<String>,
}

/// `source` with plain spaces after the marks of headings and bullets. Pasted text often has a
/// no-break space there, which Markdown does not accept. Two spaces keep every offset.
pub fn with_plain_marks(source: &str) -> Cow<'_, str> {
    if !source.contains('\u{A0}') {
        return source.into();
    }
    let is_mark = |mark: &str| mark.bytes().all(|b| b == b'#') || is_bullet(mark);
    let mend = |line| match str::split_once(line, '\u{A0}') {
        Some((mark, rest)) if !mark.trim().is_empty() && is_mark(mark.trim_start()) => {
            Cow::from(format!("{mark}  {rest}"))
        }
        _ => line.into(),
    };
    source.split_inclusive('\n').map(mend).collect::<String>().into()
}

/// Parses `source`, whose first line is `first_line` of a file in `folder`.
///
/// Fails with the line where lists nest too deeply.
pub fn parse(source: &str, scan: &Prescan, first_line: u32, folder: &str) -> Result<Tree, u32> {
    let source = &*with_plain_marks(source);
    let (counted, levels) = ((0, first_line), vec![Vec::new()]);
    let mut builder = Builder { source, folder, counted, levels, ..Builder::default() };
    if let Some(offset) = scan.too_deep {
        return Err(builder.line_at(offset));
    }
    for segment in scan.segments(source.len()) {
        for (event, range) in Parser::new_ext(&source[segment.clone()], OPTIONS).into_offset_iter()
        {
            builder.event(event, segment.start + range.start..segment.start + range.end);
            if builder.levels.len() > MOST_LEVELS {
                return Err(builder.line_at(segment.start + range.start));
            }
        }
    }
    Ok(Tree { blocks: builder.levels.swap_remove(0), links: builder.links })
}

/// The words in a block of HTML, without its tags and comments.
fn html_text(html: &str) -> String {
    let mut out = String::new();
    let mut rest = html;
    while let Some((before, tag)) = rest.split_once('<') {
        out.push_str(before);
        rest = tag
            .split_once(if tag.starts_with("!--") { "-->" } else { ">" })
            .map_or("", |(_, after)| after);
    }
    clean::one_line(&(out + rest))
}

fn has_no_words(text: &str) -> bool {
    !text.trim_start_matches("[x]").trim_start_matches("[X]").contains(char::is_alphabetic)
}

impl Builder<'_> {
    fn line_at(&mut self, offset: usize) -> u32 {
        let (from, line) = self.counted;
        if offset > from {
            let passed = crate::text::line_at(&self.source[from..], offset - from) - 1;
            self.counted = (offset, line + passed);
        }
        self.counted.1
    }

    fn push(&mut self, block: Block) {
        if let Some(level) = self.levels.last_mut() {
            level.push(block);
        }
    }

    fn write(&mut self, text: &str, offset: usize) {
        if self.line.text.is_empty() {
            self.line.number = self.line_at(offset);
            self.offset = if self.lines.is_empty() { offset } else { self.offset };
            self.line.text.push_str(clean::printable(text).trim_start());
        } else {
            self.line.text.push_str(&clean::printable(text));
        }
    }

    fn take_line(&mut self) -> Line {
        let mut line = std::mem::take(&mut self.line);
        line.text.truncate(line.text.trim_end().len());
        line.bold = line.bold.min(line.text.len());
        // Markdown does not see `**问题：**内容` as bold, but its writer does.
        if let Some((label, rest)) =
            line.text.strip_prefix("**").and_then(|text| text.split_once("**"))
        {
            (line.bold, line.text) = (label.len(), format!("{label}{rest}"));
        }
        line
    }

    fn end_line(&mut self) {
        let line = self.take_line();
        if !line.text.is_empty() {
            self.lines.push(line);
        }
    }

    fn end_paragraph(&mut self) {
        self.end_line();
        if !self.lines.is_empty() {
            let lines = std::mem::take(&mut self.lines);
            self.push(Block::Paragraph { lines, quoted: self.quotes > 0, offset: self.offset });
        }
    }

    fn event(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => match &mut self.code {
                Some(code) => code.push_str(&text),
                None => self.write(&text, range.start),
            },
            Event::Code(code) => self.write(
                &if code.contains('`') { format!("`` {code} ``") } else { format!("`{code}`") },
                range.start,
            ),
            Event::Html(html) | Event::InlineHtml(html) => {
                self.links.extend(
                    links::in_html(&html).filter_map(|at| links::resolve(self.folder, &html[at])),
                );
                match (&mut self.html, html.trim_matches(['<', '>', '/', ' '])) {
                    (Some(block), _) => block.push_str(&html),
                    (_, "br") => self.write(" ", range.start),
                    (_, "s" | "del" | "strike") => {
                        self.line.struck |= has_no_words(&self.line.text)
                    }
                    (_, tag)
                        if tag.starts_with("!--")
                            || matches!(tag, "b" | "i" | "em" | "strong" | "code" | "kbd") => {}
                    // Anything else is more likely a type such as `Vec<T>` than markup.
                    _ => self.write(&html.replace('\n', " "), range.start),
                }
            }
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Rule => self.push(Block::Rule),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            Tag::Emphasis | Tag::Strong => {
                // `__init__` and `a*b*c` are names and sums, not emphasis.
                let mark = &self.source[range.start..][..if tag == Tag::Strong { 2 } else { 1 }];
                let (span, after) = (&self.source[range.clone()], &self.source[range.end..]);
                let is_label = has_no_words(&self.line.text)
                    && !span[mark.len()..].starts_with(|c: char| c.is_ascii_lowercase())
                    && (span.contains(char::is_lowercase)
                        || span == "__PIN__"
                        || after.is_empty()
                        || after.starts_with([':', '：', '\n', '\r']));
                let literal = (mark == "__" && !span.contains([' ', ':']) && !is_label)
                    || (mark == "*"
                        && self.line.text.ends_with(|c: char| c.is_alphanumeric() || c == '/'));
                let mark = if literal { mark } else { "" };
                self.write(mark, range.start);
                self.spans.push((mark.to_owned(), self.line.text.len()));
            }
            Tag::Strikethrough => {
                let double = self.source[range.start..].starts_with("~~");
                let labelled =
                    self.line.text.trim_end().len() <= self.line.bold + 1 && self.line.bold < 10;
                let leads = double && (has_no_words(&self.line.text) || labelled);
                self.line.struck |= leads;
                let mark = if leads {
                    ""
                } else if double {
                    "~~"
                } else {
                    "~"
                };
                self.write(mark, range.start);
                self.spans.push((mark.to_owned(), 0));
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                let resolved = links::resolve(self.folder, &dest_url);
                // A target inside the store changes when files move, and an item's text must not.
                let target = match &resolved {
                    Some(path) if path.starts_with("../") => path.trim_start_matches("../"),
                    None if dest_url.contains("://") => &dest_url,
                    _ => "",
                };
                self.spans.push((clean::one_line(target), self.line.text.len()));
                self.links.extend(resolved);
            }
            Tag::TableCell => {}
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {
                self.end_paragraph();
                match tag {
                    Tag::List(_) => self.lists.push(Vec::new()),
                    Tag::Item => self.levels.push(Vec::new()),
                    Tag::CodeBlock(_) => self.code = Some(String::new()),
                    Tag::HtmlBlock => self.html = Some(String::new()),
                    Tag::BlockQuote(_) => self.quotes += 1,
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                let (mark, start) = self.spans.pop().unwrap_or_default();
                self.line.text.push_str(&mark);
                if tag == TagEnd::Strong
                    && mark.is_empty()
                    && self.line.bold == 0
                    && self.line.text.get(..start).is_none_or(has_no_words)
                {
                    self.line.bold = self.line.text.len();
                }
            }
            TagEnd::Link | TagEnd::Image => {
                let (target, start) = self.spans.pop().unwrap_or_default();
                let label = self.line.text.get(start..).unwrap_or_default();
                if !label.contains(paths::file_name(&target)) {
                    self.line.text.push_str(&format!("{}{target}{}", TARGET.0, TARGET.1));
                }
            }
            TagEnd::Heading(level) => {
                self.end_line();
                let line = joined(&self.lines);
                // A rule typed right under a sentence does not make the sentence a heading.
                let accident = !self.source[range.start..].starts_with('#')
                    && (self.lines.len() > 1
                        || clip::weight(&line.text) > 70
                        || line.text.ends_with(['.', '。']));
                if accident || line.text.is_empty() {
                    return self.end_paragraph();
                }
                self.lines.clear();
                self.push(Block::Heading { level: level as u8, line, offset: range.start });
            }
            TagEnd::TableCell => {
                let cell = self.take_line();
                if let Some(row) = self.rows.last_mut() {
                    row.push(cell);
                }
            }
            TagEnd::Table => {
                let rows = std::mem::take(&mut self.rows);
                self.push(Block::Table(rows));
            }
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                self.push(Block::Code(code));
            }
            TagEnd::HtmlBlock => {
                // Text typed right after a hint's `-->` is still the writer's.
                let text = html_text(&self.html.take().unwrap_or_default());
                self.write(&text, range.start);
                self.end_paragraph();
            }
            TagEnd::Item => {
                let is_empty = self.line.text.is_empty()
                    && self.lines.is_empty()
                    && self.levels.last().is_some_and(Vec::is_empty);
                if is_empty
                    && let Some((label, value)) =
                        links::mistaken_definition(&self.source[range.clone()])
                {
                    self.write(&format!("{label}: {value}"), range.start);
                }
                self.end_paragraph();
                if let (Some(bullet), Some(list)) = (self.levels.pop(), self.lists.last_mut()) {
                    list.push(bullet);
                }
            }
            TagEnd::List(_) => {
                let list = self.lists.pop().unwrap_or_default();
                self.push(Block::List(list));
            }
            TagEnd::BlockQuote(_) => self.quotes = self.quotes.saturating_sub(1),
            TagEnd::Paragraph => self.end_paragraph(),
            _ => {}
        }
    }
}
