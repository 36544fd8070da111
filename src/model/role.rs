//! What a section of a handoff is for.

use super::item::{ItemKind, Priority};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its bullets are items of this kind.
    Items(ItemKind),
    /// Next steps that were put off.
    Deferred,
    /// Next steps that are under way, where `100%` says that one is finished.
    InProgress,
    /// Work (the first kind) shares the heading with status, or the heading takes it back. Only a
    /// line with a box is work; any other is a note of the second kind.
    Mixed(ItemKind, ItemKind),
    /// Only marks (boxes, ticks, percentages) tell finished from unfinished.
    Progress,
    Summary,
    State,
    /// Advice for the next reader.
    Notes,
    /// Not even an empty checkbox here is work.
    Inert,
    /// No known purpose.
    Plain,
}

impl Role {
    /// The role that a key of the `headings` setting stands for.
    pub fn from_setting(name: &str) -> Option<Self> {
        match name {
            "summary" => Some(Self::Summary),
            "state" => Some(Self::State),
            "ignore" => Some(Self::Inert),
            kind => kind.parse().ok().map(Self::Items),
        }
    }

    /// A role by its name in `data/headings.toml`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "readiness" => Some(Self::Mixed(ItemKind::Next, ItemKind::Discovery)),
            "deferred" => Some(Self::Deferred),
            "in-progress" => Some(Self::InProgress),
            "progress" => Some(Self::Progress),
            "notes" => Some(Self::Notes),
            other => Self::from_setting(other),
        }
    }

    /// The kind that the heading names.
    pub fn kind(self) -> Option<ItemKind> {
        match self {
            Self::Items(kind) | Self::Mixed(kind, _) => Some(kind),
            Self::Deferred | Self::InProgress => Some(ItemKind::Next),
            _ => None,
        }
    }

    /// The kind of work that it lists, if any.
    pub fn work(self) -> Option<ItemKind> {
        self.kind().filter(|kind| kind.is_work())
    }

    pub fn is_work(self) -> bool {
        self.work().is_some()
    }

    pub fn priority(self) -> Option<Priority> {
        (self == Self::Deferred).then_some(Priority::Low)
    }
}
