//! The board as one file with no script: each page is a section, shown while a link targets it.

use super::pages::Pages;
use crate::model::Result;
use crate::ops::board::address::{Address, View};
use crate::ops::board::snapshot::{self, Snapshot};
use crate::workspace::Workspace;
use minijinja::{Value, context};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The pages that links have led to so far, in that order.
#[derive(Default)]
struct Linked {
    pages: Vec<Address>,
    numbers: HashMap<Address, usize>,
    counts: HashMap<View, usize>,
    /// The paths of files with several sessions, where the line picks one.
    rolling: Vec<String>,
}

/// Every file is exported. These pages grow with the items, and each costs a pass over all of them.
fn most(view: View) -> usize {
    match view {
        View::Item => 2000,
        View::Review | View::Now => 25,
        _ => usize::MAX,
    }
}

impl Linked {
    fn link(&mut self, address: &Address) -> String {
        let mut address = address.clone();
        address.params.line.take_if(|_| !self.rolling.contains(&address.params.q));
        let count = self.counts.entry(address.view).or_default();
        if !self.numbers.contains_key(&address) && *count < most(address.view) {
            *count += 1;
            self.numbers.insert(address.clone(), self.pages.len());
            self.pages.push(address.clone());
        }
        self.numbers.get(&address).map_or("#left-out".to_owned(), |number| format!("#p{number}"))
    }
}

fn locked(linked: &Mutex<Linked>) -> MutexGuard<'_, Linked> {
    linked.lock().unwrap_or_else(PoisonError::into_inner)
}

fn whole(store: &Snapshot) -> Result<String> {
    let linked =
        Arc::new(Mutex::new(Linked { rolling: store.rolling_paths(), ..Linked::default() }));
    for view in [View::Now, View::History, View::Review, View::Plans] {
        locked(&linked).link(&Address::new(view, ""));
    }
    let own = linked.clone();
    let pages = Pages::new(Arc::new(move |address, _| locked(&own).link(address)), None)?;
    let page_at = |number: usize| locked(&linked).pages.get(number).cloned();
    let mut sections: Vec<Value> = Vec::new();
    while let Some(address) = page_at(sections.len()) {
        let content = pages.content(store, &address).or_else(|error| pages.failure(&error))?;
        sections.push(context! { view => address.view.name(), content });
    }
    let time = store.ws.now().strftime("%Y-%m-%d %H:%M UTC").to_string();
    pages.fill("export.html", context! { name => store.name(), time, sections })
}

pub fn html(ws: &Workspace) -> Result<String> {
    snapshot::with(ws, |store| {
        store.warnings.iter().for_each(|warning| ws.warn(warning));
        whole(store)
    })?
}
