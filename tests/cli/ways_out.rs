//! Whatever stops the writers names a command that gets them going again.

use crate::common::{Sandbox, has};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn committed() -> Sandbox {
    let s = Sandbox::repo();
    s.git("branch other");
    s.hand_off_each("a b");
    s.hand_off("c", "## Summary\nSee [a](../a.txt).");
    s.commit();
    s
}

#[track_caller]
fn gets_going(s: &Sandbox, line: &str, cause: &str) {
    s.obey(&s.run(line).fails(cause).err);
    s.out(line);
}

/// Kills `line` at every third step, and lets git loose on what is left.
fn git_after_a_kill(start: &Sandbox, line: &str) {
    let ways = [
        "stash -uq",
        "restore .",
        "reset -q --hard;clean -fdq",
        "add -A;commit -q --allow-empty -m half",
        "stash -uq;switch -q other",
    ];
    for (n, way) in ways.into_iter().enumerate() {
        for step in (5 + n % 3..).step_by(3) {
            let s = start.duplicate();
            if s.with_fault(line, &format!("kill:{step}")).code.is_some() {
                break;
            }
            way.split(';').for_each(|line| _ = s.git(line));
            let listed = s.paths("--all");
            assert_eq!(listed.is_empty(), way.ends_with("other"), "{way} at {step}: {listed:?}");
            s.out("note Recovered");
            assert_eq!(s.paths("--all").len(), listed.len(), "{way} at {step}");
            s.out("check --fix");
            assert_eq!(
                s.paths("--all").len(),
                if way.ends_with("other") { 0 } else { 3 },
                "{way} at {step}"
            );
        }
    }
}

#[test]
fn git_cannot_block_the_recovery_of_a_milestone() {
    git_after_a_kill(&committed(), "milestone create m");
}

#[test]
fn git_cannot_block_the_recovery_of_an_undo() {
    let s = committed();
    s.out("milestone create m");
    s.commit();
    git_after_a_kill(&s, "milestone undo");
}

#[test]
fn text_in_the_way_of_a_recovery_is_kept() {
    let s = committed();
    s.with_fault("milestone create m", "kill:9");
    s.write("handoffs/1-m/1-a.md", s.read("handoffs/1-m/1-a.md") + "- Typed since\n")
        .git("restore .");
    let said = s.run("new x").fails("cannot move back").err;
    has(&said, &["`handoff check --fix`"]);
    s.out("check --fix");
    s.out("new x");
    has(&s.out("items"), &["Typed since"]);
}

#[test]
fn a_damaged_journal() {
    let s = committed();
    s.with_fault("milestone create m", "kill:6");
    let state = walkdir::WalkDir::new(s.root.join(".git/handoff")).into_iter().map(Result::unwrap);
    state
        .filter(|file| file.file_name() == "journal.prepared")
        .for_each(|file| std::fs::write(file.path(), "junk").unwrap());
    gets_going(&s, "new x", "is damaged");
}

#[test]
fn bad_settings_a_bad_template_a_stale_index_lock_and_a_file_in_the_way() {
    let s = committed();
    gets_going(s.write(".handoff.yaml", "rules: [1"), "new x", "not valid YAML");
    gets_going(s.write("handoffs/0-templates/session.md", "{% if %}"), "new y", "session.md:1");
    gets_going(s.write(".git/index.lock", ""), "milestone create m", "git's index");
    gets_going(s.write("handoffs/1-a.md", "Another."), "milestone undo", "already exists");
}

#[test]
fn a_writer_that_hangs() {
    let s = committed();
    let mut command =
        s.write(".handoff.yaml", "lock_wait: 1").handoff(&["milestone", "create", "m"]);
    let mut child = command
        .env("HANDOFF_FAULT", "pause:9")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(
        BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap(),
        "paused"
    );
    gets_going(&s, "new x", &format!("`kill -9 {}`", child.id()));
    assert_eq!((child.wait().unwrap().code(), s.paths("").len()), (None, 4));
}
