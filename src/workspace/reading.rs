//! Reads the store so that no half-made change is ever seen.

use super::{Context, Scope, Workspace};
use crate::document::{self, front_matter};
use crate::domain::ledger::Ledger;
use crate::io::store::journal::{Journal, Overlay, Phase};
use crate::io::store::load::{self, Load};
use crate::io::{store::files, store::lock::Lock, store::scan};
use crate::model::{Catalog, Code, Doing, FlawKind, Result, StoreFile};
use crate::text::{clean, encoding, secrets};
use std::time::Duration;

/// How long a reader waits for a writer before it reads through the journal instead.
const READER_WAIT: Duration = Duration::from_secs(2);
const MOST_FLAW_WARNINGS: usize = 20;

/// The flaws of a store that get a warning, each with its path.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Flaws {
    first: Vec<(String, crate::model::Flaw)>,
    more: usize,
}

impl Flaws {
    pub fn of(catalog: &Catalog) -> Self {
        let own = |file: &StoreFile| {
            Vec::from_iter(file.doc.flaws.iter().map(|flaw| (file.path.clone(), flaw.clone())))
        };
        let mut all = catalog.files().flat_map(own);
        Self { first: all.by_ref().take(MOST_FLAW_WARNINGS).collect(), more: all.count() }
    }
}

impl Workspace {
    /// Reads the store, without warning of flaws in single files.
    pub fn load_quietly(&self, scope: Scope) -> Result<Catalog> {
        self.require_store()?;
        let holds_lock = self.noticed().writing && !self.context.origin.dry_run;
        let Context { program, progress, .. } = &self.context;
        let load =
            Load { scope, now: self.now(), program: program.as_deref(), progress: *progress };
        // The first writer ever makes the lock file, and may do so while this reads.
        loop {
            let had_lock_file = files::exists(&self.lock_path());
            let _shared = (!holds_lock)
                .then(|| Lock::shared(self.lock_folder(), &self.lock_path(), READER_WAIT));
            let journal = Journal::find(&self.project).unwrap_or_else(|error| {
                self.warn(error.to_string());
                None
            });
            let overlay = journal
                .as_ref()
                .filter(|(_, phase)| *phase == Phase::Prepared)
                .map(|(journal, _)| journal.overlay())
                .unwrap_or_default();
            let (catalog, warnings) = load::catalog(&self.project, &overlay, &load);
            if had_lock_file || !files::exists(&self.lock_path()) {
                if let Some((journal, phase)) = journal {
                    let outcome =
                        if phase == Phase::Prepared { "roll it back" } else { "finish it" };
                    self.warn(format!("`{}` was interrupted or is still running; the next command that writes will {outcome}", journal.set.what));
                }
                warnings.into_iter().for_each(|warning| self.warn(warning));
                self.noticed().overlay = overlay;
                return Ok(catalog);
            }
        }
    }

    /// Reads the store. A bad file gets a warning and hides no other.
    pub fn load(&self, scope: Scope) -> Result<Catalog> {
        let mut catalog = self.load_quietly(scope)?;
        if scope == Scope::Recent && catalog.latest().is_none() {
            catalog = self.load_quietly(Scope::All)?;
        }
        self.warn_of(&Flaws::of(&catalog));
        Ok(catalog)
    }

    pub fn warn_of(&self, flaws: &Flaws) {
        for (path, flaw) in &flaws.first {
            self.warn(format!("{}:{}: {}", self.shown_in_store(path), flaw.line, flaw.message));
        }
        if flaws.more > 0 {
            self.warn(format!("{} more files have flaws; `handoff check` lists them", flaws.more));
        }
    }

    pub fn ledger<'a>(&self, catalog: &'a Catalog) -> Ledger<'a> {
        Ledger::new(catalog, self.settings().brief.stale_after)
    }

    /// The handoff that leads on the current branch.
    pub fn lead<'a>(&self, catalog: &'a Catalog) -> Option<&'a StoreFile> {
        catalog.leading(self.side_branch().as_deref())
    }

    /// The handoff or results that reminders count from.
    pub fn last_report<'a>(&self, catalog: &'a Catalog) -> Option<&'a StoreFile> {
        catalog.last_report(self.side_branch().as_deref())
    }

    /// The bytes of a file that was loaded.
    pub fn bytes(&self, file: &StoreFile) -> Result<Vec<u8>> {
        let path = self.project.path(&file.path);
        // The load has refused every link that leads out, so only a refused file needs a second look.
        let refused = file.doc.has_flaw(FlawKind::Unreadable);
        if refused
            && self.project.only_file.is_none()
            && files::is_link(&path)
            && !self.project.holds(&path)
        {
            return Code::Invalid.fail(format!(
                "{} is a link that leads out of the project, and is not followed",
                self.shown(&path)
            ));
        }
        self.bytes_at(&file.path)
    }

    /// Whether the last load read through a change that is not finished.
    pub fn sees_unfinished_change(&self) -> bool {
        !self.noticed().overlay.is_empty()
    }

    /// The records alone, for a caller that must not read the archive.
    pub fn records(&self) -> Vec<StoreFile> {
        let roles = document::Roles::new(&self.settings().headings);
        let record = |file: scan::Listed| {
            let doc = document::parse(&file.path, &self.bytes_at(&file.path).ok()?, &roles);
            let record = load::handoff(file.path, file.kind, doc, self.now());
            Some(StoreFile { label: record.doc.meta.action?.to_string(), ..record })
        };
        let files = scan::under(&self.project, crate::model::name::LEDGER_FOLDER).into_iter();
        files.filter(|file| file.stamp.is_ok()).filter_map(record).collect()
    }

    /// The bytes of a file that a load has accepted, by its path in the store.
    pub fn bytes_at(&self, in_store: &str) -> Result<Vec<u8>> {
        let path = self.project.path(in_store);
        let overlay = self
            .noticed()
            .overlay
            .get(&path)
            .cloned()
            .map(|before| Overlay::from([(path.clone(), before)]));
        load::bytes(&self.project, &overlay.unwrap_or_default(), in_store).doing("read", &path)
    }

    /// Its text; for a session of a rolling file, with the other sessions' lines emptied.
    pub fn text(&self, file: &StoreFile) -> Result<String> {
        let text = encoding::text_of(&self.bytes(file)?);
        Ok(file.doc.extent.as_ref().map_or_else(|| text.clone(), |extent| extent.of(&text)))
    }

    /// Its text without expected answers or secrets, each line keeping its number.
    pub fn quotable(&self, file: &StoreFile) -> Result<String> {
        Ok(secrets::mask_in_place(&document::readable(&self.text(file)?)).into_owned())
    }

    /// A file's body as derived text may quote it: no front-matter, expected answers or secrets.
    pub fn body(&self, file: &StoreFile) -> Result<String> {
        Ok(clean::single_blank_lines(front_matter::body(&self.quotable(file)?).trim()))
    }
}
