//! `generate`: a view for one purpose, made from the sources as they are now.

pub mod gather;

use super::{check::findings, report::Report};
use crate::config::settings::Trigger;
use crate::domain::brief::{Brief, layout};
use crate::domain::views::{self, ViewInput, ViewKind};
use crate::domain::{views::state::State, views::task::Subject};
use crate::io::store::files;
use crate::model::{Change, ChangeSet, Code, Result, name, name::GENERATED_FOLDER};
use crate::text::{clean, clip, dates, slug::slug};
use crate::workspace::{Scope, Workspace, applied::Applied, briefing, failures, history, verdicts};
use gather::Piped;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

/// A view, with what it is about.
#[derive(Clone, Debug, Default)]
pub enum View {
    #[default]
    Session,
    Task(String),
    Role(String),
    SystemState,
}

impl View {
    fn kind(&self) -> ViewKind {
        match self {
            Self::Session => ViewKind::Session,
            Self::Task(_) => ViewKind::Task,
            Self::Role(_) => ViewKind::Role,
            Self::SystemState => ViewKind::SystemState,
        }
    }
}

pub struct Request {
    pub view: View,
    pub hours: u32,
    pub json: bool,
    pub budget: Option<usize>,
    pub activity: Option<Piped>,
    pub out: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Generated {
    #[serde(flatten)]
    fields: Map<String, Value>,
    /// With `--out`.
    #[serde(flatten)]
    saved: Option<Applied>,
    #[serde(skip)]
    text: String,
}

impl Report for Generated {
    fn text(&self) -> String {
        self.saved.as_ref().map_or(self.text.clone(), |saved| {
            saved.changes.iter().map(|change| format!("{}\n", change.shown)).collect()
        })
    }

    fn advice(&self) -> String {
        if self.saved.as_ref().is_some_and(|saved| saved.dry_run) {
            "Dry run: nothing was changed.\n"
        } else {
            ""
        }
        .to_owned()
    }
}

pub fn run(ws: &Workspace, request: Request) -> Result<Generated> {
    let Request { view, hours, json, budget, activity, out } = request;
    let (budget, now) = (
        briefing::budget(ws, budget)?,
        Timestamp::from_second(ws.now().as_second()).unwrap_or_default(),
    );
    let role = if let View::Role(name) = &view {
        views::role::find(ws.settings(), name)?
    } else {
        Default::default()
    };
    let (catalog, uncommitted, since) =
        (ws.load(Scope::All)?, history::uncommitted(ws), dates::hours_before(now, hours.into()));
    let mut gathered = gather::all(ws, &catalog, uncommitted.is_some(), since, activity);
    let contracts =
        gather::contracts(ws, role.contracts.as_deref().unwrap_or_default(), &mut gathered.sources);
    let mut seen = std::collections::HashSet::new();
    gathered.sources.retain(|source| seen.insert(source.label()));
    gathered.sources.iter().filter_map(|source| source.fault()).for_each(|fault| ws.warn(fault));

    let (ledger, lead) = (ws.ledger(&catalog), ws.lead(&catalog));
    let (current, plans) = briefing::current(ws, &catalog);
    let changed: Vec<String> =
        uncommitted.iter().flatten().map(|change| change.path.clone()).collect();
    let drift = lead
        .zip(uncommitted)
        .and_then(|(lead, uncommitted)| history::drift(ws, &catalog, lead, uncommitted));
    let branch = ws.project.repo.as_ref().and_then(|repo| repo.branch());
    let brief = Brief {
        branch: branch.as_deref(),
        exists: &|path| ws.has_file(path),
        catalog: &catalog,
        ledger: &ledger,
        lead,
        drift: drift.as_ref(),
        current,
        focus: None,
        recalled: &[],
        now,
        budget,
    };
    let due = verdicts::judge(ws, &catalog, Default::default());
    let input =
        ViewInput { brief: &brief, gathered: &gathered, since, hours, verdicts: due.sentences() };

    let (title, mut parts, state) = match &view {
        View::Session => ("Session summary".to_owned(), views::session::parts(&input), None),
        View::Role(name) => {
            (format!("Role: {name}"), views::role::parts(&input, &role, &contracts, &plans), None)
        }
        View::Task(id) => {
            let subject =
                Subject::find(&input, id, |handoff| ws.body(handoff).unwrap_or_default())?;
            (format!("Task: {}", subject.title), views::task::parts(&input, &subject), None)
        }
        View::SystemState => {
            let findings = findings::all(ws, &catalog, &findings::clashes(ws, &catalog)).0;
            let state = State {
                input: &input,
                findings: &findings,
                verdicts: [&due.handoff, &due.milestone],
                plans: &plans,
                outdated: gather::outdated(ws, &catalog, &changed),
            };
            ("System state".to_owned(), state.parts(), Some(state.json()))
        }
    };
    parts.push(input.sources());
    let title = clip::at_most(&clean::one_line(&title), (budget / 4).min(100));
    let fitted = layout::fit(
        &format!("# {title}\nGenerated {now}; recent means {hours} hours.\n"),
        &parts,
        budget,
    );
    let header = json!({ "type": view.kind(), "title": title, "generated": now, "hours": hours, "sources": gathered.sources });
    let content = state.unwrap_or_else(|| json!({ "sections": fitted.sections, "omitted": fitted.omitted, "tokens": fitted.tokens }));
    let fields: Map<String, Value> = [header, content]
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    let text = if json { format!("{:#}\n", Value::Object(fields.clone())) } else { fitted.text };
    let saved = out
        .map(|folder| save(ws, &folder, &view, now, if json { "json" } else { "md" }, &text))
        .transpose()?;
    Ok(Generated { fields, saved, text })
}

fn save(
    ws: &Workspace,
    folder: &Path,
    view: &View,
    now: Timestamp,
    extension: &str,
    text: &str,
) -> Result<Applied> {
    let folder = files::real(&files::lexical(&ws.context.origin.cwd, folder));
    if folder
        .strip_prefix(&ws.project.real_store)
        .is_ok_and(|inside| !name::is_reserved(&inside.to_string_lossy()))
    {
        return Code::Invalid.hinted(
            "a view saved there would be read as a handoff",
            format!("use {}, or a folder outside the store", ws.shown_in_store(GENERATED_FOLDER)),
        );
    }
    let about = if let View::Task(about) | View::Role(about) = view {
        format!("{}-", slug(about, "untitled"))
    } else {
        String::new()
    };
    let writer = ws.writer()?;
    let path = |n: usize| {
        folder.join(format!(
            "{}-{about}{}{}.{extension}",
            view.kind(),
            dates::for_file_name(now),
            if n > 1 { format!("-{n}") } else { String::new() }
        ))
    };
    let free = (1..).map(path).find(|path| !files::exists(path)).unwrap_or_default();
    writer.apply_anywhere(ChangeSet::new("handoff generate", vec![Change::create(free, text)]))
}

/// Saves `view` if the settings ask for that after `trigger`. A failure is logged, never returned.
pub fn automatic(ws: &Workspace, trigger: Trigger, view: View) {
    let settings = &ws.settings().generate;
    if ws.context.origin.dry_run || !settings.after.contains(&trigger) {
        return;
    }
    let folder = settings
        .out
        .as_ref()
        .map_or_else(|| ws.project.path(GENERATED_FOLDER), |out| ws.project.root.join(out));
    let outcome = match ws.project.holds(&folder) {
        true => run(
            ws,
            Request {
                view,
                hours: 24,
                json: false,
                budget: None,
                activity: None,
                out: Some(folder),
            },
        )
        .map(drop),
        false => Code::Settings.fail("`generate.out` leads out of the project"),
    };
    if let Err(error) = outcome {
        ws.warn(failures::log(ws, "automatic view", Vec::new(), &error.to_string()).sentence());
    }
}
