//! The `plan` commands.

pub mod review;
pub mod view;
