//! Manners that all commands share, finding the store, settings and templates.

use crate::common::{Run, Sandbox, has, lacks};

#[test]
fn previews_help_and_typos_change_nothing() {
    let s = Sandbox::repo();
    s.hand_off_each("a b c");
    s.commit();
    let (a, b) = (s.id("on a"), s.id("on b"));
    let commands = [
        "init",
        "new d",
        &format!("done {a}"),
        &format!("reopen {a}"),
        &format!("pin {b}"),
        &format!("drop {b} --why x"),
        "milestone create m",
        "milestone undo",
        "uninstall git cline",
        "install git cline",
    ];
    for command in commands {
        previews_truly(&s, command);
    }
}

/// Checks that previews of `command` change nothing, then runs it and compares.
#[track_caller]
pub fn previews_truly(s: &Sandbox, command: &str) {
    let state = || (s.tree(), crate::common::tree(&s.root.join(".git")));
    let before = state();
    let preview = s.json(&format!("{command} --dry-run"));
    has(&s.out(&format!("{command} --help")), &["Example"]);
    assert_eq!(s.run(&format!("{command} --dryrun")).code, Some(2));
    assert!(state() == before, "{command}");
    let random = regex_lite::Regex::new(r"\d{8}T\d{6}Z-[a-z]+-[a-z2-7]{8}").unwrap();
    let changes = |report: &serde_json::Value| {
        random.replace_all(&report["changes"].to_string(), "record").into_owned()
    };
    assert_eq!(changes(&preview), changes(&s.json(command)), "{command}");
}

#[test]
fn new_records_git_facts_and_flags() {
    let s = Sandbox::repo();
    s.hand_off_each("first");
    s.write("src/limit.rs", "x").commit();
    s.write("b.txt", "y");
    let text = s.read(
        s.out("new \"Rate limits\" --tag api --tag perf --agent cline --task T-1 --completes fix")
            .trim(),
    );
    has(
        &text,
        &[
            "kind: session\nbranch: main\n",
            s.git("rev-parse --short HEAD").trim(),
            "files: [b.txt, src/limit.rs]\nagent: cline\ntags: [api, perf]\ntask: T-1\ncompletes: fix\n",
        ],
    );
}

#[test]
fn new_with_a_body_warns_of_gaps_and_lists_open_items() {
    let s = Sandbox::new();
    s.hand_off_each("a");
    let run = s.feed("new b --body-file -", "Just words.").ok();
    has(
        &run.err,
        &[
            "has no summary",
            "has no next step",
            "Follow up on a",
            &format!("handoff done {}", s.id("on a")),
        ],
    );
    s.feed("new c --body-file -", " \n").fails("the body is empty");
    s.run("new \" \"").fails("title");
    s.run("new c --body-file missing.md").fails("missing.md");
}

#[cfg(unix)]
#[test]
fn edit_opens_the_editor_and_needs_one() {
    let s = Sandbox::new();
    s.run("new a --edit").fails("needs a terminal");
    let mut command = s.handoff(&["new", "a", "--edit"]);
    command.env("EDITOR", "echo Typed in >>");
    has(&s.read(Run::of(command, "").ok().out.trim()), &["Typed in"]);
}

#[test]
fn the_store_is_found_in_order() {
    let s = Sandbox::repo();
    for folder in ["thoughts/shared/handoffs", ".claude/handoffs", "docs/handoffs", "handoffs"] {
        s.write(&format!("{folder}/1-a.md"), folder);
        assert_eq!(s.at("src/deep").out("show 1"), folder);
    }
    s.write("set/1-a.md", "set")
        .write("variable/1-a.md", "variable")
        .write("flag/1-a.md", "flag")
        .write(".handoff.yaml", "dir: set");
    assert_eq!(s.at("src").out("new b"), "../set/2-b.md\n");
    for (args, expected) in
        [(&["show", "1"][..], "variable"), (&["show", "1", "--dir", "flag"], "flag")]
    {
        let mut command = s.handoff(args);
        command.env("HANDOFF_DIR", "variable");
        assert_eq!(Run::of(command, "").ok().out, expected);
    }
    s.run("list --dir nowhere").fails("nowhere");
    s.run("new a --dir flag/1-a.md").fails("can only be read");
}

#[test]
fn settings_are_checked() {
    let s = Sandbox::new();
    s.write(".handoff.yaml", "brief:\n  budgte: 5\n");
    has(&s.run("list").ok().err, &[".handoff.yaml:2: unknown setting `brief.budgte`"]);
    for (text, message) in [
        ("\nbrief.budget: lots", ".handoff.yaml:2: `brief.budget`"),
        ("dir: ../out", "inside the project"),
        ("a: [", "not valid YAML"),
    ] {
        s.write(".handoff.yaml", text).run("list").fails(message);
    }
    s.write(".handoff.yaml", "# nothing yet\n").run("list").ok();
}

#[test]
fn a_projects_template_is_used_and_still_makes_a_draft() {
    let s = Sandbox::new();
    s.write(
        "handoffs/0-templates/session.md",
        "# {{ title }}\n## Next Steps\n- Say what comes next\n",
    );
    has(&s.read(s.out("new Mine").trim()), &["# Mine\n## Next Steps"]);
    assert_eq!((s.json("show 1")["handoff"]["draft"].as_bool(), s.open().len()), (Some(true), 0));
    s.edit("handoffs/1-mine.md", "Say what comes next", "Ship");
    assert_eq!(s.open(), ["Ship"]);
    s.write("handoffs/0-templates/session.md", "\n{% if %}")
        .run("new b")
        .fails("0-templates/session.md:2");
}

#[test]
fn errors_are_json_too() {
    let s = Sandbox::new();
    let run = s.run("show 4 --json").fails("no handoff");
    assert_eq!(run.json()["error"]["code"], "not_found");
    assert!(run.json()["store"].as_str().unwrap().ends_with("handoffs"));
    let run = s.run("list --json --bogus");
    assert_eq!((run.code, &run.json()["error"]["code"]), (Some(2), &"usage".into()));
}

#[test]
fn bare_handoff_names_the_next_command() {
    let s = Sandbox::new();
    has(&s.out(""), &["Next: handoff init"]);
    s.hand_off_each("a");
    has(&s.out(""), &["1 active handoff, 0 milestones, 1 open item", "Next: handoff resume"]);
    s.out("new b");
    has(&s.out(""), &["Next: fill in handoffs/2-b.md"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let s = Sandbox::new();
    s.hand_off("big", &"words ".repeat(100_000));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = s.handoff(&["show", "1"]).stdout(writer).output().unwrap();
    assert!(output.status.success());
    lacks(&String::from_utf8_lossy(&output.stderr), &["pipe"]);
}
