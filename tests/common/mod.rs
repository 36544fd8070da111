//! Runs the real programs in a temporary folder, with a temporary home and a clean environment.
#![allow(dead_code, reason = "each test program uses a part of this")]

pub mod board;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

pub type Tree = BTreeMap<String, Vec<u8>>;

#[derive(Clone)]
pub struct Sandbox {
    temp: Arc<tempfile::TempDir>,
    /// The time of the last command, if the clock is pinned.
    clock: Option<Arc<Mutex<Timestamp>>>,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(mut command: Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command may exit without reading its input.
        drop(child.stdin.take().unwrap().write_all(input.as_ref()));
        let output = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Asserts exit code 1, and that stderr holds `message`.
    #[track_caller]
    pub fn fails(self, message: &str) -> Self {
        assert_eq!(self.code, Some(1), "{self:#?}");
        has(&self.err, &[message]);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected `{part}` in:\n{text}");
    }
}

#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "did not expect `{part}` in:\n{text}");
    }
}

/// What a brief says under the `##` heading that opens with `name`; nothing if it has none.
pub fn section<'a>(brief: &'a str, name: &str) -> &'a str {
    brief.split("\n## ").skip(1).find(|part| part.starts_with(name)).unwrap_or_default()
}

/// What a file holds below its front-matter.
pub fn page(text: &str) -> &str {
    text.split_once("\n---\n").unwrap().1.trim_start()
}

/// The values of `key` in a JSON list, as text.
pub fn column(list: &Value, key: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(|entry| text(&entry[key])).collect()
}

/// Every file and folder under `root` but git's own. A folder's name ends in `/`.
pub fn tree(root: &Path) -> Tree {
    let entries = walkdir::WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git")
        .map(Result::unwrap);
    let pair = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if entry.file_type().is_dir() {
            (name + "/", Vec::new())
        } else {
            (name, std::fs::read(entry.path()).unwrap_or_default())
        }
    };
    entries.map(pair).collect()
}

pub fn copy(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(target).unwrap();
        } else {
            std::fs::write(target, std::fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// A file or folder of this package.
pub fn packaged(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Splits a command line at spaces, except within double quotes.
pub fn split(line: &str) -> Vec<String> {
    let parts = line.split('"').enumerate();
    parts
        .flat_map(
            |(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .map(str::to_owned)
        .collect()
}

impl Sandbox {
    /// An empty project outside git. Its path has a space, as users' do.
    pub fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temp.path()).unwrap().join("home/my project");
        std::fs::create_dir_all(&root).unwrap();
        Self { temp: Arc::new(temp), clock: None, root }
    }

    /// A repository with one commit on `main`.
    pub fn repo() -> Self {
        Self::new().with_git()
    }

    /// A repository whose clock starts on 2026-03-04 and gains a second with each command, so that
    /// times, ids and commits are the same in every run. Only debug builds obey the clock.
    pub fn pinned() -> Self {
        let start = "2026-03-04T10:15:00Z".parse().unwrap();
        Self { clock: Some(Arc::new(Mutex::new(start))), ..Self::new() }.with_git()
    }

    fn with_git(self) -> Self {
        self.git("init -q -b main");
        self.write("a.txt", "a\n").commit();
        self
    }

    /// Moves the pinned clock forward.
    pub fn pass_hours(&self, hours: i64) {
        *self.clock.as_ref().unwrap().lock().unwrap() += SignedDuration::from_hours(hours);
    }

    /// The same sandbox, from another folder.
    pub fn at(&self, path: &str) -> Self {
        let root = self.root.join(path);
        std::fs::create_dir_all(&root).unwrap();
        Self { root: dunce::canonicalize(root).unwrap(), ..self.clone() }
    }

    /// A new sandbox with a copy of this project, its repository included.
    pub fn duplicate(&self) -> Self {
        let twin = Self::new();
        copy(&self.root, &twin.root);
        twin
    }

    /// Lets `here` and `there` work apart in two clones, then merges, keeping both sides of a clash.
    pub fn diverge(&self, here: impl FnOnce(&Self), there: impl FnOnce(&Self)) {
        // Handoffs are stamped in whole seconds, and a tie between clones falls to their random ids.
        assert!(self.clock.is_some(), "use Sandbox::pinned(), so that `there` comes later");
        self.commit();
        self.git("clone -q . ../clone");
        let clone = self.at("../clone");
        here(self);
        self.commit();
        there(&clone);
        clone.commit();
        if self.try_git("pull -q --no-rebase --no-edit ../clone").code != Some(0) {
            self.commit();
        }
    }

    /// What `check` finds, as `code path:line`.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let findings = self.run("check --json").json()["findings"].take();
        findings
            .as_array()
            .unwrap()
            .iter()
            .map(|f| {
                format!(
                    "{} {}:{}",
                    f["code"].as_str().unwrap(),
                    f["path"].as_str().unwrap(),
                    f["line"]
                )
            })
            .collect()
    }

    pub fn home(&self) -> PathBuf {
        dunce::canonicalize(self.temp.path()).unwrap().join("home")
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_handoff")).parent().unwrap().to_owned();
        let path = std::env::join_paths(
            [built].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
        )
        .unwrap();
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("SYSTEMROOT")));
        command
            .current_dir(&self.root)
            .env("PATH", path)
            .env("HOME", self.home())
            .env("TMPDIR", self.temp.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        if let Some(clock) = &self.clock {
            let mut now = clock.lock().unwrap();
            *now += SignedDuration::from_secs(1);
            for name in ["HANDOFF_NOW", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
                command.env(name, now.to_string());
            }
        }
        command
    }

    pub fn handoff(&self, args: &[impl AsRef<std::ffi::OsStr>]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_handoff"));
        command.args(args);
        command
    }

    /// Runs `handoff` with `input` on stdin.
    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        Run::of(self.handoff(&split(line)), input)
    }

    pub fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    /// Runs `handoff`, and has it stop at one of its writes: `kill:3` or `fail:3`. Only debug builds obey.
    pub fn with_fault(&self, line: &str, fault: &str) -> Run {
        let mut command = self.handoff(&split(line));
        command.env("HANDOFF_FAULT", fault);
        Run::of(command, "")
    }

    /// Runs, in a shell, the last command that `message` puts in code ticks.
    #[track_caller]
    pub fn obey(&self, message: &str) {
        let mut shell = self.command("sh");
        shell.args([
            "-c",
            message.rsplit('`').nth(1).unwrap_or_else(|| panic!("no command in: {message}")),
        ]);
        Run::of(shell, "").ok();
    }

    /// All that a formatter must leave alone: each item's and plan's state, and what `check` finds.
    #[track_caller]
    pub fn states(&self) -> Vec<String> {
        let rows = |list: &Value, keys: &[&str]| {
            Vec::from_iter(
                list.as_array()
                    .unwrap()
                    .iter()
                    .map(|row| keys.iter().map(|key| format!("{} ", row[key])).collect::<String>()),
            )
        };
        let mut all = [
            rows(
                &self.json("items --all")["items"],
                &["path", "kind", "state", "confirmed", "pinned"],
            ),
            rows(&self.json("list --all")["handoffs"], &["path", "draft", "state"]),
            rows(&self.json("plan list")["plans"], &["slug", "state"]),
            rows(&self.run("check --json").json()["findings"], &["code", "path"]),
        ]
        .concat();
        all.sort();
        all
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        self.run(line).ok().out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).ok().json()
    }

    pub fn try_git(&self, line: &str) -> Run {
        let mut command = self.command("git");
        command.args(split(line));
        Run::of(command, "")
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.try_git(line).ok().out
    }

    /// Commits everything, and gives what the hooks said.
    #[track_caller]
    pub fn commit(&self) -> String {
        self.commit_as("work")
    }

    #[track_caller]
    pub fn commit_as(&self, subject: &str) -> String {
        self.git("add -A");
        self.try_git(&format!("commit -q --allow-empty -m \"{subject}\"")).ok().err
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Writes a file that can be run.
    pub fn script(&self, path: &str, content: &str) -> &Self {
        self.write(path, content);
        #[cfg(unix)]
        std::fs::set_permissions(
            self.root.join(path),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path))
            .unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        has(&self.read(path), &[from]);
        self.write(path, self.read(path).replace(from, to));
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    pub fn tree(&self) -> Tree {
        tree(&self.root)
    }

    /// Writes a handoff through `new`, and gives it as `--json` shows it.
    #[track_caller]
    pub fn hand_off(&self, title: &str, body: &str) -> Value {
        self.feed(&format!("new \"{title}\" --json --body-file -"), body).ok().json()["handoff"]
            .take()
    }

    /// Writes a handoff for each name, with a summary and one step, `Follow up on NAME`.
    #[track_caller]
    pub fn hand_off_each(&self, names: &str) {
        for name in names.split(' ') {
            self.hand_off(
                name,
                &format!("## Summary\nWorked on {name}.\n\n## Next Steps\n- Follow up on {name}\n"),
            );
        }
    }

    /// The text of the open items, most urgent first.
    #[track_caller]
    pub fn open(&self) -> Vec<String> {
        column(&self.json("items")["items"], "text")
    }

    /// The id of the first item whose text holds `part`.
    #[track_caller]
    pub fn id(&self, part: &str) -> String {
        let items = self.json("items --all")["items"].take();
        let item = items
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["text"].as_str().unwrap().contains(part));
        item.unwrap_or_else(|| panic!("no item holds `{part}`: {items:#}"))["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Every item as `kind state: text`, in the order of its file.
    #[track_caller]
    pub fn items(&self, flags: &str) -> Vec<String> {
        let mut items =
            self.json(&format!("items --all {flags}"))["items"].as_array().unwrap().clone();
        items.sort_by_key(|item| (item["path"].to_string(), item["line"].as_u64()));
        items
            .iter()
            .map(|item| {
                format!(
                    "{} {}: {}",
                    item["kind"].as_str().unwrap(),
                    item["state"].as_str().unwrap(),
                    item["text"].as_str().unwrap()
                )
            })
            .collect()
    }

    /// Every item as `text: state`, with `confirmed` and `pinned` where it is, sorted.
    #[track_caller]
    pub fn standings(&self) -> Vec<String> {
        let items = self.json("items --all")["items"].take();
        let line = |item: &Value| {
            let flags = ["confirmed", "pinned"].into_iter().filter(|flag| item[flag] == true);
            let [text, state] = ["text", "state"].map(|key| item[key].as_str().unwrap());
            flags.fold(format!("{text}: {state}"), |line, flag| format!("{line} {flag}"))
        };
        let mut lines: Vec<String> = items.as_array().unwrap().iter().map(line).collect();
        lines.sort();
        lines
    }

    /// The paths of the handoffs that `list` gives with `flags`.
    #[track_caller]
    pub fn paths(&self, flags: &str) -> Vec<String> {
        column(&self.json(&format!("list {flags}"))["handoffs"], "path")
    }
}
