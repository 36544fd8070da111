//! What a builder handoff has to hold.

use crate::domain::source::outline;
use crate::text::answers;

/// Each section, and the key words that a heading for it may have.
const SECTIONS: [(&str, &str); 8] = [
    ("Mission", "mission|goal|objective"),
    ("Constraints", "constraints|constraint|rules"),
    ("Design", "design|architecture"),
    ("Steps", "steps|implementation"),
    ("Test Plan", "test plan|tests|testing"),
    ("Code to Reference", "reference|references"),
    ("Verification", "verification|verify"),
    ("Files", "files"),
];

/// The sections that `text` lacks or leaves empty.
pub fn missing(text: &str) -> Vec<&'static str> {
    let shown = answers::hidden(text);
    let chapters = outline::chapters(&shown);
    let filled = |words: &str| {
        chapters
            .iter()
            .any(|chapter| chapter.level > 1 && chapter.mentions(words) && !chapter.blank)
    };
    // The questions often stand inside the fenced prompt for the agent.
    let asks = filled("questions")
        || chapters.iter().any(|chapter| chapter.mentions("prompt") && chapter.text.contains('?'));
    let special = [("Comprehension Questions", asks), ("Expected Answers", answers::present(text))];
    SECTIONS
        .map(|(name, words)| (name, filled(words)))
        .into_iter()
        .chain(special)
        .filter(|(_, there)| !there)
        .map(|(name, _)| name)
        .collect()
}
