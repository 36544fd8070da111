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
