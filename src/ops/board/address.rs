//! Names the pages of the board, and cuts long lists into pages.

use crate::model::item::named_enum;
use serde::{Deserialize, Serialize};

named_enum! {
    /// A kind of page. Each has a template of this name.
    View {
        Now = "now",
        History = "history",
        Search = "search",
        File = "file",
        Item = "item",
        Review = "review",
        Plans = "plans",
        Plan = "plan",
        Chains = "chains",
        Chain = "chain",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Params {
    /// What the page is of: a path, an id, a slug or the words to search for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub q: String,
    /// From 1.
    pub page: Option<usize>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Address {
    pub view: View,
    #[serde(flatten)]
    pub params: Params,
}

impl Address {
    pub fn new(view: View, q: &str) -> Self {
        Self { view, params: Params { q: q.to_owned(), ..Params::default() } }
    }
}

/// One page of a list.
#[derive(Serialize)]
pub struct Paged<T> {
    pub rows: Vec<T>,
    pub page: usize,
    pub pages: usize,
    pub total: usize,
}

impl<T> Paged<T> {
    /// A page past the end gives the last: a list shrinks as it is answered.
    pub fn of(mut all: Vec<T>, page: Option<usize>, size: usize) -> Self {
        let (total, pages) = (all.len(), all.len().div_ceil(size).max(1));
        let page = page.unwrap_or(1).clamp(1, pages);
        all.truncate(page * size);
        Self { rows: all.split_off((page - 1) * size), page, pages, total }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Paged<U> {
        let Self { rows, page, pages, total } = self;
        Paged { rows: rows.into_iter().map(change).collect(), page, pages, total }
    }
}
