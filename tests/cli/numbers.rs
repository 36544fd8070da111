//! Numbers and REFs.

use crate::common::Sandbox;

#[test]
fn numbers_go_on_after_a_milestone_and_every_ref_works() {
    let s = Sandbox::repo();
    s.hand_off_each("setup login tokens");
    let (id, item) =
        (s.json("show 2")["handoff"]["id"].as_str().unwrap().to_owned(), s.id("on login"));
    s.out("milestone create auth");
    assert_eq!(s.out("new limits"), "handoffs/4-limits.md\n");
    for reference in
        ["2", "m1/2", "logi", "2-login.md", "handoffs/2-login.md", "1-auth/2-login.md", &id, &item]
    {
        assert_eq!(
            s.json(&format!("show {reference}"))["handoff"]["path"],
            "1-auth/2-login.md",
            "{reference}"
        );
    }
    assert_eq!(s.json("show latest")["handoff"]["number"], 3, "a draft is not the latest");
    s.run("show 9").fails("no handoff matches `9`");
    s.run("show t").fails("1-auth/3-tokens.md");
}

#[test]
fn where_numbers_restart_a_bare_one_is_the_active_handoff() {
    let s = Sandbox::new();
    let paths =
        ["1-core/0-zero.md", "1-core/1-a.md", "1-core/2-b.md", "2-More Things/1-c.md", "1-d.md"];
    paths.iter().for_each(|path| _ = s.write(&format!("handoffs/{path}"), path));
    assert_eq!(s.paths("--all"), paths);
    assert_eq!(
        (s.out("show 1"), s.out("show m2/1"), s.out("show 2")),
        (paths[4].into(), paths[3].into(), paths[2].into())
    );
}

#[test]
fn dates_are_not_numbers_and_padding_is_followed() {
    let s = Sandbox::new();
    for path in ["009-a.md", "10-b.md", "2026-03-01-notes.md", "2025-01-08-archive/old.md"] {
        s.write(&format!("handoffs/{path}"), path);
    }
    assert_eq!(s.out("new c"), "handoffs/011-c.md\n");
    assert_eq!(s.paths("").len(), 4);
    assert_eq!(s.json("milestone create m")["milestone"]["path"], "1-m");
}

#[test]
fn branches_of_one_clone_do_not_share_a_number() {
    let s = Sandbox::repo();
    s.git("switch -qc side");
    s.hand_off_each("side");
    s.commit();
    s.git("switch -q main");
    assert_eq!(s.out("new main"), "handoffs/2-main.md\n");
}

#[test]
fn the_latest_is_the_highest_number_even_when_it_was_archived_first() {
    let s = Sandbox::new();
    s.hand_off_each("a b c");
    s.out("milestone create m --only 2-3");
    assert_eq!(s.json("resume")["latest"]["number"], 3);
}
