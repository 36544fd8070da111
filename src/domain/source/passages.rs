//! A document's source as passages that can be quoted alone, each knowing what it stands under.

use crate::document::markdown::blocks::{self, OPTIONS};
use crate::document::markdown::prescan::Prescan;
use crate::document::sections::{self, BOLD_LEVEL};
use crate::document::{Roles, front_matter, items::extract::Extractor, items::inherited};
use crate::model::Role;
use crate::text;
use pulldown_cmark::{Event, Parser, Tag};
use std::{collections::BTreeMap, ops::Range};

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Heading {
        level: u8,
        text: String,
    },
    /// A bold line, a line that ends in a colon or a table's header: nothing without what follows.
    LeadIn,
    Paragraph,
    Bullet,
    Row,
    Code,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub form: Form,
    /// Line numbers in the file, from 1.
    pub lines: Range<u32>,
    /// The heading or lead-in that it stands under.
    pub parent: Option<usize>,
    pub role: Role,
    /// Whether a heading says that it is a gotcha or a constraint.
    pub warns: bool,
}

/// The top-level blocks of `body`, with lists and tables taken apart, as forms and byte ranges.
fn blocks_of(body: &str, scan: &Prescan) -> Vec<(Form, Range<usize>)> {
    let mut found = Vec::new();
    for segment in scan.segments(body.len()) {
        let mut depth = 0;
        for (event, range) in Parser::new_ext(&body[segment.clone()], OPTIONS).into_offset_iter() {
            let form = match (&event, depth) {
                (Event::Start(Tag::Item), 1) => Some(Form::Bullet),
                (Event::Start(Tag::TableHead), 1) => Some(Form::LeadIn),
                (Event::Start(Tag::TableRow), 1) => Some(Form::Row),
                (Event::Start(Tag::List(_) | Tag::Table(_)), _) => None,
                (Event::Start(Tag::CodeBlock(_)), 0) => Some(Form::Code),
                (Event::Start(_), 0) => Some(Form::Paragraph),
                _ => None,
            };
            found.extend(
                form.map(|form| (form, segment.start + range.start..segment.start + range.end)),
            );
            depth += i32::from(matches!(event, Event::Start(_)))
                - i32::from(matches!(event, Event::End(_)));
        }
    }
    found
}

/// Every passage of `text` under its front-matter, in order. Its line ends must be `\n`.
pub fn split(text: &str, roles: &Roles) -> Vec<Passage> {
    let body = &*blocks::with_plain_marks(front_matter::body(text));
    let (first_line, scan) = (text::line_at(text, text.len() - body.len()), Prescan::of(body));
    let Ok(tree) = blocks::parse(body, &scan, first_line, "") else { return Vec::new() };
    let root = sections::group(tree.blocks, roles);
    let mut extractor = Extractor::new(roles, false, false);
    extractor.document(
        &root,
        crate::document::title_of(&root, "", roles).map(|title| title.heading.number),
        Role::Plain,
    );
    let named: BTreeMap<u32, Role> = extractor
        .sections
        .iter()
        .map(|(section, role, _)| (section.heading.number, *role))
        .collect();
    let mut headings = BTreeMap::new();
    let mut waiting = Vec::from_iter(&root.children);
    while let Some(section) = waiting.pop() {
        headings.insert(section.heading.number, section);
        waiting.extend(&section.children);
    }

    let starts: Vec<usize> = text::lines_at(body).map(|(at, _)| at).collect();
    let line_of = |offset: usize| {
        first_line + starts.partition_point(|start| *start <= offset).saturating_sub(1) as u32
    };
    let mut passages: Vec<Passage> = Vec::new();
    // The open headings with their levels, and the lead-ins within the innermost.
    let (mut open, mut lead_ins) = (Vec::<(u8, usize)>::new(), Vec::<usize>::new());
    for (form, range) in blocks_of(body, &scan) {
        let source = body[range.clone()].trim_end();
        let mut lines =
            line_of(range.start)..line_of(range.start + source.len().saturating_sub(1)) + 1;
        let mut push = |form, lines, parent: Option<usize>, own: Option<Role>, warns: bool| {
            let above = parent.and_then(|at| passages.get(at));
            let role = own.or(above.map(|above| above.role)).unwrap_or(Role::Plain);
            let warns = warns || above.is_some_and(|above| above.warns);
            passages.push(Passage { form, lines, parent, role, warns });
            passages.len() - 1
        };
        if let Some(section) = headings.get(&lines.start).filter(|_| form == Form::Paragraph) {
            open.retain(|(level, _)| *level < section.level);
            lead_ins.clear();
            let (level, text) = (section.level, section.heading.plain());
            let end = if level < BOLD_LEVEL { lines.end } else { lines.start + 1 };
            let warns = inherited::warns(&text) && level > 1;
            let form =
                if level < BOLD_LEVEL { Form::Heading { level, text } } else { Form::LeadIn };
            let at = push(
                form,
                lines.start..end,
                open.last().map(|(_, at)| *at),
                named.get(&lines.start).copied(),
                warns,
            );
            open.push((level, at));
            lines.start = end;
        }
        if lines.is_empty() {
            continue;
        }
        let introduces = source.trim_end_matches('*').ends_with([':', '：']);
        if form == Form::Paragraph {
            lead_ins.clear();
        }
        let form = if form == Form::Paragraph && introduces { Form::LeadIn } else { form };
        let parent = lead_ins.last().copied().or(open.last().map(|(_, at)| *at));
        let is_lead_in = form == Form::LeadIn;
        let at = push(form, lines, parent, None, false);
        lead_ins.extend(is_lead_in.then_some(at));
    }
    passages
}
