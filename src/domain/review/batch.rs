//! Chooses the entries that fit a budget, and writes them with the commands that answer.

use super::candidates::{Candidate, Why};
use super::evidence::{self, Evidence};
use crate::domain::ledger::Entry;
use crate::model::ItemKind;
use crate::text::{self, clean, tokens};
use serde::Serialize;

const HEAD: &str =
    "# Review\nJudge each item. Evidence is only what shares its words, and closes nothing.\n";

#[derive(Serialize)]
pub struct Asked {
    id: String,
    kind: ItemKind,
    text: String,
    path: String,
    why: Why,
    evidence: Vec<Evidence>,
    #[serde(skip)]
    lines: String,
}

#[derive(Serialize)]
pub struct Batch {
    entries: Vec<Asked>,
    remaining: usize,
    #[serde(skip)]
    pub text: String,
}

impl Why {
    fn heading(self) -> &'static str {
        match self {
            Self::Unconfirmed => {
                "Unconfirmed work: is it finished (done), moot (drop) or still to do (keep)?"
            }
            Self::MaybeReplaced => {
                "Maybe replaced by a later decision: drop it, or keep it if both hold"
            }
            Self::FileGone => "Names a file that is gone: drop it, or keep it if it still holds",
            Self::MaybeStanding => {
                "Maybe a standing rule: pin the few that every session must know. `recall` finds the others, and keep takes them off the review"
            }
        }
    }
}

impl Asked {
    fn new(entry: &Entry, why: Why, evidence: Vec<Evidence>, earlier: &[Self]) -> Self {
        let Entry { item, source, .. } = *entry;
        let text = clean::inert(&item.short(if why == Why::Unconfirmed { 200 } else { 400 }));
        let pinned = if entry.pinned { ", pinned" } else { "" };
        let place = evidence::place(&source.label, source.time);
        let mut lines = format!("- {}: {text} [{place}{pinned}]\n", item.id);
        if why == Why::MaybeStanding {
            let own = format!("{}:{}", source.path, item.line);
            let others = evidence.iter().filter(|other| other.source != own);
            let mut places: Vec<&str> = others.map(|other| other.place.as_str()).collect();
            places.dedup();
            if !places.is_empty() {
                lines += &format!("  - recurs in {}\n", text::some_of(&places, 3));
            }
        } else {
            let line = |one: &Evidence| {
                let quotes = |other: &&Self| {
                    other.why == why && other.evidence.iter().any(|same| same.text == one.text)
                };
                match earlier.iter().take(200).find(quotes).filter(|_| one.text.len() > 80) {
                    Some(other) => format!(
                        "  - {}: \"{}\", as under {}\n",
                        one.place,
                        text::clip::at_most(&clean::inert(&one.text), 45),
                        other.id
                    ),
                    None => format!("  - {}: {}\n", one.place, clean::inert(&one.text)),
                }
            };
            lines.extend(evidence.iter().map(line));
        }
        let (id, path) = (item.id.to_string(), source.path.clone());
        Self { id, kind: item.kind, text: item.full(), path, why, evidence, lines }
    }
}

/// `older` is a REF, and how many unconfirmed items are older than that handoff.
fn closing(remaining: usize, older: Option<(&str, usize)>) -> String {
    let answers = "\n## Answer\nOne call of each takes all its ids: `handoff done ID…`, `handoff keep ID…`, `handoff pin ID…`, `handoff drop ID… --why \"reason\"`.\n";
    let rest = match (
        older.map(|(reference, count)| (text::paths::for_shell(reference), count)),
        remaining,
    ) {
        (Some((reference, count)), _) => format!(
            "{} not shown are older still, and nearly all such work is finished or moot. So finish with `handoff drop --before {reference} --why \"reason\"`: it retires them, and any work above that you did not keep. Nothing is deleted: `search` and `reopen` still reach it. That ends the review until the next milestone.\n",
            text::count(count, "unconfirmed item")
        ),
        (None, 0) => String::new(),
        (None, _) => format!(
            "{remaining} more to judge, less pressing: they can wait for a later `handoff review`.\n"
        ),
    };
    answers.to_owned() + &rest
}

impl Batch {
    /// Takes from each of `queues` in turn, so that no kind waits behind a long one.
    /// `lead` is the REF of the leading handoff.
    pub fn new(
        queues: Vec<Vec<Candidate>>,
        evidence_for: impl Fn(&Entry) -> Vec<Evidence>,
        lead: Option<&str>,
        budget: usize,
    ) -> Self {
        let mut all: Vec<(usize, Candidate)> =
            queues.into_iter().flat_map(|queue| queue.into_iter().enumerate()).collect();
        all.sort_by_key(|(nth, candidate)| match candidate.why {
            Why::MaybeReplaced if !candidate.entry.pinned => nth * 8,
            // These are few and short, and every later session gains by them.
            Why::MaybeStanding => nth / 3,
            _ => *nth,
        });
        let mut seen = rustc_hash::FxHashSet::default();
        all.retain(|(_, candidate)| seen.insert(candidate.entry.item.id));
        let is_work = |why: Why| usize::from(why == Why::Unconfirmed);
        let (total, mut work) = (all.len(), all.iter().map(|(_, one)| is_work(one.why)).sum());
        let older = |work: usize| lead.filter(|_| work > 0).map(|lead| (lead, work));
        let mut room = budget.saturating_sub(
            tokens::estimate(HEAD) + tokens::estimate(&closing(total, older(work))),
        );
        let mut entries: Vec<Asked> = Vec::new();
        for (_, Candidate { entry, why, evidence }) in all {
            let asked = Asked::new(
                entry,
                why,
                if why == Why::Unconfirmed { evidence_for(entry) } else { evidence },
                &entries,
            );
            let opens = entries.iter().all(|other| other.why != why);
            let cost = tokens::estimate(&asked.lines)
                + if opens { tokens::estimate(why.heading()) + 4 } else { 0 };
            // However small the budget, a review must get somewhere.
            if cost > room && !entries.is_empty() {
                break;
            }
            (room, work) = (room.saturating_sub(cost), work - is_work(why));
            entries.push(asked);
        }
        entries.sort_by_key(|asked| asked.why);
        let remaining = total - entries.len();
        let section = |same: &[Asked]| {
            same.iter().fold(format!("\n## {}\n", same[0].why.heading()), |text, asked| {
                text + &asked.lines
            })
        };
        let sections: String = entries.chunk_by(|a, b| a.why == b.why).map(section).collect();
        let text = match total {
            0 => "Nothing needs a judgement.\n".to_owned(),
            _ => format!("{HEAD}{sections}{}", closing(remaining, older(work))),
        };
        Self { entries, remaining, text }
    }
}
