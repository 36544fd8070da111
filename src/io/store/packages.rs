//! The stores of a whole repository, which may hold one for each package.

use super::project::{SETTINGS_FILES, USUAL_PLACES};
use super::{files, in_place};
use crate::config::settings_file;
use crate::model::FileKind;
use crate::text::paths;
use std::{iter::successors, path::Path};

/// The folders above `path`, nearest first, down to the empty one.
fn above(path: &str) -> impl Iterator<Item = &str> {
    successors(Some(paths::parent(path)), |folder| {
        (!folder.is_empty()).then(|| paths::parent(folder))
    })
}

/// Where `folder` may keep a store, from `root`.
fn places(root: &Path, folder: &str) -> Vec<String> {
    let settings =
        SETTINGS_FILES.iter().find_map(|name| files::read_io(&root.join(folder).join(name)).ok());
    let dir = settings.and_then(|bytes| settings_file::parse(&bytes, "").ok()?.0.dir);
    dir.iter()
        .map(String::as_str)
        .chain(USUAL_PLACES)
        .map(|place| paths::join(folder, place))
        .collect()
}

/// Whether a file, from the repository's `root`, is some package's memory.
pub fn is_memory(root: &Path, path: &str) -> bool {
    let in_folder = |folder| {
        let in_place = in_place::ROLLING_FILES
            .iter()
            .chain(&in_place::BANKS)
            .map(|place| paths::join(folder, place));
        places(root, folder)
            .into_iter()
            .chain(in_place)
            .any(|place| place == path || paths::inside(&place, path).is_some())
    };
    FileKind::of(path).is_some() && above(path).any(in_folder)
}

/// The packages with a store of their own that hold one of `files`.
pub fn holding<'a>(root: &Path, files: &'a [String]) -> Vec<&'a str> {
    let folders = std::collections::BTreeSet::from_iter(files.iter().flat_map(|file| above(file)));
    let has_store = |folder: &&str| {
        !folder.is_empty() && places(root, folder).iter().any(|place| root.join(place).is_dir())
    };
    folders.into_iter().filter(has_store).collect()
}
