//! Creating and undoing milestones.

use crate::common::{Sandbox, has, lacks, page, section};

const SUMMARY: &str = "handoffs/1-m/0-milestone-summary.md";
const LESSONS: &str = "handoffs/1-m/0-lessons-learned.md";
const FOUR: [&str; 4] =
    ["1-m/1-committed.md", "1-m/2-edited.md", "1-m/3-untracked.md", "1-m/4-ignored.md"];

#[test]
fn a_milestone_archives_every_handoff_and_git_keeps_what_it_had() {
    let s = Sandbox::repo();
    s.write(".gitignore", "handoffs/4-*\n")
        .write("handoffs/notes.txt", "notes")
        .hand_off_each("committed edited");
    s.commit();
    s.hand_off_each("untracked ignored");
    s.edit("handoffs/2-edited.md", "Worked", "Toiled");
    s.write("b.txt", "staged").git("add b.txt");
    let before = s.git("status --porcelain");
    has(&s.run("milestone create m").ok().err, &["no longer ignored", "4-ignored.md"]);
    assert_eq!(s.paths("--all"), FOUR);
    assert_eq!(s.read("handoffs/notes.txt"), "notes");
    has(
        &s.git("status --porcelain"),
        &[
            "A  b.txt",
            "R  handoffs/1-committed.md -> ",
            "RM handoffs/2-edited.md -> ",
            "?? handoffs/1-m/3-untracked.md",
        ],
    );
    s.out("milestone undo");
    assert_eq!(s.git("status --porcelain"), before);
    s.out("milestone create m");
    s.git("commit -qam milestone");
    has(&s.git("ls-files"), &[FOUR[0], FOUR[1], SUMMARY, "0-lessons-learned.md"]);
}

#[test]
fn a_milestone_works_outside_git_and_before_the_first_commit() {
    for in_git in [false, true] {
        let s = Sandbox::new();
        s.hand_off_each("committed edited");
        if in_git {
            s.git("init -q");
            s.git("add -A");
        }
        s.hand_off_each("untracked ignored");
        s.out("milestone create m");
        assert_eq!(s.paths("--all"), FOUR);
        assert!(!in_git || s.git("ls-files").contains(FOUR[1]));
    }
}

#[test]
fn no_stage_leaves_the_index_alone() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    s.commit();
    s.out("milestone create m --no-stage");
    assert_eq!(s.git("diff --cached --name-only"), "");
}

#[test]
fn a_bad_selection_is_never_everything() {
    let s = Sandbox::new();
    s.run("milestone create m").fails("nothing to close");
    s.out("new draft");
    s.run("milestone create m").fails("draft");
    s.hand_off_each("b c d");
    let before = s.tree();
    for only in ["9", "2,9", "\"\"", ",", "4-2", "2-9", "1"] {
        s.run(&format!("milestone create m --only {only}")).fails("error");
    }
    assert_eq!(s.tree(), before);
    s.out("milestone create a/b --only 2");
    s.out("milestone create ../x --only 3-4");
    assert_eq!(s.paths("--all"), ["1-draft.md", "1-a-b/2-b.md", "2-x/3-c.md", "2-x/4-d.md"]);
}

#[test]
fn warnings_code_and_none_do_not_reach_the_summary() {
    let s = Sandbox::new();
    s.hand_off("a", "**WARNING: read this first**\n\n## Decisions\n- Use X\n");
    s.hand_off("b", "## Summary\nFine.\n```\n## Next Steps\n- Fenced\n```\n## Blockers\nNone\n");
    s.out("milestone create m");
    has(&s.read(SUMMARY), &["## Key Decisions\n\n- Use X (^", ") [1](1-a.md)"]);
    lacks(&s.read(SUMMARY), &["WARNING", "Fenced", "None", "## Open Items", "## Discoveries"]);
    assert_eq!(s.items(""), ["decision noted: Use X"]);
}

#[test]
fn links_keep_resolving_and_come_back_as_they_were() {
    let s = Sandbox::repo();
    let links = |up: &str, images: &str| {
        format!(
            "[a]({up}src/a.rs#L4) ![i]({images}my%20img.png \"t\") [one](./1-a.md) [r][x] <img src=\"{images}b.png\">\n\n\
                 [url](https://example.com/a.md) `[c](../c.md)`\n```\n[f](../f.md)\n```\n[x]: {up}a.txt\n"
        )
    };
    s.write("handoffs/1-a.md", "one")
        .write("handoffs/2-b.md", links("../", "./img/"))
        .write("handoffs/3-c.md", "[five](5-e.md)");
    s.write(
        "handoffs/5-e.md",
        "[two](2-b.md#top) [again](./2-b.md#top) [round](../handoffs/2-b.md)",
    )
    .write("handoffs/README.md", "[one](1-a.md)")
    .commit();
    let before = s.tree();
    s.out("milestone create m --only 1-3");
    assert_eq!(s.read("handoffs/1-m/2-b.md"), links("../../", "../img/"));
    assert_eq!(s.read("handoffs/1-m/3-c.md"), "[five](../5-e.md)");
    assert_eq!(
        s.read("handoffs/5-e.md"),
        "[two](1-m/2-b.md#top) [again](1-m/2-b.md#top) [round](1-m/2-b.md)"
    );
    assert_eq!(s.read("handoffs/README.md"), "[one](1-m/1-a.md)");
    s.out("milestone undo");
    assert_eq!((s.tree(), s.git("status --porcelain")), (before, String::new()));
}

#[test]
fn nothing_is_forgotten_two_milestones_on() {
    let s = Sandbox::new();
    s.hand_off("one", "## Dead Ends\n- Rejected libfoo\n## Decisions\n- 30 s timeout\n## Blockers\n- Vendor key missing\n");
    for names in ["a b", "c d e"] {
        s.hand_off_each(names);
        s.out("milestone create");
    }
    has(
        &s.out("resume"),
        &["Rejected libfoo", "30 s timeout", "Vendor key missing", "- m2 c to e"],
    );
}

#[test]
fn summaries_hold_problems_with_code_and_accept_edits() {
    let s = Sandbox::new();
    s.hand_off("Known issues", "## Summary\nNext step: say it all.\n## Problems\n- **Problem**: Hangs. **Solution**: Set a timeout\n  ```\n  t = 30\n  ```\n## Next Steps\n- Ship\n");
    let before = s.items("");
    s.out("milestone create m");
    has(
        &s.out("milestone show"),
        &["Problem: Hangs. Solution: Set a timeout (^", "  ```\n  t = 30\n  ```"],
    );
    assert_eq!(s.items(""), before);
    s.edit(SUMMARY, "- [ ] Ship", "- Added by hand\n- [x] Ship");
    has(&s.open().join("|"), &["Added by hand"]);
    lacks(&s.open().join("|"), &["Ship"]);
}

#[test]
fn undo_works_in_a_clone_keeps_edits_and_sets_edited_summaries_aside() {
    let s = Sandbox::repo();
    s.write("handoffs/general/1-a.md", "[a](../../a.txt)\n").commit();
    s.feed("milestone create m --summary-file -", "Our own overview.").ok();
    has(&s.out("resume"), &["Our own overview."]);
    s.commit();
    s.git("clone -q . ../clone");
    let clone = s.at("../clone");
    clone.edit("handoffs/1-m/general/1-a.md", "\n", " and [later](../../../a.txt)\n");
    clone.edit(SUMMARY, "Our own", "My own");
    clone.write("handoffs/general/1-a.md", "in the way");
    clone.run("milestone undo").fails("already exists");
    std::fs::remove_file(clone.root.join("handoffs/general/1-a.md")).unwrap();
    has(
        &clone.run("milestone undo m1").ok().err,
        &["set aside as handoffs/0-set-aside/1-m/0-milestone-summary.md"],
    );
    assert_eq!(
        clone.read("handoffs/general/1-a.md"),
        "[a](../../a.txt) and [later](../../a.txt)\n"
    );
    has(&clone.read("handoffs/0-set-aside/1-m/0-milestone-summary.md"), &["My own overview."]);
    assert!(!clone.exists("handoffs/1-m"));
}

#[test]
fn a_side_branch_is_warned_of_handoffs_that_the_default_branch_has() {
    let s = Sandbox::repo();
    s.hand_off_each("shared");
    s.commit();
    s.git("switch -qc side");
    s.hand_off_each("own");
    assert_eq!(s.run("milestone create m --only 2").ok().err, "");
    has(&s.run("milestone create n").ok().err, &["`main` also has 1-shared.md"]);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
fn a_dropped_decision_is_a_reversal_and_a_closed_or_dropped_step_is_not_told() {
    let s = Sandbox::pinned();
    s.hand_off("a", "## Decisions\n- Keep sessions in memory\n## Next Steps\n- Add limits\n- Add a captcha\n- Add a log\n");
    s.out("milestone create first");
    let (limits, memory, captcha) = (s.id("limits"), s.id("memory"), s.id("captcha"));
    s.hand_off(
        "b",
        &format!("## Summary\nLimits work.\n## Carried Over\n- [x] Add limits (^{limits})\n"),
    );
    s.out(&format!("drop {memory} {captcha} --why \"two servers now\""));
    s.out("milestone create second");
    let summary = s.read("handoffs/2-second/0-milestone-summary.md");
    has(
        section(&summary, "Reversals"),
        &["No longer holds: Keep sessions", "dropped: two servers now"],
    );
    has(section(&summary, "Open Items"), &["[ ] Add a log"]);
    lacks(&summary, &["Add limits", "captcha", "## Key Decisions", "## Changes Implemented"]);
    assert_eq!(s.open(), ["Add a log"]);
}

#[test]
fn moves_are_listed_by_number() {
    let s = Sandbox::new();
    s.write("handoffs/9-a.md", "Nine.").write("handoffs/10-b.md", "Ten.");
    has(&s.out("milestone create m"), &["1-m/9-a.md\n  move   handoffs/10-b.md"]);
}

#[test]
fn each_file_is_one_page_and_counts_what_it_leaves_out() {
    let s = Sandbox::new();
    let lists = [
        ("Done", SUMMARY, "Changes Implemented"),
        ("Decisions", SUMMARY, "Key Decisions"),
        ("Next Steps", SUMMARY, "Open Items"),
        ("Discoveries", LESSONS, "Discoveries"),
        ("Dead Ends", LESSONS, "Dead Ends"),
    ];
    let list = |at: usize| {
        let bullet =
            |n| format!("- The größe of part{at}x{n} depends on table{at}y{n} and key{at}z{n}\n");
        format!("## {}\n{}", lists[at].0, (0..150).map(bullet).collect::<String>())
    };
    s.hand_off("a", &(0..lists.len()).map(list).collect::<String>());
    let before = s.items("");
    s.out("milestone create m");
    for (_, path, heading) in lists {
        let text = s.read(path);
        assert!((6000..=8000).contains(&page(&text).len()), "{path}: {}", page(&text).len());
        let list = section(&text, heading).trim_end();
        let shown = list.lines().filter(|line| line.starts_with("- ")).count();
        assert!(shown > 0, "{heading}");
        let last = list.lines().last().unwrap();
        has(last, &[&format!(" {} ", 150 - shown)]);
        let command = last.split('`').nth(1).unwrap().strip_prefix("handoff ").unwrap();
        assert_eq!(s.json(command)["items"].as_array().unwrap().len(), 150, "{command}");
    }
    assert_eq!(s.items(""), before);
}

#[test]
fn the_overview_is_left_to_the_agent_unless_it_is_given() {
    let s = Sandbox::new();
    s.hand_off_each("a b");
    has(&s.out("milestone create m"), &["Left for you:", "Write the Overview", "handoff review"]);
    assert_eq!(section(&s.read(SUMMARY), "Overview"), "Overview\n\nWorked on b.\n");
    s.out("milestone undo");
    let closed = s.feed("milestone create m --summary-file - --json", "Our own.").ok().json();
    assert_eq!(closed["left"], serde_json::json!(["Run `handoff review`, and answer it."]));
    assert_eq!(section(&s.read(SUMMARY), "Overview"), "Overview\n\nOur own.\n");
}

#[test]
fn a_step_that_was_closed_before_a_milestone_is_closed_in_a_clone() {
    let s = Sandbox::repo();
    s.hand_off_each("a b");
    s.commit();
    s.out(&format!("done {}", s.id("on a")));
    s.write("handoffs/scratch.txt", "mine").out("milestone create m");
    s.git("commit -qm milestone");
    assert_eq!(s.git("status --porcelain"), "?? handoffs/scratch.txt\n");
    s.git("clone -q . ../clone");
    assert_eq!(s.at("../clone").open(), ["Follow up on b"]);
}

#[test]
fn records_are_not_staged_where_they_are_ignored_or_nothing_is_staged() {
    for (ignored, flag) in [("handoffs/0-ledger/", ""), ("", "--no-stage")] {
        let s = Sandbox::repo();
        s.write(".gitignore", ignored).hand_off_each("a");
        s.commit();
        s.out(&format!("done {}", s.id("on a")));
        s.out(&format!("milestone create m {flag}"));
        lacks(&s.git("ls-files"), &["0-ledger"]);
    }
}

#[test]
fn a_projects_own_template_may_put_any_list_on_either_page() {
    let s = Sandbox::new();
    s.write(
        "handoffs/0-templates/milestone-summary.md",
        "# Release {{ number }}: {{ title }}\n\n{{ overview }}\n\n## Learned\n\n{{ discoveries }}\n\n## Next Steps\n\n{{ open }}\n",
    )
    .write("handoffs/0-templates/lessons-learned.md", "# Why\n\n{{ decisions }}\n");
    s.hand_off("a", "## Summary\nIt works.\n## Decisions\n- Use X\n## Discoveries\n- The clock drifts\n## Next Steps\n- Ship\n");
    let (files, items) = (s.tree(), s.items(""));
    s.out("milestone create m");
    has(
        &s.read(SUMMARY),
        &["# Release 1: m\n\nIt works.", "## Learned\n\n- The clock drifts (^", "- [ ] Ship (^"],
    );
    has(&s.read(LESSONS), &["# Why\n\n- Use X (^"]);
    assert_eq!(s.items(""), items);
    s.out("milestone undo");
    assert_eq!(s.tree(), files);
}
