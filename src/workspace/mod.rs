//! A project opened for one request: the way in to reading it and to changing it.

pub mod activity_log;
pub mod applied;
pub mod briefing;
pub mod compose;
pub mod failures;
pub mod history;
pub mod index;
pub mod measure;
pub mod numbers;
pub mod plans;
pub mod presence;
pub mod reading;
pub mod recalling;
pub mod relocate;
pub mod repo_facts;
pub mod trails;
pub mod undone;
pub mod verdicts;
pub mod writer;

use crate::config::settings::Settings;
use crate::domain::ledger::record::{Record, Target};
use crate::io::store::journal::{Before, Overlay};
use crate::io::{store::files, store::project::Project};
use crate::model::{Activity, Change, Doing, Error, Result, id};
use crate::text::{encoding, paths, paths::slashed};
use jiff::Timestamp;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::io::store::{project::Origin, scan::Scope};
pub use writer::Writer;

/// What a front end hands in.
#[derive(Clone, Debug)]
pub struct Context {
    pub origin: Origin,
    pub clock: fn() -> Timestamp,
    /// Gives the random part of new ids.
    pub seed: fn() -> u64,
    pub progress: crate::model::OnProgress,
    /// Where this program is, for hooks on this machine.
    pub program: Option<PathBuf>,
    /// The agent's session that the request comes from, if that is known.
    pub session: Option<String>,
    /// The folders on PATH.
    pub search_path: Vec<PathBuf>,
}

#[derive(Default)]
struct Noticed {
    warnings: Vec<String>,
    overlay: Overlay,
    writing: bool,
    ids_given: u32,
}

pub struct Workspace {
    pub context: Context,
    pub project: Project,
    noticed: Mutex<Noticed>,
}

/// Text that a user passed in, in any encoding, with its line ends kept.
pub fn read_text(input: impl std::io::Read, name: &Path) -> Result<String> {
    Ok(encoding::decode(&files::read_input(input, name)?).text)
}

impl Workspace {
    pub fn open(context: Context) -> Result<Self> {
        let (project, warnings) = Project::locate(&context.origin)?;
        Ok(Self {
            context,
            project,
            noticed: Mutex::new(Noticed { warnings, ..Noticed::default() }),
        })
    }

    /// For hooks, which must go on: bad settings give way to the defaults, and are returned.
    pub fn open_anyway(context: Context) -> (Self, Option<Error>) {
        match Self::open(context.clone()) {
            Ok(workspace) => (workspace, None),
            Err(error) => (
                Self {
                    project: Project::with_defaults(&context.origin),
                    context,
                    noticed: Mutex::default(),
                },
                Some(error),
            ),
        }
    }

    /// The same request against today's settings, for front ends that run for long.
    pub fn reopen(&self) -> Result<Self> {
        Self::open(self.context.clone())
    }

    /// Whether `path` is the project's, its store's or its repository's.
    pub fn may_write(&self, path: &Path) -> bool {
        self.project.holds(path)
            || self
                .project
                .repo
                .as_ref()
                .is_some_and(|repo| files::real(path).starts_with(files::real(&repo.common_dir)))
    }

    fn noticed(&self) -> MutexGuard<'_, Noticed> {
        self.noticed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn settings(&self) -> &Settings {
        &self.project.settings
    }

    pub fn store(&self) -> &Path {
        &self.project.store
    }

    pub fn now(&self) -> Timestamp {
        let now = (self.context.clock)();
        Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
    }

    /// A fresh random id.
    pub fn new_id(&self) -> String {
        let mut noticed = self.noticed();
        noticed.ids_given += 1;
        id::for_file(&[&(self.context.seed)().to_string(), &noticed.ids_given.to_string()])
    }

    /// The changes that write `record`.
    pub fn record(&self, record: &Record, targets: &[Target]) -> Vec<Change> {
        let files = record.files(targets, || self.new_id()).into_iter();
        files.map(|(path, text)| Change::create(self.project.path(&path), text)).collect()
    }

    pub fn warn(&self, warning: impl Into<String>) {
        let (warning, warnings) = (warning.into(), &mut self.noticed().warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Adds to the activity log, which is never worth failing for.
    pub fn log(&self, record: Activity) {
        drop(crate::io::store::activity::append(&self.project.state, &[record]));
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.noticed().warnings)
    }

    /// `path` as the user would type it: from the current folder, if it is in the same project.
    pub fn shown(&self, path: &Path) -> String {
        let path = path
            .strip_prefix(&self.project.real_store)
            .map_or(path.to_owned(), |inner| self.project.store.join(inner));
        let cwd = files::real(&self.context.origin.cwd);
        let near = path.starts_with(&cwd)
            || (path.starts_with(&self.project.root) && cwd.starts_with(&self.project.root));
        if near { paths::relative(&slashed(&cwd), &slashed(&path)) } else { slashed(&path) }
    }

    /// Like [`Self::shown`], for a path in the store.
    pub fn shown_in_store(&self, path: &str) -> String {
        self.shown(&files::lexical(&self.project.real_store, Path::new(path)))
    }

    /// `path` from the store's root, as `--json` gives paths.
    pub fn in_store(&self, path: &Path) -> String {
        paths::relative(&slashed(&self.project.real_store), &slashed(path))
    }

    /// Whether anything is at a path from the store's root, an unfinished change aside.
    pub fn exists_in_store(&self, path: &str) -> bool {
        let path = self.project.path(path);
        self.noticed()
            .overlay
            .get(&path)
            .map_or_else(|| files::exists(&path), |before| !matches!(before, Before::Nothing))
    }

    /// Whether anything is at a path from the project's root.
    pub fn has_file(&self, path: &str) -> bool {
        files::exists(&self.project.root.join(path))
    }

    /// A path that the user typed.
    pub fn typed(&self, path: &Path) -> PathBuf {
        self.context.origin.cwd.join(path)
    }

    /// A file that the user named, which may be a pipe.
    pub fn open_typed(&self, path: &Path) -> Result<impl std::io::Read + 'static> {
        files::open(&self.typed(path)).doing("read", path)
    }

    /// A folder that every writer of this store can read.
    fn lock_folder(&self) -> &Path {
        self.project.store_in_git().map_or(&self.project.root, |(repo, _)| &repo.common_dir)
    }

    fn lock_path(&self) -> PathBuf {
        self.project.clone_state.path("lock")
    }

    /// The current branch, unless it is the default one.
    pub fn side_branch(&self) -> Option<String> {
        let branch = self.project.repo.as_ref()?.branch()?;
        (self.default_branch()? != branch).then_some(branch)
    }

    pub fn default_branch(&self) -> Option<String> {
        self.settings()
            .default_branch
            .clone()
            .or_else(|| self.project.repo.as_ref()?.default_branch())
    }
}
