//! Careful reading of single files.

use crate::model::{Code, Doing, MOST_FILE_BYTES, Result};
use std::{io, io::Read, path::Path, path::PathBuf};

/// Reads a regular file of ordinary size. A pipe would block for ever, and a huge file fill memory.
pub fn read_io(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_sized(path, metadata.len())
}

/// Like [`read_io`], for a regular file whose size is known or guessed.
pub fn read_sized(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is over 8 MiB");
    if size > MOST_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    std::fs::File::open(path)?.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_io(path).doing("read", path)
}

/// `None` if there is no such file.
pub fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_io(path) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        other => other.map(Some).doing("read", path),
    }
}

/// Reads what a user passed in, which may well be a pipe.
pub fn read_input(input: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).doing("read", name)?;
    if bytes.len() as u64 > MOST_FILE_BYTES {
        let cause = format!("{} is over 8 MiB, the most that is read", name.display());
        return Code::Invalid.hinted(cause, "keep logs in a file of their own and link to it");
    }
    Ok(bytes)
}

/// Whether anything is at `path`, a dangling link included.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Asked by trying, since a sandbox does not show in a folder's permissions.
pub fn is_writable(folder: &Path) -> bool {
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
    let nearest = folder.ancestors().find(|folder| exists(folder)).unwrap_or(folder);
    let refusal = tempfile::tempfile_in(nearest).err().map(|error| error.kind());
    nearest.is_dir() && !matches!(refusal, Some(PermissionDenied | ReadOnlyFilesystem))
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub fn is_regular(path: &Path) -> bool {
    path.is_file()
}

/// Opens a file that a user named, which may be a pipe.
pub fn open(path: &Path) -> io::Result<std::fs::File> {
    if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { std::fs::File::open(path) }
}

pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

/// `path` with links resolved as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    match (dunce::canonicalize(path), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    }
}

/// The names in a folder, sorted; none if it cannot be read.
pub fn names(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let runs =
        |metadata: std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let runs = |_| true;
    path.is_file() && std::fs::metadata(path).is_ok_and(runs)
}

/// Everything but folders under `root`, from there and with `/`. `enter` decides on each folder.
pub fn walk(root: &Path, enter: impl Fn(&str) -> bool) -> Vec<String> {
    let wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || entry.file_name().to_str().is_some_and(&enter)
    };
    let entries = walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
        .flatten()
        .filter(|entry| !entry.file_type().is_dir());
    entries
        .filter_map(|entry| {
            Some(
                entry
                    .path()
                    .strip_prefix(root)
                    .ok()?
                    .to_str()?
                    .replace(std::path::MAIN_SEPARATOR, "/"),
            )
        })
        .collect()
}

/// `path` from `folder`, with `.` and `..` worked out but links left alone.
pub fn lexical(folder: &Path, path: &Path) -> PathBuf {
    folder.join(path).components().fold(PathBuf::new(), |mut all, part| {
        if part == std::path::Component::ParentDir {
            all.pop();
        } else {
            all.push(part);
        }
        all
    })
}
