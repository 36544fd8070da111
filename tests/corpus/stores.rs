//! Reading real stores, and closing milestones over them.

use crate::common::{Sandbox, column, has, page, tree};
use crate::{copy_of, projects};
use std::collections::BTreeSet;

#[test]
fn every_store_is_read_in_place_within_every_budget() {
    for project in projects() {
        let (s, before) = (Sandbox::new(), tree(&project));
        let dir = format!("--dir \"{}\"", project.display());
        assert!(!s.paths(&format!("--all {dir}")).is_empty() && !s.items(&dir).is_empty());
        for budget in [300, 2000, 8000] {
            let resumed = s.json(&format!("resume --budget {budget} {dir}"));
            let brief = resumed["brief"].as_str().unwrap();
            println!(
                "{}: budget {budget}: {} tokens, {} characters",
                project.display(),
                resumed["tokens"],
                brief.chars().count()
            );
            assert!(
                resumed["tokens"].as_u64().unwrap() <= budget
                    && (brief.chars().count() as u64) < 4 * budget
            );
            has(brief, &["## Latest: ", "Left out: "]);
        }
        assert!(tree(&project) == before);
    }
}

#[test]
fn a_milestone_is_two_pages_keeps_every_item_and_undo_gives_back_every_byte() {
    for project in projects() {
        let s = copy_of(&project);
        let ledger = || {
            let items = s.json("items --all")["items"].take();
            let mut rows: Vec<_> = column(&items, "id")
                .into_iter()
                .zip(column(&items, "state"))
                .zip(column(&items, "kind"))
                .collect();
            rows.sort();
            rows
        };
        let open = || {
            let items = s.json("items")["items"].take();
            BTreeSet::from_iter(column(&items, "id").into_iter().zip(column(&items, "confirmed")))
        };
        let (before, items, was_open) = (s.tree(), ledger(), open());
        s.out("milestone create all");
        for name in ["0-milestone-summary.md", "0-lessons-learned.md"] {
            let bytes = page(&s.read(&format!("handoffs/1-all/{name}"))).len();
            println!("{}: {name} has {bytes} bytes", project.display());
            assert!(bytes <= 8000);
        }
        assert_eq!(ledger(), items);
        assert_eq!(open(), was_open);
        s.out("milestone undo");
        assert!(s.tree() == before, "{}", project.display());
    }
}

#[test]
fn a_real_builder_handoff_is_complete_and_keeps_its_answers_to_itself() {
    let s = Sandbox::new();
    let spawned = s
        .run(&format!(
            "spawn Caller --kind builder --body-file \"{}\"",
            crate::samples("sources/builder-handoff.md").display()
        ))
        .ok();
    has(&spawned.out, &["Complete the H-29 consolidation loop"]);
    assert_eq!(s.findings(), [""; 0]);
    let (prompt, answer) = (s.out("load 1"), "It returns empty. No overlay written.");
    has(&prompt, &["What SINGLE package", "wait for approval"]);
    assert!(!prompt.contains(answer) && s.out("show 1").contains(answer));
}
