//! Reads the front-matter keys that the tool acts on.

use super::Fields;
use crate::document::prose::safe;
use crate::model::{Document, FORMAT, Flaw, FlawKind, ItemKind, Mark, Meta, Role, Tick};
use crate::model::{Kind, Outcome};
use crate::text::{self, dates};
use std::str::FromStr;

/// The role of a front-matter list such as `key-decisions`.
pub fn list_role(key: &str) -> Option<Role> {
    let key = text::words(key);
    [
        (ItemKind::Decision, "key decisions|decisions"),
        (
            ItemKind::Discovery,
            "patterns established|lessons|lessons learned|learnings|discoveries|gotchas",
        ),
        (ItemKind::Done, "provides|accomplishments|done"),
        (ItemKind::Reference, "key files|references"),
        (ItemKind::Next, "next|next steps|todo|todos|action items"),
        (ItemKind::Blocker, "blockers|open questions"),
        (ItemKind::DeadEnd, "dead ends|failed approaches"),
        (ItemKind::Deviation, "deviations"),
    ]
    .into_iter()
    .find_map(|(kind, keys)| text::is_one_of(&key, keys).then_some(Role::Items(kind)))
}

/// A typed value. In a file of ours a bad one is a flaw; other people's keys mean what they like.
fn typed<T: FromStr>(fields: &Fields, key: &str, flaws: &mut Vec<Flaw>) -> Option<T> {
    let value = fields.text(key)?;
    let parsed = value.to_lowercase().parse().ok();
    if parsed.is_none()
        && fields
            .text("handoff_format")
            .is_some_and(|format| key == "handoff_format" || format == FORMAT.to_string())
    {
        let message = format!(
            "`{key}: {}` is not understood and is ignored; correct or remove it",
            safe(&value, 40)
        );
        flaws.push(FlawKind::FrontMatter.at(fields.line(key), message));
    }
    parsed
}

/// Fills in `doc` from its front-matter.
pub fn read(doc: &mut Document, fields: &Fields) {
    let line = |keys: &[&str]| fields.any(keys).map(|value| safe(&value, 4000));
    let list = |key: &str| fields.strings(key).iter().map(|value| safe(value, 400)).collect();
    let flaws = &mut doc.flaws;
    let (format, kind) = (typed(fields, "handoff_format", flaws), typed(fields, "kind", flaws));
    let ours = |key: &str| line(&[key]).filter(|_| format.is_some() || kind.is_some());
    let time =
        ["created", "date", "created_at", "timestamp", "completed", "last_updated", "updated"];
    doc.meta = Meta {
        format,
        kind,
        has_id: fields.text("id").is_some(),
        has_summary: fields.any(&["summary", "description"]).is_some(),
        created: time.iter().find_map(|key| dates::find(&fields.text(key)?)),
        branch: line(&["branch", "git_branch"]),
        commit: line(&["commit", "git_commit"])
            .filter(|commit| commit.len() >= 4 && commit.bytes().all(|b| b.is_ascii_hexdigit())),
        files: list("files"),
        agent: line(&["agent"]),
        tags: list("tags"),
        task: line(&["task"]),
        completes: typed(fields, "completes", flaws),
        // An outcome that is not understood is no success.
        outcome: fields
            .text("outcome")
            .filter(|_| kind == Some(Kind::Results))
            .map(|_| typed(fields, "outcome", flaws).unwrap_or(Outcome::Failed)),
        parent: ours("parent"),
        plan: ours("plan"),
        tokens: typed(fields, "tokens", flaws),
        cost: line(&["cost"]),
        // Plans' records have actions of their own.
        action: fields.text("action").and_then(|action| action.parse().ok()),
        cancels: fields.strings("cancels"),
        unpins: fields.strings("unpins"),
        why: line(&["why"]),
        after: ours("after"),
        continues: if format.is_some() { fields.strings("continues") } else { Vec::new() },
    };
    if let Some(newer) = format.filter(|format| *format > FORMAT) {
        let message = format!(
            "written in format {newer}, and this version knows format {FORMAT}; it is read as far as possible and never edited. Upgrade handoff"
        );
        flaws.push(FlawKind::NewerFormat.at(fields.line("handoff_format"), message));
    }
    doc.id = line(&["id"]).unwrap_or_default();
    doc.title = line(&["title"]).unwrap_or_default();
    doc.summary = fields
        .any(&["summary", "description"])
        .map(|text| safe(&text, 100_000))
        .unwrap_or_default();
    let closed = fields.strings("closed");
    let text_of = |id: &str| {
        closed
            .iter()
            .find_map(|entry| entry.strip_prefix(id)?.strip_prefix(": "))
            .unwrap_or_default()
            .to_owned()
    };
    for (line, ids) in fields.list("closes") {
        let ids = ids.split([',', ' ']).map(|id| id.trim_start_matches('^').to_lowercase());
        let is_id = |id: &String| {
            id.len() >= 4
                && id.bytes().all(|b| b.is_ascii_alphanumeric())
                && (format.is_some() || id.len() == 8)
        };
        doc.marks.extend(ids.filter(is_id).map(|id| Mark {
            text: text_of(&id),
            id,
            line,
            tick: Some(Tick::Checked),
            replacement: None,
        }));
    }
}
