//! The cache is disposable: nothing about it may change an answer.

use crate::common::{Run, Sandbox};
use jiff::{SignedDuration, Timestamp};
use std::path::PathBuf;

fn cache_files(s: &Sandbox) -> Vec<PathBuf> {
    let state = s.root.join(".git/handoff");
    crate::common::tree(&state)
        .into_keys()
        .filter(|path| path.contains("cache/all"))
        .map(|path| state.join(path))
        .collect()
}

/// A store large enough to be cached, with every file in the cache.
fn cached() -> Sandbox {
    let s = Sandbox::repo();
    (1..=80).for_each(|n| {
        _ = s.write(
            &format!("handoffs/{n}-h.md"),
            format!("## Next Steps\n- Step {n} alpha\n## Cooking\n- Soup {n}\n"),
        )
    });
    // Files this fresh are not trusted to the cache yet, so this one run comes a minute later.
    let mut later = s.handoff(&["items"]);
    later.env("HANDOFF_NOW", (Timestamp::now() + SignedDuration::from_mins(1)).to_string());
    Run::of(later, "").ok();
    assert!(!cache_files(&s).is_empty());
    s
}

#[test]
fn missing_corrupt_or_foreign_it_gives_the_same_answers() {
    let s = cached();
    let expected = s.out("items --all --json");
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |_| Vec::new(),
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        // Still well-formed, and so only the checksum can tell.
        |bytes| {
            let at = bytes.windows(5).position(|word| word == b"alpha").unwrap();
            [&bytes[..at], b"omega", &bytes[at + 5..]].concat()
        },
        |bytes| [&[7; 8], &bytes[8..]].concat(),
    ];
    for damage in damages {
        cache_files(&s)
            .iter()
            .for_each(|path| std::fs::write(path, damage(std::fs::read(path).unwrap())).unwrap());
        assert_eq!(s.out("items --all --json"), expected);
    }
    std::fs::remove_dir_all(s.root.join(".git/handoff")).unwrap();
    assert_eq!(s.out("items --all --json"), expected);
}

#[test]
fn it_sees_new_settings_and_edits_of_the_same_size_and_time() {
    let s = cached();
    s.write(".handoff.yaml", "headings.next: [cooking]");
    assert_eq!(s.open().len(), 160);
    let path = s.root.join("handoffs/80-h.md");
    let modified = path.metadata().unwrap().modified().unwrap();
    for (from, to) in [("alpha", "bravo"), ("bravo", "delta")] {
        s.edit("handoffs/80-h.md", from, to);
        // Only Unix keeps a time that cannot be put back.
        if cfg!(unix) {
            std::fs::File::options()
                .write(true)
                .open(&path)
                .unwrap()
                .set_modified(modified)
                .unwrap();
        }
        assert_eq!(s.open()[0], format!("Step 80 {to}"));
    }
}
