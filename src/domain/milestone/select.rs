//! Chooses the handoffs that a milestone takes, and its name.

use crate::domain::ledger::refs;
use crate::model::{Catalog, Code, Result, StoreFile};
use crate::text::{self, clip};

/// The handoffs that one part of `--only` names: a REF, or a range of numbers.
fn part<'a>(catalog: &'a Catalog, part: &str) -> Result<Vec<&'a StoreFile>> {
    let range = part.split_once('-').and_then(|(from, to)| {
        Some((from.trim().parse::<u32>().ok()?, to.trim().parse::<u32>().ok()?))
    });
    let Some((from, to)) = range else { return Ok(vec![refs::handoff(catalog, part)?]) };
    // Numbers may have gaps, but both ends must be there.
    let missing = [from, to]
        .into_iter()
        .find(|end| !catalog.active().any(|handoff| handoff.number == Some(*end)));
    match missing {
        _ if from > to => Code::Invalid
            .hinted(format!("the range `{part}` is empty"), "put the lower number first"),
        Some(end) => Code::NotFound.hinted(
            format!("`{part}` names {end}, which is not an active handoff"),
            "`handoff list` shows them",
        ),
        None => Ok(catalog
            .active()
            .filter(|handoff| handoff.number.is_some_and(|number| (from..=to).contains(&number)))
            .collect()),
    }
}

/// The handoffs to close, oldest first. `stays` gives the reason why one cannot move.
pub fn sources<'a>(
    catalog: &'a Catalog,
    only: Option<&str>,
    stays: impl Fn(&StoreFile) -> Option<&'static str>,
) -> Result<Vec<&'a StoreFile>> {
    let Some(only) = only else {
        let sources: Vec<&StoreFile> =
            catalog.active().filter(|handoff| stays(handoff).is_none()).collect();
        let mut kept: Vec<String> = catalog
            .active()
            .filter_map(|handoff| Some(format!("{} is {}", handoff.path, stays(handoff)?)))
            .collect();
        kept.dedup();
        return match (sources.is_empty(), kept.is_empty()) {
            (true, true) => Code::NothingToDo.hinted(
                "nothing to close: there are no active handoffs",
                "write one with `handoff new`",
            ),
            (true, false) => {
                Code::NothingToDo.fail(format!("nothing to close: {}", text::some_of(&kept, 5)))
            }
            (false, _) => Ok(sources),
        };
    };
    let mut chosen = Vec::new();
    for name in only.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        chosen.extend(part(catalog, name)?);
    }
    if let Some((handoff, why)) = chosen.iter().find_map(|handoff| {
        Some((handoff, if handoff.is_active() { stays(handoff)? } else { "already archived" }))
    }) {
        let cause = format!("{} is {why}, so a milestone cannot take it", handoff.path);
        return Code::Invalid.hinted(cause, "leave it out of --only");
    }
    if chosen.is_empty() {
        return Code::Invalid.hinted(
            "--only selects nothing",
            "give numbers such as `4-6,9`, or leave the flag out to close everything",
        );
    }
    Ok(catalog
        .active()
        .filter(|handoff| chosen.iter().any(|chosen| chosen.path == handoff.path))
        .collect())
}

/// A name from the titles: that of the handoff which completes something, or the first and last.
pub fn name(sources: &[&StoreFile]) -> String {
    let short = |handoff: &StoreFile| {
        let title = handoff
            .doc
            .title
            .trim_start_matches("Handoff")
            .trim_start_matches("Handover")
            .trim_start_matches([':', ' ', '-', '—']);
        let subject =
            title.split(['—', ',', '，', '：', '(']).next().filter(|subject| !subject.is_empty());
        clip::at_most(subject.unwrap_or(&handoff.doc.title), 32)
            .trim_end_matches(['…', ' '])
            .to_owned()
    };
    match (sources.iter().rfind(|handoff| handoff.doc.meta.completes.is_some()), sources) {
        (Some(only), _) | (None, [only]) => short(only),
        (None, [first, .., last]) if short(first) == short(last) => short(last),
        (None, [first, last]) => format!("{} and {}", short(first), short(last)),
        (None, [first, .., last]) => format!("{} to {}", short(first), short(last)),
        (None, []) => String::new(),
    }
}
