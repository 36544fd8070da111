//! Reads and parses the store into a catalog.

use super::journal::{Before, Overlay};
use super::scan::{self, Listed, Scope, Stamp};
use super::{cache::Cache, files, in_place, project::Project};
use crate::document::{self, Roles};
use crate::model::{
    Catalog, Document, FileKind, FlawKind, OnProgress, Place, Shape, StoreFile, name,
};
use crate::text::{dates, dates::When, paths};
use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxBuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{collections::HashMap, hash::BuildHasher, path::Path, sync::LazyLock};

/// Times in names carry no zone, so a day ahead can still be today.
const MOST_AHEAD: SignedDuration = SignedDuration::from_hours(24);

/// The bytes of a file in the store, as they were before any unfinished change.
pub fn bytes(project: &Project, overlay: &Overlay, path: &str) -> std::io::Result<Vec<u8>> {
    let path = project.path(path);
    match overlay.get(&path) {
        Some(Before::Bytes(bytes)) => Ok(bytes.clone()),
        Some(Before::At(moved)) => files::read_io(moved),
        Some(Before::Nothing) => Err(std::io::ErrorKind::NotFound.into()),
        None => files::read_io(&path),
    }
}

/// Makes a listing show the store as it was before an unfinished change.
fn see_through(listed: &mut Vec<Listed>, project: &Project, overlay: &Overlay) {
    if overlay.is_empty() {
        return;
    }
    listed.retain(|file| !overlay.contains_key(&project.path(&file.path)));
    for (path, _) in overlay.iter().filter(|(_, before)| !matches!(before, Before::Nothing)) {
        let Some(path) = path.strip_prefix(&project.real_store).ok().and_then(|path| path.to_str())
        else {
            continue;
        };
        let path = path.replace(std::path::MAIN_SEPARATOR, "/");
        listed.extend(FileKind::of(&path).map(|kind| Listed {
            path,
            kind,
            stamp: Ok(Stamp::default()),
        }));
    }
}

fn parse(file: &Listed, project: &Project, overlay: &Overlay, roles: &Roles) -> Document {
    let read = match file.stamp {
        Err(why) => return document::unreadable(&file.path, 1, why),
        Ok(stamp) if overlay.is_empty() => files::read_sized(&project.path(&file.path), stamp.size),
        Ok(_) => bytes(project, overlay, &file.path),
    };
    match read {
        Ok(bytes) => document::parse(&file.path, &bytes, roles),
        Err(error) => document::unreadable(&file.path, 1, &error.to_string()),
    }
}

/// A time in the name, then one in the file, then a bare date from either.
fn best_time(stem: &str, doc: &Document) -> Option<When> {
    if doc.meta.format.is_some() && doc.meta.created.is_some() {
        return doc.meta.created;
    }
    let (named, stated) = (dates::find(stem), doc.meta.created);
    let agrees = |stated: &When| {
        named.is_none_or(|named| {
            stated.timestamp().duration_since(named.timestamp()).abs() < MOST_AHEAD * 2
        })
    };
    named
        .filter(|named| named.has_time)
        .or(stated.filter(|stated| stated.has_time && agrees(stated)))
        .or(named)
        .or(stated)
}

/// A parsed file with what its path says, ready to be arranged.
pub fn handoff(path: String, file_kind: FileKind, mut doc: Document, now: Timestamp) -> StoreFile {
    let place =
        if path.starts_with("../") { Place::Active } else { Place::of(paths::parent(&path)) };
    let mut time = best_time(paths::stem(&path), &doc);
    if let Some(future) = time.take_if(|time| time.timestamp().duration_since(now) > MOST_AHEAD) {
        let message =
            format!("its date, {}, is in the future and is ignored; correct it", future.day());
        doc.flaws.push(FlawKind::FutureDate.at(1, message));
    }
    let number = name::number_of(&path, &place)
        .filter(|_| file_kind == FileKind::Handoff && !path.starts_with("../"));
    StoreFile {
        label: number.map_or(String::new(), |number| number.to_string()),
        path,
        file_kind,
        place,
        number,
        run: 0,
        time,
        added: None,
        is_copy: false,
        shape: Shape::Single,
        age: 0,
        doc,
    }
}

/// Asks git about the unnumbered handoffs whose own dates cannot order them.
fn ask_git(handoffs: &mut [StoreFile], project: &Project) {
    let unnumbered = |handoff: &StoreFile| {
        handoff.number.is_none() && !name::is_phase_name(handoff.stem(), &handoff.place)
    };
    let mut days: HashMap<Option<String>, usize> = HashMap::new();
    handoffs
        .iter()
        .filter(|handoff| unnumbered(handoff))
        .for_each(|handoff| *days.entry(handoff.time.map(When::day)).or_default() += 1);
    // Beside dated names, a numbered file without a date needs a time too.
    let mixed = days.keys().any(Option::is_some);
    let unsure = |handoff: &StoreFile| {
        (unnumbered(handoff) || (mixed && handoff.time.is_none()))
            && !handoff.doc.has_flaw(FlawKind::FutureDate)
            && handoff
                .time
                .is_none_or(|time| !time.has_time && days.get(&Some(time.day())) > Some(&1))
    };
    let Some((repo, folder)) = project.store_in_git().filter(|_| handoffs.iter().any(unsure))
    else {
        return;
    };
    let seen = repo.first_seen(&folder);
    for handoff in handoffs.iter_mut().filter(|handoff| !seen.is_empty() && unsure(handoff)) {
        let added = seen.get(paths::file_name(&handoff.path)).copied();
        handoff.added = added.or(Some(Timestamp::MAX));
        handoff.time = handoff.time.or(added.map(When::exact));
    }
}

/// How a load is to be done.
pub struct Load<'a> {
    pub scope: Scope,
    pub now: Timestamp,
    /// This program's file, whose build decides whether cached documents still hold.
    pub program: Option<&'a Path>,
    pub progress: OnProgress,
}

/// Whether the store has handoffs of its own, and none of them carries on from `place`.
fn is_superseded(place: &str, catalog: &Catalog, project: &Project, scope: Scope) -> bool {
    let own = || catalog.handoffs.iter().filter(|handoff| !handoff.path.starts_with("../"));
    let has_archive = || {
        let is_archived = |file: &Listed| Place::of(paths::parent(&file.path)) != Place::Active;
        scope != Scope::All && scan::list(project, Scope::All).files.iter().any(is_archived)
    };
    (own().any(|handoff| !handoff.doc.draft) || has_archive())
        && !own().any(|handoff| handoff.doc.meta.continues.iter().any(|other| other == place))
}

/// Differs whenever the same bytes might parse differently. `None` if that cannot be told.
pub fn parser_key(project: &Project, program: Option<&Path>) -> Option<u64> {
    let build = program.and_then(Stamp::at).map(|program| (program.size, program.modified))?;
    Some(FxBuildHasher.hash_one((env!("CARGO_PKG_VERSION"), build, &project.settings.headings)))
}

/// The catalog, and warnings about what could not be listed.
pub fn catalog(project: &Project, overlay: &Overlay, load: &Load) -> (Catalog, Vec<String>) {
    let mut listing = scan::list(project, load.scope);
    see_through(&mut listing.files, project, overlay);
    listing.files.extend(if load.scope == Scope::All {
        scan::records_above(project)
    } else {
        Vec::new()
    });
    let key = parser_key(project, load.program);
    let cache = Cache {
        state: &project.state,
        name: if load.scope == Scope::All { "all" } else { "active" },
        key: key.unwrap_or_default(),
        now: load.now,
        writable: overlay.is_empty() && key.is_some(),
    };
    let (roles, total, done) = (
        LazyLock::new(|| Roles::new(&project.settings.headings)),
        listing.files.len(),
        AtomicUsize::new(0),
    );
    let read = |file: &Listed| {
        (load.progress)(format_args!(
            "Reading handoffs: {} of {total}",
            done.fetch_add(1, Ordering::Relaxed)
        ));
        parse(file, project, overlay, &roles)
    };
    let parsed =
        cache.map(listing.files, read, |file, doc| handoff(file.path, file.kind, doc, load.now));
    let mut catalog = Catalog::default();
    catalog.handoffs.reserve(total);
    for file in parsed.into_iter().flatten() {
        match file.file_kind {
            FileKind::Handoff => catalog.handoffs.push(file),
            FileKind::Summary | FileKind::Lessons => catalog.milestone_files.push(file),
            FileKind::Record => catalog.records.push(file),
            FileKind::Other => catalog.others.push(file),
        }
    }
    for files in [&mut catalog.milestone_files, &mut catalog.records, &mut catalog.others] {
        files.sort_by_cached_key(|file| file.path.clone());
    }
    for place in in_place::find(project) {
        if is_superseded(&place, &catalog, project, load.scope) {
            catalog.unread.push(place);
        } else {
            let files = in_place::list(project, &place).into_iter();
            catalog.handoffs.extend(
                files.map(|file| handoff(file.path.clone(), file.kind, read(&file), load.now)),
            );
        }
    }
    let in_place = in_place::take(&mut catalog.handoffs, project);
    ask_git(&mut catalog.handoffs, project);
    crate::domain::ledger::sequence::arrange(&mut catalog, in_place);
    crate::domain::ledger::revive::former_items(&mut catalog);
    crate::domain::ledger::revive::work(&mut catalog);
    listing.warnings.sort();
    (catalog, listing.warnings)
}
