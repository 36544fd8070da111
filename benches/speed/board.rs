//! Times the board's pages, from the request to the last byte.

use super::{ROUNDS, median};
use crate::common::{Sandbox, board::Board};
use std::time::{Duration, Instant};

pub fn views(s: &Sandbox, baseline: &dyn Fn() -> f64) {
    let board = Board::start(s);
    let time = |target: &str| {
        let start = Instant::now();
        board.page(target);
        start.elapsed().as_secs_f64() * 1000.0
    };
    let item = format!("/item?q={}", s.json("items")["items"][0]["id"].as_str().unwrap());
    // `N` is another page in each round, so that no answer can be one that was kept.
    let views = [
        "/",
        "/history?page=N",
        "/search?q=webhook+retries&page=N",
        "/file?q=1-part/1-part.md",
        &item,
        "/review?page=N",
        "/plans",
        "/chains",
    ];
    println!(
        "\n| Board | ms | Baseline ms | Ratio | ms, first after a change |\n|---|---|---|---|---|"
    );
    for view in views {
        let changed = |_| {
            s.out("note Changed");
            std::thread::sleep(Duration::from_millis(200));
            time(&view.replace("=N", "=1"))
        };
        let first = median((0..3).map(changed).collect());
        let round = |n: usize| (baseline(), time(&view.replace("=N", &format!("={}", n + 2))));
        let (base, own): (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).unzip();
        let (base, own, name) = (median(base), median(own), view.split('?').next().unwrap());
        println!("| {name} | {own:.1} | {base:.1} | {:.2} | {first:.0} |", own / base);
    }
    s.git("clean -qfd handoffs");
}
