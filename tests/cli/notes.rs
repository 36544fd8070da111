//! Notes, replacements and pins.

use crate::common::{Run, Sandbox, column, has, lacks, section};

const OLD: &str = "Keep sessions in cookies";
const NEW: &str = "Postgres holds the logins";

/// A decision, and a later handoff, so that the brief has it under Standing.
fn decided() -> (Sandbox, String) {
    let s = Sandbox::pinned();
    s.hand_off("a", &format!("## Decisions\n- {OLD}\n"));
    s.hand_off("b", "Other work.");
    has(&s.out("resume"), &[OLD]);
    let id = s.id(OLD);
    (s, id)
}

fn note(s: &Sandbox, text: &str) -> Run {
    Run::of(s.handoff(&["note", "--json", "--", text]), "")
}

#[test]
fn a_note_needs_no_handoff_and_may_be_of_any_kind() {
    let s = Sandbox::pinned();
    s.out("note \"Never break the API\" --pin");
    s.out("note \"Redis lost sessions\" --kind dead-end");
    s.out("note \"Rotate the key\" --kind next");
    assert_eq!(
        s.items(""),
        [
            "decision noted: Never break the API",
            "dead-end noted: Redis lost sessions",
            "next open: Rotate the key"
        ]
    );
    let brief = s.out("resume");
    has(section(&brief, "Pinned"), &["Never break the API"]);
    has(&brief, &["Redis lost sessions", "Rotate the key"]);
    s.out(&format!("done {}", s.id("Rotate")));
    assert_eq!((s.open(), s.paths("--all"), s.findings()), (vec![], vec![], vec![]));
}

#[test]
fn the_text_of_a_note_stays_text() {
    let (s, id) = decided();
    let mut expected = s.standings();
    for text in [
        "[x] marks a finished step",
        "Done: is how we start a report",
        "~~Struck~~ words stay",
        "**PIN**: is only a word here",
        "Export from __init__ and *_test.py",
        "Ids look like (^abcd1234)",
        &format!("See also (^{id})"),
        &format!("End with `(replaces ^{id})`"),
        r#"Say "no": it's C:\temp # always"#,
        "- ## --- <!-- <T>",
        "None",
        "true",
        "认证令牌 🎉",
    ] {
        assert_eq!(note(&s, text).ok().json()["item"]["text"], text);
        expected.push(format!("{text}: noted"));
    }
    expected.sort();
    assert_eq!(s.standings(), expected);
    s.out("milestone create m");
    assert_eq!(s.standings(), expected, "quoting them changes nothing");
    assert_eq!(s.findings(), [""; 0]);
}

#[test]
fn a_note_is_one_line_without_secrets_and_neither_empty_nor_long() {
    let (s, token) = (Sandbox::pinned(), crate::secrets::token());
    let before = s.tree();
    note(&s, " … ").fails("the note is empty");
    note(&s, &"word ".repeat(1000)).fails("over 4000 bytes");
    has(&s.out("note Later --dry-run"), &["Would note"]);
    assert_eq!(s.tree(), before);
    let run = note(&s, &format!("Deploy\nwith {token}")).ok();
    has(&run.out, &["seemed to hold a secret"]);
    assert_eq!(s.items(""), ["decision noted: Deploy with [masked GitHub token]"]);
    let files = s.tree().into_values().flatten().collect();
    lacks(&(String::from_utf8(files).unwrap() + &run.out + &run.err), &[&token]);
}

/// Each way to replace the item with an id.
const REPLACEMENTS: [fn(&Sandbox, &str); 3] = [
    |s, id| _ = s.out(&format!("note \"{NEW}\" --replaces {id}")),
    |s, id| _ = s.out(&format!("note \"{NEW} (replaces ^{id})\"")),
    |s, id| _ = s.hand_off("c", &format!("## Decisions\n- {NEW} (replaces ^{id})\n")),
];

#[test]
fn a_replaced_decision_leaves_the_brief_and_is_marked_elsewhere() {
    for replace in REPLACEMENTS {
        let (s, id) = decided();
        replace(&s, &id);
        assert_eq!(s.standings(), [format!("{OLD}: dropped"), format!("{NEW}: noted")]);
        let brief = s.out("resume");
        has(&brief, &[NEW]);
        lacks(&brief, &[OLD]);
        let marked = format!("{OLD} [replaced by: {NEW} (^{})]", s.id(NEW));
        for line in ["show 1", "resume --full", "search cookies", "search cookies --kind decision"]
        {
            has(&s.out(line), &[&marked]);
        }
        let shown = s.json(&format!("show {id}"));
        assert_eq!(shown["text"], s.read("handoffs/1-a.md"));
        assert_eq!(shown["handoff"]["path"], "1-a.md");
        assert_eq!(shown["item"]["state"], "dropped");
        assert_eq!(column(&shown["dropped"], "id"), [id]);
        assert_eq!(column(&shown["story"], "what"), ["written", "replaced"]);
        s.out("milestone create m");
        let summary = s.read("handoffs/1-m/0-milestone-summary.md");
        has(section(&summary, "Reversals"), &[OLD, NEW]);
        has(section(&summary, "Key Decisions"), &[NEW]);
        lacks(section(&summary, "Key Decisions"), &[OLD]);
        assert_eq!(s.out("show m1").matches("replaced by").count(), 1);
        assert_eq!(s.standings(), [format!("{OLD}: dropped"), format!("{NEW}: noted")]);
    }
}

#[test]
fn a_milestone_that_quotes_a_decision_is_marked_once_that_is_dropped() {
    let (s, id) = decided();
    s.out("milestone create m");
    s.out(&format!("drop {id} --why \"two servers now\""));
    for line in ["show m1", "search cookies --kind milestone", "resume --full"] {
        let out = s.out(line);
        let mut quotes = out.lines().filter(|line| line.contains(OLD)).peekable();
        assert!(quotes.peek().is_some(), "{line}: {out}");
        quotes.for_each(|quote| has(quote, &["[dropped: two servers now]"]));
    }
}

#[test]
fn a_replaced_decision_can_be_reopened_beside_its_replacement() {
    for replace in REPLACEMENTS {
        let (s, id) = decided();
        replace(&s, &id);
        s.out(&format!("reopen {id}"));
        assert_eq!(s.standings(), [format!("{OLD}: noted"), format!("{NEW}: noted")]);
        has(&s.out("resume"), &[OLD, NEW]);
        lacks(&s.out("show 1"), &["replaced by"]);
        let story = s.json(&format!("show {id}"))["story"].take();
        assert_eq!(column(&story, "what"), ["written", "replaced", "reopened"]);
    }
}

#[test]
fn a_pin_passes_to_a_note_and_a_bullet_that_would_lose_it_is_warned_of() {
    let (s, id) = decided();
    s.out(&format!("pin {id}"));
    s.out(&format!("note \"{NEW}\" --replaces {id}"));
    assert_eq!(column(&s.json("items --pinned")["items"], "text"), [NEW]);
    let body = format!("## Decisions\n- Use tokens (replaces ^{})\n", s.id(NEW));
    has(
        &s.feed("new c --body-file -", body).ok().err,
        &["was pinned, and what replaces it is not"],
    );
}

#[test]
fn a_bullet_that_replaces_an_unknown_id_is_kept_and_warned_of() {
    let (s, _) = decided();
    let run =
        s.feed("new c --body-file -", format!("## Decisions\n- {NEW} (replaces ^zzzzzzzz)\n"));
    has(&run.ok().err, &["it replaces nothing", "zzzzzzzz"]);
    assert_eq!(s.standings(), [format!("{OLD}: noted"), format!("{NEW}: noted")]);
}

#[test]
fn any_pin_can_be_taken_off_and_put_back_without_an_edit() {
    let s = Sandbox::pinned();
    s.hand_off("a", "## Decisions\n- **PIN**: Alpha\n- Bravo\n");
    s.out(&format!("pin {}", s.id("Bravo")));
    s.out("note Charlie --pin");
    let (written, ids) =
        (s.read("handoffs/1-a.md"), ["Alpha", "Bravo", "Charlie"].map(|p| s.id(p)));
    for (command, pins) in [("unpin", 0), ("pin", 3), ("unpin", 0)] {
        s.out(&format!("{command} {}", ids.join(" ")));
        assert_eq!(column(&s.json("items --pinned")["items"], "id").len(), pins);
        assert_eq!(s.out("resume").contains("## Pinned"), pins > 0);
    }
    has(&s.run(&format!("unpin {}", ids[0])).ok().err, &["already without a pin"]);
    assert_eq!(s.standings(), ["Alpha: noted", "Bravo: noted", "Charlie: noted"]);
    assert_eq!(s.read("handoffs/1-a.md"), written);
}
