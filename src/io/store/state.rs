//! Small files of local state. Losing one costs a reminder or some time, never a handoff.

use serde::{Serialize, de::DeserializeOwned};
use std::{
    io::{self, Write},
    path::PathBuf,
};

#[derive(Clone, Debug)]
pub struct StateDir(pub PathBuf);

impl StateDir {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// The default if the file is missing or damaged.
    pub fn read<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        super::files::read_io(&self.path(name))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.write_bytes(name, &serde_json::to_vec(value)?)
    }

    /// Readers see the old file or the new one, never a part.
    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(name);
        let folder = path.parent().unwrap_or(&self.0);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    }

    /// Removes all but the `most` newest files of a folder.
    pub fn trim(&self, folder: &str, most: usize) {
        let mut paths: Vec<PathBuf> = super::files::names(&self.path(folder))
            .iter()
            .map(|name| self.path(folder).join(name))
            .collect();
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok())
        });
        paths.iter().skip(most).for_each(|path| drop(std::fs::remove_file(path)));
    }
}
