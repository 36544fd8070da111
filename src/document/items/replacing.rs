//! Items that take the place of others: notes, and bullets that end `(replaces ^id)`.

use crate::document::{front_matter::Fields, prose};
use crate::model::{Document, Item, ItemId, ItemKind, Mark, Priority};
use crate::text::signs;
use regex_lite::Regex;
use std::sync::LazyLock;

static REPLACES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i) ?\(replaces:? (\^[a-z0-9]+(?:(?:,| and|, and)? ?\^[a-z0-9]+)*)\)").ok()
});

/// `text` without its `(replaces ^id)`, and the ids. In code it is only an example.
pub fn take(text: &str) -> (String, Vec<String>) {
    let pattern = (text.contains(" ^") && text.contains(')')).then(|| REPLACES.as_ref()).flatten();
    let Some(pattern) = pattern else { return (text.to_owned(), Vec::new()) };
    let mut ids = Vec::new();
    let rest = pattern.replace_all(text, |found: &regex_lite::Captures| {
        let start = found.get(0).map_or(0, |whole| whole.start());
        if text[..start].matches('`').count() % 2 == 1 {
            return found[0].to_owned();
        }
        let named = found[1].split('^').filter_map(|id| id.split([',', ' ']).next());
        ids.extend(named.filter(|id| !id.is_empty()).map(str::to_lowercase));
        String::new()
    });
    (rest.into_owned(), ids)
}

/// Turns each `(replaces ^id)` among the items of `doc` into a mark.
pub fn read(doc: &mut Document) {
    let strip = |text: &str| take(text).0;
    for item in doc.items.iter_mut().filter(|item| item.text.contains('^') || item.remedy.is_some())
    {
        let (line, replacement) = (item.line, Some(item.id));
        let mark = |id| Mark { id, line, tick: None, text: String::new(), replacement };
        doc.marks.extend(take(&item.full()).1.into_iter().map(mark));
        item.text = strip(&item.text).into();
        item.layout.iter_mut().for_each(|layout| *layout = strip(layout).into());
        item.remedy.iter_mut().for_each(|remedy| remedy.text = strip(&remedy.text));
    }
}

/// Reads the item of a `note` record. It stands in the front-matter, where no character of it is
/// taken for a mark, and it replaces the items that the body lists.
pub fn read_note(doc: &mut Document, fields: &Fields) {
    let Some(text) = fields.text("text").map(|text| prose::safe(&text, 100_000)) else { return };
    let id = ItemId::new(&doc.id, "note");
    doc.marks.iter_mut().for_each(|mark| mark.replacement = Some(id));
    "Note".clone_into(&mut doc.title);
    doc.items.push(Item {
        id,
        text_key: crate::text::hash::bits(&[&crate::text::words(&text)]),
        kind: fields.text("item").and_then(|kind| kind.parse().ok()).unwrap_or(ItemKind::Decision),
        listed_as: None,
        line: fields.line("text"),
        signs: signs::of(&text, false),
        text: text.into(),
        remedy: None,
        layout: None,
        priority: Priority::Medium,
        tick: None,
        pinned: fields.text("pinned").is_some_and(|pinned| pinned == "true"),
    });
}
