//! Adds an agent's hooks, permissions, skill and MCP server to the project, and takes them out.

use super::{edits::Edits, rules, settings};
use crate::config::template::Template;
use crate::domain::agents::allowed::{self, Allowance};
use crate::domain::agents::hooks::{self, CLINE_EVENTS, HookEvent};
use crate::domain::agents::{self, AGENTS, Agent, Registry, block::HASH, json::Settings};
use crate::io::store::files;
use crate::model::Result;
use crate::text::paths;
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub struct Options {
    pub mcp: bool,
    /// Whether the agent may read and take notes without asking.
    pub allow: bool,
}

/// Cline looks for hooks in `.clinerules/`, which a file of that name rules out.
fn add_scripts(edits: &mut Edits, [best, other]: [&str; 2]) -> Result<()> {
    let folder = if files::is_folder(&edits.at(paths::parent(best))) { best } else { other };
    for (name, event, _) in CLINE_EVENTS {
        let (name, script) = hooks::cline_script(name, event);
        let path = edits.at(folder).join(name);
        if edits.text(&path).is_some_and(|theirs| !theirs.contains(hooks::CALL)) {
            edits.note(format!("{} is yours, and was left alone. To join it, have it pass its input to `handoff hook cline {event}`.", edits.ws.shown(&path)));
        }
        edits.add_own(&path, &script)?;
        edits.executable(&path);
    }
    if folder == other {
        edits.note("The plugin serves Cline's CLI. For the editor too, move .clinerules into a folder of that name and install again.".to_owned());
    }
    Ok(())
}

/// The files that are wholly ours and the agent's alone: its plugin, and its planner, which can
/// read and submit a plan and nothing else.
fn own_files(edits: &Edits, agent: &Agent) -> Result<Vec<(PathBuf, String)>> {
    let mut own =
        Vec::from_iter(agent.plugin.map(|(path, text)| (edits.at(path), text.to_owned())));
    if let Some((folder, template)) = agent.planner {
        let (templates, sections) =
            (edits.ws.project.templates()?, edits.ws.settings().plan.sections.join("\n"));
        let brief = templates.render(Template::PLANNER, &[("sections", sections)])?;
        own.push((
            edits.at(folder).join("handoff-planner.md"),
            templates.render(template, &[("brief", brief)])?,
        ));
    }
    Ok(own)
}

fn skill(edits: &Edits, folder: &str) -> Result<(PathBuf, String)> {
    Ok((
        edits.at(folder).join("handoff/SKILL.md"),
        edits.ws.project.templates()?.render(Template::SKILL, &[])?,
    ))
}

fn tell_of_allowed(edits: &mut Edits, agent: &Agent, what: &str, names: &[&str]) {
    edits.note(format!(
        "Allowed for {} without asking (--no-allow leaves this out): {what}{}.",
        agent.target,
        names.join(", ")
    ));
}

fn add_hook_file(edits: &mut Edits, agent: &Agent, allow: bool) -> Result<()> {
    let Some(file) = agent.hook_file else { return Ok(()) };
    settings::extend(edits, agent, file.path, |settings| {
        settings.add_hooks(&file, agent.target, |event| allow || event != HookEvent::BeforeTool)?;
        match agent.allowance.and_then(Allowance::entries) {
            Some((keys, entries)) if allow => settings.add_entries(keys, &entries)?,
            Some((keys, entries)) => settings.remove_entries(keys, &entries),
            None => {}
        }
        Ok(())
    })?;
    if allow && agent.allowance.is_some() {
        tell_of_allowed(
            edits,
            agent,
            "the commands handoff ",
            &[&allowed::COMMANDS[..], &["and the MCP tools of those names"]].concat(),
        );
    }
    Ok(())
}

fn add_server(edits: &mut Edits, agent: &Agent, options: Options) -> Result<()> {
    let has_server = |path: &str| {
        edits
            .text(&settings::file(edits, path))
            .is_some_and(|text| text.contains("\"handoff\"") && text.contains("\"mcp\""))
    };
    // Installing again brings up to date what an earlier `--mcp` added.
    let had = matches!(agent.mcp.first(), Some(Registry::Json(path, _) | Registry::Toml(path)) if has_server(path));
    for registry in agent.mcp.iter().filter(|_| options.mcp || agent.needs_mcp || had) {
        match *registry {
            Registry::Json(path, key) => {
                settings::extend(edits, agent, path, |settings| settings.add_server(key))?
            }
            Registry::Toml(path) => {
                edits.update(&edits.at(path), |old| {
                    agents::toml::with_server(old, options.allow).map(Some)
                })?;
                if edits
                    .text(&edits.at(path))
                    .is_some_and(|text| text.contains("tools.note.approval_mode"))
                {
                    tell_of_allowed(edits, agent, "the MCP tools ", &allowed::TOOLS);
                }
            }
            Registry::ByHand(note) => edits.note(note.to_owned()),
        }
    }
    Ok(())
}

pub fn add(edits: &mut Edits, agent: &Agent, options: Options) -> Result<()> {
    add_hook_file(edits, agent, options.allow)?;
    agent.scripts.into_iter().try_for_each(|folders| add_scripts(edits, folders))?;
    let skill = agent.skills.map(|folder| skill(edits, folder)).transpose()?;
    for (path, text) in own_files(edits, agent)?.into_iter().chain(skill) {
        edits.add_own(&path, &text)?;
    }
    // Last but for the server, since the rules depend on the hooks.
    rules::add(edits, agent)?;
    edits.notes.extend(agent.note.map(str::to_owned));
    add_server(edits, agent, options)
}

pub fn remove(edits: &mut Edits, agent: &Agent) -> Result<()> {
    rules::remove(edits, agent)?;
    if let Some(file) = agent.hook_file {
        settings::shrink(edits, agent, file.path, |settings: &Settings| {
            settings.remove_hooks();
            let entries = agent.allowance.and_then(Allowance::entries);
            entries.into_iter().for_each(|(keys, entries)| settings.remove_entries(keys, &entries));
        })?;
    }
    for folder in agent.scripts.into_iter().flatten() {
        for (name, script) in CLINE_EVENTS.map(|(name, event, _)| hooks::cline_script(name, event))
        {
            edits.remove_own(&edits.at(folder).join(name), &script)?;
        }
    }
    for (path, text) in own_files(edits, agent)? {
        edits.remove_own(&path, &text)?;
    }
    // What several agents share goes with the last of them.
    let others: Vec<&Agent> = AGENTS
        .iter()
        .filter(|other| edits.has_hooks(other) && other.target != agent.target)
        .collect();
    if let Some(folder) =
        agent.skills.filter(|_| others.iter().all(|other| other.skills != agent.skills))
    {
        let (path, text) = skill(edits, folder)?;
        edits.remove_own(&path, &text)?;
    }
    for registry in
        agent.mcp.iter().filter(|own| !others.iter().any(|other| other.mcp.contains(own)))
    {
        match *registry {
            Registry::Json(path, key) => {
                settings::shrink(edits, agent, path, |settings| settings.remove_server(key))?
            }
            Registry::Toml(path) => {
                edits.update(&edits.at(path), |old| old.map_or(Ok(None), |old| HASH.take(old)))?
            }
            Registry::ByHand(_) => {}
        }
    }
    Ok(())
}
