//! Tests of the real programs, with real git and real files.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../common/mod.rs"]
mod common;

mod agent_dialects;
mod agent_hooks;
mod agent_install;
mod board;
mod board_guards;
mod brief;
#[cfg(debug_assertions)]
mod cache;
mod check;
mod command_line;
#[cfg(debug_assertions)]
mod commands;
mod compatibility;
mod concurrency;
mod confirmed;
#[cfg(all(unix, debug_assertions))]
mod crashes;
mod delegation;
mod encodings;
mod examples;
mod files;
mod formatting;
mod git_hooks;
mod in_place;
mod inert;
mod layers;
mod leading;
mod ledger;
#[cfg(unix)]
mod limits;
mod log;
mod manual;
mod mcp;
#[cfg(debug_assertions)]
mod merges;
mod milestones;
#[cfg(debug_assertions)]
mod notes;
mod numbers;
mod outcomes;
mod parsing;
mod plans;
mod properties;
#[cfg(debug_assertions)]
mod recall;
mod repositories;
#[cfg(debug_assertions)]
mod review;
mod rules;
mod rules_files;
#[cfg(all(target_os = "linux", debug_assertions))]
mod sandboxed;
mod search;
mod secrets;
mod since;
#[cfg(debug_assertions)]
mod trails;
mod transcripts;
mod views;
#[cfg(unix)]
mod watcher;
#[cfg(all(unix, debug_assertions))]
mod ways_out;
#[cfg(debug_assertions)]
mod whole_briefs;
mod work;
