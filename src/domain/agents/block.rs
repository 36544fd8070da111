//! A marked block of ours inside someone else's file. Removing it gives back the original bytes.

use crate::text::{self, lines_at};
use std::ops::Range;

/// The lines that open and close a block.
#[derive(Clone, Copy)]
pub struct Markers(&'static str, &'static str);

pub const MARKDOWN: Markers = Markers("<!-- handoff:begin -->", "<!-- handoff:end -->");
pub const HASH: Markers = Markers("# handoff:begin", "# handoff:end");

/// A line of a file, and what is wrong there.
pub type Fault = (u32, String);

impl Markers {
    /// The block, without its last line end. A marker counts only alone on a line, outside code.
    pub fn find(self, text: &str) -> Result<Option<Range<usize>>, Fault> {
        let (mut start, mut found, mut fenced) = (None, None, false);
        let fault = |at: usize, what: String| {
            Err((text::line_at(text, at), format!("{what}; mend or remove that block by hand")))
        };
        for (at, line) in lines_at(text).map(|(at, line)| (at, line.trim_end())) {
            fenced ^= start.is_none()
                && ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
            match start {
                _ if fenced => {}
                None if line == self.0 && found.is_none() => start = Some(at),
                Some(from) if line == self.1 => {
                    (found, start) = (Some(from..at + line.len()), None)
                }
                _ if line == self.0 => {
                    return fault(start.unwrap_or(at), format!("`{}` stands twice", self.0));
                }
                None if line == self.1 => {
                    return fault(at, format!("`{}` has no `{}` before it", self.1, self.0));
                }
                _ => {}
            }
        }
        match start {
            Some(at) => fault(at, format!("`{}` has no `{}` after it", self.0, self.1)),
            None => Ok(found),
        }
    }

    /// `content` between the markers, without a last line end.
    pub fn wrap(self, content: &str) -> String {
        format!("{}\n{}\n{}", self.0, content.trim_end(), self.1)
    }

    /// The file with its block set to `content`. `None` is a file that does not exist.
    pub fn put(self, text: Option<&str>, content: &str) -> Result<String, Fault> {
        let Some(text) = text else { return Ok(self.wrap(content) + "\n") };
        let newline = text::newline_of(text);
        let block = self.wrap(content).replace('\n', newline);
        let with_block = match self.find(text)? {
            Some(range) => format!("{}{block}{}", &text[..range.start], &text[range.end..]),
            None if text.is_empty() || text.ends_with('\n') => {
                format!("{text}{newline}{block}{newline}")
            }
            // Ending without a line end, as the file did, is how `take` knows to restore that.
            None => format!("{text}{newline}{newline}{block}"),
        };
        match self.find(&with_block)? {
            Some(_) => Ok(with_block),
            None => Err((
                text::line_at(text, text.len()),
                "a code fence is never closed; close it".to_owned(),
            )),
        }
    }

    /// The file without its block; `None` if the block was all there ever was.
    pub fn take(self, text: &str) -> Result<Option<String>, Fault> {
        let Some(range) = self.find(text)? else { return Ok(Some(text.to_owned())) };
        let newline = text::newline_of(text);
        let (mut before, after) = (&text[..range.start], &text[range.end..]);
        if before == newline || before.ends_with(&newline.repeat(2)) {
            before = &before[..(before.len() - newline.len())
                .saturating_sub(if after.is_empty() { newline.len() } else { 0 })];
        }
        let rest = format!("{before}{}", after.strip_prefix(newline).unwrap_or(after));
        Ok((range.start > 0 || !rest.is_empty()).then_some(rest))
    }
}

#[cfg(test)]
mod tests {
    use super::MARKDOWN;

    #[test]
    fn take_undoes_put() {
        for text in [
            None,
            Some(""),
            Some("\n"),
            Some("a"),
            Some("a\n"),
            Some("a\n\n"),
            Some("a\r\nb"),
            Some("a\r\n"),
        ] {
            let with_block = MARKDOWN.put(text, "rules\nhere").unwrap();
            assert_eq!(MARKDOWN.put(Some(&with_block), "rules\nhere").unwrap(), with_block);
            assert_eq!(MARKDOWN.take(&with_block).unwrap().as_deref(), text);
        }
    }
}
