//! Finds hooks that were installed but cannot run.

use crate::domain::{
    agents::{
        AGENTS, Agent,
        git::{self, HOOKS},
        hooks::CLINE_EVENTS,
        json::Settings,
    },
    check::Finding,
};
use crate::io::store::files;
use crate::ops::install::{git as install_git, git::Folder};
use crate::text;
use crate::workspace::Workspace;
use std::path::{Path, PathBuf};

const NOT_EXECUTABLE: &str = "it is not executable; run `chmod +x` on it";

/// The line on which the file at `path` calls us, and its text.
fn call_in(path: &Path, call: &str) -> Option<(u32, String)> {
    let script = String::from_utf8(files::read_io(path).ok()?).ok()?;
    Some((text::line_at(&script, script.find(call)?), script))
}

pub fn findings(ws: &Workspace) -> Vec<Finding> {
    let name = format!("handoff{}", std::env::consts::EXE_SUFFIX);
    let on_path =
        ws.context.search_path.iter().any(|folder| files::is_executable(&folder.join(&name)));
    let finding = |path: &Path, line, message: &str| {
        Finding::warning(
            "broken_hook",
            &ws.in_store(path),
            line,
            format!("this hook cannot run: {message}"),
        )
    };
    let not_found = "`handoff` is not on PATH; add its folder to PATH";
    let agents = AGENTS.iter().flat_map(|agent| {
        let scripts = agent.scripts.into_iter().flatten();
        let scripts = scripts
            .flat_map(move |folder| CLINE_EVENTS.map(|(name, ..)| format!("{folder}/{name}")));
        let own = [agent.hook_file.map(|file| file.path), agent.plugin.map(|(path, _)| path)];
        own.into_iter()
            .flatten()
            .map(move |path| (agent, path.to_owned()))
            .chain(scripts.map(move |path| (agent, path)))
    });
    let of_agent = |(agent, path): (&Agent, String)| {
        let path = ws.project.root.join(path);
        let (line, text) = call_in(&path, "handoff hook ")?;
        let parsed =
            || Settings::parse(Some(text.trim_start_matches('\u{feff}')), agent.allows_comments);
        let fault = match path.extension() {
            Some(kind) if kind == "json" && parsed().is_err() => {
                "the file is not valid JSON; correct it"
            }
            None if !files::is_executable(&path) => NOT_EXECUTABLE,
            _ => Some(not_found).filter(|_| !on_path)?,
        };
        Some(finding(&path, line, fault))
    };
    let mut findings: Vec<Finding> = agents.filter_map(of_agent).collect();
    let Some(repo) = &ws.project.repo else { return findings };
    let used = install_git::folder(ws).ok().map(
        |(Folder::Local(folder)
         | Folder::Shared(folder)
         | Folder::Husky(folder)
         | Folder::Elsewhere(folder))| folder,
    );
    let mut folders: Vec<PathBuf> =
        used.iter().cloned().chain([files::real(&repo.common_dir.join("hooks"))]).collect();
    folders.dedup();
    for (folder, hook) in folders.iter().flat_map(|folder| HOOKS.map(|hook| (folder, hook))) {
        let path = folder.join(hook);
        let Some((line, script)) = call_in(&path, &format!("hook git {hook}")) else { continue };
        let husky = folder.ends_with(".husky");
        let fault = match &used {
            Some(used) if used != folder => call_in(&used.join(hook), "hook git")
                .is_none()
                .then_some("core.hooksPath points elsewhere; run `handoff install git` again"),
            _ if husky && !files::exists(&folder.join("_").join(hook)) => {
                Some("husky is not set up in this work tree; run `npx husky`")
            }
            _ if !husky && !files::is_executable(&path) => Some(NOT_EXECUTABLE),
            _ => (!on_path
                && !git::fallback_in(&script)
                    .is_some_and(|program| files::is_executable(Path::new(&program))))
            .then_some(not_found),
        };
        findings.extend(fault.map(|fault| finding(&path, line, fault)));
    }
    findings
}
