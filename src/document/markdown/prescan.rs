//! Looks at raw lines for what a Markdown parser cannot be asked about: conflict markers, fences
//! that were never closed, and nesting deep enough to stall it.

use crate::model::{Flaw, FlawKind};
use crate::text::lines_at;
use std::ops::Range;

const MOST_BRACKETS: usize = 1000;
pub const MOST_LEVELS: usize = 64;

/// What one pass over the lines found. Offsets are bytes into the scanned text.
#[derive(Default)]
pub struct Prescan {
    /// Headings that end a fence whose writer forgot to.
    breaks: Vec<usize>,
    /// The marker lines of each complete conflict outside fences.
    pub conflicts: Vec<Range<usize>>,
    pub too_deep: Option<usize>,
}

/// The fence that a line opens with, and the text after it.
fn fence_of(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !info.contains(mark)).then_some((fence, info.trim()))
}

/// Whether `word` opens an entry of a list.
pub fn is_bullet(word: &str) -> bool {
    matches!(word, "-" | "*" | "+")
        || word.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok())
}

fn nesting(line: &str) -> usize {
    let is_marker = |word: &&str| is_bullet(word) || word.bytes().all(|b| b == b'>');
    line.split_ascii_whitespace()
        .take_while(is_marker)
        .map(|word| if word.starts_with('>') { word.len() } else { 1 })
        .sum()
}

struct OpenFence<'a> {
    fence: &'a str,
    /// A Markdown example may well hold headings and fences.
    is_markdown: bool,
    first_heading: Option<usize>,
}

impl Prescan {
    pub fn of(text: &str) -> Self {
        let mut scan = Self::default();
        let mut open: Option<OpenFence> = None;
        let (mut markers, mut brackets) = (Vec::new(), 0usize);
        for (at, line) in lines_at(text) {
            let fence = fence_of(line);
            let opened = fence.map(|(fence, info)| OpenFence {
                fence,
                is_markdown: matches!(info, "md" | "markdown"),
                first_heading: None,
            });
            if let Some(outer) = &mut open {
                match fence.filter(|(fence, _)| fence.starts_with(outer.fence)) {
                    Some((_, "")) => open = None,
                    Some(_) if !outer.is_markdown && outer.first_heading.is_some() => {
                        scan.breaks.extend(outer.first_heading);
                        open = opened;
                    }
                    _ if line.starts_with("## ") => drop(outer.first_heading.get_or_insert(at)),
                    _ => {}
                }
                continue;
            }
            open = opened;
            let marker = |mark: &str| {
                line.strip_prefix(mark)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\r', '\n']))
            };
            if marker("<<<<<<<") {
                markers.clear();
            }
            if marker("<<<<<<<")
                || (!markers.is_empty()
                    && ["=======", "|||||||", ">>>>>>>"].into_iter().any(marker))
            {
                markers.push(at..at + line.trim_end().len());
                if marker(">>>>>>>") {
                    scan.conflicts.append(&mut markers);
                }
            }
            let mut deepest = 0;
            brackets = if line.trim().is_empty() { 0 } else { brackets };
            for byte in line.bytes() {
                match byte {
                    b'[' | b'(' | b'{' => brackets += 1,
                    b']' | b')' | b'}' => brackets = brackets.saturating_sub(1),
                    _ => continue,
                }
                deepest = deepest.max(brackets);
            }
            if deepest > MOST_BRACKETS || nesting(line) > MOST_LEVELS {
                scan.too_deep.get_or_insert(at);
            }
        }
        scan.breaks.extend(open.and_then(|open| open.first_heading));
        scan
    }

    /// The flaw of `text`, which was scanned, if it has conflict markers.
    pub fn conflict(&self, text: &str) -> Option<Flaw> {
        let message =
            "conflict markers; keep what is right from both sides and remove them".to_owned();
        Some(
            FlawKind::Conflict
                .at(crate::text::line_at(text, self.conflicts.first()?.start), message),
        )
    }

    /// Makes the offsets count from `start`, for parsing the text from there.
    pub fn start_at(&mut self, start: usize) {
        self.breaks = self.breaks.iter().filter_map(|at| at.checked_sub(start)).collect();
        self.too_deep = self.too_deep.map(|at| at.saturating_sub(start));
    }

    /// The stretches of a text of `length` bytes to parse one by one.
    pub fn segments(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(0).chain(self.breaks.iter().copied());
        starts.zip(self.breaks.iter().copied().chain([length])).map(|(start, end)| start..end)
    }
}
