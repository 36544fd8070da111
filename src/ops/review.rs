//! `review`: the next batch of what needs a judgement.

use super::report::Report;
use crate::domain::index::Index;
use crate::domain::ledger::{Entry, Ledger};
use crate::domain::review::candidates::Candidate;
use crate::domain::review::{batch::Batch, candidates, evidence, evidence::Evidence};
use crate::io::git::together;
use crate::model::{Catalog, Commit, Result};
use crate::workspace::{Scope, Workspace, briefing, index, index::Check};
use jiff::Timestamp;

const BUDGET: usize = 3000;
const MOST_COMMITS: usize = 2000;

/// Everything that needs a judgement.
pub struct Queues<'a> {
    /// One for each reason.
    pub all: Vec<Vec<Candidate<'a, 'a>>>,
    catalog: &'a Catalog,
    commits: Vec<(Timestamp, Commit)>,
}

impl<'a> Queues<'a> {
    pub fn new(ws: &Workspace, catalog: &'a Catalog, ledger: &'a Ledger<'a>) -> Self {
        let ask_git = || {
            ws.project.repo.as_ref().map_or_else(Default::default, |repo| {
                (repo.dated_commits(MOST_COMMITS), repo.removals(MOST_COMMITS), repo.tracked())
            })
        };
        let ((commits, removals, tracked), [replaced, standing]) =
            together(ask_git, || candidates::by_likeness(catalog, ledger));
        let gone = candidates::file_gone(ledger, &removals, &tracked);
        Self {
            all: vec![candidates::unconfirmed(ledger), gone, replaced, standing],
            catalog,
            commits,
        }
    }

    /// What may settle unconfirmed work.
    pub fn evidence(&self, index: &Index, entry: &Entry) -> Vec<Evidence> {
        let mut lines = evidence::later_lines(index, entry);
        let is_news = |summary: &Evidence| {
            lines.len() < 2 && !lines.iter().any(|line| summary.text.contains(&line.text))
        };
        lines.extend(evidence::next_summary(self.catalog, entry).filter(is_news));
        [lines, evidence::later_commits(&self.commits, entry)].concat()
    }
}

pub fn run(ws: &Workspace, budget: Option<usize>) -> Result<Batch> {
    let budget = briefing::budget(ws, budget.or(Some(BUDGET)))?;
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let queues = Queues::new(ws, &catalog, &ledger);
    let lead = ws.lead(&catalog).map(|lead| if lead.age == 0 { "latest" } else { &lead.label });
    index::ask(ws, Check::Whole, |index| {
        Batch::new(queues.all.clone(), |entry| queues.evidence(index, entry), lead, budget)
    })
}

impl Report for Batch {
    fn text(&self) -> String {
        self.text.clone()
    }
}
