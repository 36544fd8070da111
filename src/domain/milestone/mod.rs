//! Works out what closing a milestone writes and moves.

pub mod digest;
pub mod manifest;
pub mod relink;
pub mod select;
