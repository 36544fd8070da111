//! The block of rules. Several agents may read one file, so the block lists who it is there for,
//! and goes when the last of them is uninstalled.

use super::Agent;
use super::block::{Fault, MARKDOWN};
use std::collections::BTreeSet;

const OWNERS: (&str, &str) = ("<!-- for: ", " -->");
const POINTER: &str = "For this project's memory, follow the section on it in ";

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

/// Who the block in `text` is for.
pub fn owners(text: &str) -> BTreeSet<&str> {
    read(text).map(|(owners, _)| owners).unwrap_or_default()
}

/// Whether the block in `text` holds the rules, rather than a pointer to them.
pub fn holds_rules(text: &str) -> bool {
    let is_rule = |line: &&str| {
        !line.trim().is_empty() && !line.starts_with(POINTER) && !line.starts_with('@')
    };
    read(text).is_ok_and(|(_, lines)| lines.iter().any(is_rule))
}

/// Whether the block in `text` imports `file`.
pub fn imports(text: &str, file: &str) -> bool {
    read(text).is_ok_and(|(_, lines)| {
        lines.iter().any(|line| line.trim_end().strip_prefix('@') == Some(file))
    })
}

/// What stands in for the rules where the agent reads them in `file`.
pub fn pointer(file: &str) -> String {
    format!("{POINTER}{file}.")
}

/// `text` with `content` as its block, which is for `agent` too.
pub fn put(text: Option<&str>, agent: &Agent, content: &str) -> Result<String, Fault> {
    let (mut owners, _) = read(text.unwrap_or_default())?;
    owners.insert(agent.target.name());
    write(text.or(agent.rules_header), owners, content)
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
