//! Everything that touches the disk: finding the store, reading it, and changing it safely.

pub mod activity;
pub mod cache;
pub mod export;
pub mod files;
pub mod in_place;
pub mod journal;
pub mod load;
pub mod lock;
pub mod packages;
pub mod project;
pub mod recovery;
pub mod scan;
pub mod state;
pub mod steps;
pub mod transaction;
pub mod version;
