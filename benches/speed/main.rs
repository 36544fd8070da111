//! Times whole processes against a walk that only stats every file. `cargo bench` runs it all;
//! `cargo bench -- 1000` runs one size. `HANDOFF_OTHER` names another build to compare `resume` with.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod board;
#[path = "../../tests/common/mod.rs"]
mod common;
mod store;

use common::{Run, Sandbox, has, split};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
const COLD: &str = "resume (no cache)";
const INDEX: &str = "recall (no index)";
const CASES: [(&str, &str); 13] = [
    ("due", "due"),
    ("list", "list"),
    ("git hook", "hook git post-commit"),
    ("prompt hook", "hook claude user-prompt-submit"),
    ("file hook", "hook claude post-tool-use"),
    ("recall", "recall webhook signature retries after a timeout"),
    ("search", "search webhook signature retries"),
    ("resume", "resume"),
    ("items", "items"),
    ("new", "new timed"),
    ("milestone create", "milestone create timed"),
    (COLD, "resume"),
    (INDEX, "recall webhook signature retries after a timeout"),
];
/// What both hooks of an agent are sent.
const PAYLOAD: &str = r#"{"session_id": "s", "prompt": "Check the webhook signature before each retry of the upload queue",
    "tool_input": {"file_path": "src/webhook_7.rs"}}"#;

fn millis(mut command: Command) -> f64 {
    let start = Instant::now();
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    drop(child.stdin.take().unwrap().write_all(PAYLOAD.as_bytes()));
    assert!(child.wait().unwrap().success(), "{command:?}");
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Peak memory in MiB, where GNU time is installed.
fn peak(s: &Sandbox, line: &str) -> String {
    let mut command = s.command("/usr/bin/time");
    command.args(["-f", "%M", "handoff"]).args(split(line));
    let kib = cfg!(target_os = "linux") && std::path::Path::new("/usr/bin/time").exists();
    kib.then(|| Run::of(command, PAYLOAD).ok().err.lines().last().unwrap().parse::<f64>().unwrap())
        .map_or("-".to_owned(), |kib| format!("{:.0}", kib / 1024.0))
}

/// Runs `measure` from the same state each time.
fn repeatable<T>(s: &Sandbox, name: &str, measure: impl FnOnce() -> T) -> T {
    let state =
        std::fs::read_dir(s.root.join(".git/handoff")).unwrap().map(|entry| entry.unwrap().path());
    // A new session has nothing to be told.
    let forgotten: &[&str] = match name {
        COLD => &["cache"],
        INDEX => &["index"],
        _ => &["sessions", "given"],
    };
    for folder in state {
        forgotten.iter().for_each(|name| drop(std::fs::remove_dir_all(folder.join(name))));
    }
    let result = measure();
    match name {
        "new" => drop(s.git("clean -qf handoffs")),
        "milestone create" => drop(s.out("milestone undo")),
        _ => {}
    }
    result
}

fn commands(size: usize) {
    let s = store::build(size, false);
    // So that the hooks have nothing to say about the five active handoffs.
    s.write(".handoff.yaml", "milestone.due: 6\n").commit();
    std::thread::sleep(Duration::from_secs(2));
    s.git("status");
    s.feed("hook claude session-start", PAYLOAD).ok();
    has(
        &s.feed("hook claude post-tool-use", PAYLOAD).ok().out,
        &[if size > 10 { "webhook_7" } else { "" }],
    );
    let baseline = || {
        let mut find = s.command("find");
        find.args(split("handoffs -type f -size +0"));
        millis(find)
    };
    println!(
        "\n{size} handoffs\n\n| Command | ms | Baseline ms | Ratio | MiB |\n|---|---|---|---|---|"
    );
    for (name, line) in CASES {
        let round = |_| (baseline(), repeatable(&s, name, || millis(s.handoff(&split(line)))));
        let (base, own): (Vec<f64>, Vec<f64>) =
            (0..if [COLD, INDEX].contains(&name) { 5 } else { ROUNDS }).map(round).unzip();
        let (base, own) = (median(base), median(own));
        println!(
            "| {name} | {own:.1} | {base:.1} | {:.2} | {} |",
            own / base,
            repeatable(&s, name, || peak(&s, line))
        );
    }
    board::views(&s, &baseline);
    if let Some(other) = std::env::var_os("HANDOFF_OTHER") {
        // A copy, since each build has a cache of its own.
        let twin = s.duplicate();
        std::thread::sleep(Duration::from_secs(2));
        twin.git("status");
        let round = |_| {
            let mut command = twin.command(&other);
            command.arg("resume");
            (millis(s.handoff(&["resume"])), millis(command))
        };
        let (own, other): (Vec<f64>, Vec<f64>) = (0..3 * ROUNDS).map(round).unzip();
        println!(
            "\n`resume` in turns, in ms: {:.1}, and the other build {:.1}",
            median(own),
            median(other)
        );
    }
    let without_git = |line: &str| {
        let mut command = s.handoff(&split(line));
        command.env("PATH", "");
        millis(command)
    };
    if size == 10 {
        let times = ["due", "list", "resume", "items", "search webhook"].map(|line| {
            format!("{line} {:.1}", median((0..ROUNDS).map(|_| without_git(line)).collect()))
        });
        println!("\nWith no git to call, in ms: {}", times.join(", "));
    }
}

/// Commands that follow parents, in a store where every handoff is the parent of the next.
fn long_chain(size: usize) {
    let s = store::build(size, true);
    std::thread::sleep(Duration::from_secs(2));
    let times = ["check", "chain latest", "generate --type system-state"].map(|line| {
        format!("`{line}` {:.0}", median((0..5).map(|_| millis(s.handoff(&split(line)))).collect()))
    });
    println!("\nOne chain of {size}, in ms: {}", times.join(", "));
}

fn transcript() {
    let (s, mut prose) = (Sandbox::new(), store::Prose::new());
    let mut file = std::io::BufWriter::new(std::fs::File::create(s.root.join("t.jsonl")).unwrap());
    let mut written = 0;
    while written < 200_000_000 {
        let result = serde_json::json!([{ "type": "tool_result", "tool_use_id": "t", "content": prose.words(1500) }]);
        let lines = [
            ("user", prose.words(30).into()),
            ("assistant", prose.words(200).into()),
            ("user", result),
        ]
        .map(|(kind, content)| {
            serde_json::json!({ "type": kind, "message": { "content": content } }).to_string()
                + "\n"
        })
        .concat();
        file.write_all(lines.as_bytes()).unwrap();
        written += lines.len();
    }
    drop(file);
    let hook = || {
        let start = Instant::now();
        s.feed(
            "hook claude user-prompt-submit",
            r#"{"session_id": "s", "transcript_path": "t.jsonl"}"#,
        )
        .ok();
        start.elapsed().as_millis()
    };
    println!(
        "\nA 200 MB transcript: {} MiB; a prompt hook takes {} ms, and the next {} ms",
        peak(&s, "due --transcript t.jsonl"),
        hook(),
        hook()
    );
}

fn idle_watcher() {
    let s = store::build(1000, false);
    let mut child =
        s.handoff(&["watch", "--settle", "9999"]).stdout(Stdio::null()).spawn().unwrap();
    let proc =
        |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap();
    let ticks = || {
        proc("stat")
            .split(' ')
            .skip(13)
            .take(2)
            .map(|field| field.parse::<u64>().unwrap())
            .sum::<u64>()
    };
    std::thread::sleep(Duration::from_secs(2));
    let before = ticks();
    std::thread::sleep(Duration::from_secs(10));
    let resident = proc("status")
        .lines()
        .find_map(|line| {
            line.strip_prefix("VmRSS:")?.trim().trim_end_matches(" kB").parse::<f64>().ok()
        })
        .unwrap();
    println!(
        "\nAn idle watcher on 1,000 handoffs: {} clock ticks in 10 s, {:.1} MiB",
        ticks() - before,
        resident / 1024.0
    );
    child.kill().unwrap();
    child.wait().unwrap();
}

fn main() {
    match std::env::args().find_map(|arg| arg.parse().ok()) {
        Some(size) => commands(size),
        None => {
            [10, 1000, 10_000].into_iter().for_each(commands);
            [1000, 10_000].into_iter().for_each(long_chain);
            transcript();
            if cfg!(target_os = "linux") {
                idle_watcher();
            }
        }
    }
}
