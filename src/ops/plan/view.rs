//! The commands that only read plans.

use crate::config::template::Template;
use crate::domain::{chain::Tasks, plan::DRAFT_FILE, plan::Plan, plan::view::PlanView};
use crate::model::{Catalog, Code, Result};
use crate::ops::report::Report;
use crate::text::{count, secrets};
use crate::workspace::{Scope, Workspace, plans, recalling};
use serde::Serialize;

#[derive(Serialize)]
pub struct Plans {
    plans: Vec<PlanView>,
}

pub fn list(ws: &Workspace) -> Result<Plans> {
    let catalog = ws.load(Scope::All)?;
    let tasks = Tasks::new(&catalog);
    Ok(Plans { plans: plans::all(ws, &catalog).iter().map(|plan| plan.view(&tasks)).collect() })
}

impl Report for Plans {
    fn text(&self) -> String {
        self.plans
            .iter()
            .map(|plan| plan.line() + if plan.edited { " (edited since)\n" } else { "\n" })
            .collect()
    }

    fn advice(&self) -> String {
        if self.plans.is_empty() {
            "There are no plans. `handoff plan new \"title\"` starts one.\n".to_owned()
        } else {
            String::new()
        }
    }
}

/// One plan, and some text about it.
#[derive(Serialize)]
pub struct AboutPlan {
    plan: PlanView,
    timeline: Vec<String>,
    text: String,
}

impl Report for AboutPlan {
    fn text(&self) -> String {
        self.text.clone()
    }
}

fn about(
    ws: &Workspace,
    slug: &str,
    write: impl FnOnce(&Plan, &PlanView, &Catalog) -> Result<String>,
) -> Result<AboutPlan> {
    let catalog = ws.load(Scope::All)?;
    let plan = plans::find(ws, &catalog, slug)?;
    let view = plan.view(&Tasks::new(&catalog));
    Ok(AboutPlan {
        text: crate::text::clean::defused(&write(&plan, &view, &catalog)?),
        timeline: plan.timeline(),
        plan: view,
    })
}

fn latest_changes(plan: &Plan) -> Option<String> {
    let diff = plan.diff(plan.version()?.checked_sub(1)?, plan.version()?)?;
    Some(if diff.is_empty() { "Nothing.".to_owned() } else { format!("````diff\n{diff}````") })
}

pub fn show(ws: &Workspace, slug: &str) -> Result<AboutPlan> {
    about(ws, slug, |plan, view, catalog| {
        let moves: Vec<String> = view.moves.iter().map(|legal| legal.to_string()).collect();
        let sections = [
            ("Warning", plan.edited().last().map(|version| plan.edit_warning(*version))),
            ("Goal", plan.section("Goal")),
            ("Acceptance Criteria", plan.section("Acceptance Criteria")),
            ("Steps", plan.section("Steps")),
            ("Dependencies", plan.section("Dependencies")),
            (
                "Pinned in this project",
                Some(recalling::pins(ws, catalog).trim_end().to_owned())
                    .filter(|pins| !pins.is_empty()),
            ),
            ("Changed since the last version", latest_changes(plan)),
            ("Timeline", Some(format!("- {}", plan.timeline().join("\n- ")))),
        ];
        let sections: String = sections
            .into_iter()
            .filter_map(|(heading, text)| Some(format!("\n## {heading}\n{}\n", text?)))
            .collect();
        let whole = view
            .path
            .as_ref()
            .map_or(String::new(), |path| format!("The whole plan: {}\n", ws.shown_in_store(path)));
        Ok(format!(
            "# {}\n{whole}Legal moves: {}\n{sections}",
            view.line(),
            if moves.is_empty() { "none".to_owned() } else { moves.join(", ") }
        ))
    })
}

/// Between two versions; by default the last two.
pub fn diff(ws: &Workspace, slug: &str, from: Option<u32>, to: Option<u32>) -> Result<AboutPlan> {
    about(ws, slug, |plan, view, _| {
        let to = to.or(view.version).unwrap_or_default();
        match (plan.diff(from.unwrap_or(to.saturating_sub(1)), to), from) {
            (Some(diff), _) if diff.is_empty() => Ok("The two versions are the same.\n".to_owned()),
            (Some(diff), _) => Ok(diff),
            (None, None) => Ok(format!(
                "The plan {slug} has {}, so there is nothing to compare.\n",
                count(plan.versions.len(), "version")
            )),
            (None, Some(from)) => Code::NotFound.fail(format!(
                "cannot compare v{from} with v{to}: the plan {slug} has {}",
                count(plan.versions.len(), "version")
            )),
        }
    })
}

pub fn prompt(ws: &Workspace, slug: &str) -> Result<AboutPlan> {
    about(ws, slug, |plan, view, catalog| {
        let values = [
            ("title", view.title.clone()),
            ("slug", view.slug.clone()),
            ("sections", ws.settings().plan.sections.join("\n")),
            ("feedback", plan.feedback().join("\n\n")),
            ("current", secrets::mask(plan.text().unwrap_or_default().trim()).into_owned()),
            ("draft", crate::text::paths::for_shell(&ws.shown_in_store(&plan.path(DRAFT_FILE)))),
        ];
        let task = format!("{} {}", view.title, plan.section("Goal").unwrap_or_default());
        let memory = recalling::for_delegate(ws, catalog, &task, plan.text().unwrap_or_default())?;
        let values = [&values[..], &[("memory", memory)]].concat();
        ws.project.templates()?.render(Template::PLAN_PROMPT, &values)
    })
}
