//! Keeps text from files from acting on a terminal or on the Markdown around it.

use std::borrow::Cow;

fn is_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Removes escape sequences, control characters and direction overrides. CRLF survives.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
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

/// Printable text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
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
