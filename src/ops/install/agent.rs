//! Adds an agent's rules, hooks and MCP server to the project's files, and takes them out.

use super::edits::Edits;
use crate::config::template::Template;
use crate::domain::agents::block::{Fault, HASH};
use crate::domain::agents::json::{self, Settings};
use crate::domain::agents::{self, Agent, CLINE_EVENTS, Hooks, Registry, rules};
use crate::io::store::files;
use crate::model::error::{Code, Result};
use crate::text::{encoding, hash, paths};
use std::path::{Path, PathBuf};

fn text_at(path: &Path) -> Option<String> {
    files::read_io(path).ok().map(|bytes| encoding::decode(&bytes).text)
}

/// Where the agent's rules go in this project.
pub fn rules_file(edits: &Edits, agent: &Agent) -> PathBuf {
    let own = edits.at(agent.rules);
    let has_folder =
        !paths::parent(agent.rules).is_empty() && own.parent().is_some_and(files::is_folder);
    let rival =
        agent.rivals.iter().map(|rival| edits.at(rival)).find(|rival| {
            !has_folder && text_at(rival).is_some_and(|text| rules::has_own_text(&text))
        });
    if files::is_folder(&own) { own.join("handoff.md") } else { rival.unwrap_or(own) }
}

pub fn add_rules(edits: &mut Edits, agent: &Agent) -> Result<()> {
    if edits
        .ws
        .context
        .origin
        .home
        .as_ref()
        .is_some_and(|home| files::real(home) == edits.ws.project.root)
    {
        return Code::Invalid.fail("this is your home folder, whose agent settings apply to every project; run this inside a project");
    }
    let templates = edits.ws.project.templates()?;
    let text = rules::Texts {
        measured: templates.render(Template::RULES, &[("measured", "yes".to_owned())])?,
        plain: templates.render(Template::RULES, &[])?,
    };
    let import = agent.imports.is_some_and(|file| files::is_regular(&edits.at(file)));
    edits.update(&rules_file(edits, agent), |old| rules::put(old, agent, &text, import).map(Some))
}

/// The settings file at `path`, or its `.jsonc` twin.
fn settings_file(edits: &Edits, path: &str) -> PathBuf {
    Some(edits.at(&format!("{path}c")))
        .filter(|twin| files::is_regular(twin))
        .unwrap_or(edits.at(path))
}

/// Adding and removing cannot restore every layout, so local state keeps the file as it was.
fn original_name(path: &str) -> String {
    format!("originals/{:016x}.json", hash::bits(&[path]))
}

fn extend_settings(
    edits: &mut Edits,
    agent: &Agent,
    path: &str,
    add: impl FnOnce(&Settings) -> Result<(), Fault>,
) -> Result<()> {
    let (ws, file, lenient) = (edits.ws, settings_file(edits, path), agent.allows_comments);
    edits.update(&file, |old| {
        let settings = Settings::parse(old, lenient)?;
        add(&settings)?;
        if old != Some(&settings.text()) {
            // Without it, uninstalling still works, and only the layout may differ.
            drop(ws.project.state.write(&original_name(path), &old));
        }
        Ok(Some(settings.text()))
    })
}

fn shrink_settings(
    edits: &mut Edits,
    agent: &Agent,
    path: &str,
    remove: impl FnOnce(&Settings),
) -> Result<()> {
    let (ws, file, lenient) = (edits.ws, settings_file(edits, path), agent.allows_comments);
    edits.update(&file, |old| {
        let Some(old) = old.filter(|old| old.contains("handoff")) else {
            return Ok(old.map(str::to_owned));
        };
        let settings = Settings::parse(Some(old), lenient)?;
        remove(&settings);
        let original: Option<String> = ws.project.state.read(&original_name(path));
        // Comments are no part of the substance, and one may have been added since.
        let comments = |text: &str| {
            text.lines()
                .filter_map(|line| {
                    line.find("//").or(line.find("/*")).map(|at| line[at..].to_owned())
                })
                .collect::<Vec<_>>()
        };
        let same = |original: &str| {
            Settings::parse(Some(original), lenient)
                .is_ok_and(|was| was.substance() == settings.substance())
                && (!lenient || comments(original) == comments(old))
        };
        Ok(match settings.text() {
            text if text == old => Some(text),
            _ if same(original.as_deref().unwrap_or_default()) => original,
            text => Some(text),
        })
    })
}

/// Cline looks for hooks in `.clinerules/`, which a file of that name rules out.
fn add_scripts(edits: &mut Edits, [best, other]: [&str; 2]) -> Result<()> {
    let folder = if files::is_folder(&edits.at(paths::parent(best))) { best } else { other };
    for (name, event) in CLINE_EVENTS {
        let (name, script) = agents::cline_hook(name, event);
        let path = edits.at(folder).join(name);
        match text_at(&path) {
            None => edits.update(&path, |_| Ok(Some(script))).map(|()| edits.executable(&path))?,
            Some(theirs) if !theirs.contains("handoff hook") => edits.notes.push(format!("{} is yours, and was left alone. To join it, have it pass its input to `handoff hook cline {event}`.", edits.ws.shown(&path))),
            Some(_) => {}
        }
    }
    if folder == other {
        edits.notes.push("The hooks in .cline/hooks serve Cline's CLI. For the editor too, move .clinerules into a folder of that name and install again.".to_owned());
    }
    Ok(())
}

/// The path and text of the agent's planner, which can read and submit a plan and nothing else.
fn planner(edits: &Edits, agent: &Agent) -> Result<Option<(PathBuf, String)>> {
    let Some((folder, template)) = agent.planner else { return Ok(None) };
    let templates = edits.ws.project.templates()?;
    let brief = templates
        .render(Template::PLANNER, &[("sections", edits.ws.settings().plan.sections.join("\n"))])?;
    Ok(Some((
        edits.at(folder).join("handoff-planner.md"),
        templates.render(template, &[("brief", brief)])?,
    )))
}

pub fn add(edits: &mut Edits, agent: &Agent, mcp: bool) -> Result<()> {
    add_rules(edits, agent)?;
    match agent.hooks {
        Some(Hooks::Settings(path)) => {
            extend_settings(edits, agent, path, |settings| settings.add_hooks(agent.target))?
        }
        Some(Hooks::Scripts(folders)) => add_scripts(edits, folders)?,
        None => {}
    }
    edits.notes.extend(agent.note.map(str::to_owned));
    if let Some((path, text)) = planner(edits, agent)? {
        edits.update(&path, |old| Ok(Some(old.map_or(text, str::to_owned))))?;
    }
    match agent.mcp {
        _ if !mcp && !agent.needs_mcp => {}
        Registry::Json(path, key) => {
            extend_settings(edits, agent, path, |settings| settings.add_server(key))?
        }
        Registry::Toml(path) => {
            edits.update(&edits.at(path), |old| agents::toml::with_server(old).map(Some))?
        }
        Registry::ByHand(place) => edits.notes.push(format!(
            "For MCP, add this to {place}:\n  {}",
            serde_json::json!({ "mcpServers": { "handoff": json::server("mcpServers") } })
        )),
    }
    Ok(())
}

/// Removes a file that we wrote, unless someone has made it their own.
fn remove_own(edits: &mut Edits, path: &Path, ours: &str) -> Result<()> {
    match text_at(path).map(|text| text.replace("\r\n", "\n")) {
        Some(text) if text == ours => edits.update(path, |_| Ok(None))?,
        Some(text) if text.contains("handoff") => edits
            .notes
            .push(format!("{} was edited, so it was left in place.", edits.ws.shown(path))),
        _ => {}
    }
    Ok(())
}

pub fn remove(edits: &mut Edits, agent: &Agent) -> Result<()> {
    // Cline's own conversion moves a `.clinerules` file to `default-rules.md` in a folder.
    let inner = ["handoff.md", "default-rules.md"].map(|name| format!("{}/{name}", agent.rules));
    for path in
        [agent.rules].iter().chain(agent.rivals).copied().chain(inner.iter().map(String::as_str))
    {
        if files::is_regular(&edits.at(path)) {
            edits.update(&edits.at(path), |old| rules::take(old, agent))?;
        }
    }
    match agent.hooks {
        Some(Hooks::Settings(path)) => shrink_settings(edits, agent, path, Settings::remove_hooks)?,
        Some(Hooks::Scripts(folders)) => {
            for (name, script) in CLINE_EVENTS.map(|(name, event)| agents::cline_hook(name, event))
            {
                folders.iter().try_for_each(|folder| {
                    remove_own(edits, &edits.at(folder).join(&name), &script)
                })?;
            }
        }
        None => {}
    }
    if let Some((path, text)) = planner(edits, agent)? {
        remove_own(edits, &path, &text)?;
    }
    match agent.mcp {
        Registry::Json(path, key) => {
            shrink_settings(edits, agent, path, |settings| settings.remove_server(key))
        }
        Registry::Toml(path) => {
            edits.update(&edits.at(path), |old| old.map_or(Ok(None), |old| HASH.take(old)))
        }
        Registry::ByHand(_) => Ok(()),
    }
}
