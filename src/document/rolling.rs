//! Finds the dated sessions of a rolling file.

use super::sections::{BOLD_LEVEL, Section};
use crate::text::{self, dates, dates::When};
use std::ops::Range;

pub struct Session {
    pub title: String,
    pub time: When,
    pub heading_line: u32,
    pub lines: Vec<Range<u32>>,
}

struct Heading {
    level: u8,
    line: u32,
    text: String,
    time: Option<When>,
}

fn collect(section: &Section, headings: &mut Vec<Heading>) {
    for child in section.children.iter().filter(|child| child.level < BOLD_LEVEL) {
        let text = child.heading.plain();
        headings.push(Heading {
            level: child.level,
            line: child.heading.number,
            time: dates::find(&text),
            text,
        });
        collect(child, headings);
    }
}

/// `Session 4: 2026-03-04` is about its date; `Important changes (2026-03-04)` only mentions one.
fn opens_with_date(heading: &Heading) -> bool {
    let before_brackets = heading.text.split(['(', '（']).next().unwrap_or_default();
    let opening: Vec<&str> = before_brackets.split_whitespace().take(6).collect();
    dates::find(&opening.join(" ")).is_some()
}

/// The sessions, oldest first; none unless the file is a log. What stands outside every session is
/// kept up to date by its writers, so it goes with the newest.
pub fn sessions(root: &Section) -> Vec<Session> {
    let mut headings = Vec::new();
    collect(root, &mut headings);
    let is_log = |level: &u8| {
        let all = headings.iter().filter(|heading| heading.level == *level);
        let dated = all.clone().filter(|heading| heading.time.is_some());
        dated.clone().count() >= 2
            && (dated.clone().count() * 2 >= all.count()
                || dated.filter(|heading| opens_with_date(heading)).count() >= 2)
    };
    let Some(level) = (1..=4).find(is_log) else { return Vec::new() };
    headings.retain(|heading| heading.level <= level);
    let mut uses = std::collections::HashMap::<String, usize>::new();
    headings.iter().for_each(|heading| *uses.entry(text::words(&heading.text)).or_default() += 1);
    let mut sessions: Vec<Session> = Vec::new();
    let mut shared = Vec::from_iter(headings.first().map(|first| 1..first.line));
    for (n, heading) in headings.iter().enumerate() {
        let lines = heading.line..headings.get(n + 1).map_or(u32::MAX, |next| next.line);
        let follows =
            |last: &&mut Session| last.lines.last().is_some_and(|own| own.end == lines.start);
        // In a flat log each session repeats `## Next steps` beside its date.
        let is_part = heading.level == level && uses.get(&text::words(&heading.text)) > Some(&1);
        match (heading.time.filter(|_| heading.level == level), sessions.last_mut().filter(follows))
        {
            (Some(time), _) => sessions.push(Session {
                title: heading.text.clone(),
                time,
                heading_line: heading.line,
                lines: vec![lines],
            }),
            (None, Some(last)) if is_part => last.lines.push(lines),
            (None, _) => shared.push(lines),
        }
    }
    // Sessions of one day follow the direction of the file, by its dates or else its numbers.
    let trend: i32 = sessions.windows(2).map(|pair| pair[1].time.cmp(&pair[0].time) as i32).sum();
    let counter = |session: &Session| {
        let words = text::words(&session.title);
        words.split_once("session ")?.1.split(' ').next()?.parse::<u32>().ok()
    };
    if trend < 0
        || (trend == 0 && sessions.first().and_then(counter) > sessions.last().and_then(counter))
    {
        sessions.reverse();
    }
    sessions.sort_by_key(|session| session.time.day());
    if let Some(newest) = sessions.last_mut() {
        newest.lines.extend(shared);
    }
    sessions
}
