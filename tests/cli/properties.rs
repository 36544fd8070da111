//! Properties that hold for any store. The seed is fixed, so a failure can be repeated.

use crate::common::{Sandbox, column};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(20_260_304),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    }
}

const HEADINGS: &[&str] = &[
    "## Summary",
    "## Next Steps",
    "## Decisions",
    "## Blockers",
    "## Problems",
    "## Dead Ends",
    "### Topic one",
    "**Lessons:**",
    "---",
    "```",
];
const STARTS: &[&str] = &[
    "- ",
    "- ",
    "- [ ] ",
    "- [x] ",
    "  - ",
    "1. ",
    "- **HIGH**: ",
    "- **PIN**: ",
    "- Problem: ",
    "- Fix: ",
    "",
    "\n",
    "| ",
    "> ",
];
const WORDS: &[&str] = &[
    "ship it",
    "the cache",
    "é語。",
    "🎉",
    "`a.b`",
    "`",
    "~~old~~",
    "done",
    ": 40%",
    "Next step:",
    "<!--",
    "<T>",
    "(^abcdefgh)",
    "[x]",
    "\\",
    "**",
    "|",
    "[a](1-h.md)",
    "[b](./2-h.md#x)",
    "![c](<../a b.png>)",
    "[d](../handoffs/3-h.md)",
    "[e](sub/)",
    "[f](https://example.com)",
    "A long sentence goes on. And on,",
];

fn markdown() -> impl Strategy<Value = String> {
    let bullet = (select(STARTS), prop::collection::vec(select(WORDS), 1..5))
        .prop_map(|(start, words)| format!("{start}{}", words.join(" ")));
    let line = prop_oneof![1 => select(HEADINGS).prop_map(str::to_owned), 3 => bullet];
    (prop::collection::vec(line, 1..30), select(&["\n", "\r\n"][..])).prop_map(
        |(lines, newline)| {
            format!("Text.\n## Next Steps\n{}", lines.join("\n")).replace('\n', newline)
        },
    )
}

/// A handoff with the given number, written `day` days into a month.
fn write(s: &Sandbox, number: usize, slug: &str, day: usize, body: &str) {
    s.write(
        &format!("handoffs/{number}-{slug}.md"),
        format!("---\ndate: 2026-01-{day:02}\n---\n{body}"),
    );
}

fn store(bodies: &[String]) -> Sandbox {
    let s = Sandbox::new();
    (1..).zip(bodies).for_each(|(n, body)| write(&s, n, "h", n, body));
    s
}

fn open_ids(s: &Sandbox) -> Vec<String> {
    let mut ids = column(&s.json("items")["items"], "id");
    ids.sort();
    ids
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn parsing_never_panics(text in markdown(), noise in any::<Vec<u8>>(), cut in any::<prop::sample::Index>()) {
        let (head, tail) = text.as_bytes().split_at(cut.index(text.len()));
        for bytes in [[head, &noise, tail].concat(), [b"---\n", head, b"\n---\n", tail].concat(), text.clone().into_bytes(), noise] {
            for item in handoffs::parse_items("1-a.md", &bytes) {
                prop_assert!(!item.text.contains(char::is_control), "{item:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_milestone_keeps_the_open_items_and_undo_is_its_inverse(bodies in prop::collection::vec(markdown(), 3..6), only in select(&["1", "2-3", "1,3", "1-3"][..])) {
        let s = store(&bodies);
        let (files, open) = (s.tree(), open_ids(&s));
        s.out(&format!("milestone create m --only {only}"));
        prop_assert_eq!(open_ids(&s), open);
        s.out("milestone undo");
        prop_assert!(s.tree() == files);
    }

    #[test]
    fn a_brief_never_passes_its_budget(bodies in prop::collection::vec(markdown(), 1..12), budget in 100..900u64, title in "\\PC{1,200}") {
        let s = store(&bodies);
        s.write("handoffs/20-long.md", format!("# {title}\n## Summary\n{}", title.repeat(20)));
        let resumed = s.json(&format!("resume --budget {budget}"));
        prop_assert!(resumed["tokens"].as_u64().unwrap() <= budget, "{resumed}");
        prop_assert!(resumed["brief"].as_str().unwrap().chars().count() as u64 <= 4 * budget);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn merge_order_and_renumbering_keep_the_open_items(bodies in prop::collection::vec(markdown(), 3), picks in any::<[prop::sample::Index; 2]>()) {
        let s = Sandbox::repo();
        write(&s, 1, "base", 1, &format!("## Next Steps\n- One\n- Two\n{}", bodies[0]));
        s.commit();
        for (n, branch) in ["left", "right"].into_iter().enumerate() {
            s.git(&format!("switch -qc {branch} main"));
            write(&s, 2, branch, n + 2, &bodies[n + 1]);
            s.out(&format!("done {}", picks[n].get(&open_ids(&s))));
            s.commit();
        }
        let merged = ["left right", "right left"].map(|order| {
            s.git("switch -q --detach main");
            order.split(' ').for_each(|branch| drop(s.git(&format!("merge -q --no-edit {branch}"))));
            open_ids(&s)
        });
        prop_assert_eq!(&merged[0], &merged[1]);
        s.run("check --fix");
        prop_assert!(s.exists("handoffs/3-right.md"));
        prop_assert_eq!(&open_ids(&s), &merged[0]);
    }
}

/// What a branch may do to an item; `bullet` replaces it in a handoff.
const ACTS: &[&str] = &[
    "keep ID",
    "done ID",
    "drop ID --why moot",
    "reopen ID",
    "pin ID",
    "unpin ID",
    "note \"NEW\"",
    "note \"NEW\" --replaces ID",
    "bullet",
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    #[cfg_attr(not(debug_assertions), ignore = "needs the pinned clock")]
    fn answers_from_two_branches_merge_cleanly_and_alike_in_either_order(acts in prop::collection::vec((any::<bool>(), select(ACTS), 0..3usize), 8..14)) {
        let s = Sandbox::pinned();
        write(&s, 1, "base", 1, "## Decisions\n- **PIN**: Use cookies\n## Next Steps\n- Alpha\n- Bravo\n");
        write(&s, 2, "later", 2, "Other work.");
        s.commit();
        let (ids, start) = (["cookies", "Alpha", "Bravo"].map(|part| s.id(part)), s.standings());
        let branches = ["left", "right"];
        let clones = branches.map(|branch| {
            s.git(&format!("worktree add -q -b {branch} ../{branch}"));
            s.at(&format!("../{branch}"))
        });
        let mut written = Vec::new();
        for (n, (right, act, item)) in acts.into_iter().enumerate() {
            let (side, id, new) = (&clones[usize::from(right)], &ids[item], format!("Rule {n}"));
            if act == "bullet" {
                side.hand_off(&format!("h{n}"), &format!("## Decisions\n- {new} (replaces ^{id})\n"));
            } else {
                // Some answers do not fit the item, such as `done` for a decision.
                let run = side.run(&act.replace("ID", id).replace("NEW", &new));
                prop_assert!(run.code == Some(0) || run.err.contains(&format!("{id} is ")), "{run:?}");
            }
            written.extend((act == "bullet" || act.starts_with("note")).then_some(new));
        }
        let apart = clones.map(|side| {
            side.commit();
            side.standings()
        });
        let merged = [[0, 1], [1, 0]].map(|order| {
            s.git("switch -q --detach main");
            for side in order {
                s.git(&format!("merge -q --no-edit {}", branches[side]));
            }
            s.standings()
        });
        prop_assert_eq!(&merged[0], &merged[1]);
        prop_assert_eq!(merged[0].len(), start.len() + written.len());
        // Neither side knew of the other's closures, so none can have been taken back.
        let closed = |lines: &[String], text: &str| {
            lines.iter().any(|line| ["done", "dropped"].iter().any(|state| line.starts_with(&format!("{text}: {state}"))))
        };
        for text in ["Use cookies", "Alpha", "Bravo"] {
            prop_assert_eq!(closed(&merged[0], text), apart.iter().any(|side| closed(side, text)), "{}", text);
        }
    }
}
