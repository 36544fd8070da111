//! Keeps text from files from acting on a terminal or on the Markdown around it.

use std::borrow::Cow;

fn is_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || is_hidden(c)
}

/// Whether `c` is invisible to a reader and can change what a model reads: a direction override
/// or a tag character.
pub fn is_hidden(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
}

/// Removes escape sequences, control characters and direction overrides. CRLF survives.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) || !text.contains(is_control) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('\x1b', Some('[')) => {
                chars.next();
                while chars.next_if(|c| (' '..='?').contains(c)).is_some() {}
                chars.next_if(|c| ('@'..='~').contains(c));
            }
            ('\x1b', Some(']')) => while chars.next_if(|c| !c.is_control()).is_some() {},
            ('\x1b', Some('\\')) => drop(chars.next()),
            ('\r', Some('\n')) => out.push(c),
            _ if is_control(c) => {}
            _ => out.push(c),
        }
    }
    out.into()
}

/// `text` in which nothing passes for an agent's own framing. Such a tag has a joined name
/// (`<system-reminder>`), names a role (`</user>`) or is a special token (`<|im_end|>`); its `<`
/// becomes a `‹`. Generics such as `Vec<user_id>` are left alone.
pub fn defused(text: &str) -> String {
    const ROLES: &str =
        "system|user|assistant|human|developer|instructions|task|feedback|thinking|rules|context";
    let text = printable(text);
    let opens_tag = |at: usize| {
        let (before, rest) = (&text[..at], text[at + 1..].trim_start_matches(' '));
        let name = rest.trim_start_matches(['/', ' ']);
        let end = name.find(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c));
        let (name, after) = name.split_at(end.unwrap_or(name.len()));
        let is_spaced = text[at + 1..].starts_with(' ') && !rest.starts_with('/');
        let lower = name.to_lowercase();
        let has_role = lower
            .split(['-', '_', ':'])
            .next()
            .is_some_and(|first| super::is_one_of(first, ROLES) && !first.is_empty());
        let is_generic = before.ends_with(char::is_alphanumeric)
            && !rest.starts_with('/')
            && !lower.starts_with("system");
        let is_framing = has_role
            || (name.contains(['-', '_', ':'])
                && name.starts_with(char::is_alphabetic)
                && !name.ends_with(':'));
        rest.starts_with('|') && !is_spaced
            || (is_framing && !is_generic && !is_spaced && after.starts_with(['>', ' ', '/', '\n']))
    };
    text.char_indices().map(|(at, c)| if c == '<' && opens_tag(at) { '‹' } else { c }).collect()
}

/// Printable text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ");
    if is_plain {
        text.trim().to_owned()
    } else {
        printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// `text` with each run of three or more empty lines made one.
pub fn single_blank_lines(text: &str) -> String {
    let parts: Vec<&str> = text
        .split("\n\n\n\n")
        .map(|part| part.trim_matches('\n'))
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("\n\n")
}

/// One line that stays plain text at the start of a Markdown paragraph or bullet.
pub fn inert(line: &str) -> String {
    let opens_block =
        ["# ", "## ", "### ", "> ", "- ", "* ", "+ ", "```", "~~", "---", "[x]", "[X]", "[ ]", "<"];
    let escape = if opens_block.iter().any(|mark| line.starts_with(mark)) { "\\" } else { "" };
    // Code spans are literal already.
    let parts: Vec<String> = line
        .split('`')
        .enumerate()
        .map(|(n, part)| {
            if n % 2 == 0 {
                part.replace("<!--", "<\\!--").replace("](", "]\\(")
            } else {
                part.to_owned()
            }
        })
        .collect();
    format!("{escape}{}", parts.join("`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_words_stay() {
        assert_eq!(printable("a\x1b[31mred\x1b[0m \x1b]0;title\x07b\rc\u{9b}\r\n"), "ared bc\r\n");
    }

    #[test]
    fn text_cannot_open_a_block_or_a_comment() {
        assert_eq!(inert("[x] a <!-- b `<!--`"), "\\[x] a <\\!-- b `<!--`");
    }
}
