//! Hides a builder's expected answers.
//!
//! This works on lines, not on Markdown, so that answers inside a code fence or an HTML fold are
//! hidden too.

use crate::text;
use std::borrow::Cow;

const NAMES: &str = "expected answers|expected answer|answer key|model answers|erwartete antworten|参考答案|预期答案";

/// What ends the answers that are being hidden.
#[derive(Clone, Copy)]
enum Until {
    /// A heading of this level or above.
    Heading(usize),
    /// A blank line or the next list entry.
    NextEntry,
}

fn level(line: &str) -> Option<usize> {
    let hashes = line.bytes().take_while(|&byte| byte == b'#').count();
    (hashes > 0 && line[hashes..].starts_with([' ', '\t'])).then_some(hashes)
}

/// Whether `line` opens answers.
fn opens(line: &str) -> Option<Until> {
    let label = line.split(['(', ':', '：']).next()?;
    let words = text::words(label);
    let words = words
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .trim_start_matches("details ")
        .trim_start_matches("summary ");
    let is_title =
        level(line).is_some() || line.contains("<summary>") || line.trim_start().starts_with("**");
    if !(text::is_one_of(words, NAMES)
        || (is_title && text::opens_with(words, NAMES))
        || (level(line).is_some() && words.ends_with("expected answers")))
    {
        return None;
    }
    let has_answer =
        line.split_once([':', '：']).is_some_and(|(_, rest)| rest.contains(char::is_alphanumeric));
    Some(level(line).map_or(
        if has_answer && !words.ends_with('s') { Until::NextEntry } else { Until::Heading(6) },
        Until::Heading,
    ))
}

fn ends(line: &str, until: Until) -> bool {
    // `### Q2` goes on with the answers, whatever its level.
    let words = text::words(line);
    let is_answer = text::opens_with(&words, "answer|question")
        || words
            .strip_prefix(['q', 'a'])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    match until {
        Until::Heading(top) => level(line).is_some_and(|level| level <= top) && !is_answer,
        Until::NextEntry => {
            line.trim().is_empty()
                || line.starts_with(|c: char| c.is_ascii_digit() || "-*#".contains(c))
        }
    }
}

/// `text` with the answers' lines emptied, so that every other line keeps its number.
pub fn hidden(text: &str) -> Cow<'_, str> {
    if !["nswer", "NSWER", "ntworten", "答案"].iter().any(|part| text.contains(part)) {
        return text.into();
    }
    let (mut out, mut hiding, mut fenced) = (String::new(), None, false);
    for line in text.split_inclusive('\n') {
        hiding = hiding.filter(|until| fenced || !ends(line, *until)).or_else(|| opens(line));
        fenced = hiding.is_some() && fenced != line.trim_start().starts_with("```");
        out.push_str(if hiding.is_some() { "\n" } else { line });
    }
    out.into()
}

/// Whether `text` holds any answers.
pub fn present(text: &str) -> bool {
    let shown = hidden(text);
    let lines = text.lines().zip(shown.lines()).filter(|(line, shown)| {
        line != shown && level(line).is_none() && !line.starts_with("<!--")
    });
    lines.into_iter().any(|(line, _)| line.contains(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    #[test]
    fn answers_are_hidden_in_every_form() {
        for text in [
            "1. Why?\n## 12. Expected Answers (reviewer only)\n1. SECRET\n```\n# SECRET\n```\n## Q2\nSECRET\n## Files\nKept",
            "```\n1. Why?\n**Expected answers:**\n1. SECRET\n\n2. SECRET\n## Files\nKept",
            "1. Why?\n<details><summary>Answer key</summary>\n\nSECRET\n</details>\n\n### Files\nKept",
            "1. Why?\n   Expected answer: SECRET\n   and SECRET\n2. Kept",
        ] {
            let shown = super::hidden(text);
            assert!(
                shown.contains("Why?") && shown.contains("Kept") && !shown.contains("SECRET"),
                "{shown}"
            );
            assert_eq!(shown.lines().count(), text.lines().count());
        }
    }
}
