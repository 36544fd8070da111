//! What must not be committed: conflict markers and secrets.

use crate::document::markdown::prescan::Prescan;
use crate::model::{Flaw, FlawKind};
use crate::text::{self, secrets};

/// On a line, this says that what looks like a secret there is none.
const ALLOW: &str = "handoff:allow-secret";
/// Enough to act on, and it keeps a file that is all secrets quick to check.
const MOST_REPORTED: usize = 100;

/// Each secret's line and kind, never its value.
pub fn secrets(text: &str) -> Vec<Flaw> {
    let allowed = |at: usize| {
        text[text[..at].rfind('\n').map_or(0, |end| end + 1)..]
            .lines()
            .next()
            .is_some_and(|line| line.contains(ALLOW))
    };
    let flaw = |secret: secrets::Secret| {
        FlawKind::Secret.at(text::line_at(text, secret.range.start), format!(
            "this looks like a secret ({}); remove it and revoke it, or if it is harmless add `<!-- {ALLOW} -->` to the line",
            secret.what
        ))
    };
    secrets::find(text)
        .into_iter()
        .filter(|secret| !allowed(secret.range.start))
        .take(MOST_REPORTED)
        .map(flaw)
        .collect()
}

pub fn find(text: &str) -> Vec<Flaw> {
    Prescan::of(text).conflict(text).into_iter().chain(secrets(text)).collect()
}

/// The lines that hold characters which a person cannot see and a model can read.
pub fn hidden_characters(text: &str) -> Vec<Flaw> {
    let flaw = |(number, line): (u32, &str)| {
        let found = std::collections::BTreeSet::from_iter(text::clean::unseen(line));
        let names = Vec::from_iter(found.iter().map(|c| format!("U+{:04X}", *c as u32)));
        let message = format!(
            "this line has hidden characters ({}), which briefs leave out; remove them",
            text::some_of(&names, 5)
        );
        (!found.is_empty()).then(|| FlawKind::Hidden.at(number, message))
    };
    let lines =
        (1..).zip(text.lines()).filter(|(_, line)| !line.is_ascii() || line.contains('\x1b'));
    lines.filter_map(flaw).take(MOST_REPORTED).collect()
}
