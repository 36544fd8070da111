//! One file for each operation: load, decide, apply. Every front door calls these.

pub mod check;
mod check_fix;
mod check_hooks;
pub mod consolidate;
pub mod due;
mod edits;
pub mod failures;
pub mod git_hook;
pub mod init;
pub mod install;
mod install_git;
pub mod items;
pub mod list;
pub mod milestone_create;
pub mod milestone_undo;
pub mod milestone_view;
pub mod new;
mod numbers;
pub mod record;
mod relocate;
pub mod report;
pub mod resume;
pub mod show;
pub mod status;
pub mod survey;
pub mod workspace;
