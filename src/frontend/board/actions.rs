//! Turns a form into the operation that the command line would run.

use crate::model::{Action, Code, Result};
use crate::ops::plan::review::{self, Review};
use crate::ops::{record, report::Report};
use crate::workspace::Workspace;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct OnItems {
    action: Action,
    /// With commas between.
    #[serde(default)]
    ids: String,
    /// As in `drop --before`.
    before: Option<String>,
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Approve,
    Start,
    Revise,
    Reject,
    Rollback,
}

#[derive(Deserialize)]
pub struct OnPlan {
    action: Verdict,
    slug: String,
    /// The version that the page showed; 0 before the first.
    version: u32,
    #[serde(default)]
    feedback: String,
}

pub fn on_items(ws: &Workspace, form: OnItems) -> Result<String> {
    let OnItems { action, ids, before, why } = form;
    let ids = Vec::from_iter(ids.split(',').filter(|id| !id.is_empty()).map(str::to_owned));
    if action == Action::Note || (before.is_some() && action != Action::Drop) {
        return Code::Usage.fail(format!("`{action}` is no answer to these items"));
    } else if ids.is_empty() && before.is_none() {
        return Code::Usage.fail("select some items first");
    }
    let why = Some(why.trim().to_owned()).filter(|why| action == Action::Drop && !why.is_empty());
    Ok(record::run(ws, &record::Request { before, why, ..record::Request::new(action, ids) })?
        .summary())
}

pub fn on_plan(ws: &Workspace, form: OnPlan) -> Result<String> {
    let feedback = form.feedback.replace("\r\n", "\n");
    let review = match form.action {
        Verdict::Approve | Verdict::Start if !feedback.trim().is_empty() => {
            let hint = "ask for a revision to pass it on, or clear it";
            return Code::Usage.hinted("an approval would lose the feedback that you typed", hint);
        }
        Verdict::Approve => Review::Approve { manual: false },
        Verdict::Start => Review::Start,
        Verdict::Revise => Review::Revise(feedback),
        Verdict::Reject => Review::Reject(feedback),
        Verdict::Rollback => Review::Rollback(feedback),
    };
    let moved = review::review(ws, &form.slug, &review, Some(form.version))?;
    Ok(moved.printed() + &moved.advice())
}
