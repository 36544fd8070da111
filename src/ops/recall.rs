//! `recall`: the passages that bear on a task or a file.

use super::report::Report;
use crate::domain::recall::{self, Recalled, find::Bar};
use crate::model::{Code, Result};
use crate::text::paths;
use crate::workspace::{Workspace, briefing, recalling};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub text: String,
    pub files: Vec<PathBuf>,
    pub budget: Option<usize>,
}

#[derive(Serialize)]
pub struct Passages {
    passages: Vec<Recalled>,
    text: String,
}

pub fn run(ws: &Workspace, request: &Request) -> Result<Passages> {
    if request.text.trim().is_empty() && request.files.is_empty() {
        return Code::Usage.fail("give a task, a file or both");
    }
    let budget = briefing::budget(ws, request.budget.or(Some(recalling::BUDGET)))?;
    // A path that names nothing from here is taken as it is: handoffs write them from the root.
    let from_root = |path: &PathBuf| {
        let here = ws.in_project(path).filter(|own| path.is_absolute() || ws.has_file(own));
        here.unwrap_or_else(|| paths::join("", &paths::slashed(path).replace('\\', "/")))
    };
    let files: Vec<String> = request.files.iter().map(from_root).collect();
    let passages = ws.recall((&request.text, &files), Bar::Asked, budget, &|_| true)?;
    Ok(Passages { text: recall::text(&passages), passages })
}

impl Report for Passages {
    fn text(&self) -> String {
        self.text.clone()
    }
}
