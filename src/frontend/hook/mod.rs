//! `hook AGENT EVENT`: what git and agents call. Only a refused commit exits with anything but 0,
//! because agents read other codes as an order to block.

mod agent;
mod payload;
mod touched;

use crate::model::{
    activity::Activity,
    error::{Code, Result},
};
use crate::ops::hooks::git as git_hook;
use crate::workspace::{Context, Workspace, failures};
use payload::Payload;
use std::path::PathBuf;

/// One call of a hook.
#[derive(Default)]
pub struct Call {
    pub agent: String,
    pub event: String,
    /// What an agent wrote to stdin.
    pub input: String,
    /// `GIT_INDEX_FILE`.
    pub index: Option<PathBuf>,
}

#[derive(Default)]
pub struct Reply {
    pub out: String,
    pub err: String,
    pub code: u8,
}

pub fn run(mut context: Context, call: &Call) -> Reply {
    let payload = Payload::parse(&call.input);
    context.origin.cwd = payload.folder().unwrap_or(context.origin.cwd);
    context.session = Some(payload.session().unwrap_or_default().to_owned());
    // Bad settings must not switch off the check for secrets.
    let (ws, bad_settings) = Workspace::open_anyway(context);
    let answer =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| answer(&ws, call, &payload)))
            .unwrap_or_else(|_| Code::Io.fail("an internal error"));
    let (reply, error) = match answer {
        Ok(reply) => (reply, bad_settings),
        Err(error) => (Reply::default(), Some(error)),
    };
    let name = format!("hook {} {}", call.agent, call.event);
    // A line for every tool that the agent runs would drown the log.
    if call.agent != "git" && (!call.event.ends_with("-tool-use") || error.is_some()) {
        ws.log(Activity::new(
            ws.now(),
            name.trim_end(),
            error.as_ref().map(ToString::to_string).as_deref(),
        ));
    }
    let Some(error) = error else { return reply };
    let failure = failures::log(&ws, name.trim_end(), Vec::new(), &error.to_string());
    Reply { err: format!("{}handoff: {}\n", reply.err, failure.sentence()), ..reply }
}

fn answer(ws: &Workspace, call: &Call, payload: &Payload) -> Result<Reply> {
    match (call.agent.as_str(), call.event.as_str()) {
        ("git", "pre-commit") => {
            let faults = git_hook::before_commit(ws, call.index.as_deref());
            let err = format!(
                "handoff: the commit is refused. Mend these, and stage the files again:\n  {}\n",
                faults.join("\n  ")
            );
            Ok(if faults.is_empty() {
                Reply::default()
            } else {
                Reply { err, code: 1, ..Reply::default() }
            })
        }
        ("git", "post-commit" | "post-merge") => Ok(Reply {
            out: git_hook::after_commit(ws)?
                .iter()
                .map(|line| format!("handoff: {line}\n"))
                .collect(),
            ..Reply::default()
        }),
        (agent, event) if let Some(installed) = crate::domain::agents::with_hooks(agent) => {
            Ok(Reply {
                out: agent::answer(ws, (agent, installed), event, payload)?
                    .map_or(String::new(), |reply| format!("{reply}\n")),
                ..Reply::default()
            })
        }
        _ => Code::Usage.fail("there is no such hook; `handoff hook --help` lists them"),
    }
}
