//! Rolling files and memory banks: finding them, and reading them as handoffs.

use super::{files, project::Project, scan::Listed, scan::Stamp};
use crate::model::{BankFile, Document, FileKind, Shape, StoreFile, name};
use crate::text::{dates::When, paths};
use jiff::Timestamp;
use std::collections::BTreeSet;

pub const ROLLING_FILES: [&str; 7] = [
    "HANDOFF.md",
    "handoff.md",
    "HANDOVER.md",
    "SESSION_HANDOFF.md",
    "docs/HANDOFF.md",
    ".claude/HANDOFF.md",
    ".claude/handoff.md",
];
pub const BANKS: [&str; 4] = ["memory-bank", "docs/memory-bank", ".memory-bank", "cline_docs"];

/// The project's rolling file and memory bank outside the store, from its root.
pub fn find(project: &Project) -> Vec<String> {
    if project.is_named {
        return Vec::new();
    }
    let usable = |place: &&str| {
        let path = project.root.join(place);
        path.exists()
            && project.holds(&path)
            && !files::real(&path).starts_with(&project.real_store)
    };
    let is_bank = |folder: &&str| {
        let names = files::names(&project.root.join(folder));
        names.iter().any(|name| BankFile::of(name) > Some(BankFile::Knowledge))
    };
    let places =
        [ROLLING_FILES.into_iter().find(usable), BANKS.into_iter().filter(usable).find(is_bank)];
    places.into_iter().flatten().map(str::to_owned).collect()
}

/// The files of one of the places that [`find`] gave.
pub fn list(project: &Project, place: &str) -> Vec<Listed> {
    let start = project.root.join(place);
    let inside = files::walk(&start, |folder| !folder.starts_with('.'));
    let paths = if start.is_dir() {
        inside.iter().map(|path| start.join(path)).collect()
    } else {
        vec![start]
    };
    let listed = |file: std::path::PathBuf| {
        let path = paths::relative(&paths::slashed(&project.real_store), &paths::slashed(&file));
        let kind = FileKind::of(&path).filter(|kind| *kind == FileKind::Handoff)?;
        let stamp = Stamp::at(&file).filter(|_| file.is_file() && project.holds(&file))?;
        Some(Listed { path, kind, stamp: Ok(stamp) })
    };
    paths.into_iter().filter_map(listed).collect()
}

/// How `file` is kept, given the folders that are memory banks.
fn shape(file: &StoreFile, banks: &BTreeSet<String>) -> Shape {
    let in_bank = banks
        .iter()
        .any(|bank| paths::inside(bank, &file.path).is_some_and(|path| !path.starts_with("../")));
    let beside_lead = banks.contains(paths::parent(&file.path));
    match BankFile::of(&file.path).filter(|_| beside_lead) {
        _ if file.doc.meta.format.is_some() => Shape::Single,
        Some(BankFile::ActiveContext) => Shape::Rolling,
        Some(BankFile::Progress) => Shape::Companion,
        _ if in_bank && (name::may_roll(&file.path) || file.path.starts_with("../")) => {
            Shape::Knowledge
        }
        _ if !file.doc.sessions.is_empty() || file.path.starts_with("../") => Shape::Rolling,
        _ => Shape::Single,
    }
}

/// A handoff for each session of `file`, oldest first; or `file` itself.
fn sessions(mut file: StoreFile) -> Vec<StoreFile> {
    let sessions = std::mem::take(&mut file.doc.sessions);
    if sessions.is_empty() || file.shape == Shape::Knowledge {
        return vec![file];
    }
    let whole = std::mem::take(&mut file.doc);
    let session = |doc: Document| StoreFile {
        time: doc.meta.created,
        shape: Shape::Rolling,
        doc,
        ..file.clone()
    };
    let mut sessions: Vec<StoreFile> = sessions.into_iter().map(session).collect();
    if let Some(newest) = sessions.last_mut() {
        newest.doc.has_wiki_links = whole.has_wiki_links;
        (newest.shape, newest.doc.flaws, newest.doc.links) = (file.shape, whole.flaws, whole.links);
    }
    sessions
}

/// When a file that is kept up to date last changed: by git, or by the disk if git has not seen that.
fn last_changed(project: &Project, file: &StoreFile) -> Option<When> {
    let (repo, path) = (project.repo.as_ref()?, project.path(&file.path));
    let on_disk = || Timestamp::from_nanosecond(Stamp::at(&path)?.modified.into()).ok();
    repo.last_committed(&repo.relative(&path)?).or_else(on_disk).map(When::exact)
}

/// Takes what is read in place out of `handoffs`, and gives it as handoffs, oldest first.
pub fn take(handoffs: &mut Vec<StoreFile>, project: &Project) -> Vec<StoreFile> {
    let leads_bank = |file: &&StoreFile| match BankFile::of(&file.path) {
        Some(BankFile::ActiveContext) => true,
        Some(BankFile::Progress) => file.path.starts_with("../"),
        _ => false,
    };
    let unnumbered = handoffs.iter().filter(|file| file.number.is_none());
    let banks =
        unnumbered.filter(leads_bank).map(|file| paths::parent(&file.path).to_owned()).collect();
    handoffs
        .iter_mut()
        .filter(|file| file.number.is_none())
        .for_each(|file| file.shape = shape(file, &banks));
    let mut files: Vec<StoreFile> =
        handoffs.extract_if(.., |file| file.shape != Shape::Single).collect();
    files.sort_by_cached_key(|file| file.path.clone());
    for file in files
        .iter_mut()
        .filter(|file| file.shape != Shape::Knowledge && file.doc.sessions.is_empty())
    {
        file.time = file.time.max(last_changed(project, file));
    }
    let mut all: Vec<(bool, bool, StoreFile)> = Vec::new();
    for file in files {
        let in_bank = BankFile::of(&file.path).is_some() || file.shape == Shape::Knowledge;
        let sessions = sessions(file);
        let count = sessions.len();
        all.extend(
            sessions.into_iter().enumerate().map(|(n, session)| (in_bank, n + 1 == count, session)),
        );
    }
    // A bank's two leading files come last and together, whatever dates they state.
    let leading =
        all.iter().filter(|(in_bank, _, file)| *in_bank && file.shape != Shape::Knowledge);
    let bank_time = leading.filter_map(|(.., file)| file.time).max();
    all.sort_by_cached_key(|(in_bank, newest, file)| match file.shape {
        Shape::Knowledge => (None, 0),
        Shape::Companion => (bank_time.map(When::day), 3),
        _ if *in_bank && *newest => (bank_time.map(When::day), 2),
        _ => (file.time.map(When::day), 1),
    });
    all.into_iter().map(|(.., file)| file).collect()
}
