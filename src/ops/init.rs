//! `init`: makes the store.

use super::report::{Applied, Report};
use super::workspace::Workspace;
use crate::document::template::{Template, Templates};
use crate::model::change::{Change, ChangeSet};
use crate::model::error::Result;
use crate::store::files;
use serde::Serialize;

#[derive(Serialize)]
pub struct Initialised {
    #[serde(flatten)]
    applied: Applied,
}

pub fn run(ws: &Workspace) -> Result<Initialised> {
    let writer = ws.writer()?;
    let mut changes = Vec::new();
    // Git keeps no empty folder, and an existing store is left as its owners have it.
    if files::names(&ws.project.real_store).is_empty() {
        changes.push(Change::create(
            ws.project.path("README.md"),
            Templates::default().render(Template::STORE_README, &[])?,
        ));
    }
    Ok(Initialised { applied: writer.apply(ChangeSet::new("handoff init", changes))? })
}

impl Report for Initialised {
    fn text(&self) -> String {
        self.applied.lines()
    }
}
