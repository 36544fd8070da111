//! Writers to whom git's folder is read-only, as it is in Codex's sandbox.

use crate::common::{Run, Sandbox, has, split};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::{fs::MetadataExt, process::CommandExt};
use std::process::{Command, Stdio};

fn store() -> Sandbox {
    let s = Sandbox::repo();
    for name in ["1-a", "2-b", "3-c"] {
        s.write(&format!("handoffs/{name}.md"), format!("## Next Steps\n- Follow up on {name}\n"));
    }
    s.write(".handoff.yaml", "lock_wait: 1").commit();
    s
}

fn chmod(s: &Sandbox, mode: &str, path: &str) {
    assert!(s.command("chmod").args(["-R", mode, path]).status().unwrap().success());
}

/// Root may write anywhere, so there the writer runs as another user, from a copy that it can reach.
fn sandboxed(s: &Sandbox, line: &str, fault: &str) -> Command {
    let mut command = s.handoff(&split(line));
    if s.root.metadata().unwrap().uid() == 0 {
        let program = s.home().join("handoff");
        if !program.exists() {
            assert!(
                s.command("cp")
                    .arg(env!("CARGO_BIN_EXE_handoff"))
                    .arg(&program)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        s.write("../.gitconfig", "[safe]\ndirectory = *\n");
        chmod(s, "a+rwX", "../..");
        command = s.command(program);
        command.args(split(line)).uid(65534).gid(65534);
    }
    chmod(s, "a-w", ".git");
    command.env("HANDOFF_FAULT", fault);
    command
}

fn inside(s: &Sandbox, line: &str, fault: &str) -> Run {
    let run = Run::of(sandboxed(s, line, fault), "");
    chmod(s, "u+w", ".git");
    run
}

fn outside(s: &Sandbox, line: &str, fault: &str) -> Command {
    let mut command = s.handoff(&split(line));
    command.env("HANDOFF_FAULT", fault);
    command
}

#[test]
fn writing_works_and_staging_is_skipped_with_a_message() {
    let s = store();
    assert_eq!(inside(&s, "new d --body-file a.txt", "").ok().out, "handoffs/4-d.md\n");
    has(
        &inside(&s, "milestone create m", "").ok().err,
        &["nothing was staged", "`git add -A handoffs`"],
    );
    assert_eq!(s.git("diff --cached --name-only"), "");
    assert_eq!(s.paths("--all").iter().filter(|path| path.starts_with("1-m/")).count(), 4);
    assert!(!s.exists(".git/handoff") && s.tree().keys().all(|path| !path.contains(".handoff-")));
}

#[test]
fn writers_inside_and_outside_exclude_each_other() {
    for holder_is_inside in [true, false] {
        let s = store();
        let mut holder =
            if holder_is_inside { sandboxed } else { outside }(&s, "milestone create m", "pause:6");
        let mut child = holder
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
        assert_eq!(said.next().unwrap().unwrap(), "paused");
        chmod(&s, "u+w", ".git");
        let other = if holder_is_inside { s.run("new x") } else { inside(&s, "new x", "") };
        other.fails("another handoff command holds it");
        child.stdin.take().unwrap().write_all(b"\n").unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_kill_on_either_side_is_recovered_on_the_other() {
    let start = store();
    let steps = (1..).step_by(3);
    for (step, killed_inside) in steps.take(7).flat_map(|step| [(step, true), (step, false)]) {
        let (s, kill) = (start.duplicate(), format!("kill:{step}"));
        let run = |is_inside: bool, line: &str, fault: &str| match is_inside {
            true => inside(&s, line, fault),
            false => Run::of(outside(&s, line, fault), ""),
        };
        assert_eq!(run(killed_inside, "milestone create m", &kill).code, None, "step {step}");
        run(!killed_inside, "milestone create again", "").ok();
        // What was recovered once must not be rolled back again over later work.
        assert_eq!(run(false, "note later", "").ok().err, "", "step {step}");
        assert_eq!(s.paths("--all"), ["1-again/1-a.md", "1-again/2-b.md", "1-again/3-c.md"]);
        let litter = Vec::from_iter(s.tree().into_keys().filter(|path| path.contains(".handoff-")));
        assert_eq!(litter, [""; 0], "step {step}");
    }
}
