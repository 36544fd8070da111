//! Reads a transcript, and turns it into facts.

use super::Workspace;
use crate::domain::{rules::Facts, session::Session, session::account::Account};
use crate::io::transcript::{Cursor, Format};
use crate::model::{Result, StoreFile};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A transcript as far as it has been read. Hooks keep one between calls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measured {
    path: PathBuf,
    #[serde(rename = "progress")]
    cursor: Cursor,
    pub session: Session,
}

/// What `--json` says of a transcript.
#[derive(Clone, Serialize)]
pub struct TranscriptView {
    format: Option<Format>,
    records: usize,
    pub skipped: usize,
    total_exchanges: usize,
    total_tokens: Option<u64>,
}

impl Measured {
    pub fn read(ws: &Workspace, path: &Path) -> Result<Self> {
        let mut measured = Self::default();
        measured.catch_up(ws, path)?;
        Ok(measured)
    }

    /// Reads only what was added since the last time, if the file is the same one.
    pub fn catch_up(&mut self, ws: &Workspace, path: &Path) -> Result<()> {
        let path = ws.typed(path);
        if self.path != path || !self.cursor.can_resume(&path) {
            *self = Self { path, ..Self::default() };
        }
        self.cursor.read(&self.path, &mut |event| {
            (ws.context.progress)(format_args!(
                "Reading the transcript: {} exchanges",
                self.session.exchanges
            ));
            self.session.apply(event);
        })
    }

    fn since(&self, latest: Option<&StoreFile>) -> usize {
        // An undated handoff is older than any prompt, but may still be marked in the transcript.
        self.session.exchanges_since(
            latest.map(|latest| latest.time.map(|time| time.timestamp()).unwrap_or_default()),
        )
    }

    /// `stated`, with what it leaves unknown filled in.
    pub fn facts(&self, stated: Facts, latest: Option<&StoreFile>, task: Option<&str>) -> Facts {
        let (session, since) = (&self.session, self.since(latest));
        let relevance = session.topics.relevance(task).filter(|_| stated.irrelevant.is_none());
        Facts {
            exchanges: stated.exchanges.or(Some(since as u32)),
            debug_exchanges: stated
                .debug_exchanges
                .or(Some(session.debug_exchanges().min(since) as u32)),
            irrelevant: stated.irrelevant.or(relevance.map(|shares| shares.hardly)),
            relevance_estimate: relevance,
            context_tokens: session.context_tokens,
            context_window: stated.context_window.or(session.context_window),
            ..stated
        }
    }

    /// What happened since `latest`. `root` is the project's.
    pub fn account<'a>(&'a self, latest: Option<&StoreFile>, root: &'a Path) -> Account<'a> {
        Account::new(&self.session, self.since(latest), root.to_str().unwrap_or_default())
    }

    pub fn view(&self) -> TranscriptView {
        let Cursor { format, records, skipped, .. } = self.cursor;
        TranscriptView {
            format,
            records,
            skipped,
            total_exchanges: self.session.exchanges,
            total_tokens: Account::new(&self.session, 0, "").spent().0,
        }
    }
}
