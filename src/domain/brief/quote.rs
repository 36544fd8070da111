//! A handoff's passages in its own words, with ids on its open items and without what is closed.

use crate::document::{Roles, is_placeholder};
use crate::domain::ledger::{Entry, Ledger};
use crate::domain::source::passages::{self, Form, Passage};
use crate::model::{ItemId, ItemKind, Role, State, StoreFile};
use crate::text::{self, clean, tokens};
use std::{collections::BTreeMap, ops::Range};

/// One passage, ready to print.
pub struct Quote {
    pub passage: Passage,
    /// Empty if nothing of it is to be shown.
    pub text: String,
    pub cost: usize,
    /// The items that it says.
    pub items: Vec<ItemId>,
    pub has_work: bool,
}

fn opens_block(line: &str) -> bool {
    let line = line.trim_start();
    let word = line.split(' ').next().unwrap_or_default();
    line.is_empty()
        || line.starts_with(['|', '#', '['])
        || line.starts_with("```")
        || matches!(word, "-" | "*" | "+")
        || word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// `text` without its HTML comments, each line keeping its number. Code keeps them.
fn without_comments(text: &str) -> Vec<String> {
    let (mut fenced, mut in_comment) = (false, false);
    let strip = |line: &str| {
        fenced ^= !in_comment && line.trim_start().starts_with("```");
        let (mut out, mut rest) = (String::new(), line);
        while let Some((before, after)) =
            rest.split_once(if in_comment { "-->" } else { "<!--" }).filter(|_| !fenced)
        {
            if !in_comment && before.matches('`').count() % 2 == 1 {
                break;
            }
            out.push_str(if in_comment { "" } else { before });
            (in_comment, rest) = (!in_comment, after);
        }
        (out + if in_comment { "" } else { rest }).trim_end().to_owned()
    };
    text.lines().map(strip).collect()
}

/// A file's lines while they are edited. Numbers count from 1.
struct Lines(Vec<String>);

impl Lines {
    fn get(&self, number: u32) -> &str {
        self.0.get((number as usize).wrapping_sub(1)).map_or("", String::as_str)
    }

    /// The last line of the paragraph that starts at `first`.
    fn paragraph_end(&self, first: u32, passage: &Passage, starts: impl Fn(u32) -> bool) -> u32 {
        let goes_on = |line: &u32| {
            !opens_block(self.get(*line)) && !starts(*line) && !self.get(*line).starts_with("**")
        };
        (first + 1..passage.lines.end).take_while(goes_on).last().unwrap_or(first)
    }

    /// The paragraph at `first` and all that is indented under it.
    fn extent(&self, first: u32, passage: &Passage, starts: impl Fn(u32) -> bool) -> Range<u32> {
        let (depth, end) = (indent(self.get(first)), self.paragraph_end(first, passage, starts));
        let is_under = |line: &u32| self.get(*line).is_empty() || indent(self.get(*line)) > depth;
        first..(end + 1..passage.lines.end).take_while(is_under).last().unwrap_or(end) + 1
    }

    fn erase(&mut self, lines: Range<u32>) {
        self.0
            .iter_mut()
            .take(lines.end as usize - 1)
            .skip(lines.start as usize - 1)
            .for_each(String::clear);
    }

    fn tag(&mut self, number: u32, tag: &str) {
        if let Some(line) = self.0.get_mut(number as usize - 1) {
            *line = match line.strip_suffix('|').filter(|_| line.starts_with('|')) {
                Some(cells) => format!("{} {tag} |", cells.trim_end()),
                None => format!("{line} {tag}"),
            };
        }
    }

    fn render(&self, passage: &Passage, top_level: u8) -> String {
        let lines = passage.lines.clone().map(|number| self.get(number));
        let mut text: Vec<String> = match &passage.form {
            Form::Heading { level, text } => {
                let tag = self
                    .get(passage.lines.start)
                    .rfind(" (^")
                    .map_or("", |at| &self.get(passage.lines.start)[at..]);
                let marks = if *level <= top_level { "###" } else { "####" };
                return format!("{marks} {}{}", text.trim_end_matches(tag), tag);
            }
            // Tables are padded for the eye.
            Form::Row => lines.map(clean::one_line).collect(),
            Form::LeadIn if self.get(passage.lines.start).starts_with('|') => {
                let header = clean::one_line(self.get(passage.lines.start));
                let rule = "|-".repeat(header.matches('|').count().saturating_sub(1)) + "|";
                vec![header, rule]
            }
            Form::Code => lines.map(str::to_owned).collect(),
            _ => lines.filter(|line| !line.is_empty()).map(str::to_owned).collect(),
        };
        // Nothing in a quotation may open a section of the brief, or leave a fence open.
        text.iter_mut()
            .filter(|line| {
                line.starts_with("# ") && passage.form != Form::Code || line.starts_with("## ")
            })
            .for_each(|line| line.insert(0, if passage.form == Form::Code { ' ' } else { '\\' }));
        let mut fences = text
            .iter()
            .map(|line| line.trim_start())
            .filter(|line| line.starts_with("```") || line.starts_with("~~~"));
        if let Some(first) = fences.next().filter(|_| fences.count() % 2 == 0) {
            text.push(first.chars().take_while(|c| matches!(c, '`' | '~')).collect());
        }
        text.join("\n").trim_end().to_owned()
    }
}

/// Whether `entry` no longer stands as its handoff has it, or is shown elsewhere in the brief.
fn is_withheld(entry: &Entry, has_later_twin: bool) -> bool {
    let closed = matches!(entry.state, State::Done | State::Dropped);
    match entry.item.tick {
        Some(_) => false,
        None => closed || entry.pinned || (has_later_twin && entry.state == State::Open),
    }
}

/// Every passage of `handoff`, whose masked text is `text`.
pub fn all(handoff: &StoreFile, text: &str, ledger: &Ledger, roles: &Roles) -> Vec<Quote> {
    let mut passages = passages::split(text, roles);
    let mut lines = Lines(without_comments(text));
    let own: BTreeMap<u32, &Entry> = ledger
        .entries
        .iter()
        .filter(|entry| std::ptr::eq(entry.source, handoff))
        .map(|entry| (entry.item.line, entry))
        .collect();
    let starts = |line: u32| own.contains_key(&line);
    let is_title = |passage: &Passage| match &passage.form {
        Form::Heading { level, text } => {
            (*level == 1
                && passage.role == Role::Plain
                && passage.parent.is_none()
                && passage.lines.start < 40)
                || *text == handoff.doc.title
        }
        _ => false,
    };
    let level = |passage: &Passage| {
        if let Form::Heading { level, .. } = passage.form { Some(level) } else { None }
    };
    // A session of a rolling file has two: the file's and its own.
    let is_own_title = |passage: &Passage| matches!(&passage.form, Form::Heading { text, .. } if *text == handoff.doc.title);
    let own_title = handoff.doc.extent.as_ref().and(passages.iter().position(is_own_title));
    let titles = [passages.iter().position(is_title), own_title];
    let top_level = passages
        .iter()
        .enumerate()
        .filter(|(at, _)| !titles.contains(&Some(*at)))
        .filter_map(|(_, passage)| level(passage))
        .min()
        .unwrap_or(2);
    passages.iter_mut().for_each(|passage| {
        passage.parent = passage.parent.filter(|parent| !titles.contains(&Some(*parent)))
    });

    let mut quotes: Vec<Quote> = Vec::new();
    // Headings that are an item which is withheld take their sections with them.
    let mut withheld = Vec::new();
    for (at, passage) in passages.into_iter().enumerate() {
        let (mut items, mut has_work) = (Vec::new(), false);
        let mut hidden = passage.parent.is_some_and(|parent| withheld.contains(&parent))
            && !own.range(passage.lines.clone()).any(|(_, entry)| entry.is_open());
        for (&line, entry) in own.range(passage.lines.clone()) {
            let end = lines.paragraph_end(line, &passage, starts);
            let is_heading = matches!(passage.form, Form::Heading { .. } | Form::LeadIn);
            if is_withheld(entry, entry.repeated) {
                hidden |= is_heading;
                lines.erase(lines.extent(line, &passage, starts));
                continue;
            }
            items.push(entry.item.id);
            has_work |= entry.state == State::Open;
            if entry.state == State::Open {
                lines.tag(if is_heading { line } else { end }, &format!("(^{})", entry.item.id));
            } else if entry.item.listed_as.is_some() && entry.item.kind == ItemKind::Discovery {
                lines.tag(
                    if is_heading { line } else { end },
                    &format!("(note ^{})", entry.item.id),
                );
            }
        }
        for mark in handoff.doc.marks.iter().filter(|mark| passage.lines.contains(&mark.line)) {
            // A line that only carries an item over says nothing that `Open` does not.
            let entry = ledger.find(&mark.id).ok();
            let said = entry
                .map(|entry| text::words(&format!("blocker high low {}", entry.item.full())))
                .unwrap_or_default();
            let adds =
                text::words(&mark.text).split(' ').filter(|word| !said.contains(word)).count() > 2;
            match entry {
                Some(entry)
                    if adds && !entry.pinned && (entry.is_live() || mark.tick.is_some()) =>
                {
                    items.push(entry.item.id);
                    has_work |= entry.is_open();
                }
                _ => lines.erase(lines.extent(mark.line, &passage, starts)),
            }
        }
        withheld.extend(hidden.then_some(at));
        let mut text = if hidden || titles.contains(&Some(at)) {
            String::new()
        } else {
            lines.render(&passage, top_level)
        };
        if passage.form != Form::Code
            && level(&passage).is_none()
            && (is_placeholder(text.trim_start_matches(['-', '*', ' ']))
                || text.starts_with("<details"))
        {
            text.clear();
        }
        quotes.push(Quote { cost: tokens::estimate(&text) + 1, passage, text, items, has_work });
    }
    quotes
}
