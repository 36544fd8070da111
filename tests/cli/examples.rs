//! What the repository shows to newcomers must work.

use crate::common::{Run, Sandbox, copy, has, packaged};

fn script(name: &str) -> String {
    let s = Sandbox::new();
    let mut command = s.command("sh");
    command.arg(packaged(&format!("examples/{name}")));
    Run::of(command, "").ok().out
}

#[test]
fn the_loop_example_runs() {
    let out = script("loop.sh");
    has(
        &out,
        &["Created milestone 1", "## Latest: Rate limits [3]", "Sessions live in signed cookies"],
    );
}

#[test]
fn the_sample_store_reads_cleanly() {
    let s = Sandbox::new();
    copy(&packaged("handoffs"), &s.root.join("handoffs"));
    let run = s.run("--json").ok();
    assert_eq!(
        (run.json()["active"].as_u64(), run.json()["milestones"].as_u64(), run.err.as_str()),
        (Some(3), Some(1), "")
    );
    assert_eq!(
        s.json("milestone undo")["set_aside"],
        serde_json::json!([]),
        "its summaries are as the tool made them"
    );
}

#[test]
fn the_delegation_example_runs() {
    has(
        &script("delegation.sh"),
        &[
            "Your task: Add the limiter",
            "- Pending task: Add the limiter",
            "Total: tokens 61000, cost $0.30",
        ],
    );
}

#[test]
fn the_plan_example_runs() {
    has(
        &script("plans.sh"),
        &[
            "Say what happens in a burst",
            "+- A burst of 20",
            "Rate limits (rate-limits): done, version 2",
        ],
    );
}
