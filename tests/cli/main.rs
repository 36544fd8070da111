//! Tests of the real programs, with real git and real files.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;

mod brief;
mod command_line;
mod examples;
mod files;
mod git_hooks;
mod ledger;
mod milestones;
mod numbers;
mod parsing;
mod rules;
mod rules_files;
#[cfg(unix)]
mod watcher;
