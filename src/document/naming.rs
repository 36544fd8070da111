//! Decides whether a heading or a lead-in starts a role of its own, given the role above it.

use super::blocks::Block;
use super::headings::{HINTS, ROUTINES};
use super::sections::{BOLD_LEVEL, Section};
use super::{intent, marks, piece::split_bullet, roles::Roles};
use crate::model::{item::ItemKind, role::Role};
use crate::text::{self, clip};

/// The role that `heading` names, unless it is only a topic within `outer`.
pub fn role(roles: &Roles, section: &Section, heading: &str, outer: Role) -> Option<Role> {
    let named = roles.of(heading)?;
    let may_turn = outer.kind().is_none_or(|kind| {
        kind == ItemKind::Reference
            || (kind == ItemKind::Done && named.leads && named.role.is_work())
    });
    // `### Bug 1: crash` or `### Decision: use X` is one item of the role above.
    let is_item =
        named.role == outer && marks::label(heading).is_some_and(|(_, rest)| !rest.is_empty());
    let inherits = match named.role {
        // `### Task 2: …` among steps is no summary.
        Role::Summary => outer.is_work() && text::opens_with(&text::words(heading), "task|tasks"),
        Role::Notes => outer == Role::Items(ItemKind::Discovery) && section.level >= BOLD_LEVEL,
        _ => false,
    };
    ((named.mainly || (section.level < BOLD_LEVEL && may_turn)) && !is_item && !inherits)
        .then_some(named.role)
}

/// The role that a plain line gives the list after it, in a section that has none.
pub fn of_lead_in(roles: &Roles, text: &str, outer: Role) -> Option<Role> {
    if outer.kind().is_some() || outer == Role::Inert || clip::weight(text) > 70 {
        return None;
    }
    let named = roles.of(text).filter(|named| named.role.kind().is_some())?;
    let is_heading = named.mainly && !text.contains([':', '：']);
    (is_heading || (named.role.is_work() && text.ends_with([':', '：']))).then_some(named.role)
}

/// How many of the top-level bullets in `section` read as steps, and how many there are.
fn count_steps(section: &Section) -> (usize, usize) {
    let bullets = section.blocks.iter().flat_map(|block| match block {
        Block::List(bullets) => &bullets[..],
        _ => &[],
    });
    let own = bullets.map(|bullet| (usize::from(intent::is_step(&split_bullet(bullet).0.text)), 1));
    own.chain(section.children.iter().map(count_steps)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// Whether a section such as `Plan for Monday` lists next steps without naming them. It takes both
/// a hint in the heading and bullets that give orders: instructions give orders too, and a plan may
/// be a finished one.
pub fn implies_steps(role: Role, section: &Section, heading: &str) -> bool {
    if !matches!(role, Role::Plain | Role::Notes | Role::State) {
        return false;
    }
    let words = text::words(heading);
    HINTS.are_in(&words) && !ROUTINES.are_in(&words) && {
        let (steps, all) = count_steps(section);
        steps >= 2 && steps * 2 >= all
    }
}
