//! What the headings above a piece say about it.

use super::{intent, marks, piece::unnumbered, wording};
use crate::model::{item::Priority, role::Role};
use crate::text::clip;

#[derive(Clone)]
pub struct Scope {
    pub role: Role,
    pub topic: String,
    pub priority: Option<Priority>,
    pub closed: bool,
}

impl Scope {
    pub fn new(role: Role) -> Self {
        Self { role, topic: String::new(), priority: role.priority(), closed: false }
    }

    /// The scope under a sub-heading, lead-in or label that names no role.
    pub fn under(&self, heading: &str) -> Self {
        let heading = unnumbered(heading).trim_end_matches([':', '：']);
        let level = heading.split(['(', ')', ':']).find_map(marks::priority);
        let subject = heading.split(" (").next().unwrap_or(heading);
        let topic = if wording::is_grouping(heading) || clip::weight(subject) > 80 {
            self.topic.clone()
        } else {
            subject.to_owned()
        };
        let role = intent::role_under(self.role, heading);
        Self { role, topic, priority: level.or(self.priority), closed: self.closed }
    }
}
