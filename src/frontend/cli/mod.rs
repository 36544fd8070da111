//! The command line: reads a request, calls one operation and prints the result.

pub mod args;
pub mod help;
pub mod input;
pub mod output;
pub mod plan_args;
pub mod progress;
pub mod view_args;

use crate::domain::{rules::Facts, views::ViewKind};
use crate::model::{Action, Code, Result};
use crate::ops::{self, generate::View, plan::review::Review, record::Request as Record};
use crate::workspace::Workspace;
use args::{Command, Global, MilestoneCommand};
use clap::{FromArgMatches, Parser};
use output::Output;
use plan_args::PlanCommand;
use std::{path::Path, time::Duration};

pub fn handoff() -> u8 {
    match help::handoff()
        .try_get_matches()
        .and_then(|matches| args::Handoff::from_arg_matches(&matches))
    {
        Ok(args) => run(args.global, args.command),
        // Agents read a usage error's exit code as a request to block.
        Err(error) => match hook_despite_usage().filter(|_| error.use_stderr()) {
            Some(call) => hook(Global::default(), call),
            None => usage(&error),
        },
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

/// The hook that a command line asks for, whatever else is wrong with it.
fn hook_despite_usage() -> Option<args::Hook> {
    let args: Vec<String> =
        std::env::args_os().map(|arg| arg.to_string_lossy().into_owned()).collect();
    let mut words = args
        .windows(2)
        .filter(|pair| pair[0] != "--dir" && !pair[1].starts_with('-'))
        .map(|pair| pair[1].clone());
    (words.next()? == "hook").then(|| args::Hook {
        agent: words.next(),
        event: words.next(),
        rest: Vec::new(),
    })
}

fn hook(global: Global, args: args::Hook) -> u8 {
    let Ok(context) = input::context(global.dir, global.dry_run) else { return 0 };
    let agent = args.agent.unwrap_or_default();
    let input = if crate::domain::agents::with_hooks(&agent).is_some() {
        input::piped_json()
    } else {
        String::new()
    };
    let call = super::hook::Call {
        agent,
        input,
        event: args.event.unwrap_or_default(),
        index: input::variable("GIT_INDEX_FILE"),
    };
    let reply = super::hook::run(context, &call);
    output::print(&reply.out);
    output::advise(&reply.err);
    reply.code
}

fn mcp(global: Global) -> Result<()> {
    let mut context = input::context(global.dir, global.dry_run)?;
    context.origin.cwd = input::variable("CLAUDE_PROJECT_DIR").unwrap_or(context.origin.cwd);
    super::mcp::serve(context)
}

fn run(global: Global, command: Option<Command>) -> u8 {
    // More threads gain little on files, and each reserves memory. A second call changes nothing.
    drop(
        rayon::ThreadPoolBuilder::new()
            .num_threads(std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4)))
            .build_global(),
    );
    let out = Output { json: global.json };
    let command = match command {
        Some(Command::Hook(args)) => return hook(global, args),
        Some(Command::Mcp) => {
            return mcp(global)
                .map_or_else(|error| Output { json: false }.fail(None, &error), |()| 0);
        }
        Some(Command::Completions { shell }) => {
            return u8::from(!output::print(&help::completions(shell)));
        }
        Some(Command::Man) => return u8::from(!output::print(&help::man_page())),
        command => command,
    };
    match input::context(global.dir, global.dry_run).and_then(Workspace::open) {
        Ok(ws) => dispatch(&ws, out, command).unwrap_or_else(|error| out.fail(Some(&ws), &error)),
        Err(error) => out.fail(None, &error),
    }
}

fn dispatch(ws: &Workspace, out: Output, command: Option<Command>) -> Result<u8> {
    let record = |request| out.report(ws, &ops::record::run(ws, &request)?);
    let Some(command) = command else { return out.report(ws, &ops::status::run(ws)?) };
    match command {
        Command::Init { private, no_hooks } => out.report(
            ws,
            &ops::install::init::run(ws, ops::install::init::Request { private, no_hooks })?,
        ),
        Command::Check { fix } => out.report(ws, &ops::check::run(ws, fix)?),
        Command::Spawn(args::Spawn { title, body_file, kind, parent, summary, agent, task }) => {
            let body = input::optional_text(ws, body_file.as_deref())?;
            out.report(
                ws,
                &ops::delegate::spawn(
                    ws,
                    &ops::new::Request {
                        title,
                        body,
                        kind: Some(kind),
                        parent,
                        summary,
                        agent,
                        task,
                        ..Default::default()
                    },
                )?,
            )
        }
        Command::Load { reference } => out.report(ws, &ops::delegate::load(ws, &reference)?),
        Command::Chain { reference, mermaid } => {
            out.report(ws, &ops::delegate::chain(ws, &reference, mermaid)?)
        }
        Command::Plan(command) => plan(ws, out, command),
        Command::Search(view_args::Search { text, kind, since, limit }) => out.report(
            ws,
            &ops::search::run(
                ws,
                &ops::search::Request { text: text.join(" "), kinds: kind, since, limit, skip: 0 },
            )?,
        ),
        Command::Log { since } => out.report(ws, &ops::log::run(ws, since.as_deref())?),
        Command::Board(args) => board(ws, out, args),
        Command::Generate(args) => generate(ws, out, args),
        Command::Activity(args) => activity(ws, out, args),
        Command::Due(args) => due(ws, out, args),
        Command::Watch { settle, poll } => {
            let options = super::watch::Options {
                settle,
                poll: poll.map(|poll| poll.max(Duration::from_millis(50))),
            };
            super::watch::run(ws, &options, &mut |event| out.event(event)).map(|()| 0)
        }
        Command::Install { targets, mcp, no_allow } => {
            let options = ops::install::agent::Options { mcp, allow: !no_allow };
            out.report(ws, &ops::install::install(ws, &targets.targets, options)?)
        }
        Command::Uninstall(targets) => {
            out.report(ws, &ops::install::uninstall(ws, &targets.targets)?)
        }
        // Answered in `run`, since these must work where the settings do not load.
        Command::Hook(_) | Command::Mcp | Command::Completions { .. } | Command::Man => Ok(0),
        Command::New(args) => new(ws, out, *args),
        Command::Resume { budget, full, focus } => {
            out.report(ws, &ops::resume::run(ws, &ops::resume::Request { budget, full, focus })?)
        }
        Command::List { all } => out.report(ws, &ops::list::run(ws, all)?),
        Command::Show { reference } => out.report(ws, &ops::show::run(ws, &reference)?),
        Command::Items { all, kind, pinned } => {
            out.report(ws, &ops::items::run(ws, &ops::items::Request { all, kinds: kind, pinned })?)
        }
        Command::Done(args) => record(Record::new(Action::Done, args.ids)),
        Command::Drop { ids, why, stale, before } => {
            record(Record { action: Action::Drop, ids, stale, before, why })
        }
        Command::Reopen(args) => record(Record::new(Action::Reopen, args.ids)),
        Command::Pin(args) => record(Record::new(Action::Pin, args.ids)),
        Command::Unpin(args) => record(Record::new(Action::Unpin, args.ids)),
        Command::Keep(args) => record(Record::new(Action::Keep, args.ids)),
        Command::Note { text, kind, pin, replaces } => {
            out.report(ws, &ops::note::run(ws, &ops::note::Request { text, kind, pin, replaces })?)
        }
        Command::Review { budget } => out.report(ws, &ops::review::run(ws, budget)?),
        Command::Recall { text, file, budget } => {
            let request = ops::recall::Request { text: text.join(" "), files: file, budget };
            out.report(ws, &ops::recall::run(ws, &request)?)
        }
        Command::Milestone(command) => milestone_command(ws, out, command),
    }
}

fn board(ws: &Workspace, out: Output, args: view_args::Board) -> Result<u8> {
    if let Some(file) = args.out {
        return out.report(ws, &ops::board::export(ws, &file, &super::board::export::html(ws)?)?);
    }
    super::board::server::serve(ws, args.port.unwrap_or(0), |serving| {
        drop(out.report(ws, serving));
        if !args.no_open {
            serving.open(input::variable("BROWSER").as_deref());
        }
    })
    .map(|()| 0)
}

fn due(ws: &Workspace, out: Output, args: args::Due) -> Result<u8> {
    let facts = Facts {
        exchanges: args.exchanges,
        debug_exchanges: args.debug_exchanges,
        irrelevant: args.irrelevant,
        segment_done: args.segment_done,
        context_window: args.window,
        ..Facts::default()
    };
    out.report(
        ws,
        &ops::due::run(
            ws,
            &ops::due::Request {
                facts,
                transcript: args.transcript,
                task: args.task,
                exit_code: args.exit_code,
            },
        )?,
    )
}

fn new(ws: &Workspace, out: Output, args: args::New) -> Result<u8> {
    let editor = args.edit.then(input::Editor::find).transpose()?;
    let request = ops::new::Request {
        title: args.title,
        body: input::optional_text(ws, args.body_file.as_deref())?,
        closes: args.closes,
        completes: args.completes,
        outcome: args.outcome,
        tags: args.tag,
        agent: args.agent,
        task: args.task,
        transcript: args.transcript,
        from_session: args.from_session,
        tokens: args.tokens,
        cost: args.cost,
        kind: args.kind,
        parent: args.parent,
        ..Default::default()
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
                &ops::milestone::create::run(
                    ws,
                    &ops::milestone::create::Request { name, only, overview, no_stage },
                )?,
            )
        }
        MilestoneCommand::List => out.report(ws, &ops::milestone::view::list(ws)?),
        MilestoneCommand::Show { reference } => {
            out.report(ws, &ops::milestone::view::show(ws, reference.as_deref())?)
        }
        MilestoneCommand::Undo { reference, no_stage } => {
            out.report(ws, &ops::milestone::undo::run(ws, reference.as_deref(), no_stage)?)
        }
    }
}

fn plan(ws: &Workspace, out: Output, command: PlanCommand) -> Result<u8> {
    let review =
        |slug: &str, review| out.report(ws, &ops::plan::review::review(ws, slug, &review, None)?);
    match command {
        PlanCommand::New { title } => out.report(ws, &ops::plan::review::new(ws, &title)?),
        PlanCommand::Submit { file, plan } => out.report(
            ws,
            &ops::plan::review::submit(
                ws,
                &input::text(ws, &file)?,
                plan.as_deref(),
                Some(file.as_path()).filter(|file| *file != "-"),
            )?,
        ),
        PlanCommand::List => out.report(ws, &ops::plan::view::list(ws)?),
        PlanCommand::Show(plan) => out.report(ws, &ops::plan::view::show(ws, &plan.slug)?),
        PlanCommand::Diff { slug, a, b } => {
            out.report(ws, &ops::plan::view::diff(ws, &slug, a, b)?)
        }
        PlanCommand::Prompt(plan) => out.report(ws, &ops::plan::view::prompt(ws, &plan.slug)?),
        PlanCommand::Approve { slug, manual } => review(&slug, Review::Approve { manual }),
        PlanCommand::Start(plan) => review(&plan.slug, Review::Start),
        PlanCommand::Revise(plan) => review(&plan.slug, Review::Revise(plan.feedback)),
        PlanCommand::Reject(plan) => review(&plan.slug, Review::Reject(plan.feedback)),
        PlanCommand::Rollback(plan) => review(&plan.slug, Review::Rollback(plan.feedback)),
    }
}

fn generate(ws: &Workspace, out: Output, args: view_args::Generate) -> Result<u8> {
    let view = match (args.kind, args.task_id, args.role) {
        (None | Some(ViewKind::Task), Some(id), _) => View::Task(id),
        (None | Some(ViewKind::Role), _, Some(role)) => View::Role(role),
        (None | Some(ViewKind::Session), None, None) => View::Session,
        (Some(ViewKind::SystemState), None, None) => View::SystemState,
        _ => {
            return Code::Usage
                .fail("--type task goes with --task-id, and --type role with --role");
        }
    };
    let json = args
        .format
        .map_or(matches!(view, View::SystemState), |format| format == view_args::Format::Json);
    let activity = args.activity.map(|path| input::stream(ws, &path));
    out.report(
        ws,
        &ops::generate::run(
            ws,
            ops::generate::Request {
                view,
                hours: args.hours,
                json,
                budget: args.budget,
                activity: activity.transpose()?,
                out: args.out,
            },
        )?,
    )
}

fn activity(ws: &Workspace, out: Output, args: view_args::Activity) -> Result<u8> {
    let Some(view_args::ActivityCommand::Add(add)) = args.command else {
        return out.report(ws, &ops::activity::show(ws, args.hours, args.limit));
    };
    let records = match add.tool {
        Some(tool) => serde_json::json!({ "tool": tool, "status": add.status.as_deref().unwrap_or("ok"), "task": add.task, "detail": add.detail, "violations": add.violation }).to_string(),
        None => input::text(ws, add.file.as_deref().unwrap_or(Path::new("-")))?,
    };
    out.report(ws, &ops::activity::add(ws, &records)?)
}
