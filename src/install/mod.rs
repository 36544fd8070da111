//! What `install` writes for git and for each agent: text in, text out.

pub mod block;
pub mod git;

use crate::model::item::named_enum;

named_enum! {
    /// What can be installed.
    Target { Git = "git", Cline = "cline" }
}
