//! Reads plans from the store, and keeps each one's `PLAN.md` current.

use super::{Scope, history};
use super::{Workspace, relocate};
use crate::document::front_matter;
use crate::domain::plan::{Plan, VIEW_FILE, view};
use crate::domain::{chain::Tasks, check::Finding, plan::record::Record};
use crate::io::store::files;
use crate::io::store::scan::Stamp;
use crate::model::ChangeSet;
use crate::model::{Catalog, Change, Code, Result, StoreFile, name::PLANS_FOLDER};
use crate::text::{self, encoding, paths};

fn slug_of(file: &StoreFile) -> Option<&str> {
    paths::inside(PLANS_FOLDER, paths::parent(&file.path)).filter(|slug| !slug.contains('/'))
}

fn read(ws: &Workspace, slug: &str, files: &[StoreFile]) -> Option<Plan> {
    let (mut plan, mut records) = (Plan::new(slug), Vec::<Record>::new());
    for (file, text) in files
        .iter()
        .filter(|file| paths::file_name(&file.path) != VIEW_FILE)
        .filter_map(|file| Some((file, ws.text(file).ok()?)))
    {
        match file.stem().strip_prefix('v').and_then(|number| number.parse().ok()) {
            Some(version) => {
                drop(plan.versions.insert(version, front_matter::body(&text).to_owned()))
            }
            None => records.extend(Record::parse(&text)),
        }
    }
    for record in records.iter_mut().filter(|record| record.content.is_none()) {
        let Some(version) = record.version.filter(|_| record.hash.is_some()) else { continue };
        if plan.versions.get(&version).is_some_and(|text| !record.covers(text)) {
            // Only the bytes were recorded, and git may still have them.
            let earlier = history::earlier_texts(ws, &plan.version_path(version));
            let original = earlier
                .iter()
                .map(|text| front_matter::body(text))
                .find(|text| record.covers(text));
            *record = original.into_iter().fold(record.clone(), Record::of_text);
        }
    }
    (!records.is_empty()).then(|| plan.with_records(records))
}

/// By slug.
pub fn all(ws: &Workspace, catalog: &Catalog) -> Vec<Plan> {
    catalog
        .others
        .chunk_by(|a, b| slug_of(a) == slug_of(b))
        .filter_map(|files| read(ws, slug_of(files.first()?)?, files))
        .collect()
}

pub fn named(ws: &Workspace, catalog: &Catalog, slug: &str) -> Option<Plan> {
    all(ws, catalog).into_iter().find(|plan| plan.slug == slug)
}

pub fn find(ws: &Workspace, catalog: &Catalog, slug: &str) -> Result<Plan> {
    let plan = named(ws, catalog, slug).ok_or_else(|| {
        let slugs: Vec<String> = all(ws, catalog).into_iter().map(|plan| plan.slug).collect();
        let known = if slugs.is_empty() {
            "`handoff plan new` starts one".to_owned()
        } else {
            format!("the plans are {}", text::some_of(&slugs, 10))
        };
        Code::NotFound.error(format!("there is no plan `{slug}`")).hint(known)
    })?;
    faults(&plan).iter().for_each(|fault| {
        ws.warn(format!("{}: {}", ws.shown_in_store(&fault.path), fault.message))
    });
    Ok(plan)
}

pub fn faults(plan: &Plan) -> Vec<Finding> {
    let edits = plan.edited().into_iter().map(|version| {
        Finding::error("plan_edited", &plan.version_path(version), 1, plan.edit_warning(version))
    });
    let heads = plan.heads();
    let conflict = heads.get(1).map(|head| {
        let actions: Vec<&str> = heads.iter().map(|head| head.action.name()).collect();
        let message = format!("conflicting reviews of the plan {} came from two branches ({}); settle it with `handoff plan approve`, `revise` or `reject`", plan.slug, actions.join(", "));
        Finding::error("conflicting_reviews", &plan.path(&head.file_name()), 1, message)
    });
    edits.chain(conflict).collect()
}

/// The changes that bring `PLAN.md` up to date. One that someone has edited is set aside.
pub fn refresh(ws: &Workspace, plan: &Plan, tasks: &Tasks) -> Result<Vec<Change>> {
    let (in_store, page) = (plan.path(VIEW_FILE), plan.page(tasks));
    let path = ws.project.path(&in_store);
    Ok(match files::read_if_there(&path)?.map(|old| (encoding::text_of(&old), old)) {
        None => vec![Change::create(path, page)],
        Some((text, _)) if text == page || view::content(&text) == view::content(&page) => {
            Vec::new()
        }
        Some((text, old)) if view::is_untouched(&text) => {
            vec![Change::Replace { path, old, new: page.into_bytes() }]
        }
        Some(_) => vec![
            Change::Move {
                from: path.clone(),
                to: ws.project.path(&relocate::aside(ws, &in_store)),
            },
            Change::create(path, page),
        ],
    })
}

fn page_text(ws: &Workspace, plan: &Plan) -> Option<String> {
    Some(encoding::text_of(&ws.bytes_at(&plan.path(VIEW_FILE)).ok()?))
}

/// Whether `PLAN.md` says something that is not so.
pub fn is_stale(ws: &Workspace, plan: &Plan, tasks: &Tasks) -> bool {
    let mut true_pages = [plan.page(tasks)].into_iter().chain(plan.open_ended_page(tasks));
    page_text(ws, plan)
        .is_none_or(|text| true_pages.all(|page| view::content(&page) != view::content(&text)))
}

/// The changes to each `PLAN.md` that has fallen behind its task.
pub fn refresh_outdated(ws: &Workspace, catalog: &Catalog, tasks: &Tasks) -> Result<Vec<Change>> {
    let has_task = |plan: &&Plan| plan.heads().iter().any(|head| head.implementation.is_some());
    let plans = all(ws, catalog);
    let changes = plans.iter().filter(has_task).map(|plan| refresh(ws, plan, tasks));
    Ok(changes.collect::<Result<Vec<_>>>()?.concat())
}

/// For hooks and the watcher: brings the pages up to date with results among `recent` that were
/// written by hand. If that fails, the next writer does it.
pub fn catch_up(ws: &Workspace, recent: &Catalog) {
    let saved = |path: &str| Stamp::at(&ws.project.path(path)).map(|stamp| stamp.modified);
    let results = recent.active().filter(|handoff| handoff.doc.outcome().is_some());
    let is_behind = |results: &StoreFile| {
        let plan = results
            .doc
            .meta
            .parent
            .as_deref()
            .and_then(|task| recent.by_id(task)?.doc.meta.plan.as_deref());
        plan.is_some_and(|slug| saved(&Plan::new(slug).path(VIEW_FILE)) <= saved(&results.path))
    };
    let refresh = || {
        let (writer, catalog) =
            (ws.writer_within(std::time::Duration::ZERO)?, ws.load_quietly(Scope::All)?);
        writer.apply(ChangeSet::new(
            "plan page",
            refresh_outdated(ws, &catalog, &Tasks::new(&catalog))?,
        ))
    };
    drop(results.into_iter().any(is_behind).then(refresh));
}
