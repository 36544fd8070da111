//! `review`, and its answers `keep` and `drop --before`.

use crate::common::{Sandbox, column, has, lacks};
use serde_json::{Value, json};

/// Writes a handoff without the tool, an hour later. It passes over all open work.
fn by_hand(s: &Sandbox, number: usize, body: &str) {
    s.pass_hours(1);
    let date = format!("2026-03-04T{}:15:00Z", 10 + number);
    s.write(&format!("handoffs/{number}-h.md"), format!("---\ndate: {date}\n---\n{body}"));
}

/// The entries of the review as `why: text`.
#[track_caller]
fn asked(s: &Sandbox) -> Vec<String> {
    let entries = s.json("review")["entries"].take();
    let pairs = column(&entries, "why").into_iter().zip(column(&entries, "text"));
    pairs.map(|(why, text)| format!("{why}: {text}")).collect()
}

/// The evidence for the item that holds `part`, as lines of `source text`.
#[track_caller]
fn evidence(s: &Sandbox, part: &str) -> String {
    let (review, id) = (s.json("review"), s.id(part));
    let entries = review["entries"].as_array().unwrap();
    let entry = entries.iter().find(|entry| entry["id"] == id).expect("it is on the review");
    let lines = column(&entry["evidence"], "source").into_iter();
    let lines = lines.zip(column(&entry["evidence"], "text"));
    lines.map(|(source, text)| format!("{source} {text}\n")).collect()
}

fn head(s: &Sandbox) -> String {
    format!("commit {}", s.git("rev-parse --short HEAD").trim())
}

#[test]
fn confirmed_work_and_an_empty_store_need_no_judgement() {
    let s = Sandbox::pinned();
    assert_eq!(s.out("review"), "Nothing needs a judgement.\n");
    s.hand_off_each("a b");
    let review = s.json("review");
    assert_eq!((&review["entries"], &review["remaining"]), (&json!([]), &json!(0)));
}

#[test]
fn unconfirmed_work_comes_with_later_lines_and_commits_which_close_nothing() {
    let s = Sandbox::pinned();
    s.commit_as("Sketch the webhook retries");
    by_hand(&s, 1, "## Next Steps\n- Add webhook retries\n- Translate the invoices\n");
    s.pass_hours(1);
    s.commit_as("Add retries to the webhook");
    let commit = head(&s);
    s.commit_as("Bump the linter");
    by_hand(&s, 2, "## Summary\nA quiet day.\n## Done\n- Webhook retries back off now\n");
    let before = s.tree();
    assert_eq!(
        asked(&s),
        ["unconfirmed: Add webhook retries", "unconfirmed: Translate the invoices"]
    );
    let found = evidence(&s, "Add webhook");
    has(&found, &["2-h.md:7 Webhook retries back off now", &format!("{commit} Add retries")]);
    lacks(&found, &["Sketch", "linter"]);
    assert_eq!(evidence(&s, "Translate"), "2-h.md:1 (the next session) A quiet day.\n");
    has(&s.out("review"), &[&commit, "back off now", "handoff done ID", "handoff keep ID"]);
    assert_eq!((s.tree(), s.open().len()), (before, 2));
}

#[test]
fn a_commit_that_names_the_branch_of_a_step_is_evidence() {
    let s = Sandbox::pinned();
    s.git("switch -qc feature/zebra");
    s.hand_off("a", "## Next Steps\n- Get it reviewed\n");
    s.commit();
    s.git("switch -q main");
    s.git("merge -q --no-ff --no-edit feature/zebra");
    by_hand(&s, 2, "Other work.");
    has(&evidence(&s, "reviewed"), &[&format!("{} Merge branch 'feature/zebra'", head(&s))]);
}

#[test]
fn a_milestone_that_quotes_a_step_is_no_evidence_for_it() {
    let s = Sandbox::pinned();
    s.hand_off("a", "## Next Steps\n- Translate the invoices\n");
    s.hand_off("b", "Other work.");
    s.out("milestone create m");
    has(&s.read("handoffs/1-m/0-milestone-summary.md"), &["Translate the invoices"]);
    by_hand(&s, 3, "More work.");
    lacks(&evidence(&s, "Translate"), &["0-milestone-summary.md"]);
}

#[test]
fn kept_work_is_confirmed_until_it_is_passed_over_again() {
    let s = Sandbox::pinned();
    by_hand(&s, 1, "## Next Steps\n- Alpha\n- Bravo\n");
    by_hand(&s, 2, "Other work.");
    s.out(&format!("keep {}", s.id("Alpha")));
    assert_eq!(s.standings(), ["Alpha: open confirmed", "Bravo: open"]);
    assert_eq!(asked(&s), ["unconfirmed: Bravo"]);
    by_hand(&s, 3, "More work.");
    assert_eq!(asked(&s), ["unconfirmed: Alpha", "unconfirmed: Bravo"]);
}

#[test]
fn a_decision_may_be_replaced_by_each_later_one_on_its_subject() {
    let s = Sandbox::pinned();
    let old = "Login sessions are stored in Redis";
    s.hand_off("a", &format!("## Decisions\n- {old}\n- Invoices are numbered without gaps\n"));
    s.hand_off("b", "## Decisions\n- Login sessions are stored in Postgres\n");
    let entry = format!("maybe_replaced: {old}");
    assert_eq!(asked(&s), [entry.as_str()]);
    has(&evidence(&s, "Redis"), &["2-b.md:", &format!("in Postgres (^{})", s.id("Postgres"))]);
    has(&s.out("resume"), &[old]);

    s.out(&format!("keep {}", s.id("Redis")));
    assert_eq!(asked(&s), [""; 0]);
    s.hand_off("c", "## Decisions\n- Mails go out as plain text\n");
    assert_eq!(asked(&s), [""; 0]);
    s.out("note \"Login sessions are stored in cookies\"");
    assert!(asked(&s).contains(&entry));
    let found = evidence(&s, "Redis");
    has(&found, &["in cookies"]);
    lacks(&found, &["Postgres"]);
}

#[test]
fn an_item_that_names_a_removed_file_comes_with_the_commit() {
    let s = Sandbox::pinned();
    for name in ["limit", "clock", "stays"] {
        s.write(&format!("src/{name}.rs"), name);
    }
    let lesson = "The bucket in `src/limit.rs` reads `src/clock.rs`";
    s.hand_off("a", &format!("## Discoveries\n- {lesson}\n- Parsing is in `src/stays.rs`\n"));
    s.commit();
    assert_eq!(asked(&s), [""; 0]);
    s.git("rm -q src/limit.rs");
    s.commit_as("Leave limits to the proxy");
    s.hand_off("b", "## Discoveries\n- Nobody misses `src/limit.rs`\n");
    assert_eq!(asked(&s), [format!("file_gone: {lesson}")]);
    assert_eq!(
        evidence(&s, "bucket"),
        format!("{} removed src/limit.rs: Leave limits to the proxy\n", head(&s))
    );

    s.out(&format!("keep {}", s.id("bucket")));
    assert_eq!(asked(&s), [""; 0]);
    s.git("rm -q src/clock.rs");
    s.commit_as("Use the system time");
    assert_eq!(
        evidence(&s, "bucket"),
        format!("{} removed src/clock.rs: Use the system time\n", head(&s))
    );
}

#[test]
fn a_lesson_that_recurs_may_be_standing_until_it_is_pinned_or_kept() {
    for answer in ["pin", "keep"] {
        let s = Sandbox::pinned();
        let lesson = "The integration tests need the database container running";
        for title in ["a", "b", "c"] {
            s.hand_off(title, &format!("## Discoveries\n- {lesson}\n"));
        }
        assert_eq!(asked(&s), [format!("maybe_standing: {lesson}")]);
        has(&evidence(&s, "container"), &["1-a.md:", "2-b.md:"]);
        has(&s.out("review"), &["recurs in 2"]);
        s.out(&format!("{answer} {}", s.id("container")));
        assert_eq!(asked(&s), [""; 0], "{answer}");
    }
}

fn passed_over(steps: usize) -> Sandbox {
    let s = Sandbox::pinned();
    let list: String = (0..steps).map(|n| format!("- Polish screen {n}\n")).collect();
    by_hand(&s, 1, &format!("## Next Steps\n{list}"));
    by_hand(&s, 2, "Other work.");
    s
}

#[test]
fn batches_keep_to_the_budget_count_the_rest_and_reach_every_item_once() {
    let (s, mut left) = (passed_over(30), 30);
    let count = |review: &Value| review["entries"].as_array().unwrap().len();
    assert_eq!(count(&s.json("review --budget 100")), 1, "the smallest batch gets somewhere");
    let text = s.out("review --budget 500");
    has(&text, &["not shown", "handoff drop --before latest"]);
    assert!(text.chars().count() <= 4 * 500);
    while left > 0 {
        let review = s.json("review --budget 500");
        assert!((1..30).contains(&count(&review)));
        left -= count(&review);
        assert_eq!(review["remaining"], left);
        s.out(&format!("keep {}", column(&review["entries"], "id").join(" ")));
    }
    assert_eq!((asked(&s).len(), s.open().len()), (0, 30));
}

#[test]
fn one_bad_id_is_named_and_nothing_is_changed() {
    let s = passed_over(2);
    let (good, closed) = (s.id("screen 0"), s.id("screen 1"));
    s.out(&format!("done {closed}"));
    let before = s.tree();
    for command in ["keep", "done", "drop", "pin", "unpin", "note Instead --replaces"] {
        s.run(&format!("{command} {good},zzzzzzzz")).fails("`zzzzzzzz`");
    }
    s.run(&format!("keep {good} {closed}")).fails(&format!("{closed} is done"));
    s.run("drop --before 9 --why old").fails("9");
    assert_eq!(s.run("drop --before 2").code, Some(2), "it needs a reason");
    assert_eq!(s.tree(), before);
}

#[test]
fn drop_before_spares_knowledge_newer_work_and_what_was_pinned_or_affirmed_since() {
    let s = Sandbox::pinned();
    by_hand(
        &s,
        1,
        "## Decisions\n- Use X\n## Blockers\n- No key\n## Next Steps\n- Old\n- Kept early\n- Kept late\n- Pinned\n- Restated\n",
    );
    s.out(&format!("keep {}", s.id("Kept early")));
    s.out(&format!("pin {}", s.id("Pinned")));
    by_hand(&s, 2, "## Next Steps\n- Own\n- Restated\n");
    s.out(&format!("keep {}", s.id("Kept late")));
    let before = s.tree();
    has(&s.out("drop --before 2 --why old --dry-run"), &["Would drop"]);
    assert_eq!(s.tree(), before);
    let run = s.run("drop --before 2 --why \"from the prototype\"").ok();
    has(&run.out, &["Left open", &s.id("Pinned"), &s.id("Kept late")]);
    assert_eq!(
        s.standings(),
        [
            "Kept early: dropped",
            "Kept late: open confirmed",
            "No key: dropped",
            "Old: dropped",
            "Own: open confirmed",
            "Pinned: open confirmed pinned",
            "Restated: open confirmed",
            "Use X: noted",
        ]
    );
    has(&s.out("show 1"), &["- Old [dropped: from the prototype]"]);
    assert!(s.out("drop --before 2 --why again").starts_with("Nothing to change.\n"));
    s.out(&format!("reopen {}", s.id("Old")));
    has(&s.standings().join("|"), &["Old: open confirmed", "No key: dropped"]);
}

#[test]
fn a_very_large_drop_is_split_into_records_that_read_back() {
    let s = passed_over(4001);
    let out = s.out("drop --before 2 --why old");
    assert!(
        out.ends_with("Dropped 4001 items in all; --json lists them.\n")
            && out.lines().count() < 30,
        "{out}"
    );
    assert_eq!(s.tree().keys().filter(|path| path.contains("-drop-")).count(), 3);
    let run = s.run("items --all --json").ok();
    assert_eq!(column(&run.json()["items"], "state"), ["dropped"; 4001]);
    assert_eq!(run.json()["warnings"], json!([]));
}
