//! The board: the store as pages, served on this machine or saved as one file.

mod actions;
pub mod export;
mod guard;
mod pages;
mod reader;
pub mod server;
