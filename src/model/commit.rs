//! A commit, as briefs and drafts name it.

use crate::text::{clean, clip, secrets};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Commit {
    pub id: String,
    pub subject: String,
}

impl Commit {
    pub fn new(id: &str, subject: &str) -> Self {
        Self {
            id: id.to_owned(),
            subject: clip::at_most(&clean::one_line(&secrets::mask(subject)), 120),
        }
    }

    pub fn line(&self) -> String {
        format!("{} {}", self.id, self.subject)
    }
}
