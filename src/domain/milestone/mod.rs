//! Works out what closing a milestone writes and moves.

pub mod manifest;
pub mod relink;
pub mod select;
pub mod summary;
