//! What a Markdown text says, apart from how it is spelled: white space, bullets, emphasis and escapes.

use crate::document::front_matter::{self, yaml};
use crate::document::markdown::{blocks::OPTIONS, links};
use crate::text::{self, hash};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// Code in these languages is laid out by formatters of Markdown too.
const FORMATTED_CODE: &str =
    "js|jsx|mjs|cjs|javascript|ts|tsx|typescript|json|jsonc|json5|css|scss|less|yaml|yml|graphql";

/// Whether it matters where relative links lead. In files whose links the tool mends, it does not.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Fixed,
    Mended,
}

/// Single spaces between words, and none where the script has none.
fn spaced(text: &str) -> String {
    text.split_whitespace().fold(String::new(), |mut all, word| {
        let is_gap =
            all.ends_with(|c: char| c.is_ascii()) && word.starts_with(|c: char| c.is_ascii());
        all.extend([if is_gap { " " } else { "" }, word]);
        all
    })
}

/// Each paragraph, bullet, heading, cell and block of code below the front-matter, with its offset.
/// Its letters and signs never change, since fingerprints of them are stored.
pub fn blocks(text: &str, links: Links) -> Vec<(usize, String)> {
    let body = front_matter::body(text);
    let (mut all, mut own, mut start) = (Vec::new(), String::new(), 0);
    let (mut code, mut targets) = (None, Vec::new());
    for (event, range) in Parser::new_ext(body, OPTIONS).into_offset_iter() {
        if own.is_empty() {
            start = text.len() - body.len() + range.start;
        }
        match (event, code) {
            (Event::Text(text), Some(true)) => {
                own.extend(text.chars().filter(|c| !c.is_whitespace() && !"'\";,".contains(*c)))
            }
            (Event::Text(text), Some(false))
            | (Event::Code(text) | Event::Html(text) | Event::InlineHtml(text), _) => {
                own.push_str(&text)
            }
            // Formatters disagree on which of these mark emphasis.
            (Event::Text(text), None) => own.extend(text.chars().filter(|c| !"*_\\".contains(*c))),
            (Event::SoftBreak | Event::HardBreak, _) => own.push(' '),
            (Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough), _) => {
                own.push('~')
            }
            (
                Event::Start(Tag::Emphasis | Tag::Strong)
                | Event::End(TagEnd::Emphasis | TagEnd::Strong),
                _,
            ) => {}
            (Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), _) => {
                targets.push(dest_url)
            }
            (Event::End(TagEnd::Link | TagEnd::Image), _) => {
                let target =
                    targets.pop().map(|target| target.replace(['*', '_'], "")).unwrap_or_default();
                let is_mended = links == Links::Mended && links::resolve("", &target).is_some();
                own.extend((!is_mended && !own.ends_with(&target)).then_some(target));
            }
            (event, _) => {
                let is_heading = matches!(event, Event::End(TagEnd::Heading(_)));
                code = match event {
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                        Some(text::is_one_of(&language, FORMATTED_CODE))
                    }
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => Some(false),
                    _ => None,
                };
                let whole = spaced(&text::composed(&std::mem::take(&mut own)));
                let whole = if is_heading {
                    whole.trim_end_matches([':', '.', '!', ';', ',', ' ']).to_owned()
                } else {
                    whole
                };
                all.extend((!whole.is_empty()).then_some((start, whole)));
            }
        }
    }
    all
}

/// The same for two texts that say the same. Keys of the front-matter that hold a fingerprint are left out.
pub fn fingerprint(text: &str, links: Links) -> String {
    let front =
        front_matter::fence(text).map(|fence| match yaml::parse(&text[fence.yaml.clone()]) {
            Ok(serde_json::Value::Object(keys)) => {
                let keys = keys.into_iter().filter(|(key, _)| !key.ends_with("_hash"));
                keys.map(|(key, value)| format!("{key}:{value}")).collect()
            }
            _ => text[fence.yaml].to_owned(),
        });
    let parts = front.into_iter().chain(blocks(text, links).into_iter().map(|(_, block)| block));
    format!("c{:016x}", hash::bits(&[&spaced(&parts.collect::<Vec<_>>().join(" "))]))
}
