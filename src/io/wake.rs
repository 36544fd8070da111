//! Sleeps until something may have changed. Events only ever mean "look again": systems drop,
//! merge and repeat them.

use crate::model::{Code, Result};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// One save is several events; this long without one ends it.
const QUIET: Duration = Duration::from_millis(150);
/// A file that is written without a pause must not hold up every report.
const LONGEST_BURST: Duration = Duration::from_secs(2);

enum Signal {
    Changed,
    /// A watched folder came or went, and the system stops watching one that is deleted.
    Rewatch,
    Stop,
}

pub struct Waker {
    sender: Sender<Signal>,
    signals: Receiver<Signal>,
    poll: Option<Duration>,
    watcher: Option<RecommendedWatcher>,
    watched: (PathBuf, Vec<PathBuf>),
}

impl Waker {
    /// With `poll`, wakes at that interval instead of asking the system.
    pub fn new(poll: Option<Duration>) -> Result<Self> {
        let (sender, signals) = channel();
        let stop = sender.clone();
        ctrlc::set_handler(move || drop(stop.send(Signal::Stop)))
            .map_err(|error| Code::Io.error(format!("cannot handle Ctrl-C: {error}")))?;
        Ok(Self { sender, signals, poll, watcher: None, watched: Default::default() })
    }

    /// Watches everything in `store`, and each of `files`. Neither need exist yet.
    pub fn watch(&mut self, store: PathBuf, files: Vec<PathBuf>) -> Result<()> {
        let wanted = (store, files);
        if self.poll.is_some() || (self.watcher.is_some() && self.watched == wanted) {
            return Ok(());
        }
        self.watcher = Some(start(wanted.clone(), self.sender.clone()).map_err(|error| {
            Code::Io
                .error(format!("cannot watch {}: {error}", wanted.0.display()))
                .hint("try --poll")
        })?);
        self.watched = wanted;
        Ok(())
    }

    /// Sleeps for at most `limit`. False when it is time to stop.
    pub fn sleep(&mut self, limit: Option<Duration>) -> bool {
        let mut signal = match [limit, self.poll].into_iter().flatten().min() {
            Some(limit) => self.signals.recv_timeout(limit).ok(),
            None => self.signals.recv().ok(),
        };
        let burst = Instant::now();
        while let Some(received) = signal {
            match received {
                Signal::Stop => return false,
                Signal::Rewatch => self.watcher = None,
                Signal::Changed => {}
            }
            signal = if burst.elapsed() < LONGEST_BURST {
                self.signals.recv_timeout(QUIET).ok()
            } else {
                None
            };
        }
        true
    }
}

fn start(
    (store, files): (PathBuf, Vec<PathBuf>),
    sender: Sender<Signal>,
) -> notify::Result<RecommendedWatcher> {
    let nearest = |path: &Path| path.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
    let mut folders: Vec<PathBuf> =
        files.iter().map(PathBuf::as_path).chain(store.parent()).filter_map(nearest).collect();
    folders.sort();
    folders.dedup();
    let root = store.clone();
    let handler = move |event: notify::Result<notify::Event>| {
        let paths = event.map(|event| event.paths).unwrap_or_default();
        let encloses = |path: &PathBuf| {
            root.starts_with(path)
                || files.iter().any(|file| file != path && file.starts_with(path))
        };
        if paths.is_empty() || paths.iter().any(encloses) {
            drop(sender.send(Signal::Rewatch));
        } else if paths
            .iter()
            .any(|path| path.starts_with(&root) || files.iter().any(|file| path.starts_with(file)))
        {
            drop(sender.send(Signal::Changed));
        }
    };
    // The default mask reports reads, so each scan would trigger another.
    let mut watcher = RecommendedWatcher::new(
        handler,
        Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false),
    )?;
    let targets = folders
        .iter()
        .map(|folder| (folder, RecursiveMode::NonRecursive))
        .chain([(&store, RecursiveMode::Recursive)]);
    for (folder, mode) in targets {
        // A folder that is missing is watched for from its parent.
        watcher
            .watch(folder, mode)
            .or_else(|error| if folder.is_dir() { Err(error) } else { Ok(()) })?;
    }
    Ok(watcher)
}
