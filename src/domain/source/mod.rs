//! A file's own text, for quoting and editing it.

pub mod links;
pub mod outline;
pub mod passages;
