//! Markdown as blocks with their lines, and its links.

pub mod blocks;
pub mod links;
pub mod prescan;
