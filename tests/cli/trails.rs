//! Nothing is lost when nobody writes a handoff.

use crate::common::{Run, Sandbox, has, lacks, tree};
use serde_json::{Value, json};

fn hook(s: &Sandbox, session: &str, event: &str, mut payload: Value) -> String {
    payload["session_id"] = session.into();
    s.feed(&format!("hook claude {event}"), payload.to_string()).ok().out
}

/// Asks for `name`, edits its file, leaves a to-do and answers.
fn works_on(s: &Sandbox, name: &str) {
    hook(s, name, "session-start", json!({}));
    hook(s, name, "user-prompt-submit", json!({ "prompt": format!("Add the {name}") }));
    let edit = json!({ "file_path": s.root.join(format!("src/{name}.rs")) });
    hook(s, name, "post-tool-use", json!({ "tool_name": "Write", "tool_input": edit }));
    let todos =
        json!({ "todos": [{ "content": format!("Test the {name}"), "status": "pending" }] });
    hook(s, name, "post-tool-use", json!({ "tool_name": "TodoWrite", "tool_input": todos }));
    hook(s, name, "stop", json!({ "last_assistant_message": format!("The {name} compiles.") }));
}

fn hands_off(s: &Sandbox, session: &str) {
    s.hand_off_each(session);
    let input = json!({ "command": "handoff new Title --body-file notes.md" });
    hook(s, session, "post-tool-use", json!({ "tool_name": "Bash", "tool_input": input }));
}

#[test]
fn an_ended_session_is_in_the_next_brief_and_gives_a_draft() {
    let s = Sandbox::pinned();
    s.run("new x --from-session").fails("no session has left work without a handoff");
    s.hand_off_each("a");
    works_on(&s, "mailer");
    lacks(&s.out("resume"), &["mailer"]);
    hook(&s, "mailer", "session-end", json!({}));
    let told = [
        "Asked: \"Add the mailer\"",
        "Edited `src/mailer.rs`",
        "Test the mailer",
        "The mailer compiles.",
    ];
    has(&s.out("resume"), &told);
    has(
        &hook(&s, "next", "session-start", json!({})),
        &["A session in claude ended on 2026-03-04 without a handoff"],
    );
    lacks(&hook(&s, "mailer", "session-start", json!({ "source": "resume" })), &["Add the mailer"]);

    has(&s.read(s.out("new Mailer --from-session").trim()), &told);
    assert_eq!(s.open()[0], "Test the mailer");
    hook(&s, "mailer", "session-end", json!({}));
    lacks(&s.out("resume"), &["without a handoff"]);
}

#[test]
fn questions_alone_and_work_that_was_handed_off_are_not_reported() {
    let s = Sandbox::pinned();
    hook(&s, "chat", "user-prompt-submit", json!({ "prompt": "What does this do?" }));
    hook(&s, "chat", "session-end", json!({}));
    lacks(&s.out("resume"), &["without a handoff"]);
    works_on(&s, "mailer");
    hands_off(&s, "mailer");
    hook(
        &s,
        "mailer",
        "post-tool-use",
        json!({ "tool_name": "Edit", "tool_input": { "file_path": "handoffs/1-mailer.md" } }),
    );
    hook(&s, "mailer", "session-end", json!({}));
    lacks(&s.out("resume"), &["without a handoff"]);
}

#[test]
fn a_handoff_from_a_session_beside_it_does_not_account_for_its_work() {
    let s = Sandbox::pinned();
    hook(&s, "billing", "session-start", json!({}));
    works_on(&s, "mailer");
    hook(&s, "mailer", "session-end", json!({}));
    hands_off(&s, "billing");
    has(&s.out("resume"), &["Add the mailer"]);
    s.pass_hours(1);
    has(&hook(&s, "later", "session-start", json!({})), &["Add the mailer"]);
    hands_off(&s, "later");
    lacks(&s.out("resume"), &["Add the mailer"]);
}

#[test]
fn each_of_two_lost_sessions_gets_its_own_draft() {
    let s = Sandbox::pinned();
    for name in ["mailer", "billing"] {
        works_on(&s, name);
        hook(&s, name, "session-end", json!({}));
    }
    let brief = s.out("resume");
    let flag = brief.split([' ', '`']).find(|word| word.starts_with("--from-session=")).unwrap();
    has(&s.read(s.out(&format!("new Older {flag}")).trim()), &["Add the mailer"]);
    has(&s.read(s.out("new Newer --from-session").trim()), &["Add the billing"]);
}

#[test]
fn two_sessions_in_one_checkout_each_get_their_own_snapshot() {
    let s = Sandbox::pinned();
    for name in ["mailer", "billing"] {
        works_on(&s, name);
        hook(&s, name, "pre-compact", json!({}));
    }
    for (own, other) in [("mailer", "billing"), ("billing", "mailer")] {
        let brief = hook(&s, own, "session-start", json!({ "source": "compact" }));
        has(&brief, &[&format!("Add the {own}")]);
        lacks(&brief, &[other]);
    }
}

#[test]
fn a_silent_session_is_reported_but_not_as_ended() {
    let s = Sandbox::pinned();
    works_on(&s, "mailer");
    s.pass_hours(3);
    has(&s.out("resume"), &["has been silent since 2026-03-04", "Add the mailer"]);
}

#[cfg(unix)]
#[test]
fn a_session_whose_program_is_gone_has_ended() {
    let s = Sandbox::repo();
    let edit =
        json!({ "session_id": "s", "tool_name": "Edit", "tool_input": { "file_path": "a.txt" } });
    s.write("edit.json", edit.to_string());
    let mut agent = s.command("sh");
    agent.args([
        "-c",
        "for _ in 1 2; do handoff hook claude post-tool-use <edit.json; done; handoff resume; true",
    ]);
    lacks(&Run::of(agent, "").ok().out, &["a.txt"]);
    has(&s.out("resume"), &["ended on", "Edited `a.txt`"]);
}

#[test]
fn a_trail_is_masked_and_bounded() {
    let (s, token) = (Sandbox::repo(), format!("ghp_{}", "a1B2".repeat(9)));
    for n in 0..70 {
        hook(
            &s,
            "s",
            "user-prompt-submit",
            json!({ "prompt": format!("Task {n} with {token} {}", "word ".repeat(2000)) }),
        );
    }
    hook(&s, "s", "session-end", json!({}));
    for (path, bytes) in tree(&s.root.join(".git/handoff")) {
        lacks(&String::from_utf8_lossy(&bytes), &[&token]);
        assert!(bytes.len() < 30_000, "{path}");
    }
    has(&s.out("resume"), &["Task 0 with [masked GitHub token]", "Task 69"]);
}
