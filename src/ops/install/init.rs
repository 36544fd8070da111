//! `init`: the store, the agent's rules and the git hooks.

use super::{Installed, edits::Edits, git as install_git, rules};
use crate::config::template::{Template, Templates};
use crate::domain::agents::{AGENTS, Target, block::HASH};
use crate::io::{
    git::Repo,
    store::{
        files,
        project::{Origin, Project, SETTINGS_FILES},
    },
};
use crate::model::error::Result;
use crate::model::front_writer::quote;
use crate::text::paths;
use crate::workspace::Workspace;
use std::path::PathBuf;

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
    let cline = Target::Cline.agent();
    let rules_file = cline.map(|cline| rules::file(&edits, cline));
    let tracked = |(repo, rules): (&Repo, &PathBuf)| {
        repo.relative(&files::real(rules))
            .filter(|rules| !repo.staged(std::slice::from_ref(rules)).is_empty())
    };
    match repo.zip(rules_file.as_ref()).filter(|_| request.private).and_then(tracked) {
        Some(rules) => edits.notes.push(format!("Git tracks {rules}, so it was left alone. `handoff install cline` adds the rules to it.")),
        None => cline.into_iter().try_for_each(|cline| rules::add(&mut edits, cline))?,
    }
    let seen: Vec<&str> = AGENTS
        .iter()
        .filter(|agent| agent.signs.iter().any(|sign| files::exists(&edits.at(sign))))
        .map(|agent| agent.target.name())
        .collect();
    edits.notes.push(match seen[..] {
        [] | ["cline"] => "For an agent's own hooks or rules, run `handoff install` with its name, such as claude, codex, cline or cursor.".to_owned(),
        _ => format!("Agents seen in this project: {}. Set them up with `handoff install {}`.", seen.join(", "), seen.join(" ")),
    });
    match repo {
        Some(_) if !request.no_hooks => install_git::install(&mut edits, request.private)?,
        None if !request.no_hooks => edits.notes.push("This is not a git repository, so there are no git hooks. After `git init`, run `handoff install git`.".to_owned()),
        _ => {}
    }
    if request.private {
        exclude(&mut edits, rules_file)?;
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
    let line = format!("dir: {}", quote(&paths::slashed(dir)));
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
fn exclude(edits: &mut Edits, rules_file: Option<PathBuf>) -> Result<()> {
    let ws = edits.ws;
    let Some(repo) = &ws.project.repo else { return Ok(()) };
    let paths = [Some(ws.project.store.clone()), rules_file, Some(edits.at(SETTINGS_FILES[0]))];
    let relative: Vec<String> =
        paths.iter().flatten().filter_map(|path| repo.relative(path)).collect();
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
