//! The types that every layer shares.

pub mod activity;
pub mod change;
pub mod document;
pub mod error;
pub mod event;
pub mod handoff;
pub mod item;
pub mod name;
pub mod role;
pub mod settings;

/// The version of the file format that this program writes.
pub const FORMAT: u32 = 1;
/// Larger files are listed and moved, but not read.
pub const MOST_FILE_BYTES: u64 = 8 << 20;
