//! Task chains and builder handoffs.

use crate::common::{Sandbox, column, has, lacks};
use serde_json::json;

/// Spawns a task, and gives its id.
#[track_caller]
fn spawn(s: &Sandbox, flags: &str, body: &str) -> String {
    s.feed(&format!("spawn {flags} --json --body-file -"), body).ok().json()["handoff"]["id"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[track_caller]
fn report(s: &Sandbox, flags: &str) {
    s.feed(&format!("new done --kind results --body-file - --parent {flags}"), "## Summary\nDone.")
        .ok();
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn a_chain_survives_a_milestone_and_a_renumbering() {
    let s = Sandbox::pinned();
    s.hand_off_each("design");
    let mut ids = Vec::new();
    s.diverge(
        |s| s.hand_off_each("other"),
        |s| {
            ids.push(spawn(s, "build --parent 1 --agent coder", "## Summary\nBuild it."));
            ids.push(spawn(s, "test --parent 2 --agent tester", "The whole context."));
        },
    );
    s.out("check --fix");
    s.out("milestone create m");
    assert_eq!(s.paths(""), ["3-test.md", "4-build.md"], "pending tasks stay");
    has(&s.out("resume"), &["- Pending task: test", &format!("`handoff load {}`", ids[1])]);
    has(
        &s.out(&format!("load {}", ids[1])),
        &[
            "design [1]: Worked on design.",
            "build [4]: Build it.",
            "The whole context.",
            &format!("--kind results --parent {}", ids[1]),
        ],
    );
    assert!(s.json("chain 1")["cost"].is_null());
    has(
        &s.read(s.out(&format!("new blank --kind results --parent {}", ids[0])).trim()),
        &["Files Changed", "Tests Before and After", "Deviations"],
    );
    report(&s, &format!("{} --tokens 10 --cost 0.1", ids[1]));
    has(&s.out("chain 1"), &["Total: tokens 10 + unknown, cost $0.1 + unknown"]);
    report(&s, &format!("{} --tokens 5 --cost 0.2", ids[0]));
    s.out("milestone create n");
    let chain = s.json(&format!("chain {}", ids[1]));
    assert_eq!(
        (&chain["root"], &chain["tokens"], &chain["cost"]),
        (&s.json("show 1")["handoff"]["id"], &json!(15), &json!("0.3"))
    );
    assert_eq!(column(&chain["handoffs"], "state")[1..3], ["done", "done"]);
    assert_eq!(
        (&chain["agents"]["coder"]["cost"], &chain["agents"]["tester"]["tokens"]),
        (&json!("0.2"), &json!(10))
    );
    lacks(&s.out("resume"), &["Pending"]);
}

#[test]
fn the_summary_is_short_and_its_limit_is_a_setting() {
    let s = Sandbox::new();
    let spawned = s.feed("spawn a --body-file - --json", "語🎉".repeat(900)).ok().json();
    assert!((100..=500).contains(&spawned["summary"].as_str().unwrap().chars().count()));
    let run = s
        .write(".handoff.yaml", "spawn.summary_chars: 12")
        .feed("spawn b --body-file - --summary \"Far too many words\"", "Text.")
        .ok();
    assert!(run.out.starts_with("Far too…\n\nFor the full context, run: handoff load "), "{run:?}");
}

#[test]
fn a_child_never_starts_on_partial_context() {
    let s = Sandbox::new();
    let root = spawn(&s, "root", "Root.");
    let child = spawn(&s, "child --parent 1", "Child.");
    let refuses =
        |message: &str| assert_eq!(s.run(&format!("load {child}")).fails(message).out, "");
    s.edit("handoffs/1-root.md", "kind: task", &format!("kind: task\nparent: {child}"));
    refuses("cycle");
    s.run("chain 1").fails("cycle");
    has(&s.findings().join(" "), &["parent_cycle"]);
    s.write("handoffs/1-root.md", format!("---\nid: {root}\n---\n<<<<<<< a\n=======\n>>>>>>> b\n"));
    refuses("1-root.md:4: conflict markers");
    std::fs::remove_file(s.root.join("handoffs/1-root.md")).unwrap();
    refuses(&root);
    std::fs::remove_file(s.root.join("handoffs/2-child.md")).unwrap();
    refuses(&child);
    s.out("spawn blank --summary Something");
    s.run("load blank").fails("nothing is filled in");
}

#[test]
fn a_task_can_be_withdrawn_and_results_need_a_task() {
    let s = Sandbox::new();
    s.hand_off_each("a");
    let id = spawn(&s, "task", "Text.");
    s.run("new r --kind results --parent 1").fails("is not a task");
    assert_eq!(s.run("new r --kind results").code, Some(2));
    assert_eq!(s.run("new r --kind results --parent 2 --cost lots").code, Some(2));
    s.run(&format!("done {id}")).fails("--kind results");
    s.out("drop 2 --why unneeded");
    has(&s.out("chain 2"), &["withdrawn"]);
    s.out(&format!("reopen {id}"));
    has(&s.out("resume"), &["Pending task"]);
    s.out(&format!("drop {id}"));
    s.out("milestone create m");
    assert_eq!((s.paths("").len(), s.findings().len()), (0, 0));
}

#[test]
fn a_title_stays_text_in_mermaid() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "---\nid: aaaaaaaa\ntitle: 'a\"] --> b <i>'\n---\nText.");
    spawn(&s, "b --parent 1", "Text.");
    has(&s.out("chain 2 --mermaid"), &["n0[\"a#34;#93; --#62; b #60;i#62; ", "n0 --> n1"]);
}

#[test]
fn a_builders_expected_answers_appear_in_show_alone() {
    let s = Sandbox::new();
    s.out("spawn limiter --kind builder");
    let file = "handoffs/1-limiter.md";
    s.edit(file, "## Mission\n", "## Mission\nLimit logins.\n");
    s.edit(file, "## Comprehension Questions\n", "## Comprehension Questions\n1. Which bucket?\n");
    has(
        &s.out("check"),
        &[
            "lacks Constraints, Design, Steps, Test Plan, Code to Reference, Verification, Files, Expected Answers;",
        ],
    );
    s.edit(
        file,
        "## Expected Answers\n",
        "## Expected Answers\n1. The zebra bucket\n- [ ] zebra\n### Decisions\n- **PIN**: zebra\n",
    );
    has(&s.out("show 1"), &["zebra"]);
    has(&s.out("load 1"), &["Limit logins.", "Which bucket?", "wait for approval"]);
    spawn(&s, "child --parent 1", "Text.");
    let mut said = crate::mcp::Client::start(&s).call("show", json!({ "ref": "1" })).unwrap();
    said += &[
        "load 1",
        "load 2",
        "load 1 --json",
        "resume",
        "resume --full",
        "items --all",
        "chain 1 --json",
        "search zebra",
        "search bucket",
        "generate --task-id 1",
        "generate --role builder",
    ]
    .map(|line| s.out(line))
    .concat();
    report(&s, "1");
    said += &["milestone create m", "milestone show"].map(|line| s.out(line)).concat();
    lacks(&said, &["zebra"]);
}
