//! The `milestone` commands.

pub mod automatic;
pub mod create;
pub mod undo;
pub mod view;
