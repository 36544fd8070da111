//! A real watcher process.

use crate::common::{Sandbox, has, split};
use rustix::process::Signal;
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

struct Watcher {
    child: Child,
    events: Receiver<Value>,
    seen: Vec<String>,
}

impl Watcher {
    /// Starts one, and waits for its first look.
    fn start(s: &Sandbox, flags: &str) -> Self {
        let mut child = s
            .handoff(&split(&format!("watch --json {flags}")))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, events)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        let mut watcher = Self { child, events, seen: Vec::new() };
        watcher.until("checked");
        watcher
    }

    #[track_caller]
    fn until(&mut self, name: &str) -> Value {
        loop {
            let Ok(event) = self.events.recv_timeout(Duration::from_secs(60)) else {
                panic!("no `{name}` after {:?}", self.seen)
            };
            self.seen.push(event["event"].as_str().unwrap().to_owned());
            if event["event"] == name {
                return event;
            }
        }
    }

    /// Leaves time for any stray event, stops it with `signal` and gives every event's name.
    fn stop(mut self, signal: Signal) -> Vec<String> {
        std::thread::sleep(Duration::from_millis(700));
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
        self.until("stopped");
        assert!(self.child.wait().unwrap().success());
        std::mem::take(&mut self.seen)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        drop(self.child.kill());
    }
}

fn drop_in(s: &Sandbox, numbers: std::ops::RangeInclusive<u32>) {
    numbers.for_each(|n| {
        _ = s.write(&format!("handoffs/{n}-h.md"), format!("## Summary\nPart {n}.\n"))
    });
}

#[test]
fn five_handoffs_give_one_milestone_of_four() {
    for flags in ["--settle 0.3", "--settle 0.3 --poll 0.1"] {
        let s = Sandbox::repo();
        let mut watcher = Watcher::start(&s, flags);
        drop_in(&s, 1..=5);
        assert_eq!(watcher.until("milestone")["paths"].as_array().unwrap().len(), 4);
        let seen = watcher.stop(Signal::TERM);
        let count = |name: &str| seen.iter().filter(|event| *event == name).count();
        assert_eq!((count("handoff"), count("milestone")), (5, 1), "{seen:?}");
        assert_eq!(s.paths(""), ["5-h.md"]);
    }
}

#[test]
fn it_checks_at_start_and_a_dry_run_or_a_suggestion_moves_nothing() {
    let s = Sandbox::new();
    drop_in(&s, 1..=4);
    assert_eq!(
        Watcher::start(&s, "--settle 0").stop(Signal::INT),
        ["started", "checked", "stopped"]
    );
    drop_in(&s, 5..=5);
    let before = s.tree();
    let mut watcher = Watcher::start(&s, "--settle 0 --dry-run");
    watcher.until("would_create");
    assert_eq!(
        watcher.stop(Signal::INT),
        ["started", "milestone_due", "checked", "would_create", "stopped"]
    );
    assert_eq!(s.tree(), before);
}

#[test]
fn it_reports_broken_files_and_commits() {
    let s = Sandbox::repo();
    s.write(".handoff.yaml", "rules.commits: 2").hand_off_each("a");
    s.commit();
    let mut watcher = Watcher::start(&s, "");
    (0..2).for_each(|_| _ = s.commit());
    has(watcher.until("handoff_due")["message"].as_str().unwrap(), &["2 commits"]);
    s.write("handoffs/2-b.md", "---\ntitle: a: b\n---\nText.");
    has(watcher.until("broken")["message"].as_str().unwrap(), &["handoffs/2-b.md:2: "]);
}

#[test]
fn one_save_is_one_evaluation() {
    let s = Sandbox::new();
    drop_in(&s, 1..=1);
    let mut watcher = Watcher::start(&s, "");
    s.write("handoffs/2-h.md.tmp", "Text.");
    std::fs::rename(s.root.join("handoffs/2-h.md.tmp"), s.root.join("handoffs/2-h.md")).unwrap();
    watcher.until("checked");
    s.tree();
    assert_eq!(watcher.stop(Signal::TERM), ["started", "checked", "handoff", "checked", "stopped"]);
}

#[test]
fn a_file_that_is_being_written_is_not_moved() {
    let s = Sandbox::new();
    drop_in(&s, 1..=4);
    let mut watcher = Watcher::start(&s, "--settle 3");
    let mut file =
        std::fs::File::options().append(true).open(s.root.join("handoffs/1-h.md")).unwrap();
    drop_in(&s, 5..=5);
    for _ in 0..45 {
        file.write_all(b"More.\n").unwrap();
        std::thread::sleep(Duration::from_millis(100));
        assert!(s.exists("handoffs/1-h.md"));
    }
    watcher.until("milestone");
}

#[test]
fn a_second_watcher_exits_and_a_new_folder_is_watched() {
    let s = Sandbox::new();
    drop_in(&s, 1..=1);
    let mut watcher = Watcher::start(&s, "");
    s.run("watch").fails("another watcher is already running");
    for n in 2..=3 {
        std::fs::remove_dir_all(s.root.join("handoffs")).unwrap();
        std::fs::create_dir(s.root.join("handoffs")).unwrap();
        watcher.until("checked");
        drop_in(&s, n..=n);
        assert_eq!(watcher.until("handoff")["paths"][0], format!("{n}-h.md"));
        watcher.until("checked");
    }
}

#[test]
fn a_failure_is_logged_and_watching_goes_on() {
    let s = Sandbox::new();
    drop_in(&s, 1..=5);
    s.write("handoffs/2-h.md", "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n");
    let mut watcher = Watcher::start(&s, "--settle 0");
    assert_eq!(
        watcher.until("failed")["paths"],
        serde_json::json!(["1-h.md", "2-h.md", "3-h.md", "4-h.md"])
    );
    has(&s.out(""), &["2-h.md has conflict markers"]);
    drop_in(&s, 2..=2);
    watcher.until("milestone");
}

#[test]
fn an_undone_milestone_is_not_made_again() {
    let s = Sandbox::repo();
    drop_in(&s, 1..=5);
    let mut watcher = Watcher::start(&s, "--settle 0");
    watcher.until("milestone");
    watcher.until("checked");
    s.out("milestone undo");
    watcher.until("handoff");
    assert_eq!(watcher.stop(Signal::TERM).iter().filter(|event| *event == "milestone").count(), 1);
    assert_eq!(s.paths("").len(), 5);
}
