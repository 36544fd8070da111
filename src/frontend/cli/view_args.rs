//! The arguments of `search`, `board`, `generate` and `activity`.

use super::input::one_of;
use crate::domain::views::ViewKind;
use crate::ops::search::Sought;
use clap::{Args, Subcommand, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct Search {
    /// Words, a question, a path or an identifier
    #[arg(required = true)]
    pub text: Vec<String>,
    /// Only a handoff, milestone, plan, session, task, builder or results; or items of a kind. Takes a list
    #[arg(long, value_delimiter = ',')]
    pub kind: Vec<Sought>,
    /// Only what is newer than a date (2026-03-04) or a span (12h, 7d, 2w)
    #[arg(long, value_name = "WHEN")]
    pub since: Option<String>,
    /// The most hits to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub limit: usize,
}

#[derive(Args)]
pub struct Board {
    /// The port on 127.0.0.1; any free one if left out
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
    /// Write one read-only HTML file instead
    #[arg(long, value_name = "FILE", conflicts_with = "port")]
    pub out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Markdown,
    Json,
}

#[derive(Args)]
pub struct Generate {
    /// The view to make; session, unless --task-id or --role is given
    #[arg(long = "type", value_name = "TYPE", value_parser = one_of::<ViewKind>(ViewKind::NAMES))]
    pub kind: Option<ViewKind>,
    /// How far back counts as recent
    #[arg(long, value_name = "N", default_value_t = 24)]
    pub hours: u32,
    /// A handoff's REF, an item's id, a `task:` label, or an entry such as NEXT_STEPS:1
    #[arg(long, value_name = "ID", conflicts_with = "role")]
    pub task_id: Option<String>,
    /// planner, builder, reviewer, orchestrator, or a role from the settings
    #[arg(long)]
    pub role: Option<String>,
    /// Markdown unless the type is system-state
    #[arg(long)]
    pub format: Option<Format>,
    /// The most tokens to use
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<usize>,
    /// More activity, as JSON lines; `-` reads stdin
    #[arg(long, value_name = "FILE")]
    pub activity: Option<PathBuf>,
    /// Save it in this folder, and print its path
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Activity {
    /// Only the last so many hours
    #[arg(long, value_name = "N")]
    pub hours: Option<u32>,
    /// The most records to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub limit: usize,
    #[command(subcommand)]
    pub command: Option<ActivityCommand>,
}

#[derive(Subcommand)]
pub enum ActivityCommand {
    /// Add records from another tool: JSON lines, or one from flags
    #[command(
        after_help = "Examples:\n  handoff activity add --tool deploy --status error --detail \"no such host\"\n  handoff activity add records.jsonl"
    )]
    Add(AddActivity),
}

#[derive(Args)]
pub struct AddActivity {
    /// JSON lines; stdin if left out
    #[arg(conflicts_with = "tool")]
    pub file: Option<PathBuf>,
    /// What ran
    #[arg(long)]
    pub tool: Option<String>,
    /// How it went; ok if left out
    #[arg(long, requires = "tool")]
    pub status: Option<String>,
    /// The task that it was for
    #[arg(long, requires = "tool")]
    pub task: Option<String>,
    /// Anything more
    #[arg(long, requires = "tool", allow_hyphen_values = true)]
    pub detail: Option<String>,
    /// A rule that it broke; may be repeated
    #[arg(long, requires = "tool")]
    pub violation: Vec<String>,
}
