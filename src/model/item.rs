//! Items: the single facts and tasks that are extracted from handoffs.

pub use super::id::ItemId;
use crate::text::clip;
use serde::{Deserialize, Serialize};

/// Declares an enum whose variants have fixed names in files, flags and JSON.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $(#[serde(rename = $text)] $variant),+ }

        impl $name {
            pub const NAMES: &[&str] = &[$($text),+];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": Self::NAMES })
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($text => Ok(Self::$variant),)+
                    _ => Err(format!("`{text}` is not one of {}", Self::NAMES.join(", "))),
                }
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// What an item is.
    ItemKind {
        Done = "done", Decision = "decision", Discovery = "discovery", Problem = "problem",
        DeadEnd = "dead-end", Next = "next", Blocker = "blocker", Deviation = "deviation",
        Reference = "reference",
    }
}

impl ItemKind {
    /// Work is open until someone closes it; everything else is only noted.
    pub fn is_work(self) -> bool {
        matches!(self, Self::Next | Self::Blocker)
    }
}

named_enum! {
    /// Where an item stands.
    State { Open = "open", Done = "done", Dropped = "dropped", Noted = "noted" }
}

named_enum! {
    /// Most urgent first. An item without a label is `Medium`.
    Priority { High = "high", Medium = "medium", Low = "low" }
}

/// An item as its handoff has it. The ledger adds what happened to it later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: ItemId,
    /// Equal for items with the same text.
    pub text_key: u64,
    pub kind: ItemKind,
    /// For a note under a heading that also names work: that kind of work.
    pub listed_as: Option<ItemKind>,
    pub line: u32,
    /// On one line, children included, secrets masked.
    pub text: Box<str>,
    pub remedy: Option<Box<Remedy>>,
    /// The whole item with its topic and its list, where one line would lose either.
    pub layout: Option<Box<str>>,
    pub signs: Signs,
    pub priority: Priority,
    pub tick: Option<Tick>,
    pub pinned: bool,
}

/// Signs that a passage is of lasting use. They rank it, and change neither kind nor state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signs {
    /// It forbids or requires something.
    pub rule: bool,
    pub from_user: bool,
    /// It stands under a heading for gotchas or constraints.
    pub warning: bool,
    /// It reports a moment: a commit, a count of tests, what "this session" did.
    pub passing: bool,
}

/// How a problem was solved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    /// Opens with the writer's label, such as `Fix:`.
    pub text: String,
    /// A short code block, without its fences.
    pub code: String,
}

/// How a writer marked a line as closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tick {
    Checked,
    Struck,
}

impl Item {
    /// Equal for twins: items whose kind and text agree. A ticked line under Done is a twin of the
    /// step that it repeats, so that it closes it.
    pub fn twin_key(&self) -> u64 {
        let ticked_off = self.kind == ItemKind::Done && self.tick == Some(Tick::Checked);
        let family =
            if self.work_kind().is_some() || ticked_off { ItemKind::Next } else { self.kind };
        self.text_key.wrapping_add(family as u64)
    }

    /// The kind of work that it is, or becomes once someone treats it as work.
    pub fn work_kind(&self) -> Option<ItemKind> {
        self.kind.is_work().then_some(self.kind).or(self.listed_as)
    }

    /// The whole text, with the solution.
    pub fn full(&self) -> String {
        self.short(usize::MAX / 4)
    }

    /// The whole item for a reader. Any lines after the first are indented bullets.
    pub fn laid_out(&self) -> String {
        self.layout.as_deref().map_or_else(|| self.full(), str::to_owned)
    }

    /// The text cut at a sentence. A solution is cut apart, so that it is never the part lost.
    pub fn short(&self, most: usize) -> String {
        let mut text = clip::at_sentence(&self.text, most);
        if let Some(remedy) = &self.remedy {
            clip::append(&mut text, &clip::at_sentence(&remedy.text, most), ". ");
        }
        text
    }
}
