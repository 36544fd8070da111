//! Opening, closing and carrying over.

use crate::common::{Sandbox, column, has, lacks};

#[test]
fn every_way_of_closing_works_and_can_be_reopened() {
    let s = Sandbox::new();
    s.hand_off("one", "## Next Steps\n- Alpha\n- Bravo\n- Charlie\n- Delta\n- Echo\n- Foxtrot\n");
    let ids: Vec<String> = column(&s.json("items")["items"], "id");
    s.out(&format!("done {}", &ids[0][..6]));
    s.out(&format!("drop {} --why obsolete", ids[1]));
    let second = s.out(&format!("new two --closes {}", ids[2]));
    lacks(crate::common::page(&s.read(second.trim())), &["Alpha", "Bravo", "Charlie"]);
    s.edit(
        second.trim(),
        &format!("- [ ] Delta (^{})", ids[3]),
        &format!("- [x] Delta (^{})", ids[3]),
    );
    s.edit("handoffs/1-one.md", "- Echo", "- ~~Echo~~");
    assert_eq!(
        s.items(""),
        [
            "next done: Alpha",
            "next dropped: Bravo",
            "next done: Charlie",
            "next done: Delta",
            "next done: Echo",
            "next open: Foxtrot"
        ]
    );
    s.out(&format!("reopen {}", ids[..5].join(" ")));
    assert_eq!(s.open().len(), 6);
    s.out(&format!("done {}", ids[3]));
    assert_eq!(s.open().len(), 5, "a reopening cancels only the closures that it names");
}

#[test]
fn twins_show_once_and_the_text_can_be_raised_again() {
    let s = Sandbox::new();
    s.hand_off("one", "## Next Steps\n- Run the tests\n");
    s.hand_off("two", "## Next Steps\n- Run the `tests`.\n- Run the other tests\n");
    assert_eq!(s.open().len(), 2);
    s.out(&format!("done {}", s.id("`tests`")));
    assert_eq!(s.open(), ["Run the other tests"]);
    s.hand_off("three", "## Next Steps\n- Run the tests\n");
    assert_eq!(s.open(), ["Run the tests", "Run the other tests"]);
}

#[test]
fn an_unticked_reference_reopens_nothing_after_a_merge() {
    let s = Sandbox::repo();
    s.hand_off_each("base");
    s.commit();
    s.git("switch -qc side");
    let carried = s.out("new side");
    has(&s.read(carried.trim()), &["- [ ] Follow up on base (^"]);
    s.commit();
    s.git("switch -q main");
    s.out(&format!("done {}", s.id("base")));
    s.commit();
    s.git("merge -q side -m merge");
    assert_eq!(s.items(""), ["next done: Follow up on base"]);
}

#[test]
fn urgency_and_staleness() {
    let s = Sandbox::new();
    s.hand_off("one", "## Next Steps\n- **HIGH**: Old high\n## Blockers\n- Old blocker\n");
    s.hand_off("two", "## Next Steps\n- **LOW**: Low\n- **HIGH**: High\n");
    s.hand_off_each("three four");
    assert_eq!(
        s.open(),
        ["Follow up on four", "High", "Follow up on three", "Low", "Old high", "Old blocker"]
    );
    has(&s.out("drop --stale"), &["Dropped", "Old high", "Old blocker"]);
    assert_eq!(s.open().len(), 4);
}

#[test]
fn carried_over_holds_fifteen_and_counts_the_rest() {
    let s = Sandbox::new();
    s.hand_off(
        "one",
        &(1..=18).fold("## Next Steps\n".to_owned(), |body, n| format!("{body}- Step {n}\n")),
    );
    let draft = s.read(s.out("new two").trim());
    assert_eq!(draft.matches("- [ ] ").count(), 15);
    has(&draft, &["3 more are confirmed"]);
    assert_eq!((s.json("show 2")["handoff"]["draft"].as_bool(), s.open().len()), (Some(true), 18));
}

#[test]
fn pins_stay_in_a_small_brief_until_dropped() {
    let s = Sandbox::new();
    s.hand_off("one", "## Decisions\n- **PIN**: Never log tokens\n- Money is in cents\n");
    s.out(&format!("pin {}", s.id("cents")));
    (0..6).for_each(|n| {
        _ = s.hand_off(
            "more",
            &format!("## Summary\nMore.\n## Decisions\n- Choice {n}\n## Next Steps\n- Step {n}\n"),
        )
    });
    has(&s.out("resume --budget 300"), &["Never log tokens", "Money is in cents"]);
    s.out(&format!("drop {} --why changed", s.id("cents")));
    lacks(&s.out("resume"), &["cents"]);
}

#[test]
fn one_bad_id_changes_nothing() {
    let s = Sandbox::new();
    s.hand_off("one", "## Decisions\n- Use X\n## Next Steps\n- Ship\n");
    let before = s.tree();
    s.run(&format!("done {} 00000000", s.id("Ship"))).fails("no item has the id `00000000`");
    s.run(&format!("done {}", s.id("Use X"))).fails("handoff drop");
    s.run("new two --closes 0000").fails("no item");
    assert_eq!(s.tree(), before);
}
