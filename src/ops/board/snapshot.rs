//! One reading of the store, which many pages share.

use super::address::{Address, View};
use crate::document::markdown::links;
use crate::domain::chain::Tasks;
use crate::domain::ledger::{Entry, Ledger, trend::Point};
use crate::domain::source::html::{self, Target};
use crate::domain::source::wiki;
use crate::io::store::{scan::Stamp, version};
use crate::model::{Catalog, Result, StoreFile};
use crate::ops::{review::Queues, watch};
use crate::text::paths;
use crate::workspace::{Scope, Workspace};
use rustc_hash::FxBuildHasher;
use std::cell::OnceCell;
use std::hash::BuildHasher;

/// Gives the URL of a page, and of an element on it.
pub type Links<'a> = &'a dyn Fn(&Address, &str) -> String;

pub struct Snapshot<'a> {
    pub ws: &'a Workspace,
    /// What was wrong with the store's files.
    pub warnings: Vec<String>,
    pub(super) catalog: &'a Catalog,
    pub(super) ledger: &'a Ledger<'a>,
    pub(super) tasks: Tasks<'a>,
    pub(super) open: OnceCell<Vec<&'a Entry<'a>>>,
    pub(super) queues: OnceCell<Queues<'a>>,
    pub(super) trend: OnceCell<Vec<Point>>,
    version: u64,
}

fn sum<T: std::hash::Hash>(all: impl Iterator<Item = T>) -> u64 {
    all.map(|one| FxBuildHasher.hash_one(one)).fold(0, u64::wrapping_add)
}

/// Changes with any file of the store, the settings or git's HEAD.
fn store_version(ws: &Workspace) -> u64 {
    let (files, outside) = (version::list(&ws.project, Scope::All), watch::outside_files(ws));
    sum(files.iter().map(|file| (&file.path, file.stamp)))
        ^ sum(outside.iter().map(|path| (path, Stamp::at(path))))
}

/// Reads the store under today's settings, and lends the reading to `work`.
pub fn with<T>(ws: &Workspace, work: impl FnOnce(&Snapshot) -> T) -> Result<T> {
    let ws = &ws.reopen()?;
    // Taken first, so that a change during the load shows as one.
    let version = store_version(ws);
    let catalog = &ws.load(Scope::All)?;
    let ledger = ws.ledger(catalog);
    Ok(work(&Snapshot {
        ws,
        warnings: ws.take_warnings(),
        catalog,
        ledger: &ledger,
        tasks: Tasks::new(catalog),
        open: OnceCell::new(),
        queues: OnceCell::new(),
        trend: OnceCell::new(),
        version,
    }))
}

impl<'a> Snapshot<'a> {
    pub fn version(&self) -> String {
        format!("{:x}", self.version)
    }

    pub fn is_current(&self) -> bool {
        self.version == store_version(self.ws)
    }

    /// The project's name.
    pub fn name(&self) -> String {
        self.ws.project.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The files that hold several sessions.
    pub fn rolling_paths(&self) -> Vec<String> {
        let sessions = self.catalog.handoffs.iter().filter(|file| file.doc.extent.is_some());
        sessions.map(|file| file.path.clone()).collect()
    }

    pub(super) fn open(&self) -> &[&'a Entry<'a>] {
        self.open.get_or_init(|| self.ledger.open(self.ws.lead(self.catalog)))
    }

    /// The file at `path`; of a rolling file, the session that holds `line`, or else the newest.
    pub(super) fn file(&self, path: &str, line: Option<u32>) -> Option<&'a StoreFile> {
        let holds = |file: &StoreFile| {
            file.doc.extent.as_ref().zip(line).is_some_and(|(own, line)| own.holds(line))
        };
        self.catalog
            .files()
            .filter(|file| file.path == path)
            .min_by_key(|file| (!holds(file), file.age))
    }

    /// `text` as HTML, with links to what the store holds. It stands at `path`.
    pub(super) fn html(&self, text: &str, path: &str, marked: Option<u32>, links: Links) -> String {
        let to_file =
            |file: &StoreFile, place: &str| links(&Address::new(View::File, &file.path), place);
        html::render(text, marked, &|target| match target {
            Target::Item(id) => {
                self.ledger.get(id).map(|_| links(&Address::new(View::Item, id.as_str()), ""))
            }
            Target::Wiki(name) => {
                let (name, _) = links::split(name);
                let is_named = |file: &&StoreFile| {
                    wiki::folder_before(paths::file_name(name), &file.path).is_some()
                };
                self.catalog.files().find(is_named).map(|file| to_file(file, ""))
            }
            Target::Link(target) => {
                let (own, fragment) = links::split(target);
                let place = fragment.strip_prefix('#').map_or(String::new(), |heading| {
                    html::anchor(&percent_encoding::percent_decode_str(heading).decode_utf8_lossy())
                });
                let linked = match own {
                    "" => path.to_owned(),
                    _ => links::resolve(paths::parent(path), target)?,
                };
                // Writers also give paths from the project's root.
                let from_root = || self.ws.in_store(&self.ws.project.root.join(own));
                let file = self.file(&linked, None).or_else(|| self.file(&from_root(), None));
                file.map(|file| to_file(file, &place))
            }
        })
    }
}
