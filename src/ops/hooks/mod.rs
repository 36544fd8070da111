//! What git's and the agents' hooks do.

pub mod agent;
pub mod git;
mod recalled;
mod reminders;
