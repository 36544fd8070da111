//! Works out what closing a milestone writes and moves.

pub mod manifest;
pub mod page;
pub mod relink;
pub mod select;
pub mod summary;
