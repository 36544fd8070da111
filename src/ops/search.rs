//! `search`: ranked, over handoffs, milestones, plans, notes and the reasons in records.

use super::report::Report;
use crate::domain::index::table::{Origin, Source, Standing};
use crate::domain::index::{Holders, Index};
use crate::domain::ledger::{Entry, Ledger, story};
use crate::model::{Code, ItemId, ItemKind, Kind, Result, State};
use crate::text::dates::{self, When};
use crate::text::{clip, encoding, rank, rank::Query, tokens};
use crate::workspace::{Scope, Workspace, index, index::Check};
use jiff::Timestamp;
use serde::Serialize;

const SNIPPET_BYTES: usize = 200;

/// What `--kind` selects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sought {
    Handoff(Option<Kind>),
    Milestone,
    Plan,
    /// Single items rather than whole files.
    Items(ItemKind),
}

impl std::str::FromStr for Sought {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let specific =
            name.parse().map(|kind| Self::Handoff(Some(kind))).or(name.parse().map(Self::Items));
        match name {
            "handoff" => Ok(Self::Handoff(None)),
            "milestone" => Ok(Self::Milestone),
            "plan" => Ok(Self::Plan),
            _ => specific.map_err(|_| {
                format!(
                    "use handoff, milestone, plan, {}, or an item kind: {}",
                    Kind::NAMES.join(", "),
                    ItemKind::NAMES.join(", ")
                )
            }),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub text: String,
    pub kinds: Vec<Sought>,
    /// A date, or a span such as `7d`.
    pub since: Option<String>,
    pub limit: usize,
    /// How many of the best files to pass over, for a later page.
    pub skip: usize,
}

#[derive(Serialize)]
pub struct Hit {
    path: String,
    line: u32,
    text: String,
    #[serde(rename = "ref")]
    reference: String,
    title: String,
    kind: &'static str,
    /// What showing it would cost.
    tokens: usize,
    score: f64,
    /// Set where the text is of an item that no longer holds: its replacement, or the reason.
    dropped: Option<String>,
    #[serde(skip)]
    dropped_item: Option<ItemId>,
}

#[derive(Serialize)]
pub struct Found {
    pub hits: Vec<Hit>,
    /// How many matched, the limit aside.
    pub total: usize,
}

impl Sought {
    fn takes(self, origin: Origin) -> bool {
        match (self, origin) {
            (Self::Handoff(kind), Origin::Handoff(own)) => kind.is_none_or(|kind| kind == own),
            (Self::Milestone, Origin::Milestone) | (Self::Plan, Origin::Plan) => true,
            _ => false,
        }
    }
}

/// The position in the table and the score of each source that matches, best first.
fn ranked(
    index: &Index,
    terms: &[Holders],
    is_wanted: &dyn Fn(&Source) -> bool,
) -> Vec<(usize, f64)> {
    let sources = &index.table.sources;
    let all: f64 = sources.iter().map(|source| f64::from(source.length)).sum();
    let average = (all / sources.len().max(1) as f64).max(1.0);
    let mut scores = vec![0.0; sources.len()];
    for term in terms {
        let (mut counts, mut run) = (Vec::<(usize, f64)>::new(), 0);
        for &(passage, count) in term.passages.iter() {
            while sources.get(run + 1).is_some_and(|next| next.first <= passage) {
                run += 1;
            }
            // A title says more than the body.
            let count =
                f64::from(count) * if passage == sources[run].file_first { 2.0 } else { 1.0 };
            match counts.last_mut().filter(|(last, _)| *last == run) {
                Some((_, sum)) => *sum += count,
                None => counts.push((run, count)),
            }
        }
        let rarity = rank::rarity(counts.len(), sources.len());
        for (run, count) in counts {
            scores[run] += rarity * rank::strength(count, f64::from(sources[run].length) / average);
        }
    }
    // A milestone repeats its handoffs, so the originals rank higher.
    let weight = |run: usize| if sources[run].origin == Origin::Milestone { 0.7 } else { 1.0 };
    let mut ranked: Vec<(usize, f64)> = (scores.into_iter().enumerate())
        .filter(|(run, score)| *score > 0.0 && is_wanted(&sources[*run]))
        .map(|(run, score)| (run, score * weight(run)))
        .collect();
    let place = |run: usize| (sources[run].age, &sources[run].path, run);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| place(a.0).cmp(&place(b.0))));
    let mut seen = rustc_hash::FxHashSet::default();
    ranked.retain(|(run, _)| seen.insert((sources[*run].file_first, sources[*run].age)));
    ranked
}

fn in_files(
    ws: &Workspace,
    index: &Index,
    query: &Query,
    is_wanted: &dyn Fn(&Source) -> bool,
    request: &Request,
) -> Found {
    let terms = index.terms(query);
    let (ranked, rarity) =
        (ranked(index, &terms, is_wanted), Vec::from_iter(terms.iter().map(|term| term.rarity)));
    let hit = |&(run, score): &(usize, f64)| {
        let source = &index.table.sources[run];
        let file = index.file(source)?;
        let end = source.file_first + file.all.len() as u32;
        // The title is shown anyway.
        let weigh = |at: &u32| {
            let holds =
                |term: &&Holders| term.passages.binary_search_by_key(at, |(at, _)| *at).is_ok();
            let is_title = *at == source.file_first
                || file.all[(at - source.file_first) as usize].text == source.title;
            let sum: f64 = terms.iter().filter(holds).map(|term| term.rarity).sum();
            sum * if *at == source.file_first {
                0.5
            } else if is_title {
                0.6
            } else {
                1.0
            }
        };
        let own = (source.first..end).take_while(|at| index.table.run_of(*at) == run);
        let best = own.min_by(|a, b| weigh(b).total_cmp(&weigh(a)))?;
        let passage = &file.all[(best - source.file_first) as usize];
        let text = query.snippet(&passage.text, &rarity, SNIPPET_BYTES).map(|(_, text)| text);
        let id = passage.item.map(|(id, _)| id);
        let (reference, kind) = match (source.origin, id) {
            (Origin::Plan, _) => (source.path.clone(), "plan"),
            (Origin::Record, Some(id)) => (id.to_string(), "note"),
            (Origin::Record, None) => (source.path.clone(), "record"),
            (Origin::Milestone, _) => (source.label.clone(), "milestone"),
            (Origin::Handoff(kind), _) => (source.label.clone(), kind.name()),
        };
        Some(Hit {
            path: source.path.clone(),
            line: passage.lines.start,
            text: text.unwrap_or_else(|| clip::at_most(&passage.text, SNIPPET_BYTES)),
            reference,
            title: if kind == "record" { "A reason".to_owned() } else { source.title.clone() },
            kind,
            tokens: tokens::estimate(&encoding::text_of(&ws.bytes_at(&source.path).ok()?)),
            score,
            dropped: None,
            dropped_item: id.filter(|_| index.table.standing(best) == Standing::Dropped),
        })
    };
    let shown = ranked.iter().skip(request.skip).take(request.limit);
    Found { hits: shown.filter_map(hit).collect(), total: ranked.len() }
}

fn in_items(query: &Query, ledger: &Ledger, entries: &[&Entry], limit: usize) -> Found {
    let mut ranked = crate::domain::brief::items::ranked(query, entries);
    ranked.sort_by_key(|(at, _)| entries[*at].state == State::Dropped);
    let hit = |&(at, score): &(usize, f64)| {
        let Entry { item, source, .. } = *entries[at];
        Hit {
            path: source.path.clone(),
            line: item.line,
            text: item.short(SNIPPET_BYTES),
            reference: item.id.to_string(),
            title: source.doc.title.clone(),
            kind: item.kind.name(),
            tokens: tokens::estimate(&item.full()),
            score,
            dropped: story::fate(ledger, entries[at]),
            dropped_item: None,
        }
    };
    Found { hits: ranked.iter().take(limit).map(hit).collect(), total: ranked.len() }
}

fn moment(text: &str, now: Timestamp) -> Result<Timestamp> {
    let hours = [("h", 1), ("d", 24), ("w", 168)].into_iter().find_map(|(unit, hours)| {
        Some(text.strip_suffix(unit)?.parse::<u16>().ok()? as i64 * hours)
    });
    let moment = hours
        .map(|hours| dates::hours_before(now, hours))
        .or(dates::find(text).map(|when| when.timestamp()));
    moment.ok_or_else(|| {
        Code::Usage.error(format!(
            "`{text}` is no date such as 2026-03-04, and no span such as 12h, 7d or 2w"
        ))
    })
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Found> {
    let query = Query::new(&request.text)
        .ok_or_else(|| Code::Usage.error("there are no words to search for"))?;
    let since = request.since.as_ref().map(|text| moment(text, ws.now())).transpose()?;
    let recent = |time: Option<When>| {
        since.is_none_or(|since| time.is_some_and(|time| time.timestamp() >= since))
    };
    let (kinds, limit) = (&request.kinds, request.limit);
    let of_items = |kind: &Sought| matches!(kind, Sought::Items(_));
    let is_wanted = |source: &Source| {
        recent(source.time)
            && (kinds.is_empty() || kinds.iter().any(|kind| kind.takes(source.origin)))
    };
    let mut found = match !kinds.is_empty() && kinds.iter().all(of_items) {
        true => Found { hits: Vec::new(), total: 0 },
        false => {
            index::ask(ws, Check::Whole, |index| in_files(ws, index, &query, &is_wanted, request))?
        }
    };
    if !kinds.iter().any(of_items) && found.hits.iter().all(|hit| hit.dropped_item.is_none()) {
        return Ok(found);
    }
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    for hit in &mut found.hits {
        hit.dropped = hit.dropped_item.and_then(|id| story::fate(&ledger, ledger.get(id)?));
    }
    let entries: Vec<&Entry> = (ledger.entries.iter())
        .filter(|entry| {
            kinds.contains(&Sought::Items(entry.item.kind)) && recent(entry.source.time)
        })
        .filter(|entry| !entry.repeated && entry.state != State::Done)
        .collect();
    let mut items = in_items(&query, &ledger, &entries, limit);
    items.hits.extend(found.hits);
    items.hits.truncate(limit);
    Ok(Found { total: items.total + found.total, ..items })
}

impl Report for Found {
    fn text(&self) -> String {
        let entry = |hit: &Hit| {
            format!(
                "[{}] {} ({}, {} tokens)\n  {}:{}: {}{}\n",
                hit.reference,
                clip::at_most(&hit.title, 100),
                hit.kind,
                hit.tokens,
                hit.path,
                hit.line,
                hit.text,
                hit.dropped.as_ref().map_or(String::new(), |fate| format!(" [{fate}]"))
            )
        };
        self.hits.iter().map(entry).collect()
    }

    fn advice(&self) -> String {
        match self.total - self.hits.len() {
            _ if self.total == 0 => "Nothing matches.\n".to_owned(),
            0 => String::new(),
            more => format!("{more} more match less well; raise --limit to see them.\n"),
        }
    }
}
