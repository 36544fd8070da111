//! File locks. The system releases one when its process dies, so none is ever left behind.

use crate::io::process::Process;
use crate::model::{Code, Doing, OnProgress, Result};
use std::{fs::File, fs::TryLockError, path::Path, path::PathBuf, time::Duration, time::Instant};

/// Held until dropped.
#[derive(Debug)]
pub struct Lock {
    _files: Vec<File>,
    /// The file that names the writer who holds it.
    holder: Option<PathBuf>,
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.holder.iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
}

fn holder_file(lock: &Path) -> PathBuf {
    lock.with_extension("holder")
}

/// How to get past the process that holds `lock`.
fn way_out(lock: &Path) -> String {
    let holder = std::fs::read(holder_file(lock))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Process>(&bytes).ok());
    let running = holder.filter(|holder| holder.is_running() == Some(true));
    let kill = running
        .map(|holder| format!(", or end it with `kill -9 {}`, which loses nothing", holder.id()));
    format!("try again when that has finished{}", kill.unwrap_or_default())
}

/// Whether `attempt` succeeded within `wait`.
fn poll(wait: Duration, attempt: impl Fn() -> Result<(), TryLockError>) -> std::io::Result<bool> {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if start.elapsed() >= wait => return Ok(false),
            Err(TryLockError::WouldBlock) => std::thread::sleep(
                (start.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(25)),
            ),
        }
    }
}

fn create(path: &Path) -> Result<File> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).doing("create", folder)?;
    }
    File::options().create(true).append(true).read(true).open(path).doing("open the lock", path)
}

/// Some systems lock no folders.
fn lockable(folder: &Path) -> Option<File> {
    let file = File::open(folder).ok()?;
    let can_lock = !matches!(file.try_lock(), Err(TryLockError::Error(_)));
    file.unlock().ok().filter(|()| can_lock).map(|()| file)
}

impl Lock {
    fn take(files: Vec<File>, path: &Path, wait: Duration, progress: OnProgress) -> Result<Self> {
        let attempt = |file: &File| {
            file.try_lock()
                .inspect_err(|_| progress(format_args!("Waiting for another handoff command")))
        };
        if poll(wait, || files.iter().try_for_each(attempt)).doing("lock", path)? {
            return Ok(Self { _files: files, holder: None });
        }
        Code::Locked.hinted(
            format!(
                "gave up after waiting {} s for the lock {}: another handoff command holds it",
                wait.as_secs(),
                path.display()
            ),
            way_out(path),
        )
    }

    /// Takes the lock for writing, waiting at most `wait`.
    pub fn exclusive(path: &Path, wait: Duration, progress: OnProgress) -> Result<Self> {
        Self::take(vec![create(path)?], path, wait, progress)
    }

    /// Like [`Self::exclusive`], but it also holds against a writer in a sandbox, which cannot make
    /// the file at `path`. So both lock `folder` too, for which reading it is enough.
    pub fn for_store(
        folder: &Path,
        path: &Path,
        wait: Duration,
        progress: OnProgress,
    ) -> Result<Self> {
        let (folder, file) =
            (lockable(folder), create(path).or_else(|error| File::open(path).map_err(|_| error)));
        let file = if folder.is_some() { file.ok() } else { Some(file?) };
        let mut lock = Self::take(folder.into_iter().chain(file).collect(), path, wait, progress)?;
        let own = serde_json::to_vec(&Process::own()).unwrap_or_default();
        lock.holder = Some(holder_file(path)).filter(|file| std::fs::write(file, own).is_ok());
        Ok(lock)
    }

    /// Takes the store's lock for reading, if it comes free soon. Creates nothing.
    pub fn shared(folder: &Path, path: &Path, wait: Duration) -> Option<Self> {
        let take = |path: &Path| {
            let file = File::open(path).ok()?;
            Some(
                poll(wait, || file.try_lock_shared())
                    .ok()?
                    .then_some(Self { _files: vec![file], holder: None }),
            )
        };
        take(folder).or_else(|| take(path))?
    }
}
