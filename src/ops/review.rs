//! `review`: the next batch of what needs a judgement.

use super::report::Report;
use crate::domain::ledger::Entry;
use crate::domain::review::{batch::Batch, candidates, evidence, evidence::Evidence};
use crate::model::Result;
use crate::workspace::{Scope, Workspace, briefing, index, index::Check};

const BUDGET: usize = 3000;
const MOST_COMMITS: usize = 2000;

pub fn run(ws: &Workspace, budget: Option<usize>) -> Result<Batch> {
    let budget = briefing::budget(ws, budget.or(Some(BUDGET)))?;
    let catalog = ws.load(Scope::All)?;
    let ledger = ws.ledger(&catalog);
    let (commits, removals, tracked) =
        ws.project.repo.as_ref().map_or_else(Default::default, |repo| {
            (repo.dated_commits(MOST_COMMITS), repo.removals(MOST_COMMITS), repo.tracked())
        });
    let lead = ws.lead(&catalog).map(|lead| if lead.age == 0 { "latest" } else { &lead.label });
    index::ask(ws, Check::Whole, |index| {
        let [replaced, standing] = candidates::by_likeness(&catalog, &ledger);
        let gone = candidates::file_gone(&ledger, &removals, &tracked);
        let evidence = |entry: &Entry| {
            let mut lines = evidence::later_lines(index, entry);
            let is_news = |summary: &Evidence| {
                lines.len() < 2 && !lines.iter().any(|line| summary.text.contains(&line.text))
            };
            lines.extend(evidence::next_summary(&catalog, entry).filter(is_news));
            [lines, evidence::later_commits(&commits, entry)].concat()
        };
        Batch::new(
            vec![candidates::unconfirmed(&ledger), gone, replaced, standing],
            evidence,
            lead,
            budget,
        )
    })
}

impl Report for Batch {
    fn text(&self) -> String {
        self.text.clone()
    }
}
