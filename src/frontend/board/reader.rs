//! Answers requests for pages, one at a time, from a reading of the store that it keeps current.

use super::pages::Pages;
use crate::model::{Code, Result};
use crate::ops::board::address::Address;
use crate::ops::board::snapshot::{self, Snapshot};
use crate::workspace::Workspace;
use minijinja::context;
use std::sync::mpsc::Receiver;
use tokio::sync::oneshot;

pub enum Wanted {
    /// With the nonce that its script must carry.
    Page(Address, String),
    /// A text that changes whenever the store does.
    Version,
}

pub struct Job {
    pub wanted: Wanted,
    /// The text, and the kind of failure that it tells of.
    pub reply: oneshot::Sender<(Option<Code>, String)>,
}

fn page(
    pages: &Pages,
    store: Result<&Snapshot>,
    address: &Address,
    nonce: &str,
) -> Result<(Option<Code>, String)> {
    let frame =
        store.as_ref().ok().map(|store| (store.name(), store.version(), store.warnings.clone()));
    let (name, version, warnings) = frame.unwrap_or_default();
    let (failure, content) = match store.and_then(|store| pages.content(store, address)) {
        Ok(content) => (None, content),
        Err(error) => (Some(error.code), pages.failure(&error)?),
    };
    let (view, q) = (address.view.name(), address.params.q.as_str());
    Ok((
        failure,
        pages.fill("frame.html", context! { name, version, warnings, content, view, q, nonce })?,
    ))
}

fn answer(pages: &Pages, store: Result<&Snapshot>, job: Job) {
    let reply = match &job.wanted {
        Wanted::Version => Ok((None, store.map(Snapshot::version).unwrap_or_default())),
        Wanted::Page(address, nonce) => page(pages, store, address, nonce),
    };
    // The browser may have gone on to another page.
    drop(job.reply.send(reply.unwrap_or_else(|error| (Some(error.code), error.to_string()))));
}

/// Runs until nobody can send a job any more.
pub fn run(ws: &Workspace, pages: &Pages, jobs: &Receiver<Job>) {
    let mut waiting = None;
    loop {
        let served = snapshot::with(ws, |store| {
            waiting.take().into_iter().for_each(|job| answer(pages, Ok(store), job));
            for job in jobs {
                if !store.is_current() {
                    return Some(job);
                }
                answer(pages, Ok(store), job);
            }
            None
        });
        // A store that cannot be read now is tried again for the next request.
        waiting = served.unwrap_or_else(|error| {
            waiting
                .take()
                .into_iter()
                .zip([error])
                .for_each(|(job, error)| answer(pages, Err(error), job));
            jobs.recv().ok()
        });
        if waiting.is_none() {
            return;
        }
    }
}
