//! What needs a judgement, with the evidence. Evidence never closes anything.

pub mod batch;
pub mod candidates;
pub mod evidence;
