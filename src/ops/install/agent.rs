//! Adds an agent's rules, hooks and MCP server to the project's files, and takes them out.

use super::edits::Edits;
use crate::config::template::Template;
use crate::domain::agents::block::{Fault, HASH};
use crate::domain::agents::json::{self, Settings};
use crate::domain::agents::{self, Agent, CLINE_EVENTS, Registry, Target, rules};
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
    let text = edits.ws.project.templates()?.render(Template::RULES, &[])?;
    let import = agent.target == Target::Claude && files::is_regular(&edits.at("AGENTS.md"));
    edits.update(&rules_file(edits, agent), |old| {
        rules::put(old, agent.target, &text, import).map(Some)
    })
}

/// The settings file at `path`, or its `.jsonc` twin, and whether its agent allows comments.
fn settings_file(edits: &Edits, path: &str) -> (PathBuf, bool) {
    let with_comments = edits.at(&format!("{path}c"));
    (
        if files::is_regular(&with_comments) { with_comments } else { edits.at(path) },
        ["opencode", ".vscode", ".gemini"].iter().any(|start| path.starts_with(start)),
    )
}

/// Adding and removing cannot restore every layout, so local state keeps the file as it was.
fn original_name(path: &str) -> String {
    format!("originals/{:016x}.json", hash::bits(&[path]))
}

fn extend_settings(
    edits: &mut Edits,
    path: &str,
    add: impl FnOnce(&Settings) -> Result<(), Fault>,
) -> Result<()> {
    let (ws, (file, lenient)) = (edits.ws, settings_file(edits, path));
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

fn shrink_settings(edits: &mut Edits, path: &str, remove: impl FnOnce(&Settings)) -> Result<()> {
    let (ws, (file, lenient)) = (edits.ws, settings_file(edits, path));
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
pub fn add_cline_hooks(edits: &mut Edits) -> Result<()> {
    let folder = if files::is_folder(&edits.at(".clinerules")) {
        ".clinerules/hooks"
    } else {
        ".cline/hooks"
    };
    for (name, event) in CLINE_EVENTS {
        let (name, script) = agents::cline_hook(name, event);
        let path = edits.at(folder).join(name);
        match text_at(&path) {
            None => edits.update(&path, |_| Ok(Some(script))).map(|()| edits.executable(&path))?,
            Some(theirs) if !theirs.contains("handoff hook") => edits.notes.push(format!("{} is yours, and was left alone. To join it, have it pass its input to `handoff hook cline {event}`.", edits.ws.shown(&path))),
            Some(_) => {}
        }
    }
    if folder == ".cline/hooks" {
        edits.notes.push("The hooks in .cline/hooks serve Cline's CLI. For the editor too, move .clinerules into a folder of that name and install again.".to_owned());
    }
    Ok(())
}

/// The path and text of the agent's planner, which can read and submit a plan and nothing else.
fn planner(edits: &Edits, target: Target) -> Result<Option<(PathBuf, String)>> {
    let (folder, template) = match target {
        Target::Claude => (".claude/agents", Template::PLANNER_CLAUDE),
        Target::Opencode => (".opencode/agents", Template::PLANNER_OPENCODE),
        _ => return Ok(None),
    };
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
    if let Some(path) = agent.hooks {
        extend_settings(edits, path, |settings| settings.add_hooks(agent.target))?;
    }
    match agent.target {
        Target::Cline => add_cline_hooks(edits)?,
        Target::Codex => {
            edits.notes.push("Codex skips new hooks until you trust them with /hooks.".to_owned())
        }
        _ => {}
    }
    if let Some((path, text)) = planner(edits, agent.target)? {
        edits.update(&path, |old| Ok(Some(old.map_or(text, str::to_owned))))?;
    }
    match agent.mcp {
        // OpenCode's planner submits through the server, and cannot bring its own.
        _ if !mcp && agent.target != Target::Opencode => {}
        Registry::Json(path, key) => {
            extend_settings(edits, path, |settings| settings.add_server(key))?
        }
        Registry::Toml(path) => {
            edits.update(&edits.at(path), |old| agents::with_toml_server(old).map(Some))?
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
            edits.update(&edits.at(path), |old| rules::take(old, agent.target))?;
        }
    }
    if let Some(path) = agent.hooks {
        shrink_settings(edits, path, Settings::remove_hooks)?;
    }
    for (name, script) in CLINE_EVENTS
        .iter()
        .filter(|_| agent.target == Target::Cline)
        .map(|(name, event)| agents::cline_hook(name, event))
    {
        [".clinerules/hooks", ".cline/hooks"]
            .iter()
            .try_for_each(|folder| remove_own(edits, &edits.at(folder).join(&name), &script))?;
    }
    if let Some((path, text)) = planner(edits, agent.target)? {
        remove_own(edits, &path, &text)?;
    }
    match agent.mcp {
        Registry::Json(path, key) => {
            shrink_settings(edits, path, |settings| settings.remove_server(key))
        }
        Registry::Toml(path) => {
            edits.update(&edits.at(path), |old| old.map_or(Ok(None), |old| HASH.take(old)))
        }
        Registry::ByHand(_) => Ok(()),
    }
}
