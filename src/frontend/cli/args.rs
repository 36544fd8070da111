//! The command line. Help, completions, the man page and the reference all come from here.

use super::{input::one_of, view_args};
use crate::domain::agents::Target;
use crate::model::{Completes, ItemKind, Kind};
use clap::{Args, Parser, Subcommand};
use std::{path::PathBuf, time::Duration};

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.trim().parse().map(|percent: f64| percent / 100.0));
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, such as 0.3, or a percentage such as 30%")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=1e8).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds")
}

/// Keeps a project's working memory between LLM coding sessions.
#[derive(Parser)]
#[command(
    name = "handoff",
    version,
    max_term_width = 100,
    after_help = "Example:\n  handoff init\n  handoff new \"Rate limits\"\n  handoff resume\n\nWith no command, it prints where things stand."
)]
pub struct Handoff {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Option<Command>,
}

/// Closes handoffs into milestones; the same as `handoff milestone`.
#[derive(Parser)]
#[command(
    name = "milestone",
    version,
    max_term_width = 100,
    after_help = "Example:\n  milestone create \"Login and sessions\""
)]
pub struct Milestone {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: MilestoneCommand,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// The store's folder, or one file to read (or set HANDOFF_DIR)
    #[arg(long, global = true, value_name = "PATH")]
    pub dir: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Show what would change, and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up the store, the git hooks and the agent's rules
    #[command(after_help = "Example:\n  handoff init")]
    Init {
        /// Keep the store and the rules out of git
        #[arg(long)]
        private: bool,
        /// Install no git hooks
        #[arg(long)]
        no_hooks: bool,
    },
    /// Write the next numbered handoff and print its path
    #[command(
        after_help = "Examples:\n  handoff new \"Rate limits\"\n  handoff new \"Rate limits\" --body-file notes.md --closes k7f3a4qd"
    )]
    New(Box<New>),
    /// Print the brief that a fresh session starts from
    #[command(after_help = "Example:\n  handoff resume --budget 1000 --for \"rate limits\"")]
    Resume {
        /// The most tokens to use (2000 unless the settings say otherwise)
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
        /// Print every milestone's summaries and every active handoff, with no budget
        #[arg(long, conflicts_with = "budget")]
        full: bool,
        /// Rank decisions, dead ends and lessons by their bearing on this task
        #[arg(long = "for", value_name = "TEXT", conflicts_with = "full")]
        focus: Option<String>,
    },
    /// List the active handoffs, oldest first
    #[command(after_help = "Example:\n  handoff list --all")]
    List {
        /// Include archived handoffs
        #[arg(long)]
        all: bool,
    },
    /// Print one handoff, or the story of an item
    #[command(after_help = "Examples:\n  handoff show latest\n  handoff show m2/3")]
    Show {
        /// A number, id, path, part of a name, `latest`, `m2/3`, or an item's id
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Search handoffs, milestones and plans, best match first
    #[command(after_help = "Example:\n  handoff search \"why cookies\" --since 2w")]
    Search(view_args::Search),
    /// Print what was delivered, decided, reversed and left, as Markdown to paste
    #[command(after_help = "Examples:\n  handoff log --since main\n  handoff log --since 12")]
    Log {
        /// A handoff, branch, tag or commit; without it, a side branch's own work, or else everything
        #[arg(long, value_name = "REF|REVISION")]
        since: Option<String>,
    },
    /// Browse the history, review old work and approve plans in a browser
    #[command(after_help = "Examples:\n  handoff board\n  handoff board --out board.html")]
    Board(view_args::Board),
    /// Make a view for a session, a task or a role, or of the system's state
    #[command(
        after_help = "Examples:\n  handoff generate --hours 48\n  handoff generate --type role --role reviewer"
    )]
    Generate(view_args::Generate),
    /// Show what tools have done lately, or add to that
    #[command(after_help = "Example:\n  handoff activity --hours 2")]
    Activity(view_args::Activity),
    /// List open steps and blockers, most urgent first
    #[command(after_help = "Example:\n  handoff items --kind decision,dead-end")]
    Items {
        /// Include every kind, and closed items
        #[arg(long)]
        all: bool,
        /// List these kinds instead
        #[arg(long, value_delimiter = ',', value_parser = one_of::<ItemKind>(ItemKind::NAMES))]
        kind: Vec<ItemKind>,
        /// List the pinned items instead
        #[arg(long)]
        pinned: bool,
    },
    /// Close steps or blockers that are finished
    #[command(after_help = "Example:\n  handoff done k7f3a4qd")]
    Done(Ids),
    /// Retire items that no longer apply
    #[command(
        after_help = "Examples:\n  handoff drop k7f3a4qd --why \"we moved to Postgres\"\n  handoff drop --before latest --why \"from before we adopted the tool\""
    )]
    Drop {
        /// Item ids, unique prefixes of them, or tasks to withdraw
        #[arg(value_name = "ID", value_delimiter = ',', required_unless_present_any = ["stale", "before"])]
        ids: Vec<String>,
        /// The reason, kept in the record
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        why: Option<String>,
        /// Drop every stale step
        #[arg(long)]
        stale: bool,
        /// Drop all open work that is older than this handoff, unless it was pinned or confirmed since
        #[arg(long, value_name = "REF", requires = "why")]
        before: Option<String>,
    },
    /// Undo the closing or dropping of items, or open a step that was read as a note
    #[command(after_help = "Example:\n  handoff reopen k7f3a4qd")]
    Reopen(Ids),
    /// Keep items in every brief for as long as they hold
    #[command(after_help = "Example:\n  handoff pin k7f3a4qd")]
    Pin(Ids),
    /// Take the pin off items
    #[command(after_help = "Example:\n  handoff unpin k7f3a4qd")]
    Unpin(Ids),
    /// Confirm that items still hold, which takes them off the review
    #[command(after_help = "Example:\n  handoff keep k7f3a4qd")]
    Keep(Ids),
    /// Record one decision or other item, without a handoff
    #[command(
        after_help = "Example:\n  handoff note \"Never change the public API in a patch release\" --pin"
    )]
    Note {
        /// The item, in a sentence or two
        text: String,
        /// A decision unless given
        #[arg(long, value_parser = one_of::<ItemKind>(ItemKind::NAMES))]
        kind: Option<ItemKind>,
        /// Keep it in every brief
        #[arg(long)]
        pin: bool,
        /// The items that it takes the place of; a pin passes to it
        #[arg(long, value_name = "ID", value_delimiter = ',')]
        replaces: Vec<String>,
    },
    /// Print the next items that need a judgement, each with its evidence
    #[command(after_help = "Example:\n  handoff review --budget 4000")]
    Review {
        /// The most tokens to use (3000 unless given)
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
    },
    /// Print the few recorded passages that bear on a task or a file
    #[command(
        after_help = "Examples:\n  handoff recall \"add retries to the uploader\"\n  handoff recall --file src/upload.rs"
    )]
    Recall {
        /// The task, in any words
        #[arg(required_unless_present = "file")]
        text: Vec<String>,
        /// A file that is about to be read or changed; may be repeated
        #[arg(long, value_name = "PATH")]
        file: Vec<PathBuf>,
        /// The most tokens to use (500 unless given)
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
    },
    /// Create, list, show or undo milestones
    #[command(
        subcommand,
        after_help = "Example:\n  handoff milestone create \"Login and sessions\""
    )]
    Milestone(MilestoneCommand),
    /// Store a task for another agent, and print its summary and pointer
    #[command(
        after_help = "Example:\n  handoff spawn \"Add the limiter\" --parent latest --body-file task.md"
    )]
    Spawn(Spawn),
    /// Print a task's whole context, or fail if any of it is missing
    #[command(after_help = "Example:\n  handoff load k7f3a4qd")]
    Load {
        /// The task, by the id in its pointer or any other REF
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Show a chain of tasks from its root, with states, tokens and cost
    #[command(after_help = "Example:\n  handoff chain latest --mermaid")]
    Chain {
        /// Any handoff in the chain
        #[arg(value_name = "REF")]
        reference: String,
        /// Print a Mermaid flowchart
        #[arg(long)]
        mermaid: bool,
    },
    /// Write, review and approve plans
    #[command(subcommand, after_help = "Example:\n  handoff plan submit plan.md")]
    Plan(super::plan_args::PlanCommand),
    /// Say whether a handoff or a milestone is due, and why
    #[command(after_help = "Example:\n  handoff due --exchanges 12 --irrelevant 0.3")]
    Due(Due),
    /// Find duplicate numbers, broken links, secrets and other faults
    #[command(after_help = "Example:\n  handoff check --fix --dry-run")]
    Check {
        /// Mend what is safe to mend, such as numbers that a merge doubled
        #[arg(long)]
        fix: bool,
    },
    /// Apply the rules whenever the store changes, and close milestones that are due
    #[command(after_help = "Example:\n  handoff watch --settle 300")]
    Watch {
        /// How long the handoffs must rest before a milestone takes them
        #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
        settle: Duration,
        /// Look at this interval instead of asking the system: for network drives and containers
        #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "1", value_parser = seconds)]
        poll: Option<Duration>,
    },
    /// Add git hooks, or an agent's rules and hooks, to the project
    #[command(after_help = "Example:\n  handoff install git claude --mcp")]
    Install {
        #[command(flatten)]
        targets: Targets,
        /// Register the MCP server too
        #[arg(long)]
        mcp: bool,
        /// Do not let the agent read the store and take notes without asking
        #[arg(long)]
        no_allow: bool,
    },
    /// Take out what `install` added
    #[command(after_help = "Example:\n  handoff uninstall git")]
    Uninstall(Targets),
    /// Answer a call from git or an agent; `install` sets these up
    #[command(after_help = "Example:\n  handoff hook git post-commit")]
    Hook(Hook),
    /// Serve the commands as MCP tools on stdio
    #[command(after_help = "Example:\n  handoff mcp")]
    Mcp,
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  handoff completions bash > ~/.local/share/bash-completion/completions/handoff"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  handoff man > ~/.local/share/man/man1/handoff.1")]
    Man,
}

#[derive(Args)]
pub struct Targets {
    /// What to act on
    #[arg(value_name = "TARGET", required = true, value_parser = one_of::<Target>(Target::NAMES))]
    pub targets: Vec<Target>,
}

#[derive(Args, Default)]
pub struct Hook {
    /// git, claude, codex, cline, gemini, opencode, copilot, vscode or cursor
    pub agent: Option<String>,
    /// For git: pre-commit, post-commit, post-merge. For agents: session-start, user-prompt-submit, pre-tool-use, post-tool-use, stop, pre-compact, session-end
    pub event: Option<String>,
    /// Whatever the caller adds is ignored
    #[arg(hide = true)]
    pub rest: Vec<String>,
}

#[derive(Args)]
pub struct Due {
    /// Exchanges since the last handoff
    #[arg(long, value_name = "N")]
    pub exchanges: Option<u32>,
    /// Exchanges spent on a failure that is still unresolved
    #[arg(long, value_name = "N")]
    pub debug_exchanges: Option<u32>,
    /// The share of the context that is off the current task: 0.3 or 30%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub irrelevant: Option<f64>,
    /// A piece of work is finished
    #[arg(long)]
    pub segment_done: bool,
    /// Measure the facts in a transcript of Claude Code, Codex, Cline, Gemini, Copilot or Roo
    #[arg(long, value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// The task to weigh the transcript against; by default its latest exchanges
    #[arg(long, value_name = "TEXT", requires = "transcript")]
    pub task: Option<String>,
    /// The size of the context window, where the transcript does not state it
    #[arg(long, value_name = "TOKENS", requires = "transcript")]
    pub window: Option<u64>,
    /// Exit with 3 when something is due
    #[arg(long)]
    pub exit_code: bool,
}

#[derive(Args)]
pub struct Ids {
    /// Item ids, or unique prefixes of them
    #[arg(value_name = "ID", value_delimiter = ',', required = true)]
    pub ids: Vec<String>,
}

#[derive(Args)]
pub struct Spawn {
    /// A few words on what is to be done
    pub title: String,
    /// The whole context; `-` reads stdin. Without it, a template to fill in
    #[arg(long, value_name = "FILE")]
    pub body_file: Option<PathBuf>,
    /// `builder` adds questions that the agent answers before it starts
    #[arg(long, default_value = "task", value_parser = one_of::<Kind>(&["task", "builder"]))]
    pub kind: Kind,
    /// The handoff that it follows from
    #[arg(long, value_name = "REF")]
    pub parent: Option<String>,
    /// What the agent sees first; by default the body's own summary
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub summary: Option<String>,
    /// The agent that is to do it
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// A label for the task that it belongs to
    #[arg(long, value_name = "LABEL")]
    pub task: Option<String>,
}

#[derive(Args)]
pub struct New {
    /// A few words on what it is about
    pub title: String,
    /// The whole body, kept byte for byte; `-` reads stdin
    #[arg(long, value_name = "FILE")]
    pub body_file: Option<PathBuf>,
    /// What it is; `results` reports on a task
    #[arg(long, value_parser = one_of::<Kind>(Kind::NAMES), requires_if("results", "parent"))]
    pub kind: Option<Kind>,
    /// The handoff that it follows from
    #[arg(long, value_name = "REF")]
    pub parent: Option<String>,
    /// Earlier items that this work finished
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub closes: Vec<String>,
    /// What this work completes, which makes a milestone due
    #[arg(long, value_name = "WHAT", value_parser = one_of::<Completes>(Completes::NAMES))]
    pub completes: Option<Completes>,
    /// For results: how the task ended. Only `done`, the default, finishes it
    #[arg(long, value_parser = one_of::<crate::model::Outcome>(crate::model::Outcome::NAMES))]
    pub outcome: Option<crate::model::Outcome>,
    /// A tag; may be repeated
    #[arg(long, value_delimiter = ',')]
    pub tag: Vec<String>,
    /// Who wrote it
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// A label for the task that it belongs to
    #[arg(long, value_name = "LABEL")]
    pub task: Option<String>,
    /// Fill in requests, edits, failures, to-dos, tokens and cost from a transcript
    #[arg(long, value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// Start from what a session that left no handoff did: the last one, or the one that the brief names
    #[arg(long, value_name = "ID", num_args = 0..=1, require_equals = true, default_missing_value = "", conflicts_with_all = ["body_file", "transcript"])]
    pub from_session: Option<String>,
    /// The tokens that the work took
    #[arg(long, value_name = "N")]
    pub tokens: Option<u64>,
    /// What the work cost
    #[arg(long, value_name = "USD", value_parser = crate::text::money)]
    pub cost: Option<rust_decimal::Decimal>,
    /// Open it in VISUAL or EDITOR
    #[arg(long)]
    pub edit: bool,
}

#[derive(Subcommand)]
pub enum MilestoneCommand {
    /// Move the active handoffs into a numbered folder and write its summaries
    #[command(after_help = "Example:\n  milestone create \"Login and sessions\" --only 4-6,9")]
    Create {
        /// Made from the handoffs' titles if left out
        name: Option<String>,
        /// Take only these handoffs: numbers, ranges or other REFs
        #[arg(long, value_name = "LIST")]
        only: Option<String>,
        /// Text for the Overview; `-` reads stdin
        #[arg(long, value_name = "FILE")]
        summary_file: Option<PathBuf>,
        /// Leave git's index alone
        #[arg(long)]
        no_stage: bool,
    },
    /// List the milestones, oldest first
    #[command(after_help = "Example:\n  milestone list")]
    List,
    /// Print a milestone's summary and lessons
    #[command(after_help = "Example:\n  milestone show 2")]
    Show {
        /// A number, id or part of a name; the newest if left out
        #[arg(value_name = "REF")]
        reference: Option<String>,
    },
    /// Move a milestone's handoffs back, keeping later edits
    #[command(after_help = "Example:\n  milestone undo --dry-run")]
    Undo {
        /// A number, id or part of a name; the newest if left out
        #[arg(value_name = "REF")]
        reference: Option<String>,
        /// Leave git's index alone
        #[arg(long)]
        no_stage: bool,
    },
}
