//! Tasks that fail, and what delegates and their supervisors are told.

use crate::common::{Sandbox, has};
use crate::plans::PLAN;

fn approved() -> Sandbox {
    let s = Sandbox::new();
    s.hand_off("Start", "## Decisions\n- **PIN**: Never log a password\n## Dead Ends\n- A bucket for each address fails to slow guessing behind a proxy\n");
    s.feed("plan submit -", PLAN.replace("None", "The cache server")).ok();
    has(&s.out(""), &["Plans: limits (awaiting_approval)", "Next: handoff plan show limits"]);
    s.out("plan approve limits");
    s
}

fn state(s: &Sandbox) -> String {
    s.json("plan show limits")["plan"]["state"].as_str().unwrap().to_owned()
}

#[test]
fn only_results_that_are_done_finish_a_task() {
    let s = approved();
    for outcome in ["failed", "blocked"] {
        s.feed(
            &format!("new Try --kind results --parent 2 --outcome {outcome} --body-file -"),
            "I could not do this.",
        )
        .ok();
        assert_eq!(state(&s), "implementation");
        has(&s.out(""), &["Pending tasks: ", &format!("(last try {outcome})")]);
        has(
            &s.out("list"),
            &[&format!("(task, pending, {outcome})"), &format!("(results, {outcome})")],
        );
    }
    s.feed("new Again --kind results --parent 2 --body-file -", "It works.").ok();
    assert_eq!(state(&s), "done");
    s.out("plan rollback limits --feedback slow");
    assert_eq!(state(&s), "planning");
    assert_eq!(s.run("new x --outcome failed").code, Some(2));
}

#[test]
fn a_withdrawn_task_is_listed_as_such() {
    let s = approved();
    s.out("drop 2");
    has(&s.out("list"), &["(task, withdrawn)"]);
}

#[test]
fn delegates_get_the_pins_and_the_dead_ends_of_their_task() {
    let s = approved();
    has(&s.out("load 2"), &["Never log a password", "behind a proxy"]);
    has(&s.out("plan show limits"), &["Never log a password", "The cache server"]);
    s.out("plan rollback limits --feedback again");
    has(&s.out("plan prompt limits"), &["Never log a password", "behind a proxy"]);
}

#[test]
fn results_that_are_filled_in_by_hand_reach_the_plans_page() {
    let s = approved();
    let path = s.out("new Added --kind results --parent 2");
    s.write(path.trim(), s.read(path.trim()) + "\nThe bucket is in.\n");
    assert_eq!((state(&s).as_str(), s.findings()), ("done", Vec::new()));
    s.feed("hook claude stop", "{}").ok();
    has(&s.read("handoffs/0-plans/limits/PLAN.md"), &["(limits): done"]);
}
