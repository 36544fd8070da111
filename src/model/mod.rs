//! The types that every layer shares.

pub mod activity;
pub mod catalog;
pub mod change;
pub mod commit;
pub mod document;
pub mod error;
pub mod event;
pub mod front_writer;
pub mod id;
pub mod item;
pub mod name;
pub mod role;

pub use activity::Activity;
pub use catalog::{Catalog, HandoffView, Milestone, Shape, StoreFile};
pub use change::{Change, ChangeSet, IndexEdit};
pub use commit::Commit;
pub use document::{
    Action, Completes, Document, Extent, Flaw, FlawKind, Kind, Mark, Meta, Outcome, Remark,
};
pub use error::{Code, Doing, Error, Result};
pub use event::{Event, Sink, Todo, ToolEffect, Usage};
pub use item::{Item, ItemId, ItemKind, Priority, Remedy, Signs, State, Tick};
pub use name::{BankFile, FileKind, Place};
pub use role::Role;

/// The version of the file format that this program writes.
pub const FORMAT: u32 = 1;
/// Larger files are listed and moved, but not read.
pub const MOST_FILE_BYTES: u64 = 8 << 20;

/// Called often during long work. The front end decides whether to show the message.
pub type OnProgress = fn(std::fmt::Arguments);
