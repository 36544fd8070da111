//! The single writes, syncs and renames that a transaction is made of.

use std::{fs, fs::File, io, io::Write, path::Path};

/// Lets tests stop the program at its nth step: `HANDOFF_FAULT=kill:3`, `fail:3` or `pause:3`.
#[cfg(debug_assertions)]
pub fn checkpoint() -> io::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    let step = STEPS.fetch_add(1, Ordering::Relaxed) + 1;
    let fault = std::env::var("HANDOFF_FAULT").unwrap_or_default();
    match fault.split_once(':').filter(|(_, at)| at.parse() == Ok(step)) {
        Some(("kill", _)) => {
            #[cfg(unix)]
            rustix::process::kill_process(
                rustix::process::getpid(),
                rustix::process::Signal::KILL,
            )?;
            std::process::abort()
        }
        Some(("pause", _)) => {
            io::stderr().write_all(b"paused\n")?;
            io::stdin().read_line(&mut String::new()).map(drop)
        }
        Some(_) => Err(io::ErrorKind::StorageFull.into()),
        None => Ok(()),
    }
}

/// Release builds have no way to inject a fault.
#[cfg(not(debug_assertions))]
pub fn checkpoint() -> io::Result<()> {
    Ok(())
}

/// The permissions of a new file.
pub enum Mode {
    Plain,
    Executable,
    Like(fs::Permissions),
}

/// Writes a file that nobody reads yet, and waits until it is on the disk.
pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    checkpoint()?;
    // A leftover, or a link put in its place, must not be written through.
    drop(fs::remove_file(path));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if matches!(mode, Mode::Executable) { 0o777 } else { 0o666 },
    );
    let mut file = options.write(true).create_new(true).open(path)?;
    if let Mode::Like(permissions) = mode {
        file.set_permissions(permissions)?;
    }
    checkpoint()?;
    file.write_all(bytes)?;
    checkpoint()?;
    file.sync_all()
}

/// Renames, replacing what is at `to`.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    checkpoint()?;
    fs::rename(from, to)
}

/// Renames, but fails rather than replace anything.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    checkpoint()?;
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            // Some network and container file systems lack the flag.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            result => return Ok(result?),
        }
    }
    if super::files::exists(to) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    fs::rename(from, to)
}

pub fn remove(path: &Path) -> io::Result<()> {
    checkpoint()?;
    fs::remove_file(path)
}

/// Waits until the names in a folder are on the disk, where the system offers that.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    checkpoint()?;
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(error),
        _ => Ok(()),
    }
}
