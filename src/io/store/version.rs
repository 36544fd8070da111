//! Tells whether files have changed, without reading them.

use super::scan::{self, Listed, Scope};
use super::{in_place, project::Project};
use crate::model::name::LEDGER_FOLDER;
use jiff::Timestamp;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Every file that a load of `scope` may read, and always the records.
pub fn list(project: &Project, scope: Scope) -> Vec<Listed> {
    let mut files = scan::list(project, scope).files;
    if scope != Scope::All {
        files.extend(scan::under(project, LEDGER_FOLDER));
    }
    files.extend(scan::records_above(project));
    files.extend(in_place::find(project).iter().flat_map(|place| in_place::list(project, place)));
    files
}

/// `None` for a file that changed so lately that another edit could go unseen.
pub fn of_file(file: &Listed, now: Timestamp) -> Option<u64> {
    let is_settled = file.stamp.is_err() || file.stamp.is_ok_and(|stamp| stamp.is_settled(now));
    is_settled.then(|| FxBuildHasher.hash_one((&file.path, file.stamp)))
}

/// The version of all `files`, in whatever order.
pub fn of_all(files: &[Listed], now: Timestamp) -> Option<u64> {
    files.iter().try_fold(0u64, |sum, file| Some(sum.wrapping_add(of_file(file, now)?)))
}
