//! Stops the real program at every write, sync and rename. Only debug builds can be told to.

use crate::common::{Sandbox, has};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::LazyLock;

/// A command that takes the lock, and so recovers, but has nothing to write here.
const RECOVER: &str = "uninstall cline";

/// The files and git's view of them, with ids and times blanked.
fn state(s: &Sandbox) -> String {
    static RANDOM: LazyLock<regex_lite::Regex> = LazyLock::new(|| {
        let keys = "id|created|milestone|summary_hash|lessons_hash|content_hash";
        regex_lite::Regex::new(&format!(r"(?m)^({keys}): .*|\d{{8}}T\d{{6}}Z-\w+-\w{{8}}")).unwrap()
    });
    let files: String = s
        .tree()
        .iter()
        .map(|(path, bytes)| format!("== {path}\n{}\n", String::from_utf8_lossy(bytes)))
        .collect();
    RANDOM.replace_all(&(files + &s.git("status --porcelain --no-renames")), "").into_owned()
}

/// Kills `line` at each step in turn, then fails each step.
fn survives(start: &Sandbox, line: &str, least_steps: usize) {
    let view = |s: &Sandbox| (s.paths("--all"), s.standings());
    let finished = start.duplicate();
    finished.out(line);
    let (before, after, views) = (state(start), state(&finished), [view(start), view(&finished)]);
    assert_ne!(before, after);
    let mut steps = 0;
    loop {
        steps += 1;
        let s = start.duplicate();
        if s.with_fault(line, &format!("kill:{steps}")).code.is_some() {
            break;
        }
        let crashed = s.tree();
        assert!(
            views.contains(&view(&s)),
            "a reader saw half of `{line}` at step {steps}: {:?}",
            view(&s)
        );
        s.out(&format!("{RECOVER} --dry-run"));
        assert!(s.tree() == crashed, "only a real write recovers");
        // Recovery may be killed too.
        let said = s.with_fault(RECOVER, &format!("kill:{}", steps % 5 + 1)).err
            + &s.run(RECOVER).ok().err;
        let now = state(&s);
        assert_eq!(
            now,
            *if said.contains("finished an interrupted") { &after } else { &before },
            "`{line}` at step {steps}: {said}"
        );
        assert!(
            said.contains("an interrupted") || crashed == start.tree(),
            "`{line}` at step {steps} was recovered in silence"
        );

        let s = start.duplicate();
        let run = s.with_fault(line, &format!("fail:{steps}"));
        assert_eq!(
            state(&s),
            *if run.code == Some(0) { &after } else { &before },
            "`{line}` failing at step {steps}: {run:?}"
        );
        assert!(run.code == Some(0) || run.err.contains("free some space"), "{run:?}");
    }
    println!("`{line}`: {} steps", steps - 1);
    assert!(steps > least_steps, "`{line}` has only {steps} steps");
}

fn five_handoffs() -> Sandbox {
    let s = Sandbox::repo();
    s.hand_off_each("a b c");
    s.hand_off("d", "[code](../a.txt)");
    s.write("handoffs/general/5-e.md", "[a](../1-a.md)")
        .write("handoffs/README.md", "[b](2-b.md)")
        .commit();
    s
}

#[test]
fn milestone_create() {
    survives(&five_handoffs(), "milestone create m", 25);
}

#[test]
fn milestone_create_with_records_to_stage() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    s.commit();
    s.out(&format!("done {}", s.id("on a")));
    survives(&s, "milestone create m", 15);
}

/// Two unconfirmed steps and a pinned decision.
fn to_be_judged() -> Sandbox {
    let s = Sandbox::repo();
    s.write("handoffs/1-a.md", "## Decisions\n- **PIN**: Use X\n## Next Steps\n- Alpha\n- Bravo\n")
        .write("handoffs/2-b.md", "Other work.")
        .commit();
    s
}

#[test]
fn note() {
    let s = to_be_judged();
    survives(&s, &format!("note \"Use Y\" --replaces {}", s.id("Use X")), 5);
}

#[test]
fn keep() {
    let s = to_be_judged();
    survives(&s, &format!("keep {}", s.id("Alpha")), 5);
}

#[test]
fn unpin() {
    let s = to_be_judged();
    survives(&s, &format!("unpin {}", s.id("Use X")), 5);
}

#[test]
fn drop_before() {
    survives(&to_be_judged(), "drop --before 2 --why old", 5);
}

#[test]
fn milestone_undo() {
    let s = five_handoffs();
    s.out("milestone create m");
    s.edit("handoffs/1-m/0-lessons-learned.md", "None", "Some");
    s.commit();
    survives(&s, "milestone undo", 20);
}

#[test]
fn new() {
    survives(&Sandbox::repo(), "new first --body-file a.txt", 10);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn check_fix() {
    survives(&crate::check::two_second_milestones(), "check --fix", 20);
}

#[test]
fn running_an_interrupted_milestone_again_gives_one_milestone() {
    let start = five_handoffs();
    // Step 8 is the third of the five renames.
    for fault in ["kill:8", "fail:8"] {
        let s = start.duplicate();
        s.with_fault("milestone create m", fault);
        assert_eq!(
            s.exists("handoffs/1-m/2-b.md") && s.exists("handoffs/3-c.md"),
            fault == "kill:8"
        );
        assert_eq!(s.run("list").ok().err.contains("was interrupted"), fault == "kill:8");
        assert_eq!(
            s.run("milestone create m")
                .ok()
                .err
                .contains("rolled back an interrupted `milestone create`"),
            fault == "kill:8"
        );
        assert_eq!(s.out("milestone list").lines().count(), 1);
        assert_eq!(s.paths("--all").iter().filter(|path| path.starts_with("1-m/")).count(), 5);
    }
}

#[test]
fn recovery_stops_rather_than_lose_an_edit() {
    let s = five_handoffs();
    s.with_fault("milestone create m", "kill:23");
    s.edit("handoffs/1-m/0-milestone-summary.md", "# Milestone", "# My own words on milestone");
    s.run("new x")
        .fails("0-milestone-summary.md was changed after the interrupted command wrote it");
    std::fs::rename(s.root.join("handoffs/1-m/0-milestone-summary.md"), s.root.join("kept.md"))
        .unwrap();
    has(&s.run("new x").ok().err, &["rolled back"]);
}

#[test]
fn a_file_edited_after_planning_is_not_overwritten_and_the_wait_for_the_lock_is_bounded() {
    let s = five_handoffs();
    s.write(".handoff.yaml", "lock_wait: 1");
    let mut command = s.handoff(&["milestone", "create", "m"]);
    let mut child = command
        .env("HANDOFF_FAULT", "pause:9")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(said.next().unwrap(), "paused");
    s.run("new x").fails("gave up after waiting 1 s for the lock");
    assert_eq!(s.paths("").len(), 5, "a reader sees no half of a running milestone");
    s.write("handoffs/4-d.md", "Typed meanwhile.");
    child.stdin.take().unwrap().write_all(b"\n").unwrap();
    has(
        &said.next().unwrap(),
        &["4-d.md was changed while this command ran", "Nothing was changed"],
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!((s.read("handoffs/4-d.md").as_str(), s.paths("").len()), ("Typed meanwhile.", 5));
}

#[test]
fn a_locked_index_leaves_the_store_as_it_was() {
    let s = five_handoffs();
    let before = s.write(".git/index.lock", "").tree();
    s.run("milestone create m").fails("cannot update git's index");
    assert_eq!(s.tree(), before);
}
