//! A file's own text, for quoting and editing it.

pub mod content;
pub mod html;
pub mod links;
pub mod outline;
pub mod passages;
pub mod wiki;
