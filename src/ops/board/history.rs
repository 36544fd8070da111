//! The timeline, and search.

use super::address::{Paged, Params};
use super::snapshot::Snapshot;
use crate::domain::brief::since::Elsewhere;
use crate::domain::ledger::trend::{self, Point};
use crate::model::{Milestone, Result, StoreFile};
use crate::ops::{list::Row, search};
use crate::text::{clip, rank::Query};
use crate::workspace::history;
use serde::Serialize;

const ROWS: usize = 40;
const HITS: usize = 20;
const MOST_POINTS: usize = 120;

/// A handoff in a list.
#[derive(Serialize)]
pub struct Stop {
    #[serde(flatten)]
    row: Row,
    /// Where it starts in a rolling file.
    line: Option<u32>,
    gist: String,
    /// Unless it is the default branch.
    branch: Option<String>,
    /// The milestone that was closed after it.
    closed: Option<Closed>,
}

#[derive(Serialize)]
struct Closed {
    number: u32,
    title: String,
    day: Option<String>,
    handoffs: usize,
    summary: Option<String>,
    lessons: Option<String>,
}

impl From<&Milestone<'_>> for Closed {
    fn from(milestone: &Milestone) -> Self {
        Self {
            number: milestone.number,
            title: milestone.title().to_owned(),
            day: milestone.time().map(|time| time.day()),
            handoffs: milestone.handoffs.len(),
            summary: milestone.summary.map(|file| file.path.clone()),
            lessons: milestone.lessons.map(|file| file.path.clone()),
        }
    }
}

#[derive(Serialize)]
pub struct Timeline {
    stops: Paged<Stop>,
    milestones: usize,
    trend: Vec<Point>,
    /// The handoffs that only other branches have.
    elsewhere: Vec<Elsewhere>,
}

/// Newest first.
pub fn timeline(store: &Snapshot, params: &Params) -> Timeline {
    let Snapshot { ws, catalog, ledger, .. } = *store;
    let (milestones, trunk) = (catalog.milestones(), ws.default_branch());
    let mut handoffs = Vec::from_iter(catalog.handoffs.iter().filter(|handoff| !handoff.is_copy));
    handoffs.sort_by_key(|handoff| handoff.age);
    let stop = |handoff: &StoreFile| {
        let ends_here = |milestone: &&Milestone| {
            handoff.place.milestone() == Some((milestone.number, milestone.folder))
                && milestone.handoffs.iter().all(|other| other.is_copy || other.age >= handoff.age)
        };
        Stop {
            row: Row::new(handoff, &store.tasks),
            line: handoff.doc.extent.as_ref().map(|extent| extent.heading_line),
            gist: clip::at_sentence(handoff.doc.gist(), 240),
            branch: handoff.doc.meta.branch.clone().filter(|own| Some(own) != trunk.as_ref()),
            closed: milestones.iter().find(ends_here).map(Closed::from),
        }
    };
    Timeline {
        stops: Paged::of(handoffs, params.page, ROWS).map(stop),
        milestones: milestones.len(),
        trend: store.trend.get_or_init(|| trend::points(catalog, ledger, MOST_POINTS)).clone(),
        elsewhere: history::elsewhere(ws, catalog),
    }
}

#[derive(Serialize)]
pub struct Searched {
    hits: Paged<search::Hit>,
}

pub fn search(store: &Snapshot, params: &Params) -> Result<Searched> {
    let page = params.page.unwrap_or(1).max(1);
    let (text, skip) = (params.q.clone(), (page - 1).saturating_mul(HITS));
    let request = search::Request { text, kinds: Vec::new(), since: None, limit: HITS, skip };
    let found = Query::new(&params.q).map(|_| search::run(store.ws, &request)).transpose()?;
    let (rows, total) = found.map_or_else(Default::default, |found| (found.hits, found.total));
    Ok(Searched { hits: Paged { rows, page, pages: total.div_ceil(HITS), total } })
}
