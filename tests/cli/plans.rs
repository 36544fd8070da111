//! Plans, from submission to results.

use crate::common::{Sandbox, has, lacks};
use serde_json::json;

pub const PLAN: &str = "# Limits\n## Goal\nSlow guessing.\n## Implementation Steps\n1. Add a bucket\n## Acceptance Criteria\n- [ ] Sixth try refused\n## Dependencies\nNone\n";
const MOVES: [(&str, &str); 6] = [
    ("submit", "plan submit p.md"),
    ("approve", "plan approve limits"),
    ("start", "plan start limits"),
    ("revise", "plan revise limits --feedback no"),
    ("reject", "plan reject limits --feedback no"),
    ("rollback", "plan rollback limits --feedback no"),
];

#[track_caller]
fn state(s: &Sandbox) -> String {
    let state = s.json("plan show limits")["plan"]["state"].as_str().unwrap().to_owned();
    has(&s.read("handoffs/0-plans/limits/PLAN.md"), &[&format!("(limits): {state}")]);
    state
}

fn submitted(s: Sandbox) -> Sandbox {
    s.write("p.md", PLAN).out("plan submit p.md");
    s
}

#[test]
fn every_move_from_every_state() {
    let (submit, approve) = (MOVES[0].1, MOVES[1].1);
    // How to reach each state, and where each of the six moves leads from it.
    let table: [(&str, &[&str], [&str; 6]); 6] = [
        ("planning", &[], ["awaiting_approval", "", "", "", "rejected", ""]),
        (
            "awaiting_approval",
            &[submit],
            ["awaiting_approval", "implementation", "", "planning", "rejected", ""],
        ),
        (
            "approved",
            &[submit, "plan approve limits --manual"],
            ["", "", "implementation", "", "", "planning"],
        ),
        ("implementation", &[submit, approve], ["", "", "", "", "", "planning"]),
        (
            "done",
            &[submit, approve, "new r --kind results --parent 1 --body-file p.md"],
            ["", "", "", "", "", "planning"],
        ),
        ("rejected", &[submit, MOVES[4].1], [""; 6]),
    ];
    for (from, steps, outcomes) in table {
        let start = Sandbox::new();
        start.write("p.md", PLAN).out("plan new Limits");
        steps.iter().for_each(|step| _ = start.out(step));
        assert_eq!(state(&start), from);
        for ((_, line), to) in MOVES.into_iter().zip(outcomes) {
            let s = start.duplicate();
            if to.is_empty() {
                let said = s.run(line).fails(&format!("its state is {from}")).err;
                MOVES.iter().zip(outcomes).for_each(|((name, _), to)| {
                    assert_eq!(
                        said.split("Legal moves").nth(1).unwrap().contains(&format!(" {name}")),
                        !to.is_empty(),
                        "{said}"
                    )
                });
                assert_eq!(s.tree(), start.tree());
            } else {
                s.out(line);
                assert_eq!(state(&s), to, "{line} from {from}");
            }
        }
    }
}

#[test]
fn every_fault_is_named_at_once_and_the_sections_are_a_setting() {
    let s = Sandbox::new();
    let said = s
        .feed(
            "plan submit - --dry-run",
            "## Goal\n<!-- a hint -->\n## Steps\n- a\n```\n## Dependencies\n```\n",
        )
        .fails("no title")
        .err;
    has(
        &said,
        &[
            "line 1: the section `Goal` is empty",
            "`## Acceptance Criteria` is missing",
            "`## Dependencies` is missing",
        ],
    );
    s.write(".handoff.yaml", "plan.sections: [Goal, Risks]")
        .feed("plan submit -", PLAN)
        .fails("`## Risks` is missing");
    let draft = s.out("plan new Other");
    s.run(&format!("plan submit {draft}")).fails("`Risks` is empty");
    s.run("plan new Other").fails("already");
}

#[test]
fn versions_feedback_and_the_task_are_linked() {
    let s = submitted(Sandbox::repo());
    has(&s.out("resume"), &["- Plan: Limits", "awaiting_approval"]);
    let first = s.read("handoffs/0-plans/limits/v1.md");
    crate::command_line::previews_truly(&s, "plan revise limits --feedback \"Cover bursts\"");
    has(
        &s.out("plan prompt limits"),
        &["Cover bursts", "Change nothing", "Mermaid", "## Acceptance Criteria"],
    );
    let second = PLAN.replace("# Limits", "# Renamed").replace("a bucket", "a burst bucket");
    crate::mcp::Client::start(&s)
        .call("plan_submit", json!({ "content": second, "plan": "limits" }))
        .unwrap();
    assert_eq!(s.read("handoffs/0-plans/limits/v1.md"), first);
    has(&s.out("plan diff limits"), &["-1. Add a bucket\n+1. Add a burst bucket"]);
    has(&s.out("plan diff limits v2 1"), &["-1. Add a burst bucket"]);
    s.run("plan diff limits 1 9").fails("has 2 versions");
    has(
        &s.out("plan show limits"),
        &["Sixth try refused", "+1. Add a burst bucket", "revise v1: Cover bursts"],
    );

    let id = s.json("plan approve limits")["plan"]["implementation"].as_str().unwrap().to_owned();
    has(&s.out(&format!("load {id}")), &["Add a burst bucket", "Sixth try refused"]);
    has(&s.out(&format!("show {id}")), &["plan: limits"]);
    assert_eq!(s.open(), [""; 0], "the criteria are the task's, not left-over work");
    s.out("plan rollback limits --feedback \"No Redis\"");
    has(&s.out(&format!("chain {id}")), &["withdrawn"]);
    has(&s.out("plan prompt limits"), &["No Redis"]);
    lacks(&s.out("plan prompt limits"), &["Cover bursts"]);
    assert_eq!(
        (s.json("plan show limits")["timeline"].as_array().unwrap().len(), s.findings().len()),
        (5, 0)
    );
}

#[test]
fn an_approval_is_bound_to_the_content() {
    let s = submitted(Sandbox::new());
    let version = "handoffs/0-plans/limits/v1.md";
    s.edit(version, "Sixth", "Tenth");
    s.run("plan approve limits").fails("edited or removed after it was submitted");
    s.write(version, s.read(version).replace("Tenth", "Sixth").replace('\n', "\r\n"))
        .out("plan approve limits --manual");
    s.edit(version, "Sixth", "Tenth");
    has(&s.out("plan show limits"), &["the approval does not cover it"]);
    assert_eq!(s.findings()[0], "plan_edited 0-plans/limits/v1.md:1");
    s.run("plan start limits").fails("approval does not cover it");
}

#[test]
fn an_edited_page_is_set_aside_and_never_read() {
    let s = submitted(Sandbox::new());
    s.edit("handoffs/0-plans/limits/PLAN.md", "awaiting_approval", "approved, by my own hand");
    s.out("plan revise limits --feedback no");
    has(&s.read("handoffs/0-set-aside/0-plans/limits/PLAN.md"), &["by my own hand"]);
}

#[test]
fn of_approve_and_reject_at_one_moment_exactly_one_wins() {
    for _ in 0..8 {
        let s = submitted(Sandbox::new());
        let wins = |n: usize| s.run(MOVES[n].1).code == Some(0);
        let won = std::thread::scope(|scope| {
            [scope.spawn(|| wins(1)), scope.spawn(|| wins(4))].map(|run| run.join().unwrap())
        });
        assert_ne!(won[0], won[1]);
        assert_eq!(
            (state(&s).as_str(), s.paths("").len()),
            if won[0] { ("implementation", 1) } else { ("rejected", 0) }
        );
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn conflicting_reviews_from_two_branches_are_reported_and_can_be_settled() {
    let s = submitted(Sandbox::pinned());
    s.diverge(|s| drop(s.out(MOVES[1].1)), |s| drop(s.out(MOVES[4].1)));
    assert!(s.git("log -1 --format=%s").starts_with("Merge"), "git saw no conflict");
    let run = s.run("check");
    has(&run.out, &["conflicting reviews", "approve, reject"]);
    assert_eq!(run.code, Some(1));
    s.out(MOVES[4].1);
    assert_eq!((state(&s).as_str(), s.findings().len()), ("rejected", 0));
    has(&s.out("chain 1"), &["withdrawn"]);
}

#[test]
fn the_planning_agents_can_neither_edit_nor_run() {
    let s = Sandbox::new();
    s.out("install claude opencode");
    let front = |path: &str| {
        yaml_rust2::YamlLoader::load_from_str(s.read(path).split("---\n").nth(1).unwrap())
            .unwrap()
            .remove(0)
    };
    let tools = front(".claude/agents/handoff-planner.md")["tools"].as_str().unwrap().to_owned();
    assert!(
        tools
            .split(", ")
            .all(|tool| ["Read", "Grep", "Glob"].contains(&tool)
                || tool.starts_with("mcp__handoff__"))
            && tools.contains("plan_submit")
    );
    let permission = front(".opencode/agents/handoff-planner.md")["permission"].clone();
    assert_eq!(
        ["edit", "bash", "task", "handoff_plan_submit"]
            .map(|key| permission[key].as_str().unwrap().to_owned()),
        ["deny", "deny", "deny", "allow"]
    );
}
