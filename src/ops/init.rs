//! `init`: the store, the agent's rules and the git hooks.

use super::edits::Edits;
use super::install::{self, Installed};
use super::install_git;
use super::workspace::Workspace;
use crate::document::template::{Template, Templates};
use crate::document::yaml;
use crate::install::{Target, block::HASH};
use crate::model::error::Result;
use crate::store::files;
use crate::store::project::{Origin, Project, SETTINGS_FILES};

#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// Keep everything out of git.
    pub private: bool,
    pub no_hooks: bool,
}

pub fn run(ws: &Workspace, request: Request) -> Result<Installed> {
    let writer = ws.writer()?;
    let mut edits = Edits::new(ws);
    // Git keeps no empty folder, and an existing store is left as its owners have it.
    if files::names(&ws.project.real_store).is_empty() {
        let readme = Templates::default().render(Template::STORE_README, &[])?;
        edits.update(&ws.project.path("README.md"), |_| Ok(Some(readme)))?;
    }
    remember_store(&mut edits)?;
    let repo = ws.project.repo.as_ref();
    let rules = repo.and_then(|repo| repo.relative(&files::real(&install::cline_rules(&edits))));
    match repo.zip(rules).filter(|(repo, rules)| request.private && !repo.staged(std::slice::from_ref(rules)).is_empty()) {
        Some((_, rules)) => edits.notes.push(format!("Git tracks {rules}, so it was left alone. `handoff install cline` adds the rules to it.")),
        None => install::add(&mut edits, Target::Cline)?,
    }
    match repo {
        Some(_) if !request.no_hooks => install_git::install(&mut edits, request.private)?,
        None if !request.no_hooks => edits.notes.push("This is not a git repository, so there are no git hooks. After `git init`, run `handoff install git`.".to_owned()),
        _ => {}
    }
    if request.private {
        exclude(&mut edits)?;
    }
    edits.notes.push(
        "Next: `handoff new \"title\"` writes a handoff, and `handoff resume` prints the brief."
            .to_owned(),
    );
    let (set, notes) = edits.finish("handoff init");
    Ok(Installed { applied: writer.apply(set)?, notes })
}

/// Hooks and agents are not given `--dir`, so an unusual place goes into the settings.
fn remember_store(edits: &mut Edits) -> Result<()> {
    let ws = edits.ws;
    let Ok(dir) = ws.project.store.strip_prefix(&ws.project.root) else { return Ok(()) };
    let (found, _) = Project::locate(&Origin {
        cwd: ws.project.root.clone(),
        dir: None,
        ..ws.context.origin.clone()
    })?;
    if found.real_store == ws.project.real_store {
        return Ok(());
    }
    let line = format!("dir: {}", yaml::quote(&dir.to_string_lossy().replace('\\', "/")));
    if SETTINGS_FILES.iter().any(|name| files::exists(&edits.at(name))) {
        edits.notes.push(format!(
            "To make this the project's store, put `{line}` in {}.",
            SETTINGS_FILES[0]
        ));
        return Ok(());
    }
    edits.update(&edits.at(SETTINGS_FILES[0]), |_| Ok(Some(line + "\n")))
}

/// Lists our files in the clone's own ignore file, which is never committed.
fn exclude(edits: &mut Edits) -> Result<()> {
    let ws = edits.ws;
    let Some(repo) = &ws.project.repo else { return Ok(()) };
    let paths =
        [ws.project.store.clone(), install::cline_rules(edits), edits.at(SETTINGS_FILES[0])];
    let relative: Vec<String> = paths.iter().filter_map(|path| repo.relative(path)).collect();
    if !repo.staged(&relative[..relative.len().min(1)]).is_empty() {
        ws.warn(format!(
            "git already tracks files in {}; `git rm -r --cached` them to make those private too",
            ws.shown(ws.store())
        ));
    }
    let pattern = |path: &String| {
        format!(
            "/{}\n",
            path.chars()
                .map(|c| if "*?[\\".contains(c) { format!("\\{c}") } else { c.to_string() })
                .collect::<String>()
        )
    };
    let patterns: String = relative.iter().map(pattern).collect();
    edits.update(&repo.common_dir.join("info/exclude"), |text| HASH.put(text, &patterns).map(Some))
}
