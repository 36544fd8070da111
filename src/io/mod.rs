//! The only code that touches the disk or runs a process.

pub mod browser;
pub mod editor;
pub mod git;
pub mod process;
pub mod store;
pub mod transcript;
pub mod wake;
