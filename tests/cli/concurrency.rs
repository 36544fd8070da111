//! Many writers at once, over two work trees.

use crate::common::{Run, Sandbox, column};
use std::collections::BTreeSet;

fn two_worktrees(s: Sandbox) -> [Sandbox; 2] {
    s.write(".handoff.yaml", "lock_wait: 600").commit();
    s.git("worktree add -q -b linked ../linked");
    [s.at("../linked"), s]
}

fn at_once(trees: &[Sandbox; 2], lines: &[String]) -> Vec<Run> {
    std::thread::scope(|scope| {
        let runs: Vec<_> = lines
            .iter()
            .enumerate()
            .map(|(n, line)| scope.spawn(move || trees[n % 2].run(line)))
            .collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    })
}

#[test]
fn twenty_writers_with_one_title_get_twenty_numbers() {
    let trees = two_worktrees(Sandbox::repo());
    at_once(&trees, &vec!["new same".to_owned(); 20]).into_iter().for_each(|run| drop(run.ok()));
    let paths: BTreeSet<String> = trees.iter().flat_map(|s| s.paths("")).collect();
    assert_eq!(paths, (1..=20).map(|n| format!("{n}-same.md")).collect());
}

#[test]
fn sixty_four_mixed_writers_lose_nothing() {
    let s = Sandbox::repo();
    s.hand_off(
        "base",
        &(0..16).fold("## Next Steps\n".to_owned(), |body, n| format!("{body}- Step {n}\n")),
    );
    let mut ids = column(&s.json("items")["items"], "id").into_iter();
    let trees = two_worktrees(s);
    let line = |n: usize| match n / 2 % 8 {
        0..5 => format!("new h{n} --body-file a.txt"),
        5 | 6 => format!("done {}", ids.next().unwrap()),
        _ => format!("milestone create m{n}"),
    };
    let runs = at_once(&trees, &(0..64).map(line).collect::<Vec<_>>());
    assert!(
        runs.iter().all(|run| run.code == Some(0) || run.err.contains("nothing to close")),
        "{runs:#?}"
    );
    let (mut numbers, mut milestones) = (Vec::new(), Vec::new());
    for s in &trees {
        assert_eq!((s.paths("--all").len(), s.open().len()), (21, 8));
        assert_eq!(s.findings(), [""; 0]);
        numbers.extend(column(&s.json("list --all")["handoffs"], "number").into_iter().skip(1));
        milestones.extend(column(&s.json("milestone list")["milestones"], "number"));
    }
    assert_eq!(numbers.iter().collect::<BTreeSet<_>>().len(), 40);
    assert_eq!(
        milestones.iter().collect::<BTreeSet<_>>().len(),
        runs.iter().filter(|run| run.out.starts_with("Created milestone")).count()
    );
}
