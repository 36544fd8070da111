//! The command line: reads a request, calls one operation and prints the result.

mod args;
mod input;
mod output;

use crate::model::document::Action;
use crate::model::error::{Code, Result};
use crate::ops::{self, workspace::Workspace};
use args::{Command, Global, MilestoneCommand};
use clap::Parser;
use output::Output;

pub fn handoff() -> u8 {
    match args::Handoff::try_parse() {
        Ok(args) => run(args.global, args.command),
        Err(error) => usage(&error),
    }
}

pub fn milestone() -> u8 {
    match args::Milestone::try_parse() {
        Ok(args) => run(args.global, Some(Command::Milestone(args.command))),
        Err(error) => usage(&error),
    }
}

/// Prints help, the version or a usage error.
fn usage(error: &clap::Error) -> u8 {
    if error.use_stderr() && std::env::args_os().any(|arg| arg == "--json") {
        return Output { json: true }.fail(
            None,
            &Code::Usage.error(error.to_string().trim_start_matches("error: ").trim()),
        );
    }
    drop(error.print());
    error.exit_code() as u8
}

fn run(global: Global, command: Option<Command>) -> u8 {
    let out = Output { json: global.json };
    match input::context(global.dir, global.dry_run).and_then(Workspace::open) {
        Ok(ws) => dispatch(&ws, out, command).unwrap_or_else(|error| out.fail(Some(&ws), &error)),
        Err(error) => out.fail(None, &error),
    }
}

fn dispatch(ws: &Workspace, out: Output, command: Option<Command>) -> Result<u8> {
    let record = |action, ids, why, stale| {
        out.report(ws, &ops::record::run(ws, &ops::record::Request { action, ids, stale, why })?)
    };
    let Some(command) = command else { return out.report(ws, &ops::status::run(ws)?) };
    match command {
        Command::Init => out.report(ws, &ops::init::run(ws)?),
        Command::New(args) => new(ws, out, *args),
        Command::Resume { budget, full } => {
            out.report(ws, &ops::resume::run(ws, &ops::resume::Request { budget, full })?)
        }
        Command::List { all } => out.report(ws, &ops::list::run(ws, all)?),
        Command::Show { reference } => out.report(ws, &ops::show::run(ws, &reference)?),
        Command::Items { all, kind, pinned } => {
            out.report(ws, &ops::items::run(ws, &ops::items::Request { all, kinds: kind, pinned })?)
        }
        Command::Done(args) => record(Action::Done, args.ids, None, false),
        Command::Drop { ids, why, stale } => record(Action::Drop, ids, why, stale),
        Command::Reopen(args) => record(Action::Reopen, args.ids, None, false),
        Command::Pin(args) => record(Action::Pin, args.ids, None, false),
        Command::Milestone(command) => milestone_command(ws, out, command),
    }
}

fn new(ws: &Workspace, out: Output, args: args::New) -> Result<u8> {
    let editor = args.edit.then(input::Editor::find).transpose()?;
    let request = ops::new::Request {
        title: args.title,
        body: input::optional_text(ws, args.body_file.as_deref())?,
        closes: args.closes,
        completes: args.completes,
        tags: args.tag,
        agent: args.agent,
        task: args.task,
    };
    let mut created = ops::new::run(ws, &request)?;
    if let Some(editor) = editor.filter(|_| !created.applied.dry_run) {
        editor.open(&created.file)?;
        created.advice.clear();
    }
    out.report(ws, &created)
}

fn milestone_command(ws: &Workspace, out: Output, command: MilestoneCommand) -> Result<u8> {
    match command {
        MilestoneCommand::Create { name, only, summary_file, no_stage } => {
            let overview = input::optional_text(ws, summary_file.as_deref())?;
            out.report(
                ws,
                &ops::milestone_create::run(
                    ws,
                    &ops::milestone_create::Request { name, only, overview, no_stage },
                )?,
            )
        }
        MilestoneCommand::List => out.report(ws, &ops::milestone_view::list(ws)?),
        MilestoneCommand::Show { reference } => {
            out.report(ws, &ops::milestone_view::show(ws, reference.as_deref())?)
        }
        MilestoneCommand::Undo { reference, no_stage } => {
            out.report(ws, &ops::milestone_undo::run(ws, reference.as_deref(), no_stage)?)
        }
    }
}
