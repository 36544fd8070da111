//! A file as the passages that can be found, and recalled, one by one.

use crate::document::{self, Roles, is_placeholder, items::marks, items::replacing};
use crate::domain::source::passages::{self, Form};
use crate::model::{Action, Document, FileKind, Item, ItemId, ItemKind, Role, Signs};
use crate::text::{clean, encoding, paths, secrets, signs, terms};
use serde::{Deserialize, Serialize};
use std::{ops::Range, sync::LazyLock};

static LINK: LazyLock<Option<regex_lite::Regex>> =
    LazyLock::new(|| regex_lite::Regex::new(r"\[([^\[\]]+)\]\([^():\s]+\.md[^()\s]*\)").ok());

/// What a passage is good for, by its heading and its signs. Later is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Worth {
    /// A title, a heading, code, a record or a quoted item: found by a search, and never recalled.
    Label,
    /// Work to be done.
    Step,
    /// What was done, or how things stood.
    Report,
    Plain,
    /// A decision or a lesson, or anything that forbids or requires.
    Knowledge,
    /// A dead end, a gotcha, or knowledge that forbids or requires.
    Warning,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub lines: Range<u32>,
    /// On one line and masked, after the heading or lead-in that it means little without.
    pub text: String,
    pub item: Option<(ItemId, ItemKind)>,
    pub worth: Worth,
}

/// The term under which a handoff's first passage is found by a file that the handoff changed.
pub fn changed(path: &str) -> String {
    format!("changed {}", path.to_lowercase())
}

fn worth(kind: Option<ItemKind>, role: Role, signs: Signs) -> Worth {
    let binds = signs.rule || signs.from_user;
    match kind.or(role.kind()) {
        Some(ItemKind::DeadEnd) => Worth::Warning,
        Some(ItemKind::Next | ItemKind::Blocker) => Worth::Step,
        _ if signs.warning => Worth::Warning,
        Some(ItemKind::Done | ItemKind::Reference) => Worth::Report,
        Some(_) if binds => Worth::Warning,
        Some(_) => Worth::Knowledge,
        None if binds && !signs.passing => Worth::Knowledge,
        None if matches!(role, Role::Summary | Role::State | Role::Progress) => Worth::Report,
        None => Worth::Plain,
    }
}

/// Source lines as one line of text, without bullets, bold and tables' padding.
fn flat(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines.iter().map(|line| line.trim()).filter(|line| !line.starts_with("```")) {
        let line = line.trim_start_matches(['>', '#', ' ']);
        let (first, rest) = line.split_once(' ').unwrap_or(("", line));
        let is_number = first.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u8>().is_ok());
        let is_bullet = is_number || matches!(first, "-" | "*" | "+");
        let words = if is_bullet { rest } else { line.trim_matches(['|', ' ']) };
        let words = marks::checkbox(words).map_or(words, |(rest, _)| rest);
        crate::text::clip::append(&mut text, words, if is_bullet { "; " } else { " " });
    }
    let unbold = |(n, part): (usize, &str)| {
        if n % 2 == 0 { part.replace("**", "") } else { part.to_owned() }
    };
    let text: Vec<String> = text.split('`').enumerate().map(unbold).collect();
    let text = replacing::take(&clean::one_line(&text.join("`"))).0;
    if !text.contains("](") {
        return text;
    }
    // A link's target means nothing away from its file.
    LINK.iter().fold(text, |text, link| link.replace_all(&text, "$1").into_owned())
}

/// What the front-matter and the name say. For a record: its reason.
fn about(path: &str, doc: &Document) -> Passage {
    let meta = &doc.meta;
    let text = match (meta.action, &meta.why) {
        (Some(action), Some(why)) => {
            let items: Vec<&str> = doc.marks.iter().take(3).map(|mark| &*mark.text).collect();
            format!("{why} ({action}: {})", items.join("; "))
        }
        (Some(_), None) => String::new(),
        (None, _) => {
            let own = [&doc.title, paths::stem(path), doc.stated_summary().unwrap_or_default()];
            let lists = meta.tags.iter().chain(&meta.task).chain(&meta.files).map(String::as_str);
            own.into_iter().chain(lists).collect::<Vec<_>>().join(" ")
        }
    };
    Passage { lines: 1..1, text, item: None, worth: Worth::Label }
}

/// `quotes` keeps the lines that only refer to an item, which are most of a milestone's page.
fn of_body(text: &str, doc: &Document, roles: &Roles, quotes: bool) -> Vec<Passage> {
    let (blocks, source) = (passages::split(text, roles), Vec::from_iter(text.lines()));
    let flat = |lines: &Range<u32>| {
        flat(source.get(lines.start as usize - 1..lines.end as usize - 1).unwrap_or_default())
    };
    let mut items: Vec<&Item> = doc.items.iter().collect();
    items.sort_by_key(|item| item.line);
    let within = |lines: &Range<u32>| {
        let at = |line| items.partition_point(|item| item.line < line);
        &items[at(lines.start)..at(lines.end)]
    };
    // Lines that only refer to an item belong to that item's file.
    let references = doc.marks.iter().filter(|mark| mark.replacement.is_none());
    let borrowed: rustc_hash::FxHashMap<u32, _> =
        references.rev().map(|mark| (mark.line, ItemId::whole(&mark.id))).collect();
    let (mut found, mut owners) = (Vec::new(), Vec::<Option<&Item>>::new());
    for block in &blocks {
        let parent = block.parent.map(|at| &blocks[at]);
        let mut owner = block.parent.and_then(|at| owners[at]);
        let is_label = matches!(block.form, Form::Heading { .. } | Form::LeadIn | Form::Code);
        let names_topic = |parent: &&passages::Passage| match &parent.form {
            Form::Heading { level, text } => *level > 2 && roles.of_label(text).is_none(),
            _ => {
                !source[parent.lines.start as usize - 1].starts_with('|') && parent.lines.len() == 1
            }
        };
        let topic = parent.filter(names_topic).map(|parent| flat(&parent.lines));
        let topic = topic.filter(|topic| topic.len() <= 120 && !is_label);
        let mut starts = Vec::from_iter(within(&block.lines).iter().map(|item| item.line));
        starts.insert(0, block.lines.start);
        starts.dedup();
        for (n, &start) in starts.iter().enumerate() {
            let lines = start..starts.get(n + 1).copied().unwrap_or(block.lines.end);
            owner = within(&lines).first().copied().or(owner);
            let own = flat(&lines);
            if own.starts_with("<!--")
                || is_placeholder(&own)
                || (!quotes && borrowed.contains_key(&start))
                || own.starts_with(document::LEFT_OUT)
            {
                continue;
            }
            if let Some(id) = borrowed.get(&start) {
                let item = id.map(|id| (id, ItemKind::Reference));
                found.push(Passage { lines, text: own, item, worth: Worth::Label });
                continue;
            }
            let is_bare = is_label
                && owner.is_none_or(|item| {
                    item.line != start
                        || !item.text.starts_with(&own)
                        || item.text.len() > own.len()
                });
            let worth =
                worth(owner.map(|item| item.kind), block.role, signs::of(&own, block.warns));
            let mut text = topic.clone().unwrap_or_default();
            crate::text::clip::append(&mut text, &own, ": ");
            let item = owner.map(|item| (item.id, item.kind));
            // A milestone's list of its handoffs says nothing of its own.
            let is_entry = quotes
                && doc.meta.format.is_some()
                && item.is_none()
                && parent.is_some_and(|heading| flat(&heading.lines) == "Handoffs");
            let is_bare = is_bare || is_entry || own.ends_with([':', '：']);
            found.push(Passage {
                lines,
                text,
                item,
                worth: if is_bare { Worth::Label } else { worth },
            });
        }
        owners.push(owner);
    }
    found
}

/// A file's passages. The first is about the file itself.
pub struct Passages {
    pub all: Vec<Passage>,
    /// The files that it says were changed.
    changed: Vec<String>,
}

impl Passages {
    pub fn of(path: &str, bytes: &[u8], roles: &Roles) -> Self {
        let doc = document::parse(path, bytes, roles);
        let mut all = vec![about(path, &doc)];
        if doc.meta.action == Some(Action::Note) {
            all.extend(doc.items.iter().map(|item| Passage {
                lines: item.line..item.line + 1,
                text: item.full(),
                item: Some((item.id, item.kind)),
                worth: worth(Some(item.kind), Role::Plain, item.signs),
            }));
        } else if FileKind::of(path) != Some(FileKind::Record)
            && !doc.has_flaw(crate::model::FlawKind::Unreadable)
        {
            let text = document::readable(&encoding::text_of(bytes));
            let quotes = FileKind::of(path).is_some_and(FileKind::is_milestone_page);
            all.extend(of_body(&secrets::mask_in_place(&text), &doc, roles, quotes));
        }
        Self { all, changed: doc.meta.files }
    }

    /// The terms of the passage at `at`.
    pub fn terms(&self, at: usize) -> Vec<String> {
        let mut terms = terms::all(&self.all[at].text);
        terms.extend(self.changed.iter().filter(|_| at == 0).map(|path| changed(path)));
        terms
    }
}
