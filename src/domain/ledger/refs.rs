//! Resolves a REF: the ways in which a user can name a handoff or a milestone.

use crate::model::{Catalog, Code, ItemId, Milestone, Result, Shape, StoreFile, name};
use crate::text::{self, paths};

fn milestone_number(reference: &str) -> Option<u32> {
    reference.strip_prefix(['m', 'M'])?.parse().ok()
}

fn by_number(catalog: &Catalog, number: u32) -> Vec<&StoreFile> {
    let mut found: Vec<&StoreFile> =
        catalog.handoffs.iter().filter(|handoff| handoff.number == Some(number)).collect();
    // Where numbers restart, a bare one means the active handoff.
    if let Some(run) = found.iter().find(|handoff| handoff.is_active()).map(|handoff| handoff.run) {
        found.retain(|handoff| handoff.run == run);
    }
    found
}

fn candidates<'a>(catalog: &'a Catalog, reference: &str) -> Vec<&'a StoreFile> {
    let all = |test: &dyn Fn(&StoreFile) -> bool| -> Vec<&StoreFile> {
        catalog
            .handoffs
            .iter()
            .chain(&catalog.milestone_files)
            .filter(|handoff| test(handoff))
            .collect()
    };
    if reference == "latest" {
        let newest = catalog.newest(|handoff| {
            !handoff.doc.draft && !handoff.is_copy && handoff.shape != Shape::Companion
        });
        return newest.or(catalog.handoffs.last()).into_iter().collect();
    }
    if let Some(number) = reference
        .strip_prefix('#')
        .unwrap_or(reference)
        .parse()
        .ok()
        .filter(|number| *number < 10_000_000)
    {
        return by_number(catalog, number);
    }
    if let Some((milestone, number)) =
        reference.split_once('/').and_then(|(m, n)| Some((milestone_number(m)?, n.parse().ok()?)))
    {
        return all(&|h| {
            h.number == Some(number) && h.place.milestone().is_some_and(|(m, _)| m == milestone)
        });
    }
    if let Some(file) =
        catalog.others.iter().chain(&catalog.records).find(|file| file.path == reference)
    {
        return vec![file];
    }
    let path = reference.replace('\\', "/");
    let ends_with = |tail: &str| {
        path.strip_suffix(tail).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    let (lower, stem) = (path.to_lowercase(), paths::stem(&path));
    let is_file = lower.ends_with(".md");
    let tests: [&dyn Fn(&StoreFile) -> bool; 10] = [
        &|h| h.doc.id == reference || h.path == path,
        &|h| h.label == reference,
        &|h| h.path.contains('/') && ends_with(&h.path),
        &|h| ends_with(&h.path),
        // From before a move into or out of a milestone, or before a renumbering.
        &|h| is_file && h.stem() == stem,
        &|h| is_file && name::slug_of(h.stem()) == name::slug_of(stem),
        &|h| h.stem().to_lowercase() == lower || name::slug_of(h.stem()).to_lowercase() == lower,
        &|h| h.number.is_none() && h.stem().to_lowercase().starts_with(&lower) && lower.len() >= 10,
        &|h| h.file_kind == name::FileKind::Handoff && h.stem().to_lowercase().contains(&lower),
        &|h| {
            (lower.len() >= 4 && h.doc.id.starts_with(&lower))
                || (h.file_kind == name::FileKind::Handoff
                    && h.doc.title.to_lowercase().contains(&lower))
        },
    ];
    tests.into_iter().map(all).find(|found| !found.is_empty()).unwrap_or_default()
}

/// The one handoff, or milestone file, that `reference` names.
pub fn handoff<'a>(catalog: &'a Catalog, reference: &str) -> Result<&'a StoreFile> {
    let reference = reference.trim();
    let mut found = if reference.is_empty() { Vec::new() } else { candidates(catalog, reference) };
    if found.iter().any(|handoff| !handoff.is_copy) {
        found.retain(|handoff| !handoff.is_copy);
    }
    match found[..] {
        [] => Code::NotFound
            .hinted(format!("no handoff matches `{reference}`"), "`handoff list --all` shows them"),
        [only] => Ok(only),
        // A rolling file's name stands for its newest session.
        [.., newest] if found.iter().all(|session| session.path == newest.path) => Ok(newest),
        _ => {
            let names: Vec<String> = found
                .iter()
                .map(|handoff| format!("{} (id {})", handoff.path, handoff.doc.id))
                .collect();
            Code::Ambiguous.hinted(
                format!(
                    "`{reference}` matches {} handoffs: {}",
                    names.len(),
                    text::some_of(&names, 12)
                ),
                "name one by its path or id",
            )
        }
    }
}

/// The milestone that `reference` names by number, folder, id or part of its name.
pub fn milestone<'a>(catalog: &'a Catalog, reference: &str) -> Result<Milestone<'a>> {
    let mut found = catalog.milestones();
    let name = reference.trim_end_matches(['/', '\\']);
    let exact = |m: &Milestone| {
        paths::file_name(m.folder) == paths::file_name(name)
            || name::slug_of(m.folder) == name
            || m.summary.is_some_and(|summary| summary.doc.id == name)
    };
    if reference == "latest" {
        found = found.pop().into_iter().collect();
    } else if let Some(number) = name.parse().ok().or(milestone_number(name)) {
        found.retain(|milestone| milestone.number == number);
    } else if found.iter().any(exact) {
        found.retain(exact);
    } else {
        found.retain(|milestone| {
            !name.is_empty()
                && [milestone.folder, milestone.title()]
                    .iter()
                    .any(|text| text.to_lowercase().contains(&name.to_lowercase()))
        });
    }
    let names: Vec<&str> = found.iter().map(|milestone| milestone.folder).collect();
    match found.pop() {
        None if reference == "latest" => {
            Code::NotFound.hinted("there are no milestones yet", "`milestone create` makes one")
        }
        None => Code::NotFound
            .hinted(format!("no milestone matches `{reference}`"), "`milestone list` shows them"),
        Some(only) if found.is_empty() => Ok(only),
        Some(_) => Code::Ambiguous.hinted(
            format!(
                "`{reference}` matches {} milestones: {}",
                names.len(),
                text::some_of(&names, 12)
            ),
            "name one by its folder",
        ),
    }
}

/// The item that `id`, whole or a unique prefix, names.
pub fn named(catalog: &Catalog, id: &str) -> Option<ItemId> {
    ItemId::whole(id).or_else(|| {
        let mut matches = catalog
            .files()
            .flat_map(|file| &file.doc.items)
            .map(|item| item.id)
            .filter(|item| item.as_str().starts_with(id));
        matches.next().filter(|first| matches.all(|other| other == *first))
    })
}
