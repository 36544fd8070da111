//! Keeps text from files from acting on a terminal or on the Markdown around it.

use std::borrow::Cow;

fn is_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || is_hidden(c)
}

/// Whether `c` is invisible to a reader and can change what a model reads: a direction override
/// or a tag character.
fn is_hidden(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
}

/// Whether `c` has no width, and no script needs it as some need the joiners.
fn is_blank(c: char) -> bool {
    matches!(c, '\u{200B}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}')
}

fn is_separator(c: char) -> bool {
    matches!(c, '\u{2028}' | '\u{2029}')
}

/// The characters of `line` that its reader cannot see. The flags of regions are spelled with tags.
pub fn unseen(line: &str) -> impl Iterator<Item = char> {
    let mut flag_room = 0usize;
    line.chars().filter(move |&c| {
        let is_of_flag = flag_room > 0 && c > '\u{E0000}';
        flag_room = if c == '🏴' {
            7
        } else if is_of_flag {
            flag_room - 1
        } else {
            0
        };
        (is_hidden(c) || is_blank(c) || is_separator(c) || c == '\x1b') && !is_of_flag
    })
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

/// Whether the `<` between `before` and `rest` opens a tag that could pass for an agent's own framing.
fn opens_framing(before: &str, rest: &str, in_code: bool) -> bool {
    const ROLES: &str =
        "system|user|assistant|human|developer|instructions|task|feedback|thinking|rules|context";
    const SOURCES: &str = "environment|hook|tool|function|antml|local";
    let closes = rest.trim_start_matches(' ').starts_with('/');
    if rest.starts_with('|') || (rest.starts_with(' ') && !closes) {
        return rest.starts_with('|');
    }
    let name = rest.trim_start_matches(['/', ' ']);
    let end = name.find(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c));
    let (name, after) = name.split_at(end.unwrap_or(name.len()));
    let first = name.split(['-', '_', ':']).next().unwrap_or_default().to_lowercase();
    let is_joined =
        first.len() < name.len() && name.starts_with(char::is_alphabetic) && !name.ends_with(':');
    let is_generic = before.ends_with(char::is_alphanumeric)
        && !closes
        && (first != "system" || name == "System");
    let is_in_path = before.ends_with('/') && !closes && after.starts_with(">/");
    let is_framing = super::is_one_of(&first, ROLES)
        || (is_joined && (!in_code || super::is_one_of(&first, SOURCES)));
    is_framing && !is_generic && !is_in_path && after.starts_with(['>', ' ', '/', '\n'])
}

/// `text` with nothing invisible, and nothing that passes for an agent's own framing. Such a tag has a
/// joined name (`<system-reminder>`), names a role (`</user>`) or is a special token (`<|im_end|>`); its
/// `<` becomes a `‹`. Generics such as `Vec<user_id>`, and a project's own elements in code, stay.
pub fn defused(text: &str) -> String {
    let mut text = printable(text);
    if !text.is_ascii() {
        text = text.replace(is_blank, "").replace(is_separator, " ").into();
    }
    let (mut out, mut rest, mut in_code) = (String::with_capacity(text.len()), &*text, false);
    for part in text.split_inclusive('<') {
        in_code ^= part.matches('`').count() % 2 == 1;
        rest = &rest[part.len()..];
        match part.strip_suffix('<').filter(|before| opens_framing(before, rest, in_code)) {
            Some(before) => out.extend([before, "‹"]),
            None => out.push_str(part),
        }
    }
    out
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
    let line = defused(line);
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
