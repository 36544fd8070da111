//! The block of rules. Several agents may read one file, so the block lists who it is there for,
//! and goes when the last of them is uninstalled.

use super::Agent;
use super::block::{Fault, MARKDOWN};
use std::collections::BTreeSet;

const OWNERS: (&str, &str) = ("<!-- for: ", " -->");

/// Who the block in `text` is for, and its other lines.
fn read(text: &str) -> Result<(BTreeSet<&str>, Vec<&str>), Fault> {
    let mut lines: Vec<&str> =
        MARKDOWN.find(text)?.map_or("", |range| &text[range]).lines().skip(1).collect();
    lines.pop();
    let owners = lines
        .first()
        .and_then(|line| line.trim_end().strip_prefix(OWNERS.0)?.strip_suffix(OWNERS.1));
    Ok((
        owners.into_iter().flat_map(|owners| owners.split(", ")).collect(),
        lines.split_off(usize::from(owners.is_some())),
    ))
}

fn write(text: Option<&str>, owners: BTreeSet<&str>, content: &str) -> Result<String, Fault> {
    MARKDOWN.put(
        text,
        &format!("{}{}{}\n{content}", OWNERS.0, Vec::from_iter(owners).join(", "), OWNERS.1),
    )
}

/// The rules for agents whose hooks measure the session, and for those that must do it themselves.
pub struct Texts {
    pub measured: String,
    pub plain: String,
}

/// `text` with the rules. With `import`, a new file imports the agent's `imports`.
pub fn put(
    text: Option<&str>,
    agent: &Agent,
    texts: &Texts,
    import: bool,
) -> Result<String, Fault> {
    let (mut owners, lines) = read(text.unwrap_or_default())?;
    owners.insert(agent.target.name());
    let is_measured =
        |owner: &&str| matches!(super::hooks_of(owner), Some(super::Hooks::Settings(_)));
    let rules = if owners.iter().all(is_measured) { &texts.measured } else { &texts.plain };
    let wanted = |line: &String| (import && text.is_none()) || lines.contains(&line.as_str());
    let lines = super::AGENTS.iter().filter_map(|agent| Some(format!("@{}", agent.imports?)));
    let import: String = lines.filter(wanted).map(|line| line + "\n\n").collect();
    write(text.or(agent.rules_header), owners, &format!("{import}{rules}"))
}

/// `text` without the rules, unless another agent needs them. `None` if nothing else is left.
pub fn take(text: Option<&str>, agent: &Agent) -> Result<Option<String>, Fault> {
    let Some(text) = text else { return Ok(None) };
    let (mut owners, lines) = read(text)?;
    match (owners.remove(agent.target.name()), owners.is_empty()) {
        (_, true) => {
            Ok(MARKDOWN.take(text)?.filter(|rest| Some(rest.as_str()) != agent.rules_header))
        }
        (true, false) => write(Some(text), owners, &lines.join("\n")).map(Some),
        (false, false) => Ok(Some(text.to_owned())),
    }
}

/// Whether `text` holds more than our block.
pub fn has_own_text(text: &str) -> bool {
    MARKDOWN.take(text).map_or(true, |rest| rest.is_some_and(|rest| !rest.trim().is_empty()))
}
