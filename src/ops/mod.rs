//! One file for each operation: load, decide, apply. Every front end calls these.

pub mod activity;
pub mod board;
pub mod check;
pub mod delegate;
pub mod due;
pub mod generate;
pub mod hooks;
pub mod install;
pub mod items;
pub mod list;
pub mod log;
pub mod milestone;
pub mod new;
pub mod note;
pub mod plan;
pub mod recall;
pub mod record;
pub mod report;
pub mod resume;
pub mod review;
pub mod search;
pub mod show;
pub mod status;
pub mod watch;
