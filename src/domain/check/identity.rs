//! Numbers and ids that two files share, as they do after a merge.

use super::Finding;
use crate::document::{items::marks::Marked, markdown::blocks::Line};
use crate::domain::source::{
    content::{self, Links},
    wiki,
};
use crate::model::{Catalog, Milestone, StoreFile, name};
use crate::text::paths;
use std::collections::{BTreeMap, HashSet};

const FIX: &str = "`handoff check --fix`";

/// What is shared, and what `--fix` does about it.
#[derive(Default)]
pub struct Clashes<'a> {
    pub findings: Vec<Finding>,
    pub renumber: Vec<&'a StoreFile>,
    pub renumber_milestones: Vec<Milestone<'a>>,
    /// Each extra copy, with the one that stays.
    pub set_aside: Vec<(&'a StoreFile, &'a StoreFile)>,
    pub new_id: Vec<&'a StoreFile>,
}

fn groups<K: Ord, T>(
    values: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    values.into_iter().for_each(|value| groups.entry(key(&value)).or_default().push(value));
    groups.into_values().filter(|group| group.len() > 1)
}

/// The first line on which `copy` says something that `kept` does not. Ticks and pins are no text.
fn own_line(copy: &StoreFile, text: &str, kept: &str) -> Option<u32> {
    let words = |block: &str| {
        let line = Line {
            text: wiki::rewrite(block, |target| {
                Some(name::slug_of(paths::file_name(target)).to_owned())
            }),
            ..Line::default()
        };
        crate::text::words(&Marked::read(&line).normalised())
    };
    let known: HashSet<String> =
        content::blocks(kept, Links::Mended).iter().map(|(_, block)| words(block)).collect();
    let blocks = content::blocks(text, Links::Mended)
        .into_iter()
        .map(|(at, block)| (crate::text::line_at(text, at), words(&block)));
    let is_reference = |line: &u32| {
        copy.doc.marks.iter().any(|mark| mark.line == *line && mark.replacement.is_none())
    };
    blocks
        .filter(|(_, words)| !words.is_empty() && !known.contains(words))
        .map(|(line, _)| line)
        .find(|line| !is_reference(line))
}

fn made_by_tool(milestone: &Milestone) -> bool {
    milestone
        .summary
        .is_some_and(|summary| summary.doc.meta.format.is_some() && summary.doc.is_editable())
}

impl<'a> Clashes<'a> {
    pub fn find(catalog: &'a Catalog, text_of: impl Fn(&StoreFile) -> String) -> Self {
        let mut clashes = Self::default();
        let milestones = catalog.milestones();
        clashes.copies(catalog, text_of);
        clashes.copied_ids(catalog);
        clashes.numbers(
            catalog,
            &milestones
                .iter()
                .filter(|milestone| made_by_tool(milestone))
                .map(|milestone| milestone.folder)
                .collect(),
        );
        clashes.milestone_numbers(milestones);
        clashes
    }

    fn copies(&mut self, catalog: &'a Catalog, text_of: impl Fn(&StoreFile) -> String) {
        let key = |handoff: &'a StoreFile| (&handoff.doc.id, name::slug_of(handoff.stem()));
        let originals: BTreeMap<_, _> = catalog
            .handoffs
            .iter()
            .filter(|handoff| !handoff.is_copy)
            .map(|handoff| (key(handoff), handoff))
            .collect();
        for copy in catalog.handoffs.iter().filter(|handoff| handoff.is_copy) {
            let Some(&kept) = originals.get(&key(copy)) else { continue };
            let differs = copy.doc.title != kept.doc.title
                || copy.doc.stated_summary() != kept.doc.stated_summary();
            let own = own_line(copy, &text_of(copy), &text_of(kept)).or(differs.then_some(1));
            let finding = |line, remedy: &str| {
                Finding::error(
                    "duplicate_handoff",
                    &copy.path,
                    line,
                    format!("this is a copy of {}; {remedy}", kept.path),
                )
            };
            self.findings.push(match own {
                Some(line) => finding(line, "only this one has this text, so move it there first, or put this file in its place"),
                None => {
                    finding(1, &format!("{FIX} sets it aside and keeps its closures")).fixable()
                }
            });
            self.set_aside.extend(own.is_none().then_some((copy, kept)));
        }
    }

    fn copied_ids(&mut self, catalog: &'a Catalog) {
        let marked: HashSet<&str> =
            catalog.files().flat_map(|file| &file.doc.marks).map(|mark| mark.id.as_str()).collect();
        for group in groups(
            catalog.handoffs.iter().filter(|handoff| handoff.doc.meta.has_id && !handoff.is_copy),
            |handoff| handoff.doc.id.clone(),
        ) {
            for later in &group[1..] {
                // Its items' ids change with its own, which is safe only while nothing can name them.
                let unnamed = later.is_active()
                    && catalog.handoffs.last().is_some_and(|last| last.path == later.path)
                    && !later.doc.items.iter().any(|item| marked.contains(item.id.as_str()));
                let safe = unnamed && later.doc.is_editable();
                let remedy = if safe {
                    format!("{FIX} gives it one of its own")
                } else {
                    "give it another id, and close its closed items again".to_owned()
                };
                let finding = Finding::error(
                    "copied_id",
                    &later.path,
                    1,
                    format!(
                        "its id, {}, was copied from {}; {remedy}",
                        later.doc.id, group[0].path
                    ),
                );
                self.findings.push(Finding { fixable: safe, ..finding });
                self.new_id.extend(safe.then_some(*later));
            }
        }
    }

    fn numbers(&mut self, catalog: &'a Catalog, ours: &HashSet<&str>) {
        let last_run = catalog.handoffs.iter().map(|handoff| handoff.run).max().unwrap_or(0);
        // An archive that people numbered by hand is history, and stays as it is.
        let frozen = |handoff: &StoreFile| {
            let by_tool = handoff.doc.meta.format.is_some()
                || handoff.place.milestone().is_some_and(|(_, folder)| ours.contains(folder));
            !handoff.doc.is_editable()
                || (!handoff.is_active() && (handoff.run < last_run || !by_tool))
        };
        for mut group in groups(
            catalog.handoffs.iter().filter(|handoff| handoff.number.is_some() && !handoff.is_copy),
            |handoff| (handoff.run, handoff.number),
        ) {
            group.sort_by_key(|handoff| !frozen(handoff));
            for later in &group[1..] {
                let message =
                    |remedy: &str| format!("{} has the same number; {remedy}", group[0].path);
                self.findings.push(match frozen(later) {
                    true => Finding::warning(
                        "duplicate_number",
                        &later.path,
                        1,
                        message("name either by its path, or rename one"),
                    ),
                    false => Finding::error(
                        "duplicate_number",
                        &later.path,
                        1,
                        message(&format!("{FIX} renumbers this one")),
                    )
                    .fixable(),
                });
                self.renumber.extend((!frozen(later)).then_some(*later));
            }
        }
        self.renumber.sort_by_key(|handoff| handoff.time);
    }

    fn milestone_numbers(&mut self, milestones: Vec<Milestone<'a>>) {
        // `41.1-fixes` is a phase of its own beside `41-search`.
        let part = |folder: &str| {
            name::numbered(paths::file_name(folder)).and_then(|name| {
                name.rest.strip_prefix('.')?.split('-').next()?.parse::<u32>().ok()
            })
        };
        for mut group in groups(milestones, |milestone| {
            (paths::parent(milestone.folder), milestone.number, part(milestone.folder))
        }) {
            group.sort_by_key(made_by_tool);
            let first = group.remove(0);
            for later in group {
                let safe = made_by_tool(&later);
                let remedy = if safe {
                    format!("{FIX} renumbers this one")
                } else {
                    "rename one of the folders".to_owned()
                };
                let path = later.summary.map_or(later.folder, |summary| &summary.path);
                self.findings.push(Finding {
                    fixable: safe,
                    ..Finding::error(
                        "duplicate_milestone",
                        path,
                        1,
                        format!("the milestone {} has the same number; {remedy}", first.folder),
                    )
                });
                self.renumber_milestones.extend(safe.then_some(later));
            }
        }
    }
}
