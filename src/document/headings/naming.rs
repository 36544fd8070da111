//! Decides whether a heading or a lead-in starts a role of its own, given the role above it.

use super::roles::Roles;
use super::table::{HINTS, REPORTS, ROUTINES};
use crate::document::sections::{BOLD_LEVEL, Section};
use crate::document::{items::marks, markdown::blocks::Block};
use crate::model::{ItemKind, Role};
use crate::text::{self, clip};

const LONGEST_HEADING: usize = 70;

/// Whether a line that merely contains a key word of `role` may head a list. That is worth a guess
/// for what a later session would miss, unless the line reports success.
fn may_head(line: &str, role: Role) -> bool {
    use ItemKind::{Blocker, DeadEnd, Decision, Discovery, Next};
    let reports_success = || {
        let words = text::words(line);
        REPORTS.are_in(&words) && !text::mentions(&words, "not")
    };
    matches!(role.kind(), Some(Next | Blocker | Decision | Discovery | DeadEnd))
        && clip::weight(line) <= LONGEST_HEADING
        && !reports_success()
}

/// The role that `heading` names, unless it is only a topic within `outer`.
pub fn role(roles: &Roles, section: &Section, heading: &str, outer: Role) -> Option<Role> {
    let named = roles.of(heading)?;
    let may_turn = outer.kind().is_none_or(|kind| {
        kind == ItemKind::Reference
            || (kind == ItemKind::Done && named.leads && named.role.is_work())
    });
    // `### Bug 1: crash` or `### Decision: use X` is one item of the role above.
    let is_item = named.role == outer && marks::labelled(heading).is_some();
    let inherits = match named.role {
        // `### Task 2: …` among steps is no summary.
        Role::Summary => outer.is_work() && text::opens_with(&text::words(heading), "task|tasks"),
        Role::Notes => outer == Role::Items(ItemKind::Discovery) && section.level >= BOLD_LEVEL,
        _ => false,
    };
    // A bold line may be a remark, so it needs a list to head.
    let is_heading = section.level < BOLD_LEVEL
        || (outer != Role::Inert
            && may_head(heading, named.role)
            && matches!(section.blocks.first(), Some(Block::List(_))));
    ((named.mainly || (is_heading && may_turn)) && !is_item && !inherits).then_some(named.role)
}

/// The role that a plain line gives the list after it, in a section that has none.
pub fn of_lead_in(roles: &Roles, text: &str, outer: Role) -> Option<Role> {
    if outer.kind().is_some() || outer == Role::Inert || clip::weight(text) > LONGEST_HEADING {
        return None;
    }
    let named = roles.of(text).filter(|named| named.role.kind().is_some())?;
    let is_heading = named.mainly && !text.contains([':', '：']);
    (is_heading || (text.ends_with([':', '：']) && may_head(text, named.role)))
        .then_some(named.role)
}

/// How many bullets would take the role of `section`.
fn count_bullets(roles: &Roles, section: &Section) -> usize {
    let own = section.blocks.iter().map(|block| match block {
        Block::List(bullets) => bullets.len(),
        _ => 0,
    });
    let inheriting =
        section.children.iter().filter(|child| roles.of(&child.heading.text).is_none());
    own.chain(inheriting.map(|child| count_bullets(roles, child))).sum()
}

/// Whether a list under a heading such as `Plan for Monday` may be next steps. It may as well be a
/// finished plan, so its bullets are only notes.
pub fn hints_at_steps(roles: &Roles, role: Role, section: &Section, heading: &str) -> bool {
    if !matches!(role, Role::Plain | Role::Notes | Role::State) {
        return false;
    }
    let words = text::words(heading);
    HINTS.are_in(&words) && !ROUTINES.are_in(&words) && count_bullets(roles, section) >= 2
}
