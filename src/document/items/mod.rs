//! Finds the items under the headings.

pub mod extract;
pub mod finish;
pub mod marks;
pub mod piece;
pub mod repeats;
pub mod scope;
pub mod units;
pub mod wording;
