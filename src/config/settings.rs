//! The settings in `.handoff.yaml`, with their defaults and limits.

use crate::model::{ItemKind, Role, item::named_enum};
use crate::text::paths;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Below this a brief cannot even say what it left out.
pub const LEAST_BUDGET: usize = 100;

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub dir: Option<String>,
    pub default_branch: Option<String>,
    /// Seconds to wait for another writer.
    pub lock_wait: u64,
    pub brief: Brief,
    pub rules: Rules,
    pub milestone: MilestoneRules,
    pub hooks: Hooks,
    pub recall: Recall,
    pub spawn: Spawn,
    pub plan: Plan,
    pub generate: Generate,
    pub roles: BTreeMap<String, RoleSettings>,
    /// More key words for each role.
    pub headings: BTreeMap<String, Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dir: None,
            default_branch: None,
            lock_wait: 30,
            brief: Brief::default(),
            rules: Rules::default(),
            milestone: MilestoneRules::default(),
            hooks: Hooks::default(),
            recall: Recall::default(),
            spawn: Spawn::default(),
            plan: Plan::default(),
            generate: Generate::default(),
            roles: BTreeMap::new(),
            headings: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Brief {
    pub budget: usize,
    /// How many later handoffs make a step stale.
    pub stale_after: usize,
}

impl Default for Brief {
    fn default() -> Self {
        Self { budget: 2000, stale_after: 3 }
    }
}

/// When a handoff is due.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub exchanges: u32,
    /// Unlike the others, this must be exceeded.
    pub debugging: u32,
    pub irrelevant: f64,
    pub commits: usize,
    pub context: f64,
    /// The context window in tokens, for agents that do not state it.
    pub window: Option<u64>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            exchanges: 10,
            debugging: 5,
            irrelevant: 0.3,
            commits: 10,
            context: 0.7,
            window: None,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct MilestoneRules {
    pub suggest: usize,
    pub due: usize,
    /// Whether the git hook creates a milestone that is due.
    pub auto: bool,
}

impl Default for MilestoneRules {
    fn default() -> Self {
        Self { suggest: 3, due: 5, auto: false }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Hooks {
    /// How many exchanges pass before a reminder is repeated.
    pub remind_every: u32,
    pub block_stop: bool,
}

impl Default for Hooks {
    fn default() -> Self {
        Self { remind_every: 5, block_stop: false }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Recall {
    /// The most tokens that hooks recall in one session; 0 turns that off.
    pub session_budget: usize,
}

impl Default for Recall {
    fn default() -> Self {
        Self { session_budget: 2000 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Spawn {
    pub summary_chars: usize,
}

impl Default for Spawn {
    fn default() -> Self {
        Self { summary_chars: 500 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// The sections that every plan must have.
    pub sections: Vec<String>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            sections: ["Goal", "Steps", "Acceptance Criteria", "Dependencies"]
                .map(str::to_owned)
                .into(),
        }
    }
}

named_enum! {
    /// What can be followed by a saved view.
    Trigger { Results = "results", PlanApprove = "plan-approve", SessionEnd = "session-end" }
}

/// The sources of views. Each list holds globs from the project's root.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Generate {
    pub planning_files: Vec<String>,
    pub completions: Vec<String>,
    pub work_context: Vec<String>,
    pub health: Vec<String>,
    pub after: Vec<Trigger>,
    /// Where those views are saved.
    pub out: Option<String>,
}

impl Default for Generate {
    fn default() -> Self {
        let planning_files = ["NEXT_STEPS.md", "MASTER_PLAN.md"].map(str::to_owned).into();
        Self {
            planning_files,
            completions: Vec::new(),
            work_context: Vec::new(),
            health: Vec::new(),
            after: Vec::new(),
            out: None,
        }
    }
}

named_enum! {
    /// What a role's view can list as active work.
    Work { Tasks = "tasks", Plans = "plans", Planning = "planning", Steps = "steps", Blockers = "blockers", Changes = "changes" }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RoleSettings {
    pub contracts: Option<Vec<String>>,
    pub work: Option<Vec<Work>>,
    pub pitfalls: Option<Vec<ItemKind>>,
    /// Words to rank decisions and pitfalls by.
    pub focus: Option<String>,
}

impl Settings {
    /// The first key whose value is out of range, and what it should be.
    pub fn fault(&self) -> Option<(String, String)> {
        let in_project = "a path inside the project";
        let is_share = |share: f64| share > 0.0 && share <= 1.0;
        let share = "a share above 0 and up to 1, such as 0.3";
        let in_bounds = |globs: &[String]| {
            globs.iter().all(|glob| !paths::escapes(glob) && globset::Glob::new(glob).is_ok())
        };
        let globs = "a list of paths or globs inside the project";
        let limits = [
            ("generate.planning_files", in_bounds(&self.generate.planning_files), globs),
            ("generate.completions", in_bounds(&self.generate.completions), globs),
            ("generate.work_context", in_bounds(&self.generate.work_context), globs),
            ("generate.health", in_bounds(&self.generate.health), globs),
            ("generate.out", !self.generate.out.as_deref().is_some_and(paths::escapes), in_project),
            (
                "roles.contracts",
                self.roles.values().filter_map(|role| role.contracts.as_deref()).all(in_bounds),
                globs,
            ),
            ("rules.exchanges", self.rules.exchanges >= 1, "at least 1"),
            ("rules.irrelevant", is_share(self.rules.irrelevant), share),
            ("rules.commits", self.rules.commits >= 1, "at least 1"),
            ("rules.context", is_share(self.rules.context), share),
            ("rules.window", self.rules.window != Some(0), "at least 1"),
            ("hooks.remind_every", self.hooks.remind_every >= 1, "at least 1"),
            ("spawn.summary_chars", self.spawn.summary_chars >= 1, "at least 1"),
            (
                "plan.sections",
                self.plan.sections.iter().all(|name| name.contains(char::is_alphanumeric)),
                "a list of headings",
            ),
            ("milestone.suggest", self.milestone.suggest >= 1, "at least 1"),
            ("milestone.due", self.milestone.due >= 1, "at least 1"),
            ("dir", !self.dir.as_deref().is_some_and(paths::escapes), in_project),
            ("lock_wait", self.lock_wait <= 3600, "at most 3600"),
            ("brief.budget", self.brief.budget >= LEAST_BUDGET, "at least 100"),
            ("brief.stale_after", self.brief.stale_after >= 1, "at least 1"),
        ];
        if let Some((key, _, expected)) = limits.into_iter().find(|(_, holds, _)| !holds) {
            return Some((key.to_owned(), format!("must be {expected}")));
        }
        let role = self.headings.keys().find(|role| Role::from_setting(role).is_none())?;
        Some((
            format!("headings.{role}"),
            "is not a role; use an item kind, summary, state or ignore".to_owned(),
        ))
    }
}
