//! Markdown as HTML that runs nothing and fetches nothing.

use crate::document::markdown::blocks::{OPTIONS, with_plain_marks};
use crate::model::ItemId;
use crate::text::{self, clean, secrets};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset, html};

/// What a text refers to.
pub enum Target<'a> {
    /// A link's target, as written.
    Link(&'a str),
    Wiki(&'a str),
    Item(ItemId),
}

/// Gives the address of a target, if it has one.
pub type Addresses<'a> = &'a dyn Fn(Target) -> Option<String>;

fn escaped(text: &str) -> String {
    minijinja::HtmlEscape(text).to_string()
}

/// Entities may spell what the source did not show.
fn safe(text: &str) -> String {
    secrets::mask(&clean::printable(text)).into_owned()
}

fn markup(html: impl Into<String>) -> Event<'static> {
    Event::InlineHtml(html.into().into())
}

/// The id of a heading, or of the one that a `#fragment` means.
pub fn anchor(heading: &str) -> String {
    let letters = heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    format!("h-{}", String::from_iter(letters))
}

struct Page<'a> {
    addresses: Addresses<'a>,
    events: Vec<Event<'a>>,
    /// What closes each open link.
    ends: Vec<&'static str>,
    /// Where the open heading's content starts in `events`.
    heading: usize,
    in_code: bool,
    /// The block of HTML that is being read.
    html: String,
}

impl<'a> Page<'a> {
    fn link(&mut self, kind: LinkType, target: &str) {
        let target = safe(target);
        let is_web =
            ["http://", "https://", "mailto:"].iter().any(|start| target.starts_with(start));
        let address = match kind {
            LinkType::WikiLink { .. } => (self.addresses)(Target::Wiki(&target)),
            LinkType::Email => Some(format!("mailto:{target}")),
            _ if is_web => Some(target.clone()),
            _ => (self.addresses)(Target::Link(&target)),
        };
        let (start, end) = match address.filter(|_| self.ends.is_empty()) {
            Some(address) => {
                (format!("<a rel=\"noreferrer\" href=\"{}\">", escaped(&address)), "</a>")
            }
            None => {
                (format!("<span class=\"unlinked\" title=\"{}\">", escaped(&target)), "</span>")
            }
        };
        self.events.push(markup(start));
        self.ends.push(end);
    }

    /// Each `(^id)` becomes a link to its item.
    fn words(&mut self, text: &str) {
        let text = safe(text);
        let mut parts = text.split("(^");
        self.events.extend(parts.next().map(|first| Event::Text(first.to_owned().into())));
        for part in parts {
            let item = part.split_once(')').filter(|_| !self.in_code && self.ends.is_empty());
            let linked = item.and_then(|(id, rest)| {
                Some((id, (self.addresses)(Target::Item(ItemId::whole(id)?))?, rest))
            });
            self.events.extend(linked.iter().map(|(id, address, _)| {
                markup(format!("<a class=\"id\" href=\"{}\">{}</a>", escaped(address), escaped(id)))
            }));
            let rest = linked.map_or(format!("(^{part}"), |(.., rest)| rest.to_owned());
            self.events.push(Event::Text(rest.into()));
        }
    }

    fn add(&mut self, event: Event<'a>) {
        match event {
            Event::Text(text) => self.words(&text),
            Event::Code(code) => self.events.push(Event::Code(safe(&code).into())),
            Event::InlineHtml(tag) if tag.starts_with("<!--") => {}
            Event::InlineHtml(tag) if tag.trim_matches(['<', '>', '/', ' ']) == "br" => {
                self.events.push(Event::HardBreak)
            }
            Event::InlineHtml(tag) => self.words(&tag),
            Event::Html(line) => self.html.push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                let html = std::mem::take(&mut self.html);
                let shown = match html.trim_start().strip_prefix("<!--") {
                    Some(comment) => comment.split_once("-->").map_or("", |(_, after)| after),
                    None => &html,
                };
                let shown = Some(shown.trim()).filter(|shown| !shown.is_empty());
                self.events
                    .extend(shown.map(|text| markup(format!("<p>{}</p>", escaped(&safe(text))))));
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => self.link(link_type, &dest_url),
            Event::Start(Tag::Image { link_type, dest_url, .. }) => {
                self.link(link_type, &dest_url);
                self.events.push(markup("<span class=\"tag\">image</span> "));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.events.extend(self.ends.pop().map(markup))
            }
            // The language would be an attribute, and nothing reads it.
            Event::Start(Tag::CodeBlock(_)) => {
                self.in_code = true;
                self.events.push(markup("<pre tabindex=\"0\"><code>"));
            }
            Event::End(TagEnd::CodeBlock) => {
                self.in_code = false;
                self.events.push(event);
            }
            Event::Start(Tag::Heading { .. }) => {
                self.events.push(event);
                self.heading = self.events.len();
            }
            Event::End(TagEnd::Heading(_)) => {
                let words = self.events[self.heading..].iter().filter_map(|event| match event {
                    Event::Text(text) | Event::Code(text) => Some(&**text),
                    _ => None,
                });
                let id = anchor(&String::from_iter(words));
                self.events.extend([markup(format!("<span id=\"{id}\"></span>")), event]);
            }
            other => self.events.push(other),
        }
    }
}

/// The block that holds line `marked` of `source` gets the id `here`. Images become links.
pub fn render(source: &str, marked: Option<u32>, addresses: Addresses) -> String {
    let source = with_plain_marks(source);
    let options = OPTIONS | Options::ENABLE_TASKLISTS | Options::ENABLE_WIKILINKS;
    let events = TextMergeWithOffset::new(Parser::new_ext(&source, options).into_offset_iter());
    let mut mark =
        marked.and_then(|line| text::lines_at(&source).nth(line.checked_sub(1)? as usize));
    let mut page = Page {
        addresses,
        events: Vec::new(),
        ends: Vec::new(),
        heading: 0,
        in_code: false,
        html: String::new(),
    };
    let mut opens_line = false;
    for (event, range) in events {
        let is_words = matches!(event, Event::Text(_) | Event::Code(_));
        if mark.take_if(|(start, _)| is_words && range.end > *start).is_some() {
            page.events.push(markup("<span id=\"here\"></span>"));
        }
        // Writers put `**Date:** …` and `**Branch:** …` on lines of their own.
        if opens_line && event == Event::Start(Tag::Strong) {
            page.events.push(Event::HardBreak);
        }
        opens_line = event == Event::SoftBreak;
        page.add(event);
    }
    let mut out = String::new();
    html::push_html(&mut out, page.events.into_iter());
    out
}

/// One line of plain text, with what stands in code ticks as code.
pub fn words(text: &str) -> String {
    let parts = Vec::from_iter(text.split('`'));
    let part = |(n, part): (usize, &&str)| match n % 2 {
        0 => escaped(part),
        _ if n + 1 == parts.len() => format!("`{}", escaped(part)),
        _ => format!("<code>{}</code>", escaped(part)),
    };
    parts.iter().enumerate().map(part).collect()
}
