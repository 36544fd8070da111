//! Checks against real handoffs and transcripts, which are not part of the repository.
//!
//! `HANDOFF_SAMPLES` names the folder that holds `corpus/` and `transcripts/`.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;

mod formatters;
mod items;
mod relevance;
mod search;
mod stores;
mod transcripts;

use std::path::PathBuf;

fn samples(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HANDOFF_SAMPLES").expect("set HANDOFF_SAMPLES")).join(path)
}

/// The folder of each project in the corpus.
fn projects() -> Vec<PathBuf> {
    let folders = std::fs::read_dir(samples("corpus")).unwrap().map(|entry| entry.unwrap().path());
    let mut projects: Vec<PathBuf> =
        folders.filter(|path| path.is_dir() && !path.ends_with("licenses")).collect();
    projects.sort();
    assert!(!projects.is_empty());
    projects
}

/// A sandbox whose store is a copy of `project`.
fn copy_of(project: &std::path::Path) -> common::Sandbox {
    let s = common::Sandbox::new();
    common::copy(project, &s.root.join("handoffs"));
    s
}
