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

/// The version of the file format that this program writes.
pub const FORMAT: u32 = 1;
/// Larger files are listed and moved, but not read.
pub const MOST_FILE_BYTES: u64 = 8 << 20;

/// Told what long work is doing, often. Whether to show it is up to the front door.
pub type Progress = fn(std::fmt::Arguments);
