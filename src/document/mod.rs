//! Bytes in, document out. Nothing here fails: what is wrong with a file becomes a flaw.

pub use crate::document::headings::roles::Roles;
pub use crate::document::items::wording::is_placeholder;

pub mod front_matter;
pub mod headings;
pub mod items;
pub mod markdown;
pub mod prose;
pub mod rolling;
pub mod sections;

use crate::document::items::{extract, finish, marks, replacing};
use crate::document::{markdown::blocks, markdown::prescan::Prescan};
use crate::model::{
    Action, BankFile, Document, Extent, FileKind, Flaw, FlawKind, Item, ItemKind, Kind, Meta, Role,
    name,
};
use crate::text::{self, answers, encoding, hash, mentions, paths};
use front_matter::{Fields, meta};
use std::borrow::Cow;

const MOST_FRONT_MATTER_BYTES: usize = 256 << 10;
/// Opens the line of a milestone's page that counts what did not fit.
pub const LEFT_OUT: &str = "Left out: ";
const TOO_DEEP: &str = "its lists or brackets nest too deeply; flatten them";

/// The id of a file that states none. All milestones' files share two names, so there the folder
/// counts too.
fn derived_id(path: &str, title: &str) -> String {
    let folder = match FileKind::of(path) {
        Some(FileKind::Summary | FileKind::Lessons) => {
            name::slug_of(paths::file_name(paths::parent(path)))
        }
        _ => "",
    };
    crate::model::id::for_file(&[folder, paths::stem(path), title])
}

fn title_from_name(path: &str) -> String {
    let stem = paths::stem(path);
    let slug = Some(name::slug_of(stem)).filter(|slug| !slug.is_empty()).unwrap_or(stem);
    prose::safe(slug, 200)
}

/// A file that keeps its place in the store, although nothing of it can be used.
pub fn unreadable(path: &str, line: u32, why: &str) -> Document {
    let title = title_from_name(path);
    let flaw = FlawKind::Unreadable.at(line, format!("not read: {why}"));
    Document { id: derived_id(path, &title), title, flaws: vec![flaw], ..Document::default() }
}

/// The fingerprint that tells an untouched template from a written handoff, however it is formatted.
pub fn blank_hash(body: &str) -> String {
    let shown = answers::hidden(body);
    let lines = shown
        .lines()
        .map(|line| line.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace()));
    hash::of_text(&lines.flat_map(str::chars).filter(|c| c.is_alphanumeric()).collect::<String>())
}

/// A file's text as it is parsed and quoted, each line keeping its number: printable, without a
/// builder's expected answers, and out of the fence that a chat wraps a whole document in.
pub fn readable(text: &str) -> String {
    let text = text::clean::printable(text);
    let text = without_answers(&text);
    let inside = ["```markdown", "```md"]
        .iter()
        .find_map(|fence| text.strip_prefix(fence)?.trim_end().strip_suffix("```"));
    inside
        .filter(|inside| inside.starts_with('\n') && !inside.contains("```"))
        .unwrap_or(&text)
        .to_owned()
}

/// Parses the file at `path` in the store.
pub fn parse(path: &str, bytes: &[u8], roles: &Roles) -> Document {
    let text = encoding::text_of(bytes);
    if text.bytes().take(8000).filter(|&byte| byte == 0).count() > 8 {
        return unreadable(
            path,
            1,
            "it is not text, or is UTF-16 without a byte order mark; save it as UTF-8, or remove it",
        );
    }
    let mut text = readable(&text);
    let mut doc = Document::default();
    let body_start = front_matter::fence(&text).map_or(0, |fence| fence.body);
    // A body that was given whole may bring front-matter of its own.
    let inner = front_matter::fence(&text[body_start..])
        .filter(|fence| body_start > 0 && fence.yaml.len() <= MOST_FRONT_MATTER_BYTES);
    let inner_yaml = inner
        .as_ref()
        .map_or(0..0, |fence| body_start + fence.yaml.start..body_start + fence.yaml.end);
    let body_start = body_start + inner.map_or(0, |fence| fence.body);
    let mut scan = Prescan::of(&text);
    if let Some(flaw) = scan.conflict(&text) {
        doc.flaws.push(flaw);
        // Both sides are read. Left in, `=======` would turn the line above it into a heading.
        let mut bytes = text.into_bytes();
        scan.conflicts.iter().for_each(|marker| bytes[marker.clone()].fill(b' '));
        text = String::from_utf8(bytes).unwrap_or_default();
    }
    let (head, body) = text.split_at(body_start);
    let fields = match read_fields(path, head, &mut doc.flaws) {
        Ok(fields) => fields,
        Err(why) => return unreadable(path, 1, why),
    };
    if front_matter::is_unclosed(&text) {
        doc.flaws.push(
            FlawKind::FrontMatter
                .at(1, "the front-matter is never closed; end it with a line `---`"),
        );
    }
    meta::read(&mut doc, &fields);
    scan.start_at(body_start);
    let first_line = text::line_at(&text, body_start);
    let tree = match blocks::parse(body, &scan, first_line, paths::parent(path)) {
        Ok(tree) => tree,
        Err(line) => return unreadable(path, line, TOO_DEEP),
    };
    (doc.links, doc.has_wiki_links) = (tree.links, body.contains("[["));
    doc.links.sort();
    doc.links.dedup();
    let root = sections::group(tree.blocks, roles);
    let inner_fields = if inner_yaml.is_empty() {
        Fields::default()
    } else {
        Fields::read(&head[inner_yaml.clone()], text::line_at(head, inner_yaml.start)).0
    };
    read_body(&mut doc, path, &text, &root, [&fields, &inner_fields], roles);
    let as_first_released = || hash::of_text(&text::clean::one_line(&answers::hidden(body)));
    let untouched = fields
        .text("blank")
        .is_some_and(|blank| blank == blank_hash(body) || blank == as_first_released());
    let own_marks = doc.marks.iter().any(|mark| mark.tick.is_some() && mark.line >= first_line);
    doc.draft = untouched
        || (prose::is_blank(&root)
            && doc.items.is_empty()
            && doc.sessions.is_empty()
            && (doc.summary.is_empty() || doc.kind().is_delegated())
            && !own_marks
            && !doc.has_flaw(FlawKind::Conflict));
    if untouched {
        doc.items.clear();
    }
    doc
}

fn read_fields<'a>(
    path: &str,
    head: &'a str,
    flaws: &mut Vec<Flaw>,
) -> Result<Fields<'a>, &'static str> {
    let Some(fence) = front_matter::fence(head) else { return Ok(Fields::default()) };
    // A milestone's summary lists every source, however many there were.
    if fence.yaml.len() > MOST_FRONT_MATTER_BYTES && FileKind::of(path) == Some(FileKind::Handoff) {
        return Err("its front-matter is over 256 KiB; move the bulk into the body");
    }
    let (fields, fault) =
        Fields::read(&head[fence.yaml.clone()], text::line_at(head, fence.yaml.start));
    match fault {
        Some(fault) if fault.over_limit => {
            return Err(
                "its front-matter nests over 32 levels or repeats too many aliases; simplify it",
            );
        }
        Some(fault) => {
            let message = format!(
                "the front-matter is not valid YAML ({}), so it was read line by line; quote the value",
                fault.message
            );
            flaws.push(FlawKind::FrontMatter.at(fault.line, message));
        }
        None => {}
    }
    Ok(fields)
}

/// `# Next Steps` opens a section; `# Next steps for billing` above `##` headings is a title.
pub fn title_of<'a>(
    root: &'a sections::Section,
    stated: &str,
    roles: &Roles,
) -> Option<&'a sections::Section> {
    let is_section = |first: &sections::Section| {
        first.heading.plain() != stated
            && first.children.iter().all(|child| child.level > 2)
            && roles.of_label(&first.heading.text).is_some_and(|role| role != Role::Inert)
            && marks::label(&first.heading.text).is_none()
    };
    root.children.first().filter(|first| first.level == 1 && !is_section(first))
}

/// One session of the rolling file `file`, with what stands on its lines.
fn session_document(
    file: &Document,
    session: &rolling::Session,
    nth: usize,
    text: &str,
    extractor: &extract::Extractor,
) -> Document {
    let extent = Extent {
        file_id: file.id.clone(),
        heading_line: session.heading_line,
        lines: session.lines.clone(),
    };
    let own =
        |items: &[Item]| items.iter().filter(|item| extent.holds(item.line)).cloned().collect();
    let mut doc = Document {
        id: crate::model::id::for_file(&[&file.id, &session.title, &nth.to_string()]),
        title: prose::safe(&session.title, 200),
        meta: Meta { created: Some(session.time), ..Meta::default() },
        items: own(&file.items),
        former_items: own(&file.former_items),
        marks: file.marks.iter().filter(|mark| extent.holds(mark.line)).cloned().collect(),
        ..Document::default()
    };
    // The session's own summary comes before one that the whole file opens with.
    let mut sections = extractor.sections.clone();
    sections.retain(|(section, ..)| extent.holds(section.heading.number.max(1)));
    sections.sort_by_key(|(section, ..)| section.heading.number < session.heading_line);
    prose::read(&mut doc, &sections, false);
    let text = extent.of(text);
    (doc.commands, doc.named_files) = (mentions::commands(&text), mentions::files(&text));
    Document { extent: Some(extent), ..doc }
}

fn read_body(
    doc: &mut Document,
    path: &str,
    text: &str,
    root: &sections::Section,
    blocks: [&Fields; 2],
    roles: &Roles,
) {
    let fields = blocks[0];
    let file_kind = FileKind::of(path);
    let title = title_of(root, &doc.title, roles);
    if doc.title.is_empty() {
        let stated = title.map(|title| title.heading.plain()).or(fields.text("topic"));
        doc.title = stated.map_or_else(|| title_from_name(path), |title| prose::safe(&title, 4000));
    }
    if doc.id.is_empty() {
        // Not the masked title: the shapes of secrets will grow, and ids must not change with them.
        let stated = fields.text("title").or(title.map(|title| title.heading.plain()));
        doc.id = derived_id(path, &text::clean::one_line(&stated.unwrap_or_default()));
    }
    let mut extractor = extract::Extractor::new(
        roles,
        doc.kind().is_delegated(),
        file_kind == Some(FileKind::Summary),
    );
    let role = if file_kind == Some(FileKind::Lessons) {
        Role::Items(ItemKind::Discovery)
    } else {
        Role::Plain
    };
    extractor.document(root, title.map(|title| title.heading.number), role);
    for (fields, key, role) in blocks.into_iter().flat_map(|fields| {
        fields.keys().filter_map(move |key| Some((fields, key, meta::list_role(key)?)))
    }) {
        extractor.entries(&fields.list(key), role);
    }
    doc.marks.append(&mut extractor.marks);
    if file_kind == Some(FileKind::Record) && doc.meta.action == Some(Action::Note) {
        replacing::read_note(doc, fields);
    }
    if matches!(file_kind, Some(FileKind::Record | FileKind::Other)) {
        return;
    }
    let bank_file = BankFile::of(path);
    let may_roll =
        doc.meta.format.is_none() && name::may_roll(path) && bank_file != Some(BankFile::Knowledge);
    let sessions = if may_roll { rolling::sessions(root) } else { Vec::new() };
    let session_of = |line: u32| {
        sessions.iter().position(|session| session.lines.iter().any(|own| own.contains(&line)))
    };
    (doc.items, doc.former_items) =
        finish::finish(&doc.id, &extractor, |line| session_of(line).unwrap_or(0));
    replacing::read(doc);

    prose::read(doc, &extractor.sections, bank_file == Some(BankFile::Knowledge));
    if file_kind != Some(FileKind::Handoff) {
        doc.items.retain(|item| !item.text.starts_with(LEFT_OUT));
        // A milestone's page is mostly quotations, which the ledger has already.
        let quotations = doc.marks.iter_mut().filter(|mark| mark.tick.is_none());
        return quotations.for_each(|mark| mark.text = mark.text.chars().take(20).collect());
    }
    (doc.commands, doc.named_files) = (mentions::commands(text), mentions::files(text));
    let session = |(n, session): (usize, &rolling::Session)| {
        let namesakes =
            sessions[..n].iter().filter(|earlier| earlier.title == session.title).count();
        session_document(doc, session, namesakes, text, &extractor)
    };
    doc.sessions = sessions.iter().enumerate().map(session).collect();
}

const QUESTIONS: &str = "comprehension|verständnisfragen|理解";

/// A file's text as every reader but `show` gets it. Only a delegated handoff has answers to keep back: one whose
/// `kind` says so, or one without a `kind` that puts comprehension questions.
pub fn without_answers(text: &str) -> Cow<'_, str> {
    let shown = answers::hidden(text);
    let is_delegated = || {
        let fields = front_matter::fence(text).map(|fence| Fields::read(&text[fence.yaml], 1).0);
        let asks = |line: &str| {
            line.starts_with(['#', '*']) && text::mentions(&text::words(line), QUESTIONS)
        };
        match fields.and_then(|fields| fields.text("kind")?.to_lowercase().parse::<Kind>().ok()) {
            Some(kind) => kind.is_delegated(),
            None => text.lines().any(asks),
        }
    };
    if shown != text && is_delegated() { shown } else { text.into() }
}
