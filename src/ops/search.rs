//! `search`: ranked, over handoffs, milestones and plans.

use super::report::Report;
use crate::document::front_matter;
use crate::domain::ledger::Entry;
use crate::model::{Catalog, Code, FileKind, ItemKind, Kind, Result, StoreFile};
use crate::text::{clip, dates, rank::Counts, rank::Query, secrets, tokens};
use crate::workspace::{Scope, Workspace, plans};
use jiff::Timestamp;
use rayon::prelude::*;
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
    pub kind: Option<Sought>,
    /// A date, or a span such as `7d`.
    pub since: Option<String>,
    pub limit: usize,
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
}

#[derive(Serialize)]
pub struct Found {
    hits: Vec<Hit>,
    /// How many matched, the limit aside.
    total: usize,
}

/// A file's own words, each on its line: no expected answers, hints or carried-over items.
fn searchable(ws: &Workspace, file: &StoreFile) -> String {
    let text = ws.text(file).unwrap_or_default();
    let text = if let std::borrow::Cow::Owned(hidden) = crate::document::without_answers(&text) {
        hidden
    } else {
        text
    };
    if file.doc.meta.format.is_none() {
        return text;
    }
    let (head, body) = text.split_at(text.len() - front_matter::body(&text).len());
    let telling = |line: &str| {
        ["title:", "summary:", "tags:", "task:", "files:"].iter().any(|key| line.starts_with(key))
    };
    let borrowed = |line: &str| {
        line.starts_with("<!--")
            || (file.file_kind == FileKind::Handoff
                && line.starts_with("- [")
                && line.contains("(^"))
    };
    let head = head.split_inclusive('\n').map(|line| if telling(line) { line } else { "\n" });
    let mut own = String::with_capacity(text.len());
    own.extend(head);
    if body.contains("<!--") || body.contains("(^") {
        own.extend(body.split_inclusive('\n').map(|line| if borrowed(line) { "\n" } else { line }));
    } else {
        own.push_str(body);
    }
    own
}

/// The files that can be hits, newest first, each with what it is.
fn candidates<'a>(ws: &Workspace, catalog: &'a Catalog) -> Vec<(&'a StoreFile, Sought)> {
    let handoffs = catalog
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| !handoff.doc.draft && !handoff.is_copy)
        .map(|handoff| (handoff, Sought::Handoff(Some(handoff.doc.kind()))));
    let versions: Vec<String> = plans::all(ws, catalog)
        .iter()
        .filter_map(|plan| Some(plan.version_path(plan.version()?)))
        .collect();
    let plans = catalog
        .others
        .iter()
        .filter(|file| versions.contains(&file.path))
        .map(|file| (file, Sought::Plan));
    handoffs
        .chain(plans)
        .chain(catalog.milestone_files.iter().map(|file| (file, Sought::Milestone)))
        .collect()
}

fn in_files(ws: &Workspace, query: &Query, files: &[(&StoreFile, Sought)], limit: usize) -> Found {
    let count = |(file, _): &(&StoreFile, Sought)| {
        let heading = query.count(&format!("{} {}", file.doc.title, file.stem()));
        query
            .count(&searchable(ws, file))
            .boosted(&heading, 2.0)
            .boosted(&query.count(file.doc.gist()), 1.0)
    };
    let counts: Vec<Counts> = files.par_iter().map(count).collect();
    let (mut ranked, rarity) = (query.rank(&counts), query.rarity(&counts));
    // A milestone repeats its handoffs, so the originals rank higher.
    ranked
        .iter_mut()
        .filter(|(at, _)| files[*at].1 == Sought::Milestone)
        .for_each(|(_, score)| *score *= 0.7);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let hit = |&(at, score): &(usize, f64)| {
        let (file, kind) = files[at];
        let (line, text) = query
            .snippet(&secrets::mask_in_place(&searchable(ws, file)), &rarity, SNIPPET_BYTES)
            .unwrap_or_else(|| (1, clip::at_most(file.doc.gist(), SNIPPET_BYTES)));
        let (reference, kind) = match kind {
            Sought::Plan => (&file.path, "plan"),
            Sought::Milestone => (&file.label, "milestone"),
            _ => (&file.label, file.doc.kind().name()),
        };
        Hit {
            path: file.path.clone(),
            line,
            text,
            reference: reference.clone(),
            title: file.doc.title.clone(),
            kind,
            tokens: tokens::estimate(&ws.text(file).unwrap_or_default()),
            score,
        }
    };
    Found { hits: ranked.iter().take(limit).map(hit).collect(), total: ranked.len() }
}

fn in_items(query: &Query, entries: &[&Entry], limit: usize) -> Found {
    let ranked = crate::domain::brief::items::ranked(query, entries);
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
    let recent = |file: &StoreFile| {
        since.is_none_or(|since| file.time.is_some_and(|time| time.timestamp() >= since))
    };
    let catalog = ws.load(Scope::All)?;
    if let Some(Sought::Items(kind)) = request.kind {
        let ledger = ws.ledger(&catalog);
        let entries: Vec<&Entry> = ledger
            .entries
            .iter()
            .filter(|entry| entry.item.kind == kind && entry.is_live() && recent(entry.source))
            .collect();
        return Ok(in_items(&query, &entries, request.limit));
    }
    let mut files = candidates(ws, &catalog);
    files.retain(|(file, kind)| {
        recent(file)
            && request.kind.is_none_or(|sought| {
                sought == *kind
                    || (sought == Sought::Handoff(None) && matches!(kind, Sought::Handoff(_)))
            })
    });
    Ok(in_files(ws, &query, &files, request.limit))
}

impl Report for Found {
    fn text(&self) -> String {
        let entry = |hit: &Hit| {
            format!(
                "[{}] {} ({}, {} tokens)\n  {}:{}: {}\n",
                hit.reference,
                clip::at_most(&hit.title, 100),
                hit.kind,
                hit.tokens,
                hit.path,
                hit.line,
                hit.text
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
