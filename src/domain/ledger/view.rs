//! An entry as programs see it.

use super::Entry;
use crate::model::{ItemKind, Priority, State};
use serde::Serialize;

/// An item as `--json` shows it.
#[derive(Clone, Serialize)]
pub struct ItemView {
    pub id: String,
    pub kind: ItemKind,
    pub state: State,
    pub confirmed: bool,
    pub stale: bool,
    pub text: String,
    pub path: String,
    pub line: u32,
    pub priority: Priority,
    pub pinned: bool,
    /// A REF for its handoff.
    pub source: String,
}

impl From<&Entry<'_>> for ItemView {
    fn from(entry: &Entry) -> Self {
        let Entry { item, source, state, confirmed, stale, pinned, .. } = *entry;
        Self {
            id: item.id.to_string(),
            kind: item.kind,
            state,
            confirmed,
            stale,
            text: item.full(),
            path: source.path.clone(),
            line: item.line,
            priority: item.priority,
            pinned,
            source: source.label.clone(),
        }
    }
}
