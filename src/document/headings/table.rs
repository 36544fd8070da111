//! Reads `data/headings.toml`, which explains each list.

use crate::text::phrases::Phrases;
use std::sync::LazyLock;
use toml_edit::{Document, Item, Table};

static DATA: LazyLock<Option<Document<&str>>> =
    LazyLock::new(|| Document::parse(include_str!("../../../data/headings.toml")).ok());

pub static HINTS: LazyLock<Phrases> = LazyLock::new(|| words("hints"));
pub static ROUTINES: LazyLock<Phrases> = LazyLock::new(|| words("routines"));
pub static DECLINED: LazyLock<Phrases> = LazyLock::new(|| words("declined"));
pub static DETAILS: LazyLock<Phrases> = LazyLock::new(|| words("details"));
pub static REPORTS: LazyLock<Phrases> = LazyLock::new(|| words("reports"));
pub static VERBS: LazyLock<Phrases> = LazyLock::new(|| words("verbs"));
pub static WARNINGS: LazyLock<Phrases> = LazyLock::new(|| words("warnings"));

pub fn list<'a>(table: Option<&'a Table>, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    table
        .and_then(|table| table.get(key)?.as_array())
        .into_iter()
        .flatten()
        .filter_map(|value| value.as_str())
}

pub fn word_list(key: &str) -> impl Iterator<Item = &'static str> + use<> {
    list(DATA.as_ref().and_then(|data| data.get("words")?.as_table()), key)
}

fn words(key: &str) -> Phrases {
    Phrases::of(word_list(key))
}

/// Each role's name and its table of phrases, the strongest first.
pub fn roles() -> impl Iterator<Item = (&'static str, &'static Table)> {
    let tables = DATA
        .iter()
        .filter_map(|data| data.get("roles").and_then(Item::as_array_of_tables))
        .flatten();
    tables.filter_map(|table| Some((table.get("name")?.as_str()?, table)))
}
