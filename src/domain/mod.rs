//! What the program knows and decides. Pure: values in, values out.

pub mod agents;
pub mod brief;
pub mod chain;
pub mod check;
pub mod index;
pub mod ledger;
pub mod log;
pub mod milestone;
pub mod plan;
pub mod recall;
pub mod review;
pub mod rules;
pub mod session;
pub mod source;
pub mod views;
