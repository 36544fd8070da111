//! What the headings above a piece say about it.

use super::{marks, piece::unnumbered, wording};
use crate::document::headings::table::{DECLINED, DETAILS, WARNINGS};
use crate::model::{ItemKind, Priority, Role};
use crate::text::{self, clip};

#[derive(Clone)]
pub struct Inherited {
    pub role: Role,
    pub topic: String,
    pub priority: Option<Priority>,
    pub closed: bool,
    /// Whether a heading says that these are gotchas or constraints.
    pub warns: bool,
}

pub fn warns(heading: &str) -> bool {
    WARNINGS.are_in(&text::words(heading))
}

/// The role under a sub-heading or lead-in that names none, but may speak for the lines after it.
fn role_under(role: Role, heading: &str) -> Role {
    let Some(work) = role.work() else { return role };
    let words = text::words(heading);
    if DECLINED.are_in(&words) {
        Role::Mixed(work, ItemKind::Decision)
    } else if text::mentions(&words, "abandoned") {
        Role::Items(ItemKind::DeadEnd)
    } else if DETAILS.open(&words) {
        Role::Mixed(work, ItemKind::Reference)
    } else if text::opens_with(&words, "what shipped|what was done|already done|shipped|completed")
    {
        Role::Mixed(work, ItemKind::Done)
    } else {
        role
    }
}

impl Inherited {
    pub fn new(role: Role) -> Self {
        Self { role, topic: String::new(), priority: role.priority(), closed: false, warns: false }
    }

    /// What is inherited under a sub-heading, lead-in or label that names no role.
    pub fn under(&self, heading: &str) -> Self {
        let heading = unnumbered(heading).trim_end_matches([':', '：']);
        let level = heading.split(['(', ')', ':']).find_map(marks::priority);
        let subject = heading.split(" (").next().unwrap_or(heading);
        let topic = if wording::is_grouping(heading) || clip::weight(subject) > 80 {
            self.topic.clone()
        } else {
            subject.to_owned()
        };
        let role = role_under(self.role, heading);
        Self {
            role,
            topic,
            priority: level.or(self.priority),
            closed: self.closed,
            warns: self.warns || warns(heading),
        }
    }
}
