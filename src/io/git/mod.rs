//! Facts from git. Where git is missing or has no answer, a fact is unknown and nothing fails.

pub mod history;
pub mod hooks;
pub mod index;
pub mod past;
pub mod since;
pub mod tags;

use std::{io::Write, path::Path, path::PathBuf, process::Command, process::Stdio};

/// Hooks inherit these, and they would point a call at another repository or index.
const INHERITED: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// A work tree and its git folders.
#[derive(Clone, Debug)]
pub struct Repo {
    pub root: PathBuf,
    /// This work tree's own.
    pub git_dir: PathBuf,
    /// Shared by all work trees of the clone.
    pub common_dir: PathBuf,
}

/// The path that a one-line file of git's points to.
fn pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let target =
        file.parent()?.join(std::fs::read_to_string(file).ok()?.strip_prefix(prefix)?.trim());
    dunce::canonicalize(target).ok()
}

/// Splits output that `-z` ended with NULs.
fn fields(output: &str) -> impl Iterator<Item = &str> {
    output.split('\0').filter(|field| !field.is_empty())
}

/// Runs both at once. They wait for git, which is no work for a pool of threads.
pub fn together<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

impl Repo {
    /// The repository that holds `start`. Found by looking, since starting git is too slow for hooks.
    pub fn discover(start: &Path) -> Option<Self> {
        start.ancestors().find_map(|root| {
            let dot_git = root.join(".git");
            let git_dir = if dot_git.is_file() { pointer(&dot_git, "gitdir:")? } else { dot_git };
            let common_dir =
                pointer(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
            git_dir.join("HEAD").is_file().then(|| Self {
                root: root.to_owned(),
                git_dir,
                common_dir,
            })
        })
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        for name in INHERITED {
            command.env_remove(name);
        }
        // Without optional locks, a command that only reads leaves the index alone.
        command
            .current_dir(&self.root)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .args(["-c", "log.showSignature=false", "-c", "log.follow=false"])
            .args(args);
        command
    }

    /// Runs `command` with `input`. The error is git's own first line.
    fn finish(mut command: Command, input: &[u8]) -> Result<Vec<u8>, String> {
        let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
        let mut child = command
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| format!("git did not start: {error}"))?;
        let output = std::thread::scope(|scope| {
            if let Some(mut stdin) = child.stdin.take() {
                // A failure shows in git's exit status.
                scope.spawn(move || drop(stdin.write_all(input)));
            }
            child.wait_with_output()
        });
        match output {
            Ok(output) if output.status.success() => Ok(output.stdout),
            Ok(output) => Err(String::from_utf8_lossy(&output.stderr)
                .lines()
                .next()
                .unwrap_or("git failed")
                .to_owned()),
            Err(error) => Err(error.to_string()),
        }
    }

    fn feed(&self, args: &[&str], input: &str) -> Result<String, String> {
        Self::finish(self.command(args), input.as_bytes())
            .map(|output| String::from_utf8_lossy(&output).into_owned())
    }

    fn ask(&self, args: &[&str]) -> Option<String> {
        self.feed(args, "").ok().map(|output| output.trim_end_matches('\n').to_owned())
    }

    /// `path` from the root, with `/`; `None` if it lies outside.
    pub fn relative(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// `None` when HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        match std::fs::read_to_string(self.git_dir.join("HEAD"))
            .ok()?
            .trim()
            .strip_prefix("ref: refs/heads/")?
        {
            // The reftable format leaves only a decoy in that file.
            ".invalid" => self.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"]),
            branch => Some(branch.to_owned()),
        }
    }

    pub fn head(&self) -> Option<String> {
        self.ask(&["rev-parse", "--short", "--verify", "--quiet", "HEAD"])
    }

    /// The remote's default branch, or else the first of the usual names that exists.
    pub fn default_branch(&self) -> Option<String> {
        let remote = match self.common_dir.join("reftable").is_dir() {
            true => self.ask(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]),
            // Reading the file spares a hook a call of git.
            false => std::fs::read_to_string(self.common_dir.join("refs/remotes/origin/HEAD")).ok(),
        };
        if let Some((_, branch)) =
            remote.as_deref().and_then(|remote| remote.trim().split_once("refs/remotes/origin/"))
        {
            return Some(branch.to_owned());
        }
        if self.common_dir.join("refs/heads/main").is_file() {
            return Some("main".to_owned());
        }
        let names = self.ask(&[
            "for-each-ref",
            "--format=%(refname:short)",
            "refs/heads/main",
            "refs/heads/master",
            "refs/heads/trunk",
        ])?;
        names.lines().next().map(str::to_owned)
    }

    /// The roots of the clone's other work trees.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        let linked =
            std::fs::read_dir(self.common_dir.join("worktrees")).into_iter().flatten().flatten();
        let dot_gits = linked
            .filter_map(|entry| pointer(&entry.path().join("gitdir"), ""))
            .chain(self.common_dir.ends_with(".git").then(|| self.common_dir.clone()));
        dot_gits
            .filter_map(|dot_git| dot_git.parent().map(Path::to_owned))
            .filter(|root| *root != self.root)
            .collect()
    }

    /// The files under `folder` on `branch`, here or at the remote.
    pub fn files_on(&self, branch: &str, folder: &str) -> Vec<String> {
        let list = |name: String| {
            self.ask(&[
                "--literal-pathspecs",
                "ls-tree",
                "-r",
                "-z",
                "--name-only",
                &name,
                "--",
                folder,
            ])
        };
        let output = list(format!("refs/heads/{branch}"))
            .or_else(|| list(format!("refs/remotes/origin/{branch}")));
        fields(&output.unwrap_or_default()).map(str::to_owned).collect()
    }

    /// Those of `paths` that git's rules ignore and that it does not track.
    pub fn ignored(&self, paths: &[String]) -> Vec<String> {
        let output =
            self.feed(&["check-ignore", "-z", "--stdin"], &format!("{}\0", paths.join("\0")));
        fields(&output.unwrap_or_default()).map(str::to_owned).collect()
    }
}
