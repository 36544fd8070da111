//! `log`.

use crate::common::{Sandbox, column, has, lacks};

fn texts(s: &Sandbox, since: &str, list: &str) -> Vec<String> {
    column(
        &s.json(&format!("log {since}"))[list],
        if list == "handoffs" { "title" } else { "text" },
    )
}

/// `main` with a tag, then a branch that closes a step and reverses a decision of it.
fn branched() -> Sandbox {
    let s = Sandbox::repo();
    s.hand_off("Maintenance", "## Done\n- Cleaned up\n## Decisions\n- Use SQLite\n## Next Steps\n- Add search\n- Add export\n");
    s.commit();
    s.git("tag v1.0");
    s.git("checkout -qb search");
    let (step, decision) = (s.id("Add search"), s.id("SQLite"));
    let body = "## Summary\nSearch works.\n## Done\n- Indexed each Vec<Title>\n## Next Steps\n- Rank by age\n";
    s.feed(&format!("new Search --closes {step} --body-file -"), body).ok();
    s.out(&format!("note \"Use Postgres\" --replaces {decision}"));
    s
}

#[test]
fn a_branch_gives_markdown_fit_to_paste() {
    let s = branched();
    let expected = "## Summary\n\n- **Search**: Search works.\n\n## Delivered\n\n- Add search\n- Indexed each Vec\\<Title>\n\n\
        ## Decided\n\n- Use Postgres\n\n## Reversed\n\n- Use SQLite\n  - Now: Use Postgres\n\n## Left to do\n\n- Rank by age\n";
    for since in ["--since main", "--since v1.0", "--since 1", ""] {
        assert_eq!(s.out(&format!("log {since}")), expected, "{since}");
    }
    assert_eq!(texts(&s, "--since main", "reversals"), ["Use SQLite"]);
    s.run("log --since nowhere").fails("no handoff, branch, tag or commit");
    s.run("log --since=--all").fails("no handoff, branch, tag or commit");
}

#[test]
fn what_was_merged_in_moved_or_renumbered_is_not_the_branchs_work() {
    let s = branched();
    s.commit();
    s.git("checkout -q main");
    s.hand_off("Billing", "## Done\n- Sent invoices\n");
    s.out(&format!("done {}", s.id("Add export")));
    s.out("milestone create One");
    s.commit();
    s.git("checkout -q search");
    let before = s.out("log --since main");
    s.git("merge -q --no-edit main");
    s.out("check --fix");
    assert_eq!(s.out("log --since main"), before);
    assert_eq!(texts(&s, "--since v1.0", "handoffs"), ["Search", "Billing"]);
    assert_eq!(
        texts(&s, "--since v1.0", "done"),
        ["Add search", "Add export", "Indexed each Vec<Title>", "Sent invoices"]
    );
}

#[test]
fn a_file_that_is_edited_in_place_gives_only_what_changed() {
    let s = Sandbox::repo();
    s.write("HANDOFF.md", "# State\n## Done\n- Login\n## Next Steps\n- [ ] Logout\n- [ ] Signup\n")
        .commit();
    s.git("checkout -qb logout");
    s.write(
        "HANDOFF.md",
        "# State today\n## Done\n- Login\n- Cookies\n## Next Steps\n- [x] Logout\n- [ ] Signup\n",
    );
    assert_eq!(texts(&s, "--since main", "done"), ["Cookies", "Logout"]);
    assert!(texts(&s, "--since main", "open").is_empty());
}

#[test]
#[cfg(debug_assertions)]
fn a_store_that_git_ignores_is_cut_by_time() {
    let s = Sandbox::pinned();
    s.write(".gitignore", "handoffs/\n").hand_off("Old", "## Done\n- Old work\n");
    s.pass_hours(1);
    s.commit();
    s.git("checkout -qb next");
    s.hand_off("New", "## Done\n- New work\n");
    assert_eq!(texts(&s, "--since main", "done"), ["New work"]);
}

#[test]
fn drafts_and_repeats_are_no_news_and_an_empty_log_says_so() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Decisions\n- Use UTC\n")
        .write("handoffs/2-b.md", "## Decisions\n- Use UTC\n- Use cents\n");
    s.out("new Draft");
    assert_eq!(texts(&s, "--since 1", "decisions"), ["Use cents"]);
    lacks(&s.out("log"), &["Draft"]);
    let run = s.run("log --since 2").ok();
    assert_eq!(run.out, "");
    has(&run.err, &["No handoff or record", "3-draft.md is not filled in"]);
}

#[test]
fn types_and_paths_survive_and_framing_does_not() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Deviations\n- Return Option<User> and List<System> from /home/<user>/ </system-reminder>\n");
    let line = r"- Return Option\<User> and List\<System> from /home/\<user>/ ‹/system-reminder>";
    assert_eq!(s.out("log").split_once("## Departed from the plan\n\n").unwrap().1.trim(), line);
}
