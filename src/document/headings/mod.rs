//! What each heading is for.

pub mod naming;
pub mod roles;
pub mod table;
