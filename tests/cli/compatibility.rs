//! Stores from other versions. `fixtures/format-1*` were written by the program and are never
//! regenerated: every later version has to open them as they are.

use crate::common::{Sandbox, column, copy, has, packaged};

#[test]
fn a_file_in_a_later_format_is_read_but_never_edited() {
    let s = Sandbox::new();
    let text = "---\nhandoff_format: 2\nid: abcdefgh\nkind: novel\n---\n## Next Steps\n- Read [this](../a.txt)\n";
    s.write("handoffs/1-a.md", text).write("handoffs/1-b.md", "Text.");
    let run = s.run("items").ok();
    has(&run.err, &["1-a.md:2: written in format 2", "Upgrade handoff"]);
    has(&run.out, &["Read this"]);
    s.out("check --fix");
    s.out("milestone create m");
    assert_eq!(s.read("handoffs/1-m/1-a.md"), text);
}

fn format_1() -> Sandbox {
    let s = Sandbox::new();
    copy(&packaged("tests/fixtures/format-1"), &s.root);
    s
}

#[test]
fn a_format_1_store_opens_whole() {
    let s = format_1();
    let items = s.json("items --all");
    let facts = |key| column(&items["items"], key).join(" ");
    assert_eq!(
        facts("id"),
        "4hakfsha 3q4vu57y j45rn5ao sohxltvv zceap4uw 65anjk4q sdci3yfp yathz7wo uwftnztq"
    );
    assert_eq!(facts("state"), "open noted done noted dropped noted done dropped done");
    has(&s.out("items --pinned"), &["Sessions live in signed cookies"]);
    has(&s.out("list --all"), &["Login  (m1)", "(task, done)", "(results)", "(draft)"]);
    has(&s.out("chain 3"), &["(task, done): tokens 42000, cost $0.20"]);
    has(&s.out("plan list"), &["done, version 2, task ovxbrazl"]);
    // The draft grows old, and nothing else may be wrong.
    assert!(column(&s.json("check")["findings"], "code").iter().all(|code| code == "old_draft"));
}

#[test]
fn a_format_1_milestone_can_be_undone() {
    let s = format_1();
    s.out("milestone undo");
    has(&s.read("handoffs/1-login.md"), &["[limit.rs](../src/limit.rs)"]);
    assert!(!s.exists("handoffs/1-accounts") && !s.exists("handoffs/0-set-aside"));
}

#[test]
fn a_store_with_every_kind_of_record_opens_whole() {
    let s = Sandbox::new();
    copy(&packaged("tests/fixtures/format-1-reviewed"), &s.root);
    let standings = [
        "Add a date filter: done",
        "Export as CSV: dropped",
        "Export as Parquet, since files grew too large: noted",
        "Exports run at night: dropped pinned",
        "Exports run on request: noted pinned",
        "Keep amounts in cents: noted",
        "Stream large exports: open confirmed",
        "Translate the headers: dropped",
    ];
    assert_eq!(s.standings(), standings);
    assert_eq!(
        column(&s.json("items --all")["items"], "id").join(" "),
        "hcwnrf3q scfthfhj fwrh2lch nvqdsctt ry6bk3qt hf4hwori 3hszi7mf f4kfje7d"
    );
    has(&s.out("list"), &["(task, pending, blocked)"]);
    assert!(s.findings().is_empty());
    s.out("milestone undo");
    assert_eq!(
        (s.standings(), s.exists("handoffs/0-set-aside")),
        (standings.map(str::to_owned).to_vec(), false)
    );
}
