//! Whole briefs of small stores. `INSTA_UPDATE=always cargo test whole_briefs` rewrites the snapshots.

use crate::common::Sandbox;
use insta::assert_snapshot;

#[test]
fn a_store_written_with_the_tool() {
    let s = Sandbox::pinned();
    s.write("src/limiter.rs", "").write("src/legacy.rs", "").commit_as("Add the login route");
    s.hand_off(
        "Rate limit design",
        "## Summary\nLogins are limited for each account.\n\n\
         ## Decisions\n- **PIN**: Never log passwords\n- Use a token bucket, since bursts are normal\n\n\
         ## Dead Ends\n- Limits by IP address lock out whole offices\n\n\
         ## Next Steps\n- Write the limiter\n- Document the 429 response\n",
    );
    s.commit_as("Design the limits");
    s.pass_hours(24);
    s.out(&format!("done {}", s.id("Write the limiter")));
    s.hand_off(
        "Limiter in place",
        "## Summary\nThe limiter in `src/limiter.rs` works; `src/legacy.rs` still bypasses it.\n\n\
         ## Discoveries\n- The test clock must be advanced by hand\n\n\
         ## Next Steps\n- **HIGH**: Turn the limits on in staging\n- Count refusals\n\n\
         ## Blockers\n- Ops has not granted access to Redis\n",
    );
    s.commit_as("Add the limiter");
    s.pass_hours(48);
    s.git("rm -q src/legacy.rs");
    s.commit_as("Remove the legacy login");
    s.out(&format!("done {}", s.id("Count refusals")));
    s.write("src/metrics.rs", "").commit_as("Count refused logins");
    s.write("src/limiter.rs", "// unfinished\n");
    assert_snapshot!(s.out("resume"));
}

#[test]
fn a_dated_folder_whose_newest_handoff_is_cut() {
    let s = Sandbox::pinned();
    s.write(
        "handoffs/2026-02-20-reader.md",
        "# CSV reader\n\n## Summary\nThe reader streams rows.\n\n\
         ## Gotchas\n- Excel writes a BOM, which must be stripped before the header is read\n\n\
         ## Next Steps\n- Guess the delimiter\n",
    );
    s.write(
        "handoffs/2026-02-25-mapping.md",
        "# Column mapping\n\n## Summary\nColumns map by name.\n\n\
         ## Decisions\n- Unknown columns are kept as text, so that no data is lost\n\n\
         ## Known Issues\n- Dates lose their zone\n",
    );
    let files: String =
        (1..=40).map(|n| format!("- `src/banks/bank_{n}.py`: uses the new row type\n")).collect();
    s.write(
        "handoffs/2026-03-03-banks.md",
        format!(
            "# Bank formats\n\n## Files Changed\n{files}\n\
             ## Current State\nAll forty banks import. Two of them round cents wrongly.\n\n\
             ## How to test\n```sh\npytest tests/banks -x\n```\n\n\
             ## Next Steps\n1. Mend the rounding\n   - Bank 7 truncates\n   - Bank 31 rounds half up\n2. Import last year's statements\n"
        ),
    );
    s.commit_as("Import all banks");
    assert_snapshot!(s.out("resume --budget 600"));
}

#[test]
fn a_rolling_file() {
    let s = Sandbox::pinned();
    s.write(
        "HANDOFF.md",
        "# Handoff log\n\n\
         ## 2026-03-03: Offline maps\n\n### Summary\nTiles are cached on the phone.\n\n\
         ### Next Steps\n- [x] Cap the cache\n- [ ] Evict the oldest tiles first\n\n\
         ## 2026-02-27: Routing\n\n### Summary\nRoutes avoid motorways.\n\n\
         ### Decisions\n- Routes are computed on the phone, since trails have no signal\n\n\
         ### Next Steps\n- Show the climb of a route\n\n\
         ## 2026-02-20: First map\n\n### Summary\nThe map draws.\n\n\
         ### Dead Ends\n- Raster tiles were too large to store\n",
    );
    s.commit_as("Cache the tiles");
    assert_snapshot!(s.out("resume"));
}

#[test]
fn a_memory_bank() {
    let s = Sandbox::pinned();
    for (name, text) in [
        ("projectbrief", "# Project Brief\n\nA shop for seeds.\n"),
        ("techContext", "# Tech Context\n\n## Constraints\n- The host only runs Python 3.11\n"),
        ("systemPatterns", "# System Patterns\n\n## Key Decisions\n- Prices are whole cents\n"),
        (
            "activeContext",
            "# Active Context\n\n## Current Focus\nThe basket, which now survives a login.\n\n\
             ## Next Steps\n- Accept vouchers\n",
        ),
        (
            "progress",
            "# Progress\n\n## What Works\n- The catalogue\n- Card payments\n\n\
             ## What's Left to Build\n- Receipts by email\n\n## Known Issues\n- Search ignores accents\n",
        ),
    ] {
        s.write(&format!("memory-bank/{name}.md"), text);
    }
    s.commit_as("Keep the basket");
    s.pass_hours(24);
    s.write("shop/search.py", "").commit_as("Index the Latin names");
    assert_snapshot!(s.out("resume"));
}
