//! Keeps a project's working memory between LLM coding sessions, as Markdown in the repository.
//!
//! The programs `handoff` and `milestone` are the product, and their `--json` output is the way to
//! build on it. This library offers their entry points, and the parser on its own.
//!
//! ```
//! let items = handoffs::parse_items("4-limits.md", b"## Next Steps\n- Add a retry limit\n");
//! assert_eq!((items[0].kind, items[0].text.as_str()), ("next", "Add a retry limit"));
//! ```

mod config;
mod document;
mod domain;
mod frontend;
mod io;
mod model;
mod ops;
mod text;
mod workspace;

use std::process::ExitCode;

/// Runs the `handoff` program with this process's arguments, environment and standard streams.
pub fn handoff_main() -> ExitCode {
    frontend::cli::handoff().into()
}

/// Runs the `milestone` program with this process's arguments, environment and standard streams.
pub fn milestone_main() -> ExitCode {
    frontend::cli::milestone().into()
}

/// A decision, step or other item, as one handoff states it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Eight characters that stay the same when the handoff moves.
    pub id: String,
    /// Such as `next`, `decision` or `dead-end`. Later versions may add kinds.
    pub kind: &'static str,
    /// The text on one line, with secrets masked.
    pub text: String,
    /// Where it starts in the file, from 1.
    pub line: u32,
    /// Whether it is ticked or struck where it stands.
    pub ticked: bool,
}

/// Extracts the items of one handoff, in any supported encoding, by the built-in headings.
///
/// `file_name` goes into the ids of a handoff that states no id of its own.
pub fn parse_items(file_name: &str, bytes: &[u8]) -> Vec<Item> {
    let items = document::parse(file_name, bytes, &document::Roles::new(&Default::default())).items;
    items
        .iter()
        .map(|item| Item {
            id: item.id.to_string(),
            kind: item.kind.name(),
            text: item.full(),
            line: item.line,
            ticked: item.tick.is_some(),
        })
        .collect()
}
