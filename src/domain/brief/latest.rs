//! The leading handoff, whole or as much of it as fits.

use super::quote::Quote;
use crate::domain::source::passages::Form;
use crate::model::{ItemId, ItemKind, Role};
use crate::text::{self, clip, mentions, signs, tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// Open work scores at least this, and may take more than the usual share of a brief.
const URGENT: f64 = 100.0;

/// What was chosen of a handoff.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// The items that it says in full.
    pub items: FxHashSet<ItemId>,
    /// How many passages were cut.
    pub cut: usize,
}

pub struct Latest {
    quotes: Vec<Quote>,
    /// The passages that say something alone, most needed first, with their scores.
    order: Vec<(usize, f64)>,
}

/// What to do next and where things stand come first, lists of changed files last.
fn worth(role: Role) -> f64 {
    match role {
        Role::Summary => 40.0,
        Role::State => 24.0,
        Role::Mixed(_, ItemKind::Discovery) => 24.0,
        Role::Items(ItemKind::Next | ItemKind::Blocker)
        | Role::InProgress
        | Role::Deferred
        | Role::Mixed(..) => 10.0,
        Role::Items(ItemKind::DeadEnd) => 12.0,
        Role::Notes | Role::Items(ItemKind::Discovery) => 9.0,
        Role::Items(ItemKind::Decision) => 8.0,
        Role::Progress => 7.0,
        Role::Plain
        | Role::Items(ItemKind::Problem | ItemKind::Deviation | ItemKind::Reference) => 5.0,
        Role::Items(ItemKind::Done) => 4.0,
        Role::Inert => 1.0,
    }
}

impl Quote {
    fn leads_in(&self) -> bool {
        matches!(self.passage.form, Form::Heading { .. } | Form::LeadIn)
    }
}

impl Latest {
    pub fn new(quotes: Vec<Quote>) -> Self {
        let mut latest = Self { quotes, order: Vec::new() };
        let parents: FxHashSet<usize> =
            latest.quotes.iter().filter_map(|quote| quote.passage.parent).collect();
        let last_section =
            latest.quotes.len().checked_sub(1).and_then(|last| latest.ancestors(last).last());
        let (mut seen, mut commands) =
            (FxHashMap::<Option<usize>, i32>::default(), FxHashSet::default());
        let first_under = |role| {
            latest.quotes.iter().position(|quote| {
                quote.passage.role == role && !quote.leads_in() && !quote.text.is_empty()
            })
        };
        let opening = first_under(Role::Summary).or(first_under(Role::State));
        let first_summary = opening.map(|at| latest.ancestors(at).last());
        let mut order = Vec::new();
        for (at, quote) in
            latest.quotes.iter().enumerate().filter(|(_, quote)| !quote.text.is_empty())
        {
            // A heading alone is an empty section, unless it is an item or makes a statement.
            let is_statement = !parents.contains(&at)
                && clip::weight(&quote.text) > 40
                && !quote.text.ends_with([':', '：', '|']);
            if quote.leads_in() && !quote.has_work && !is_statement {
                continue;
            }
            let section = latest.ancestors(at).last();
            let before = seen.entry(section).or_default();
            let signs = signs::of(&quote.text, quote.passage.warns);
            let is_prose =
                quote.passage.form == Form::Paragraph && !quote.text.starts_with(['*', '>']);
            let base = match quote.passage.role {
                // Writers open and close with where things stand, under whatever heading.
                Role::Plain
                    if (section.is_none() && is_prose)
                        || (section.is_some() && section == last_section) =>
                {
                    10.0
                }
                Role::Plain if section.is_none() => 2.0,
                // Later summaries are of some detail.
                Role::Summary if first_summary != Some(section) => worth(Role::Plain),
                role => worth(role),
            };
            let new_commands = mentions::commands(&quote.text)
                .into_iter()
                .filter(|command| commands.insert(command.clone()))
                .count();
            let runs = if new_commands > 0 {
                12.0 * 0.9f64.powi(commands.len() as i32 - new_commands as i32)
            } else {
                0.0
            };
            let warns = 1.0
                + 0.4
                    * f64::from(
                        u8::from(signs.rule) + u8::from(signs.from_user) + u8::from(signs.warning),
                    );
            let length = (40.0 / (quote.cost as f64 / new_commands.max(1) as f64).max(40.0)).sqrt();
            let is_past = |above: usize| {
                text::mentions(
                    &text::words(&latest.quotes[above].text),
                    "archived|legacy|superseded|obsolete|historical",
                )
            };
            let past = if latest.ancestors(at).any(is_past) { 0.2 } else { 1.0 };
            let mut score = (base * warns * 0.85f64.powi(*before)).max(runs) * length * past;
            if let Some((_, previous)) = order.last().filter(|(last, _): &&(usize, f64)| {
                quote.text.starts_with(|c: char| c.is_ascii_digit())
                    && latest.quotes[*last].passage.parent == quote.passage.parent
            }) {
                score = score.min(*previous);
            }
            let opens_summary = Some(at) == opening && past == 1.0;
            order.push((
                at,
                if opens_summary {
                    2.0 * URGENT
                } else if quote.has_work {
                    URGENT
                } else {
                    score.min(URGENT - 1.0)
                },
            ));
            *before += i32::from(!quote.has_work);
        }
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        latest.order = order;
        latest
    }

    /// The lead-ins and headings above a passage, nearest first.
    fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.quotes[at].passage.parent, |parent| {
            self.quotes[*parent].passage.parent
        })
    }

    /// What it costs to add a passage, with what it stands under, to those `taken`.
    fn price(&self, at: usize, taken: &[bool]) -> usize {
        self.ancestors(at).chain([at]).filter(|at| !taken[*at]).map(|at| self.quotes[at].cost).sum()
    }

    fn take(&self, at: usize, taken: &mut [bool]) {
        self.ancestors(at).chain([at]).for_each(|at| taken[at] = true);
    }

    fn cost_of(&self, least_score: f64) -> usize {
        let mut taken = vec![false; self.quotes.len()];
        self.order
            .iter()
            .filter(|(_, score)| *score >= least_score)
            .for_each(|(at, _)| self.take(*at, &mut taken));
        self.quotes.iter().zip(taken).filter(|(_, taken)| *taken).map(|(quote, _)| quote.cost).sum()
    }

    /// What its summary and its open work cost.
    pub fn urgent_cost(&self) -> usize {
        self.cost_of(URGENT)
    }

    /// As much as fits in `room` tokens. Unless all of it does, lists of files need `spare` room.
    pub fn excerpt(&self, room: usize, spare: bool) -> Excerpt {
        let note_room = if self.cost_of(0.0) <= room { 0 } else { (room / 25).min(40) };
        let (mut taken, mut left) = (vec![false; self.quotes.len()], room - note_room);
        let (mut shortened, mut cut) = (FxHashMap::default(), Vec::new());
        for &(at, score) in &self.order {
            let (quote, mut price) = (&self.quotes[at], self.price(at, &taken));
            // A long opening must leave room for the work, and a long step for the other steps.
            let most = if score > URGENT { room * 2 / 5 } else { room / 8 }.max(25);
            if note_room > 0
                && score >= URGENT
                && quote.cost > most
                && quote.passage.form != Form::Code
            {
                let short = shorten(&quote.text, most);
                price = (price + tokens::estimate(&short) + 1).saturating_sub(quote.cost);
                shortened.insert(at, short);
            }
            // A numbered list with a step missing would read as the whole procedure.
            let follows_gap = !quote.has_work
                && quote.text.starts_with(|c: char| c.is_ascii_digit())
                && quote.passage.form == Form::Bullet
                && cut.iter().any(|earlier: &usize| {
                    *earlier < at && self.quotes[*earlier].passage.parent == quote.passage.parent
                });
            let is_wanted =
                spare || note_room == 0 || score >= URGENT || quote.passage.role != Role::Inert;
            if price <= left && is_wanted && !follows_gap {
                left -= price;
                self.take(at, &mut taken);
            } else {
                cut.push(at);
            }
        }
        let is_clipped = |(at, short): &(&usize, &String)| taken[**at] && short.contains('…');
        let clipped = shortened.iter().filter(is_clipped).count();
        let mut excerpt = Excerpt { cut: cut.len() + clipped, ..Excerpt::default() };
        // An item that is a whole section is said only if nothing under it was cut.
        let in_part: FxHashSet<usize> = cut.iter().flat_map(|at| self.ancestors(*at)).collect();
        let mut last_form = None;
        for (at, quote) in self
            .quotes
            .iter()
            .enumerate()
            .filter(|(at, quote)| taken[*at] && !quote.text.is_empty())
        {
            let runs_on = quote.passage.form == Form::Paragraph
                && matches!(last_form, Some(&Form::Bullet | &Form::Row | &Form::Paragraph));
            excerpt.text.extend([
                if runs_on { "\n" } else { "" },
                shortened.get(&at).unwrap_or(&quote.text),
                "\n",
            ]);
            excerpt.items.extend(
                quote
                    .items
                    .iter()
                    .filter(|_| quote.has_work || !in_part.contains(&at) || quote.leads_in()),
            );
            last_form = Some(&quote.passage.form);
        }
        excerpt.text.push_str(&self.note(&cut, &taken, note_room + left));
        excerpt
    }

    /// Names the sections that were cut, whole or in part, within `room` tokens.
    fn note(&self, cut: &[usize], taken: &[bool], room: usize) -> String {
        let mut sections: Vec<usize> = Vec::new();
        for section in cut.iter().filter_map(|at| self.ancestors(*at).last()) {
            sections.extend((!sections.contains(&section)).then_some(section));
        }
        sections.sort_by_key(|section| taken[*section]);
        let name = |section: &usize| {
            let name =
                clip::at_most(self.quotes[*section].text.trim_matches(['#', '*', ':', ' ']), 50);
            format!("{}\"{name}\"", if taken[*section] { "part of " } else { "" })
        };
        let names: Vec<String> = sections.iter().map(name).collect();
        let mut notes = (1..=names.len().min(8))
            .rev()
            .map(|most| format!("(Cut: {}.)\n", text::some_of(&names, most)));
        notes.find(|note| tokens::estimate(note) <= room).unwrap_or_default()
    }
}

/// The opening sentences of a passage in about `most` tokens. Its ids stay.
fn shorten(text: &str, most: usize) -> String {
    let ids: String =
        text.match_indices(" (^").filter_map(|(at, _)| text.get(at..at + 12)).collect();
    let first = text
        .split("\n```")
        .next()
        .unwrap_or(text)
        .lines()
        .enumerate()
        .take_while(|(n, line)| *n == 0 || !line.trim_start().starts_with(['-', '*', '`']));
    let first = first.map(|(_, line)| line.trim()).collect::<Vec<_>>().join(" ");
    let first = first.split(" (^").next().unwrap_or_default();
    let short = clip::at_sentence(first, most * 3);
    let short = if tokens::estimate(&short) > most * 5 / 4 {
        clip::at_most(&short, most * 3 * first.chars().count() / clip::weight(first).max(1))
    } else {
        short
    };
    format!(
        "{short}{}{ids}",
        if short.ends_with('…') || short.len() + ids.len() >= text.len() { "" } else { " …" }
    )
}
