//! Finds the items under the headings.

pub mod extract;
pub mod finish;
pub mod inherited;
pub mod marks;
pub mod piece;
pub mod repeats;
pub mod replacing;
pub mod units;
pub mod wording;
