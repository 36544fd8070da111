//! The board's pages and actions, without a browser.

use crate::common::{Sandbox, board::Board, has, lacks};
use crate::plans::PLAN;

const VIEWS: [&str; 6] = ["/", "/history", "/search?q=cache", "/review", "/plans", "/chains"];

/// Two steps that a later session passed over, and a milestone.
fn used() -> Sandbox {
    let s = Sandbox::repo();
    s.write("handoffs/1-cache.md", "# Cache\n## Decisions\n- PIN: Keys are hashed\n## Next Steps\n- Evict old thumbnails\n- Warm the cache\n");
    s.write("handoffs/2-evict.md", "# Evict\nSee [the first](1-cache.md#next-steps) and [[1-cache]].\n## Done\n- Old thumbnails are evicted nightly\n");
    s.out("milestone create Caching");
    s.git("checkout -qb feature/api");
    s.write("handoffs/3-api.md", "---\nbranch: feature/api\n---\n# API\n## Summary\nThe API is up.\n## Next Steps\n- Add paging\n");
    s
}

#[test]
fn an_empty_store_says_what_to_do_on_every_page() {
    let s = Sandbox::repo();
    s.out("init --no-hooks");
    let board = Board::start(&s);
    VIEWS.iter().for_each(|view| has(&board.page(view), &["class=\"empty\""]));
}

#[test]
fn the_pages_show_the_store_and_follow_its_files() {
    let s = used();
    let board = Board::start(&s);
    has(&board.page("/"), &["Project brief", "Add paging", "Keys are hashed", "2 older steps"]);
    has(
        &board.page("/history"),
        &["Milestone 1: Caching", "class=\"side\"", "feature/api", "3 open and 0 closed"],
    );
    has(&board.page("/search?q=nightly"), &["q=1-caching%2F2-evict.md&amp;line=4#here"]);
    has(
        &board.page("/file?q=1-caching/2-evict.md&line=4"),
        &[
            "q=1-caching%2F1-cache.md#h-nextsteps\">the first</a>",
            "q=1-caching%2F1-cache.md\">1-cache</a>",
            "<span id=\"here\"></span>Old",
        ],
    );
    has(&board.page("/review"), &["Evict old thumbnails", "Old thumbnails are evicted nightly"]);

    let (version, id) = (board.page("/version"), s.id("Warm"));
    assert_eq!(board.page("/version"), version);
    s.out(&format!("drop {id} --why \"no cold starts\""));
    assert_ne!(board.page("/version"), version);
    has(&board.page(&format!("/item?q={id}")), &["Written", "Dropped", "no cold starts"]);
    has(&board.page("/history"), &["2 open and 1 closed"]);
}

#[test]
fn every_link_leads_to_a_page() {
    let s = used();
    s.feed("plan submit -", PLAN).ok();
    s.out("plan approve limits");
    s.out("note \"The cache is per tenant\"");
    let board = Board::start(&s);
    let mut targets = Vec::from_iter(VIEWS.map(str::to_owned));
    for at in 0.. {
        let Some(target) = targets.get(at) else { break };
        for link in board.page(target).split(" href=\"").skip(1) {
            let link = link.split(['"', '#']).next().unwrap().replace("&amp;", "&");
            let link = link.replace(&format!("token={}", board.token), "");
            targets.extend((!targets.contains(&link)).then_some(link));
        }
    }
    has(&targets.join("\n"), &["/file?", "/item?", "/plan?", "/chain?"]);
}

#[test]
fn answers_are_records_and_can_be_taken_back() {
    let s = used();
    let (board, ids) = (Board::start(&s), [s.id("Evict old"), s.id("Warm")].join(","));
    assert_eq!(board.act("items", &format!("action=done&ids={ids}")), "Closed 2 items.");
    assert_eq!(s.open(), ["Add paging"]);
    has(&board.page("/review"), &["Take back", &ids, "value=\"reopen\""]);
    board.act("items", &format!("action=reopen&ids={ids}"));
    assert_eq!(s.open().len(), 3);
    for (form, status, said) in [
        ("action=done&ids=", 400, "select some"),
        ("action=done&ids=zzzzzzzz", 404, "no item"),
        ("action=done&before=latest", 400, "no answer"),
        ("action=erase&ids=a", 422, "erase"),
    ] {
        let reply = board.ask("/act/items", form);
        assert!(reply.status == status && reply.body.contains(said), "{form}: {}", reply.body);
    }
}

#[test]
fn long_lists_are_paged_and_old_work_goes_in_one_answer() {
    let s = Sandbox::new();
    for n in 1..=45 {
        s.write(
            &format!("handoffs/{n}-a.md"),
            format!("# Part {n}.\n## Next Steps\n- Step {n}.\n"),
        );
    }
    let board = Board::start(&s);
    lacks(&board.page("/history"), &["Part 5."]);
    has(&board.page("/history?page=2"), &["Part 5.", "Page 2 of 2"]);
    has(&board.page("/review?page=99"), &["Step 1.", "Page 3 of 3", "name=\"before\""]);
    has(&board.page("/search?q=step&page=3"), &["Page 3 of 3"]);
    board.act("items", "action=drop&before=latest&why=old");
    assert_eq!(s.open(), ["Step 45."]);
}

#[test]
fn an_approval_is_for_the_version_that_was_shown() {
    let s = Sandbox::new();
    s.feed("plan submit -", PLAN).ok();
    let board = Board::start(&s);
    assert_eq!(board.ask("/act/plan", "action=revise&slug=limits&version=1").status, 400);
    board.act("plan", "action=revise&slug=limits&version=1&feedback=Allow+ten");
    s.feed("plan submit -", PLAN.replace("Sixth", "Eleventh")).ok();
    let late = board.ask("/act/plan", "action=approve&slug=limits&version=1");
    assert_eq!((late.status, late.body.contains("now at version 2")), (409, true));
    has(&s.out("plan list"), &["awaiting_approval"]);
    has(
        &board.page("/plan?q=limits"),
        &["added\">+  - [ ] Eleventh", "Allow ten", "Approve version 2"],
    );
    board.act("plan", "action=approve&slug=limits&version=2");
    s.feed(
        "new Tried --kind results --parent latest --outcome failed --cost 1.25 --body-file -",
        "No.",
    )
    .ok();
    has(&board.page("/chains"), &["Implement Limits", "pending", "failed", "$1.25"]);
}

#[test]
fn each_session_of_a_rolling_file_has_its_page() {
    let s = Sandbox::repo();
    s.write(
        "HANDOFF.md",
        "# Log\n## 2026-03-02 Session\nSecond thing.\n## 2026-03-01 Session\nFirst thing.\n",
    );
    let board = Board::start(&s);
    let older = board.page("/file?q=../HANDOFF.md&line=4");
    assert!(older.contains("First thing") && !older.contains("Second thing"), "{older}");
    s.edit("HANDOFF.md", "First thing", "Earliest thing");
    has(&board.page("/history"), &["Earliest thing"]);
}

#[test]
fn bad_settings_are_shown_until_they_are_mended() {
    let s = used();
    let board = Board::start(&s);
    s.write(".handoff.yaml", "brief: [");
    has(&board.ask("/", "").body, &["cannot be shown", ".handoff.yaml"]);
    s.write(".handoff.yaml", "");
    has(&board.page("/"), &["Add paging"]);
}

#[test]
fn the_export_is_one_inert_file_whose_links_all_stay_inside() {
    let s = used();
    assert_eq!(s.out("board --out out/board.html"), "out/board.html\n");
    let html = s.read("out/board.html");
    has(&html, &["Add paging", "evicted nightly", "Milestone 1", "Its story"]);
    lacks(&html, &["<script", "<form", "token="]);
    for link in html.split(" href=\"").skip(1) {
        has(
            &html,
            &[&format!("id=\"{}\"", link.split('"').next().unwrap().strip_prefix('#').unwrap())],
        );
    }
    s.out("board --out out/board.html");
    s.run("board --out handoffs/3-api.md").fails("name another file");
    s.out("board --out other.html --dry-run");
    assert!(!s.exists("other.html"));
}

#[test]
fn a_packages_own_settings_are_followed() {
    let s = Sandbox::repo().at("api");
    s.write(".handoff.yaml", "").write("handoffs/1-a.md", "## Summary\nThe API is up.\n");
    let board = Board::start(&s);
    lacks(&board.page("/"), &["A milestone is due"]);
    s.write(".handoff.yaml", "milestone.due: 1\n");
    has(&board.page("/"), &["A milestone is due"]);
}
