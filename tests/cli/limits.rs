//! Files that are too big, too deep, or not files at all.

use crate::common::{Run, Sandbox, has, lacks};
use std::os::unix::fs::{PermissionsExt, symlink};

/// Runs `handoff` with 512 MiB of address space.
fn capped(s: &Sandbox, line: &str) -> Run {
    let mut command = s.command("sh");
    command.args(["-c", &format!("ulimit -v 524288 2>/dev/null; exec handoff {line}")]);
    Run::of(command, "")
}

#[test]
fn each_monster_gets_a_warning_and_the_rest_still_work() {
    let s = Sandbox::new();
    s.hand_off_each("good");
    let at = |name: &str| s.root.join("handoffs").join(name);
    std::fs::File::create(at("2-huge.md")).unwrap().set_len(1 << 30).unwrap();
    let bomb = (1..10).fold("a0: &a0 [x, x, x, x, x, x]\n".to_owned(), |yaml, n| {
        format!("{yaml}a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 6].join(", "))
    });
    s.write("handoffs/3-bomb.md", format!("---\n{bomb}---\nText."));
    s.write("handoffs/4-brackets.md", "[".repeat(100_000) + &"]".repeat(100_000));
    s.write("handoffs/5-lists.md", "- ".repeat(100_000) + "x");
    s.write(
        "handoffs/6-yaml.md",
        format!("---\na: {}{}\n---\n", "[".repeat(100_000), "]".repeat(100_000)),
    );
    s.write("handoffs/7-front.md", format!("---\na: {}\n---\n", "x".repeat(300_000)));
    s.write(
        "handoffs/8-indents.md",
        (0..200).map(|n| "  ".repeat(n) + "- x\n").collect::<String>(),
    );
    s.write("handoffs/9-quotes.md", ">".repeat(100_000));
    assert!(s.command("mkfifo").arg(at("10-fifo.md")).status().unwrap().success());
    symlink("11-loop.md", at("11-loop.md")).unwrap();
    symlink(".", at("circle")).unwrap();
    for line in ["list", "items", "resume", "resume --full", "due", "new x"] {
        let run = capped(&s, line).ok();
        for name in [
            "2-huge",
            "3-bomb",
            "4-brackets",
            "5-lists",
            "6-yaml",
            "7-front",
            "8-indents",
            "9-quotes",
            "10-fifo",
            "11-loop",
            "circle",
        ] {
            assert!(
                run.err.lines().any(|line| line.contains(name) && line.contains("not read")),
                "{line}: {name}: {}",
                run.err
            );
        }
    }
    assert_eq!(
        (s.open(), s.paths("").pop().unwrap()),
        (vec!["Follow up on good".to_owned()], "12-x.md".to_owned())
    );
    lacks(&s.out("items"), &["stale"]);
    capped(&s, "show 10").fails("not a regular file");
    has(&capped(&s, "check").out, &["2-huge.md:1: error: not read: it is over 8 MiB"]);
    capped(&s, "milestone create m").ok();
    assert_eq!(at("1-m/2-huge.md").metadata().unwrap().len(), 1 << 30);
}

#[test]
fn links_out_of_the_project_are_not_followed_but_the_store_may_be_one() {
    let s = Sandbox::repo();
    let outside = s.at("../outside");
    outside.write("1-private.md", "## Next Steps\n- Private words\n");
    s.hand_off_each("a");
    for (name, target) in [("2-file.md", "1-private.md"), ("folder", ""), ("0-ledger", "")] {
        symlink(outside.root.join(target), s.root.join("handoffs").join(name)).unwrap();
    }
    for line in ["resume", "resume --full", "items --all", "show 2", "check"] {
        let run = s.run(line);
        has(&run.err, &["leads out of the project"]);
        lacks(&run.out, &["Private words"]);
    }
    s.run(&format!("done {}", s.id("on a"))).fails("leads out of the project");
    symlink(&outside.root, s.root.join("way-out")).unwrap();
    s.write(".handoff.yaml", "dir: way-out").run("list").fails("leads out of the project");

    let linked = s.at("../linked");
    symlink(&outside.root, linked.root.join("handoffs")).unwrap();
    assert_eq!(linked.out("new b"), "handoffs/2-b.md\n");
    assert_eq!(linked.open(), ["Private words"]);
}

#[test]
fn escapes_in_files_and_names_never_reach_the_terminal() {
    let s = Sandbox::new();
    s.write(
        "handoffs/1-\x1b[2Ja.md",
        "# T\x1b]0;owned\x07itle\n## Next Steps\n- Go \x1b[31mred\u{9b}2J &#27;[1m\u{202e}\n",
    );
    for line in [
        "",
        "list",
        "items",
        "resume",
        "resume --full",
        "show 1",
        "show 1 --json",
        "check",
        "milestone create",
        "milestone show",
    ] {
        let run = s.run(line).ok();
        lacks(&(run.out + &run.err), &["\x1b", "\x07", "\u{9b}", "\u{202e}"]);
    }
    has(&s.out("list --all"), &["Title"]);
}

#[test]
fn a_read_only_store_can_be_read_and_refuses_a_write_cleanly() {
    use std::os::unix::process::CommandExt;
    let s = Sandbox::new();
    s.hand_off_each("a");
    let before = s.tree();
    // Root ignores permissions, so it borrows an unprivileged id and a copy of the program.
    let is_root = rustix::process::geteuid().is_root();
    assert!(
        s.command("cp")
            .arg(env!("CARGO_BIN_EXE_handoff"))
            .arg(s.home())
            .status()
            .unwrap()
            .success()
    );
    assert!(
        s.command("chmod")
            .args(["-R", "a+rwX"])
            .arg(s.home().parent().unwrap())
            .status()
            .unwrap()
            .success()
    );
    let set_mode = |mode| {
        std::fs::set_permissions(s.root.join("handoffs"), PermissionsExt::from_mode(mode)).unwrap()
    };
    let run = |args: &[&str]| {
        let mut command = s.command(s.home().join("handoff"));
        if is_root {
            command.uid(65534).gid(65534);
        }
        command.args(args);
        Run::of(command, "")
    };
    set_mode(0o555);
    let runs = [run(&["resume"]), run(&["new", "b"]), run(&["milestone", "create"])];
    set_mode(0o755);
    let [read, writes @ ..] = runs;
    has(&read.ok().out, &["Follow up on a"]);
    writes
        .into_iter()
        .for_each(|write| drop(write.fails("check its permissions. Nothing was changed")));
    assert_eq!(s.tree(), before);
}
