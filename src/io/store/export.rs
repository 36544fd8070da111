//! Saves a derived file of any size where the user asks for it.

use super::files;
use crate::model::{Doing, Result};
use std::io::Read;
use std::path::Path;

/// Whether nothing would be lost at `path`: there is no file, an empty one, or one with this `opening`.
pub fn is_free(path: &Path, opening: &[u8]) -> bool {
    let mut start = Vec::new();
    let mut read = || files::open(path)?.take(opening.len() as u64).read_to_end(&mut start);
    !files::exists(path)
        || (files::is_regular(path) && read().is_ok() && (start.is_empty() || start == opening))
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).doing("write", path)?;
    std::fs::write(path, bytes).doing("write", path)
}
