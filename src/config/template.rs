//! Renders the built-in templates, or a project's own versions of them.

use crate::model::{Code, Result};
use minijinja::{Environment, Value};

/// A template's file name and built-in text.
#[derive(Clone, Copy)]
pub struct Template {
    pub file: &'static str,
    built_in: &'static str,
}

macro_rules! template {
    ($file:literal) => {
        Template { file: $file, built_in: include_str!(concat!("../../templates/", $file)) }
    };
}

impl Template {
    pub const SESSION: Self = template!("session.md");
    pub const SUMMARY: Self = template!("milestone-summary.md");
    pub const LESSONS: Self = template!("lessons-learned.md");
    pub const TRANSCRIPT: Self = template!("transcript.md");
    pub const TASK: Self = template!("task.md");
    pub const BUILDER: Self = template!("builder.md");
    pub const RESULTS: Self = template!("results.md");
    pub const LOAD: Self = template!("load.md");
    pub const PLAN: Self = template!("plan.md");
    pub const PLAN_PROMPT: Self = template!("plan-prompt.md");
    pub const IMPLEMENTATION: Self = template!("implementation.md");
    pub const PLANNER: Self = template!("planner.md");
    pub const PLANNER_CLAUDE: Self = template!("planner-claude.md");
    pub const PLANNER_OPENCODE: Self = template!("planner-opencode.md");
    pub const SKILL: Self = template!("skill.md");
    pub const RULES: Self = template!("rules.md");
    pub const STORE_README: Self = template!("store-readme.md");
}

/// The project's own templates.
#[derive(Default)]
pub struct Templates {
    /// By file name.
    pub own: std::collections::BTreeMap<String, String>,
    pub folder: std::path::PathBuf,
}

impl Templates {
    fn source(&self, template: Template) -> &str {
        self.own.get(template.file).map_or(template.built_in, String::as_str)
    }

    /// Whether the template reads the variable `name`.
    pub fn uses(&self, template: Template, name: &str) -> bool {
        let environment = Environment::new();
        let parsed = environment.template_from_str(self.source(template));
        parsed.is_ok_and(|parsed| parsed.undeclared_variables(false).contains(name))
    }

    pub fn render(&self, template: Template, values: &[(&str, String)]) -> Result<String> {
        let source = self.source(template);
        let mut environment = Environment::new();
        // A project's template must not be able to loop for ever.
        environment.set_fuel(Some(1_000_000));
        let context: std::collections::BTreeMap<String, Value> = values
            .iter()
            .map(|(key, value)| (key.to_string(), Value::from(value.as_str())))
            .collect();
        match environment.render_str(source, context) {
            Ok(text) => Ok(format!("{}\n", text.trim_end())),
            Err(error) => Code::Invalid.hinted(
                format!(
                    "{}/{}:{}: {}",
                    crate::model::name::TEMPLATES_FOLDER,
                    template.file,
                    error.line().unwrap_or(1),
                    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
                ),
                format!(
                    "correct the template, or use the built-in one: {}",
                    crate::text::paths::move_away(&self.folder.join(template.file))
                ),
            ),
        }
    }
}
