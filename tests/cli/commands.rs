//! The whole output and exit code of each command's main path.

use crate::common::Sandbox;

const FIRST: &str = "## Summary\nLogins work.\n\n## Done\n- Added the login form\n\n## Decisions\n- Keep sessions in cookies, since the app has no cache\n\n## Dead Ends\n- Redis lost sessions on restart\n\n## Next Steps\n- **HIGH**: Limit login attempts\n- Write the reset mail\n\n## Blockers\n- The mail key is missing\n";
const SECOND: &str = "## Summary\nLogins are limited.\n\n## Discoveries\n- Tests must reset the clock in `src/limit.rs`\n\n## Next Steps\n- Send a Retry-After header\n";
const PLAN: &str = "# Reset mail\n\n## Goal\nUsers can reset a password.\n\n## Steps\n1. Write the mail\n\n## Acceptance Criteria\n- A mail arrives\n\n## Dependencies\n- The mail key\n";

/// What a user would see in a terminal.
struct Terminal {
    s: Sandbox,
    seen: String,
}

impl Terminal {
    fn new() -> Self {
        Self { s: Sandbox::pinned(), seen: String::new() }
    }

    fn with_handoffs() -> Self {
        let terminal = Self::new();
        for (title, body) in [("Login", FIRST), ("Limits", SECOND)] {
            terminal.s.hand_off(title, body);
            terminal.s.commit();
        }
        terminal
    }

    fn feed(&mut self, line: &str, input: &str) {
        let run = self.s.feed(line, input);
        let err: String = run.err.lines().map(|line| format!("! {line}\n")).collect();
        let seen = format!("$ handoff {line}\n{}{err}[{}]\n\n", run.out, run.code.unwrap());
        let root = self.s.root.to_str().unwrap();
        self.seen += &seen.replace(&root.replace('\\', "\\\\"), "ROOT").replace(root, "ROOT");
    }

    fn run(&mut self, lines: &[&str]) {
        lines.iter().for_each(|line| self.feed(line, ""));
    }
}

#[test]
fn writing_and_reading_handoffs() {
    let mut t = Terminal::new();
    t.run(&["", "resume", "list"]);
    t.feed("new Login --body-file -", FIRST);
    t.feed("new Limits --body-file - --json", SECOND);
    t.run(&["new Draft", "show 3", "", "--json", "list", "list --json", "show 1", "show nothing"]);
    t.run(&[
        "resume",
        "resume --budget 150",
        "resume --json",
        "resume --full",
        "resume --for redis",
    ]);
    t.run(&["search sessions", "search cookies --kind decision --json", "search zebra"]);
    t.run(&["due", "due --exchanges 12 --exit-code --json", "check", "check --fix --json"]);
    insta::assert_snapshot!(t.seen);
}

#[test]
fn closing_and_pinning_items() {
    let mut t = Terminal::with_handoffs();
    let [step, decision] = ["Limit login", "cookies"].map(|part| t.s.id(part));
    t.run(&["items", "items --all --json", &format!("done {step}"), &format!("done {decision}")]);
    t.run(&[&format!("reopen {step} --json"), &format!("pin {decision}"), "items --pinned"]);
    t.run(&[
        &format!("drop {decision} --why moved"),
        &format!("show {decision}"),
        "done zzzz --json",
    ]);
    t.run(&["drop --stale --dry-run", "items --all", "activity"]);
    insta::assert_snapshot!(t.seen);
}

#[test]
fn reviewing_and_noting() {
    let mut t = Terminal::with_handoffs();
    t.run(&["review"]);
    t.s.write("handoffs/3-by-hand.md", "## Summary\nThe reset mail goes out.\n");
    t.s.commit_as("Write the reset mail");
    let [mail, limit, cookies] = ["reset mail", "Limit login", "cookies"].map(|part| t.s.id(part));
    t.run(&["review", "review --budget 100 --json", &format!("done {mail}")]);
    t.run(&[&format!("keep {limit}"), "drop --before 3 --why stale --dry-run"]);
    t.run(&["drop --before 3 --why \"from the prototype\"", "review"]);
    t.run(&[&format!("note \"Keep sessions in Postgres\" --pin --replaces {cookies}")]);
    let note = t.s.id("Postgres");
    t.run(&[&format!("show {note}"), &format!("show {note} --json"), "search cookies"]);
    t.run(&[&format!("unpin {note}"), "note \"Retries hide the fault\" --kind dead-end --json"]);
    insta::assert_snapshot!(t.seen);
}

#[test]
fn closing_and_undoing_a_milestone() {
    let mut t = Terminal::with_handoffs();
    t.run(&["milestone create Accounts --dry-run", "milestone create Accounts", "milestone list"]);
    t.run(&["milestone show", "milestone list --json", "list --all", "milestone create Again"]);
    t.run(&["milestone undo", "milestone undo"]);
    insta::assert_snapshot!(t.seen);
}

#[test]
fn delegating_and_planning() {
    let mut t = Terminal::with_handoffs();
    t.feed("spawn Header --parent 2 --body-file -", "## Summary\nSend the header.\n");
    t.run(&["load 3"]);
    t.feed("new Sent --kind results --parent 3 --cost 0.5 --body-file -", "## Summary\nSent.\n");
    t.run(&["chain 3", "chain 3 --mermaid", "plan new \"Reset mail\"", "plan prompt reset-mail"]);
    t.feed("plan submit -", PLAN);
    t.run(&["plan revise reset-mail --feedback \"Say how\""]);
    t.feed("plan submit -", &PLAN.replace("Write the mail", "Write the mail as text"));
    t.run(&[
        "plan diff reset-mail",
        "plan approve reset-mail",
        "plan list",
        "plan show reset-mail",
    ]);
    insta::assert_snapshot!(t.seen);
}

#[test]
fn generating_views() {
    let mut t = Terminal::with_handoffs();
    t.run(&[
        "activity add --tool deploy --status failed",
        "generate",
        "generate --type task --task-id 1",
    ]);
    t.run(&["generate --type role --role builder", "generate --type system-state"]);
    insta::assert_snapshot!(t.seen);
}

#[test]
#[cfg(unix)]
fn installing_and_answering_hooks() {
    let mut t = Terminal::with_handoffs();
    t.run(&["init", "install claude codex cline opencode --mcp", "hook git pre-commit"]);
    for event in ["session-start", "user-prompt-submit", "pre-compact", "stop", "session-end"] {
        t.feed(&format!("hook claude {event}"), r#"{"session_id": "s", "prompt": "Go on"}"#);
    }
    t.run(&["hook git post-commit", "uninstall claude codex cline opencode git"]);
    insta::assert_snapshot!(t.seen);
}

#[test]
fn serving_mcp() {
    let mut t = Terminal::with_handoffs();
    let open = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
    for request in [
        r#""method":"tools/list""#,
        r#""method":"tools/call","params":{"name":"items","arguments":{}}"#,
        r#""method":"tools/call","params":{"name":"resume","arguments":{"budget":"much"}}"#,
        r#""method":"tools/call","params":{"name":"new","arguments":{"title":"No body"}}"#,
    ] {
        t.feed("mcp", &format!("{open}\n{{\"jsonrpc\":\"2.0\",\"id\":1,{request}}}\n"));
    }
    insta::assert_snapshot!(t.seen);
}
