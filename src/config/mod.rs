//! A project's settings and templates.

pub mod settings;
pub mod settings_file;
pub mod template;
