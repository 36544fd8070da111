//! What the board refuses, and what it never shows.

use crate::common::{Sandbox, board::Board, has, lacks};
use crate::repositories::TOKEN;

fn with_step() -> Sandbox {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Next Steps\n- Ship it\n");
    s
}

#[test]
fn every_route_wants_the_token_and_its_own_host_and_origin() {
    let s = with_step();
    let (board, form) = (Board::start(&s), format!("action=done&ids={}", s.id("Ship")));
    assert!(board.host.starts_with("127.0.0.1:") && board.token != Board::start(&s).token);
    let (host, origin) =
        (format!("Host: {}", board.host), format!("Origin: http://{}", board.host));
    let foreign = host.replace("127.0.0.1", "example.com");
    let (token, wrong) = (format!("?token={}", board.token), format!("?token={}", "0".repeat(32)));
    for route in [
        "GET /",
        "GET /history",
        "GET /version",
        "GET /nothing/here",
        "POST /act/items",
        "POST /act/plan",
    ] {
        for (query, headers) in [
            ("", [&*host, &origin]),
            ("?token=", [&host, &origin]),
            (&wrong, [&host, &origin]),
            (&token[..20], [&host, &origin]),
            (&token, [&foreign, &origin]),
            (&token, [&host, "Origin: http://example.com"]),
            (&token, [&host, "Origin: http://127.0.0.1:1"]),
            (&token, [&host, "Origin: null"]),
        ] {
            let reply = board.send(&format!("{route}{query}"), &headers, &form);
            assert_eq!(reply.status, 403, "{route}{query} {headers:?}");
            lacks(&reply.body, &[&board.token, "Ship"]);
        }
    }
    assert_eq!(board.send(&format!("POST /act/items{token}"), &[&host], &form).status, 403);
    assert_eq!(board.ask(&format!("/act/items?{form}"), "").status, 405);
    assert_eq!(s.open(), ["Ship it"]);
    let typed =
        board.send(&format!("GET /{token}"), &[&host.replace("127.0.0.1", "localhost")], "");
    assert_eq!(typed.status, 200);
    has(
        &typed.head,
        &["default-src 'none'", "frame-ancestors 'none'", "referrer-policy: same-origin"],
    );
}

#[test]
fn no_file_outside_the_store_is_served() {
    let s = with_step();
    s.write("private.md", "Not for the board").write("handoffs/key.txt", "Not for the board");
    let outside = s.home().join("outside.md");
    std::fs::write(&outside, "Not for the board").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, s.root.join("handoffs/2-link.md")).unwrap();
    let board = Board::start(&s);
    let absolute = outside.to_string_lossy().replace(' ', "+");
    for path in ["../private.md", "..%2Fprivate.md", "key.txt", "2-link.md", &absolute] {
        for target in
            ["/file?q=", "/chain?q=", "/plan?q=", "/"].map(|route| format!("{route}{path}"))
        {
            let reply = board.ask(&target, "");
            assert!(reply.status != 200 || target == "/chain?q=2-link.md", "{target}");
            lacks(&reply.body, &["Not for the board"]);
        }
    }
}

#[test]
fn text_stays_text_and_secrets_and_answers_stay_hidden() {
    let s = Sandbox::new();
    let text = format!(
        "marker <img src=x onerror=a()> [run](javascript:a()) ![logo](https://example.com/a.png) \"><script>a()</script> {TOKEN}"
    );
    let body = format!(
        "# {text}\n\n<iframe src=x></iframe>\n\n```\"><b>\n{TOKEN}\n```\n## Next Steps\n- {text}\n"
    );
    s.write("handoffs/1-a.md", format!("---\nbranch: <img>\nagent: <img>\n---\n{body}"))
        .write("handoffs/2-b.md", &body[2..40]);
    s.write("handoffs/3-c.md", "---\nkind: builder\n---\n# Build\n## Questions\n1. Which marker?\n## Expected Answers\n1. The marker is zebra\n");
    s.feed(
        "plan submit -",
        crate::plans::PLAN.replace("Sixth", &text).replace("# Limits", "# Limits <img>"),
    )
    .ok();
    let board = Board::start(&s);
    let (item, slug) =
        (format!("/item?q={}", s.id("marker")), s.json("plan list")["plans"][0]["slug"].take());
    let plan = format!("/plan?q={}", slug.as_str().unwrap());
    let pages = [
        "/",
        "/history",
        "/review",
        "/search?q=marker+%3Cimg%3E",
        "/file?q=1-a.md",
        "/file?q=3-c.md",
        "/plans",
        "/chains",
        &item,
        &plan,
    ];
    s.out("board --out board.html");
    for html in pages.map(|page| board.page(page)).into_iter().chain([s.read("board.html")]) {
        lacks(&html, &["<img", "<script", "<iframe", "href=\"javascript", &TOKEN[4..], "zebra"]);
    }
    s.write("handoffs/4-d.md", TOKEN.replace('_', "&#95;"));
    lacks(&board.page("/file?q=4-d.md"), &[&TOKEN[4..]]);
    has(&board.page("/file?q=1-a.md"), &["&lt;img src=x", "href=\"https://example.com/a.png\""]);
}

#[test]
fn a_busy_port_and_a_missing_store_are_clear_errors() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    with_step()
        .run(&format!("board --no-open --port {port}"))
        .fails(&format!("port {port}: it is in use"));
    Sandbox::new().run("board --no-open --dir nowhere").fails("nowhere");
}
