//! File locks. The system releases one when its process dies, so none is ever left behind.

use crate::model::{Code, Doing, Result};
use std::{fs::File, fs::TryLockError, path::Path, time::Duration, time::Instant};

/// Held until dropped.
#[derive(Debug)]
pub struct Lock(#[expect(dead_code, reason = "closing the file releases the lock")] File);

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

impl Lock {
    /// Takes the lock for writing, waiting at most `wait`.
    pub fn exclusive(
        path: &Path,
        wait: Duration,
        progress: crate::model::OnProgress,
    ) -> Result<Self> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).doing("create", folder)?;
        }
        let file = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(path)
            .doing("open the lock", path)?;
        let attempt = || {
            file.try_lock()
                .inspect_err(|_| progress(format_args!("Waiting for another handoff command")))
        };
        if poll(wait, attempt).doing("lock", path)? {
            return Ok(Self(file));
        }
        Code::Locked.hinted(
            format!(
                "gave up after waiting {} s for the lock {}: another handoff command holds it",
                wait.as_secs(),
                path.display()
            ),
            "try again when that has finished",
        )
    }

    /// Takes the lock for reading if it exists and comes free soon. Creates nothing.
    pub fn shared(path: &Path, wait: Duration) -> Option<Self> {
        let file = File::open(path).ok()?;
        poll(wait, || file.try_lock_shared()).ok()?.then_some(Self(file))
    }
}
