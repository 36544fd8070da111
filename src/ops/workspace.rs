//! A project opened for one request: the way in to reading it and to changing it.

use super::report::{Applied, Changed};
use crate::document::{answers, encoding, front};
use crate::ledger::Ledger;
use crate::model::activity::Activity;
use crate::model::change::ChangeSet;
use crate::model::document::FlawKind;
use crate::model::error::{Code, Doing, Error, Result};
use crate::model::handoff::{Handoff, Shelf};
use crate::model::settings::Settings;
use crate::store::journal::{Before, Journal, Overlay, Phase};
use crate::store::load::Load;
use crate::store::{files, load, lock::Lock, project::Project, transaction};
use crate::text::{hash, paths, secrets};
use jiff::Timestamp;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use crate::store::{project::Origin, scan::Scope};

/// How long a reader waits for a writer before it reads through the journal instead.
const READER_WAIT: Duration = Duration::from_secs(2);
const MOST_FLAW_WARNINGS: usize = 20;

/// What a front door hands in.
#[derive(Clone, Debug)]
pub struct Context {
    pub origin: Origin,
    pub clock: fn() -> Timestamp,
    pub dry_run: bool,
    pub progress: crate::model::Progress,
    /// Where this program is, for hooks on this machine.
    pub program: Option<PathBuf>,
    /// The folders on PATH.
    pub search_path: Vec<PathBuf>,
}

#[derive(Default)]
struct Noticed {
    warnings: Vec<String>,
    overlay: Overlay,
    writing: bool,
}

pub struct Workspace {
    pub(super) context: Context,
    pub(super) project: Project,
    noticed: Mutex<Noticed>,
}

/// The right to change the store. In a dry run it only pretends.
pub struct Writer<'a> {
    workspace: &'a Workspace,
    _lock: Option<Lock>,
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.workspace.noticed().writing = false;
    }
}

/// A fresh random id.
pub fn new_id() -> String {
    hash::document_id(RandomState::new().hash_one(std::process::id()))
}

/// Text that a user passed in, in any encoding, with its line ends kept.
pub fn read_text(input: impl std::io::Read, name: &Path) -> Result<String> {
    Ok(encoding::decode(&files::read_input(input, name)?).text)
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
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

    /// The same request against today's settings, for front doors that run for long.
    pub fn reopen(&self) -> Result<Self> {
        Self::open(self.context.clone())
    }

    /// Whether `path` is the project's, its store's or its repository's.
    pub(super) fn may_write(&self, path: &Path) -> bool {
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

    pub fn warn(&self, warning: impl Into<String>) {
        let (warning, warnings) = (warning.into(), &mut self.noticed().warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Adds to the activity log, which is never worth failing for.
    pub fn log(&self, record: Activity) {
        if !self.context.dry_run {
            drop(crate::store::activity::append(&self.project.state, &[record]));
        }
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
    pub(super) fn in_store(&self, path: &Path) -> String {
        paths::relative(&slashed(&self.project.real_store), &slashed(path))
    }

    /// Whether anything is at a path from the store's root, an unfinished change aside.
    pub(super) fn exists_in_store(&self, path: &str) -> bool {
        let path = self.project.path(path);
        self.noticed()
            .overlay
            .get(&path)
            .map_or_else(|| files::exists(&path), |before| !matches!(before, Before::Nothing))
    }

    /// A path that the user typed.
    pub fn typed(&self, path: &Path) -> PathBuf {
        self.context.origin.cwd.join(path)
    }

    /// A file that the user named, which may be a pipe.
    pub fn open_typed(&self, path: &Path) -> Result<impl std::io::Read + 'static> {
        let opened = if self.typed(path).is_dir() {
            Err(std::io::ErrorKind::IsADirectory.into())
        } else {
            std::fs::File::open(self.typed(path))
        };
        opened.doing("read", path)
    }

    fn lock_path(&self) -> PathBuf {
        self.project.clone_state.path("lock")
    }

    /// Reads the store, without warning of flaws in single files.
    pub(super) fn load_quietly(&self, scope: Scope) -> Result<Shelf> {
        let named = self
            .context
            .origin
            .dir
            .as_ref()
            .filter(|_| !self.project.real_store.is_dir() && !self.noticed().writing);
        if let Some(dir) = named {
            return Code::NotFound.fail(format!(
                "{} is not a folder or a file; check --dir and HANDOFF_DIR",
                dir.display()
            ));
        }
        let holds_lock = self.noticed().writing && !self.context.dry_run;
        let Context { program, dry_run, progress, .. } = &self.context;
        let load = Load {
            scope,
            now: self.now(),
            program: program.as_deref(),
            may_cache: !dry_run,
            progress: *progress,
        };
        // The first writer ever makes the lock file, and may do so while this reads.
        loop {
            let had_lock_file = files::exists(&self.lock_path());
            let _shared = (!holds_lock).then(|| Lock::shared(&self.lock_path(), READER_WAIT));
            let journal = Journal::find(&self.project).unwrap_or_else(|error| {
                self.warn(error.message);
                None
            });
            let overlay = journal
                .as_ref()
                .filter(|(_, phase)| *phase == Phase::Prepared)
                .map(|(journal, _)| journal.overlay())
                .unwrap_or_default();
            let (shelf, warnings) = load::shelf(&self.project, &overlay, &load);
            if had_lock_file || !files::exists(&self.lock_path()) {
                if let Some((journal, phase)) = journal {
                    let outcome =
                        if phase == Phase::Prepared { "roll it back" } else { "finish it" };
                    self.warn(format!("`{}` was interrupted or is still running; the next command that writes will {outcome}", journal.set.what));
                }
                warnings.into_iter().for_each(|warning| self.warn(warning));
                self.noticed().overlay = overlay;
                return Ok(shelf);
            }
        }
    }

    /// Reads the store. A bad file gets a warning and hides no other.
    pub fn load(&self, scope: Scope) -> Result<Shelf> {
        let mut shelf = self.load_quietly(scope)?;
        if scope == Scope::Recent && shelf.latest().is_none() {
            shelf = self.load_quietly(Scope::All)?;
        }
        let flaws: Vec<_> = shelf
            .files()
            .flat_map(|file| file.doc.flaws.iter().map(move |flaw| (file, flaw)))
            .collect();
        for (file, flaw) in flaws.iter().take(MOST_FLAW_WARNINGS) {
            self.warn(format!(
                "{}:{}: {}",
                self.shown_in_store(&file.path),
                flaw.line,
                flaw.message
            ));
        }
        if flaws.len() > MOST_FLAW_WARNINGS {
            self.warn(format!(
                "{} more files have flaws; `handoff check` lists them",
                flaws.len() - MOST_FLAW_WARNINGS
            ));
        }
        Ok(shelf)
    }

    pub(super) fn ledger<'a>(&self, shelf: &'a Shelf) -> Ledger<'a> {
        Ledger::new(shelf, self.settings().brief.stale_after)
    }

    /// The bytes of a file that was loaded.
    pub(super) fn bytes(&self, file: &Handoff) -> Result<Vec<u8>> {
        let path = self.project.path(&file.path);
        // The load has refused every link that leads out, so only a refused file needs a second look.
        if file.doc.has_flaw(FlawKind::Unreadable)
            && self.project.only_file.is_none()
            && files::is_link(&path)
            && !self.project.holds(&path)
        {
            return Code::Invalid.fail(format!(
                "{} is a link that leads out of the project, and is not followed",
                self.shown(&path)
            ));
        }
        let overlay = self
            .noticed()
            .overlay
            .get(&path)
            .cloned()
            .map(|before| Overlay::from([(path.clone(), before)]));
        load::bytes(&self.project, &overlay.unwrap_or_default(), &file.path).doing("read", &path)
    }

    pub(super) fn text(&self, file: &Handoff) -> Result<String> {
        Ok(encoding::text_of(&self.bytes(file)?))
    }

    /// A file's body as derived text may quote it: no front-matter, expected answers or secrets.
    pub(super) fn body(&self, file: &Handoff) -> Result<String> {
        Ok(secrets::mask(answers::hidden(front::body(&self.text(file)?)).trim()).into_owned())
    }

    /// The current branch, unless it is the default one.
    pub(super) fn side_branch(&self) -> Option<String> {
        let branch = self.project.repo.as_ref()?.branch()?;
        (self.default_branch()? != branch).then_some(branch)
    }

    pub(super) fn default_branch(&self) -> Option<String> {
        self.settings()
            .default_branch
            .clone()
            .or_else(|| self.project.repo.as_ref()?.default_branch())
    }

    /// Takes the lock and recovers from any interrupted change.
    pub(super) fn writer(&self) -> Result<Writer<'_>> {
        self.writer_within(Duration::from_secs(self.settings().lock_wait))
    }

    pub(super) fn writer_within(&self, wait: Duration) -> Result<Writer<'_>> {
        if self.project.only_file.is_some() {
            return Code::Invalid
                .fail("--dir names one file, which can only be read; name a folder to write to");
        }
        let lock = if self.context.dry_run {
            None
        } else {
            Some(Lock::exclusive(&self.lock_path(), wait, self.context.progress)?)
        };
        if let Some(outcome) =
            lock.as_ref().map(|_| transaction::recover(&self.project)).transpose()?.flatten()
        {
            self.warn(outcome);
        }
        self.noticed().writing = true;
        Ok(Writer { workspace: self, _lock: lock })
    }
}

impl Writer<'_> {
    pub fn apply(&self, set: ChangeSet) -> Result<Applied> {
        let workspace = self.workspace;
        if let Some(path) = set
            .changes
            .iter()
            .filter_map(|change| change.path().parent())
            .find(|folder| !workspace.may_write(folder))
        {
            return Code::Invalid.fail(format!(
                "{} leads out of the project, so nothing is written there",
                path.display()
            ));
        }
        self.apply_anywhere(set)
    }

    /// For a place that the user named, which may lie outside the project.
    pub fn apply_anywhere(&self, set: ChangeSet) -> Result<Applied> {
        let (workspace, dry_run) = (self.workspace, self.workspace.context.dry_run);
        let project = &workspace.project;
        // A dry run sees the store as a rollback would leave it, which the disk does not show.
        if workspace.noticed().overlay.is_empty() {
            transaction::check(&set)?;
        }
        let in_store = |path: &Path| workspace.in_store(path);
        let changes = set.changes.iter().map(|change| Changed {
            action: change.verb(),
            path: in_store(change.path()),
            from: change.source().map(in_store),
            shown: change
                .source()
                .map_or(String::new(), |from| format!("{} -> ", workspace.shown(from)))
                + &workspace.shown(change.path()),
        });
        let applied =
            Applied { dry_run, changes: changes.collect(), staged: !set.index.is_empty() };
        if !dry_run && !set.changes.is_empty() {
            let what = set.what.clone();
            let outcome = transaction::apply(set, project);
            let record = Activity::new(
                workspace.now(),
                &what,
                outcome.as_ref().err().map(|error| error.message.as_str()),
            );
            let paths: Vec<&str> =
                applied.changes.iter().map(|change| change.path.as_str()).collect();
            workspace.log(Activity {
                detail: record.detail.clone().or(Some(crate::text::some_of(&paths, 2))),
                ..record
            });
            outcome?;
        }
        Ok(applied)
    }
}
