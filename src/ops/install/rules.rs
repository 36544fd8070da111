//! Puts the rules where an agent reads them, once.

use super::edits::Edits;
use crate::config::template::Template;
use crate::domain::agents::{AGENTS, Agent, Target, rules};
use crate::io::store::files;
use crate::model::{Code, Result};
use crate::text::paths;
use std::path::PathBuf;

/// Where the agent's rules go in this project.
pub fn file(edits: &Edits, agent: &Agent) -> PathBuf {
    let own = edits.at(agent.rules);
    let has_folder =
        !paths::parent(agent.rules).is_empty() && own.parent().is_some_and(files::is_folder);
    let rival = agent.rivals.iter().map(|rival| edits.at(rival)).find(|rival| {
        !has_folder && edits.text(rival).is_some_and(|text| rules::has_own_text(&text))
    });
    if files::is_folder(&own) { own.join("handoff.md") } else { rival.unwrap_or(own) }
}

/// Another file in which the agent reads the rules, given the `text` of its own.
fn read_elsewhere(edits: &Edits, agent: &Agent, text: &str) -> Option<&'static str> {
    let is_imported = |name: &&str| {
        text.split_whitespace().any(|word| {
            word.strip_prefix('@').is_some_and(|path| path.trim_start_matches("./") == *name)
        })
    };
    let own = files::real(&file(edits, agent));
    let has_rules = |name: &&str| {
        let path = files::real(&edits.at(name));
        path != own && edits.text(&path).is_some_and(|text| rules::holds_rules(&text))
    };
    let is_alone = rules::owners(text).iter().all(|owner| *owner == agent.target.name());
    let others =
        agent.imports.filter(is_imported).into_iter().chain(agent.also_reads.iter().copied());
    others.filter(|_| is_alone).find(has_rules)
}

pub fn add(edits: &mut Edits, agent: &Agent) -> Result<()> {
    let ws = edits.ws;
    if ws.context.origin.home.as_ref().is_some_and(|home| files::real(home) == ws.project.root) {
        return Code::Invalid.fail("this is your home folder, whose agent settings apply to every project; run this inside a project");
    }
    let (path, mut content) = (file(edits, agent), String::new());
    let old = edits.text(&path);
    let is_needed = |name: &&str| {
        edits.text(&edits.at(name)).is_some()
            && old.as_deref().is_none_or(|old| rules::imports(old, name))
    };
    content.extend(agent.imports.filter(is_needed).map(|name| format!("@{name}\n\n")));
    let old = old.unwrap_or_default();
    let is_reminded = |agent: &Agent| agent.is_reminded && edits.has_hooks(agent);
    let mut others =
        rules::owners(&old).into_iter().map(|name| name.parse().ok().and_then(Target::agent));
    let is_measured = is_reminded(agent) && others.all(|other| other.is_some_and(is_reminded));
    let measured = ("measured", if is_measured { "yes" } else { "" }.to_owned());
    content += &match read_elsewhere(edits, agent, &format!("{old}\n{content}")) {
        Some(other) => rules::pointer(other),
        None => ws.project.templates()?.render(Template::RULES, &[measured])?,
    };
    edits.update(&path, |old| rules::put(old, agent, &content).map(Some))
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
    Ok(())
}

/// Once another agent's rules have come or gone, an agent that reads those too has its own copy
/// taken away or given back.
pub fn settle(edits: &mut Edits) -> Result<()> {
    for agent in AGENTS {
        let text = edits.text(&file(edits, agent)).unwrap_or_default();
        let elsewhere = read_elsewhere(edits, agent, &text);
        let is_right = match elsewhere {
            Some(other) => text.contains(&rules::pointer(other)),
            None => rules::holds_rules(&text),
        };
        if rules::owners(&text).contains(agent.target.name()) && !is_right {
            add(edits, agent)?;
        }
    }
    Ok(())
}
