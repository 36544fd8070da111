//! Fits the parts of a brief into a budget, and accounts for what does not fit.

use crate::text::{clean::defused, tokens};
use serde::Serialize;

/// Below this, the closing account names each command once.
const TERSE_BELOW: usize = 700;
/// How many long lines a part passes over in search of one that fits.
const MOST_SKIPS: usize = 5;

/// One line of a part, and a fuller form to use if there is room to spare.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub short: String,
    pub long: Option<String>,
    /// Which of its part's `groups` it belongs to, if that has any.
    pub group: usize,
}

/// Lines of one kind within a part. They compete with the others for room, but are printed and
/// counted apart.
#[derive(Clone, Debug)]
pub struct Group {
    pub caption: &'static str,
    /// All of them, as if none were shown.
    pub all: Omitted,
}

impl From<String> for Line {
    fn from(short: String) -> Self {
        Self { short, ..Self::default() }
    }
}

/// A section of a brief.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Printed before its first line, with any line breaks that it needs.
    pub heading: String,
    /// Most important first.
    pub lines: Vec<Line>,
    /// How many lines there would be with no limit.
    pub total: usize,
    /// Its share of the budget, against the other parts'.
    pub weight: usize,
    /// What its lines are called, in the singular.
    pub noun: &'static str,
    /// Shows them all.
    pub command: String,
    pub groups: Vec<Group>,
}

impl Part {
    /// What it costs when every line is shown.
    pub fn cost(&self) -> usize {
        let lines: usize = self.lines.iter().map(|line| cost(&line.short)).sum();
        if lines == 0 { 0 } else { lines + tokens::estimate(&self.heading) }
    }

    /// A part under a `##` heading, or with an empty `heading` a continuation of the one before.
    pub fn new(
        heading: &str,
        weight: usize,
        noun: &'static str,
        command: impl Into<String>,
    ) -> Self {
        let heading = if heading.is_empty() { String::new() } else { format!("\n## {heading}\n") };
        Self { heading, weight, noun, command: command.into(), ..Self::default() }
    }

    pub fn with(mut self, lines: impl IntoIterator<Item = impl Into<Line>>) -> Self {
        let before = self.lines.len();
        self.lines.extend(lines.into_iter().map(Into::into));
        self.total += self.lines.len() - before;
        self
    }
}

/// Something that a brief left out.
#[derive(Clone, Debug, Serialize)]
pub struct Omitted {
    pub what: &'static str,
    pub count: usize,
    pub command: String,
}

/// The lines of one part that were printed.
#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    pub heading: String,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fitted {
    #[serde(rename = "brief")]
    pub text: String,
    pub tokens: usize,
    pub omitted: Vec<Omitted>,
    #[serde(skip)]
    pub sections: Vec<Shown>,
}

#[derive(Clone, Default)]
struct Selection {
    /// Each line taken, and whether in its long form.
    taken: Vec<(usize, bool)>,
    next: usize,
    skips: usize,
    used: usize,
}

fn cost(line: &str) -> usize {
    tokens::estimate(&(defused(line) + "\n"))
}

fn omitted(parts: &[Part], chosen: &[Selection]) -> Vec<Omitted> {
    let mut all: Vec<Omitted> = Vec::new();
    for (part, state) in parts.iter().zip(chosen) {
        let own = Omitted {
            what: part.noun,
            count: part.total.saturating_sub(state.taken.len()),
            command: part.command.clone(),
        };
        let groups = part.groups.iter().enumerate().map(|(n, group)| {
            let shown = state.taken.iter().filter(|(at, _)| part.lines[*at].group == n).count();
            Omitted { count: group.all.count.saturating_sub(shown), ..group.all.clone() }
        });
        for rest in groups.chain(part.groups.is_empty().then_some(own)) {
            match all
                .iter_mut()
                .find(|other| other.what == rest.what && other.command == rest.command)
            {
                Some(same) => same.count += rest.count,
                None => all.push(rest),
            }
        }
    }
    all.retain(|omitted| omitted.count > 0);
    all
}

/// The closing account. Its wording gets shorter with the budget.
fn account(omitted: &[Omitted], budget: usize, terse: bool) -> String {
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    for entry in omitted {
        let command = if budget < TERSE_BELOW && entry.command.starts_with("handoff items") {
            "handoff items --all"
        } else {
            &entry.command
        };
        let counted = crate::text::count(entry.count, entry.what);
        match groups.iter_mut().find(|(other, _)| *other == command) {
            Some((_, counts)) => counts.push(counted),
            None => groups.push((command, vec![counted])),
        }
    }
    let listed: Vec<String> = groups
        .iter()
        .map(|(command, counts)| format!("{} (`{command}`)", counts.join(", ")))
        .collect();
    match listed.is_empty() {
        true => "\nLeft out: nothing.\n".to_owned(),
        false if terse => format!(
            "\nLeft out: {} lines (`handoff resume --full`).\n",
            omitted.iter().map(|entry| entry.count).sum::<usize>()
        ),
        false => format!("\nLeft out: {}.\n", listed.join("; ")),
    }
}

/// Gives the next line to whichever part has had least for its weight, until nothing fits.
fn fill(parts: &[Part], chosen: &mut [Selection], room: &mut usize) {
    loop {
        let waiting = (0..parts.len())
            .filter(|&n| chosen[n].next < parts[n].lines.len() && chosen[n].skips <= MOST_SKIPS);
        let price = |n: usize| {
            let (part, taken) = (&parts[n], &chosen[n].taken);
            let line = &part.lines[chosen[n].next];
            let opens_group = taken.iter().all(|(at, _)| part.lines[*at].group != line.group);
            let caption = part.groups.get(line.group).filter(|_| opens_group);
            cost(&line.short)
                + caption.map_or(0, |group| cost(group.caption))
                + if taken.is_empty() { tokens::estimate(&part.heading) } else { 0 }
        };
        // Counting a fixed toll lets the weightier parts go first while all are empty.
        let Some(n) =
            waiting.min_by_key(|&n| (chosen[n].used + 12) * 1000 / parts[n].weight.max(1))
        else {
            return;
        };
        let price = price(n);
        let state = &mut chosen[n];
        if price <= *room {
            *room -= price;
            state.used += price;
            state.taken.push((state.next, false));
        } else {
            state.skips += 1;
        }
        state.next += 1;
    }
}

/// `head`, as much of `parts` as fits, and the account of the rest, within `budget` tokens.
pub fn fit(head: &str, parts: &[Part], budget: usize) -> Fitted {
    let mut chosen = vec![Selection::default(); parts.len()];
    let at_worst = omitted(parts, &chosen);
    let head = defused(&crate::text::clip::at_most(head, budget));
    // One token is held back, so that the text stays under four characters for each.
    let free = budget.saturating_sub(tokens::estimate(&head) + 1);
    let terse = tokens::estimate(&account(&at_worst, budget, false)) > free / 2;
    let reserve =
        |chosen: &[Selection]| tokens::estimate(&account(&omitted(parts, chosen), budget, terse));
    let mut reserved = reserve(&chosen);
    let mut room = free.saturating_sub(reserved);
    for _ in 0..2 {
        fill(parts, &mut chosen, &mut room);
        // The account has shrunk, which makes room for a little more.
        let needed = reserve(&chosen);
        room += reserved.saturating_sub(needed);
        reserved = reserved.min(needed);
        for state in &mut chosen {
            (state.next, state.skips) = (state.taken.last().map_or(0, |(last, _)| last + 1), 0);
        }
    }
    for (part, state) in parts.iter().zip(&mut chosen) {
        for (n, long) in &mut state.taken {
            let extra = part.lines[*n]
                .long
                .as_ref()
                .map(|text| cost(text).saturating_sub(cost(&part.lines[*n].short)));
            if let Some(extra) = extra.filter(|extra| *extra <= room) {
                (*long, room) = (true, room - extra);
            }
        }
    }
    let mut fitted =
        Fitted { text: head, tokens: 0, omitted: omitted(parts, &chosen), sections: Vec::new() };
    for (part, state) in parts.iter().zip(&chosen).filter(|(_, state)| !state.taken.is_empty()) {
        let form = |&(n, long): &(usize, bool)| {
            defused(part.lines[n].long.as_ref().filter(|_| long).unwrap_or(&part.lines[n].short))
        };
        let lines: Vec<String> = if part.groups.is_empty() {
            state.taken.iter().map(form).collect()
        } else {
            let of_group = |(n, group): (usize, &Group)| {
                let own: Vec<String> = state
                    .taken
                    .iter()
                    .filter(|(at, _)| part.lines[*at].group == n)
                    .map(form)
                    .collect();
                (!own.is_empty()).then(|| group.caption.to_owned()).into_iter().chain(own)
            };
            part.groups.iter().enumerate().flat_map(of_group).collect()
        };
        // Parts with one heading are one section.
        let own = defused(&part.heading);
        let heading = own.trim_matches(['\n', '#', ' ', ':']).to_owned();
        let same = fitted.sections.last_mut().filter(|last| last.heading == heading);
        fitted.text.push_str(&format!(
            "{}{}\n",
            if same.is_some() { "" } else { &own },
            lines.join("\n")
        ));
        match same {
            Some(section) => section.lines.extend(lines),
            None => fitted.sections.push(Shown { heading, lines }),
        }
    }
    fitted.text.push_str(&account(&fitted.omitted, budget, terse));
    fitted.tokens = tokens::estimate(&fitted.text);
    fitted
}
