//! Local state: caches, logs, and each session's trail and reminders. Deleting it changes no item.

use super::lock::Lock;
use serde::{Serialize, de::DeserializeOwned};
use std::{io, io::Read, io::Seek, io::Write, path::PathBuf, time::Duration};

/// Every write to local state goes through here, so that a dry run makes none.
#[derive(Clone, Debug)]
pub struct StateDir {
    pub folder: PathBuf,
    pub dry_run: bool,
}

impl StateDir {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The default if the file is missing or damaged.
    pub fn read<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        super::files::read_io(&self.path(name))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// `length` bytes of a file from `offset`, or fewer if there are no more.
    pub fn read_part(&self, name: &str, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut file = std::fs::File::open(self.path(name))?;
        let mut bytes = Vec::with_capacity(length.min(file.metadata()?.len()) as usize);
        file.seek(io::SeekFrom::Start(offset))?;
        file.take(length).read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.write_bytes(name, &serde_json::to_vec(value)?)
    }

    /// Readers see the old file or the new one, never a part.
    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if self.dry_run {
            return Ok(());
        }
        let path = self.path(name);
        let folder = path.parent().unwrap_or(&self.folder);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    }

    /// Waits a moment for a lock. Without it the caller goes on, and at worst repeats itself.
    pub fn lock(&self, name: &str) -> Option<Lock> {
        let take = || Lock::exclusive(&self.path(name), Duration::from_secs(2), |_| {}).ok();
        (!self.dry_run).then(take)?
    }

    /// Adds lines to a log. One that has grown past `most_bytes` first becomes `older`.
    pub fn append(
        &self,
        name: &str,
        older: &str,
        most_bytes: u64,
        lines: &[String],
    ) -> io::Result<()> {
        if self.dry_run {
            return Ok(());
        }
        let lock = self.path(name).with_extension("lock");
        let _lock =
            Lock::exclusive(&lock, Duration::from_secs(1), |_| {}).map_err(io::Error::other)?;
        for line in lines {
            if self.path(name).metadata().is_ok_and(|file| file.len() > most_bytes) {
                std::fs::rename(self.path(name), self.path(older))?;
            }
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(self.path(name))?
                .write_all(format!("{line}\n").as_bytes())?;
        }
        Ok(())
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
        paths
            .iter()
            .skip(most)
            .filter(|_| !self.dry_run)
            .for_each(|path| drop(std::fs::remove_file(path)));
    }
}
