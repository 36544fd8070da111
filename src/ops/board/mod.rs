//! What the board shows. It keeps one reading of the store for as long as no file changes.

pub mod address;
mod files;
mod history;
mod now;
mod plans;
mod review;
pub mod snapshot;

use crate::io::store::export;
use crate::model::{Code, Result};
use crate::ops::report::Report;
use crate::workspace::Workspace;
use address::{Address, View};
use serde::{Serialize, Serializer};
use snapshot::{Links, Snapshot};
use std::path::Path;

/// What a page shows, for its template.
pub fn content<S: Serializer>(
    store: &Snapshot,
    address: &Address,
    links: Links,
    out: S,
) -> Result<S::Ok> {
    let params = &address.params;
    let written = match address.view {
        View::Now => now::page(store, params, links)?.serialize(out),
        View::History => history::timeline(store, params).serialize(out),
        View::Search => history::search(store, params)?.serialize(out),
        View::File => files::file(store, params, links)?.serialize(out),
        View::Item => files::item(store, params)?.serialize(out),
        View::Review => review::page(store, params)?.serialize(out),
        View::Plans => plans::list(store, params).serialize(out),
        View::Plan => plans::plan(store, params, links)?.serialize(out),
        View::Chains => plans::chains(store, params).serialize(out),
        View::Chain => plans::chain(store, params)?.serialize(out),
    };
    written.map_err(|error| Code::Invalid.error(error.to_string()))
}

/// Where the board is served.
#[derive(Serialize)]
pub struct Serving {
    pub url: String,
    pub port: u16,
}

impl Serving {
    /// Shows the board in the user's browser, if there is one. The address was printed anyway.
    pub fn open(&self, browser: Option<&Path>) {
        crate::io::browser::open(browser, &self.url);
    }
}

impl Report for Serving {
    fn text(&self) -> String {
        format!("{}\n", self.url)
    }

    fn advice(&self) -> String {
        "Whoever has this address can read and change the store. Ctrl-C stops the board.\n"
            .to_owned()
    }
}

#[derive(Serialize)]
pub struct Exported {
    file: String,
    dry_run: bool,
}

/// Saves `html`. Only a file that opens as it does, and so is an earlier export, is replaced.
pub fn export(ws: &Workspace, path: &Path, html: &str) -> Result<Exported> {
    let (file, dry_run) = (ws.typed(path), ws.context.origin.dry_run);
    let opening = html.split("<title>").next().unwrap_or(html);
    if !export::is_free(&file, opening.as_bytes()) {
        let cause = format!("{} exists, and is no board that was exported", path.display());
        return Code::Conflict.hinted(cause, "name another file");
    }
    if !dry_run {
        export::save(&file, html.as_bytes())?;
    }
    Ok(Exported { file: ws.shown(&file), dry_run })
}

impl Report for Exported {
    fn text(&self) -> String {
        format!("{}{}\n", if self.dry_run { "Would write " } else { "" }, self.file)
    }
}
