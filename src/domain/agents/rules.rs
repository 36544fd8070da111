//! The block of rules. Several agents may read one file, so the block lists who it is there for,
//! and goes when the last of them is uninstalled.

use super::{
    Target,
    block::{Fault, MARKDOWN},
};
use std::collections::BTreeSet;

const OWNERS: (&str, &str) = ("<!-- for: ", " -->");
/// Claude Code stops reading AGENTS.md once CLAUDE.md exists, unless it is imported.
const IMPORT: &str = "@AGENTS.md";
/// Without this, Cursor applies a rule only on request.
const CURSOR_HEADER: &str =
    "---\ndescription: Project memory, kept with handoff\nalwaysApply: true\n---\n";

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

/// `text` with the rules. With `import`, a new file imports AGENTS.md.
pub fn put(text: Option<&str>, target: Target, rules: &str, import: bool) -> Result<String, Fault> {
    let (mut owners, lines) = read(text.unwrap_or_default())?;
    owners.insert(target.name());
    let import = if (import && text.is_none()) || lines.contains(&IMPORT) {
        format!("{IMPORT}\n\n")
    } else {
        String::new()
    };
    write(
        text.or((target == Target::Cursor).then_some(CURSOR_HEADER)),
        owners,
        &format!("{import}{rules}"),
    )
}

/// `text` without the rules, unless another agent needs them. `None` if nothing else is left.
pub fn take(text: Option<&str>, target: Target) -> Result<Option<String>, Fault> {
    let Some(text) = text else { return Ok(None) };
    let (mut owners, lines) = read(text)?;
    match (owners.remove(target.name()), owners.is_empty()) {
        (_, true) => Ok(MARKDOWN.take(text)?.filter(|rest| rest != CURSOR_HEADER)),
        (true, false) => write(Some(text), owners, &lines.join("\n")).map(Some),
        (false, false) => Ok(Some(text.to_owned())),
    }
}

/// Whether `text` holds more than our block.
pub fn has_own_text(text: &str) -> bool {
    MARKDOWN.take(text).map_or(true, |rest| rest.is_some_and(|rest| !rest.trim().is_empty()))
}
