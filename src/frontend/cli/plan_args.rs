//! The arguments of `plan`.

use clap::{Args, Subcommand};
use std::path::PathBuf;

fn version(text: &str) -> Result<u32, &'static str> {
    text.trim_start_matches(['v', 'V']).parse().map_err(|_| "give a version such as 2 or v2")
}

#[derive(Args)]
pub struct Named {
    /// The plan, as `plan list` names it
    pub slug: String,
}

#[derive(Args)]
pub struct WithFeedback {
    /// The plan, as `plan list` names it
    pub slug: String,
    /// What is wrong; the next planning prompt includes it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub feedback: String,
}

#[derive(Subcommand)]
pub enum PlanCommand {
    /// Start a plan from the template, and print the path of its draft
    #[command(after_help = "Example:\n  handoff plan new \"Rate limits\"")]
    New {
        /// A few words on what it is for
        title: String,
    },
    /// Check a plan, and store it as a new version for review
    #[command(after_help = "Example:\n  handoff plan submit plan.md --plan rate-limits")]
    Submit {
        /// The plan in Markdown; `-` reads stdin
        file: PathBuf,
        /// The plan that it is a version of; by default its title decides
        #[arg(long, value_name = "SLUG")]
        plan: Option<String>,
    },
    /// List the plans and their states
    #[command(after_help = "Example:\n  handoff plan list")]
    List,
    /// Print the reviewer's view: criteria, changes and timeline
    #[command(after_help = "Example:\n  handoff plan show rate-limits")]
    Show(Named),
    /// Compare two versions, by default the last two
    #[command(after_help = "Example:\n  handoff plan diff rate-limits 1 3")]
    Diff {
        /// The plan, as `plan list` names it
        slug: String,
        /// The older version
        #[arg(value_parser = version)]
        a: Option<u32>,
        /// The newer version
        #[arg(value_parser = version)]
        b: Option<u32>,
    },
    /// Approve the current version, and create the task that implements it
    #[command(after_help = "Example:\n  handoff plan approve rate-limits")]
    Approve {
        /// The plan, as `plan list` names it
        slug: String,
        /// Stop at `approved`, and create no task
        #[arg(long)]
        manual: bool,
    },
    /// Create the task for a plan that was approved with --manual
    #[command(after_help = "Example:\n  handoff plan start rate-limits")]
    Start(Named),
    /// Return a submitted plan to planning
    #[command(
        after_help = "Example:\n  handoff plan revise rate-limits --feedback \"Cover bursts too\""
    )]
    Revise(WithFeedback),
    /// End a plan
    #[command(
        after_help = "Example:\n  handoff plan reject rate-limits --feedback \"The proxy does this\""
    )]
    Reject(WithFeedback),
    /// Return an approved or finished plan to planning, and withdraw any pending task
    #[command(
        after_help = "Example:\n  handoff plan rollback rate-limits --feedback \"Redis is not available\""
    )]
    Rollback(WithFeedback),
    /// Print the prompt for a planning agent, with any feedback to answer
    #[command(after_help = "Example:\n  handoff plan prompt rate-limits")]
    Prompt(Named),
}
