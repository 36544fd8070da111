//! Two clones that work apart, and `check --fix` in the middle of their merge.

use crate::common::{Sandbox, column, has};
use proptest::prelude::*;

fn clones() -> [Sandbox; 2] {
    let s = Sandbox::pinned();
    s.out("init --no-hooks");
    s.hand_off_each("a");
    s.hand_off("b", "## Summary\nAfter [a](1-a.md), in [the file](../a.txt).\n\n## Next Steps\n- Follow up on b\n");
    s.commit();
    s.git("clone -q . ../clone");
    [s.at("../clone"), s]
}

/// Merges `from` into `into`, mends, and has `from` follow. Gives whether git had conflicts.
#[track_caller]
fn merge(into: &Sandbox, from: &Sandbox) -> bool {
    let pull = |into: &Sandbox, from: &Sandbox, flags: &str| {
        into.try_git(&format!("pull -q --no-rebase {flags} \"{}\" main", from.root.display()))
    };
    into.commit();
    from.commit();
    let had_conflicts = pull(into, from, "--no-commit").code != Some(0);
    let (before, fixed) = (into.git("status --short"), into.run("check --fix"));
    let story = format!("{before}{fixed:#?}");
    assert_eq!(
        (into.findings(), into.git("ls-files --unmerged")),
        (Vec::new(), String::new()),
        "{story}"
    );
    if had_conflicts {
        assert_eq!(into.git("diff --name-only"), "", "the result is staged: {story}");
    }
    into.commit();
    pull(from, into, "--ff-only").ok();
    assert_eq!(into.standings(), from.standings());
    had_conflicts
}

#[test]
fn milestones_of_the_same_handoffs_merge_whatever_their_names() {
    for name in ["One", "Two"] {
        let [here, there] = clones();
        here.hand_off_each("c");
        there.hand_off_each("d");
        here.out("milestone create One");
        there
            .feed(&format!("milestone create {name} --summary-file -"), "In their own words.")
            .ok();
        assert!(merge(&here, &there));
        assert_eq!(
            here.paths("--all"),
            [
                "1-one/1-a.md",
                "1-one/2-b.md",
                "1-one/3-c.md",
                &format!("2-{}/4-d.md", name.to_lowercase())
            ]
        );
        has(&here.out("milestone show 2"), &["# Milestone 2: ", "In their own words."]);
        assert_eq!(here.open().len(), 4);
    }
}

#[test]
fn two_handoffs_of_one_name_are_both_kept() {
    let [here, there] = clones();
    here.hand_off("Login", "## Next Steps\n- Mine\n");
    there.hand_off("Login", "## Next Steps\n- Theirs\n");
    assert!(merge(&here, &there));
    assert_eq!(here.paths("")[2..], ["3-login.md", "4-login.md"]);
    has(&here.read("handoffs/4-login.md"), &["- Theirs"]);
}

#[test]
fn a_conflict_of_peoples_text_is_left_to_them_and_a_dry_run_resolves_nothing() {
    let [here, there] = clones();
    for (s, name) in [(&here, "One"), (&there, "Two")] {
        s.edit("handoffs/1-a.md", "Worked on a.", name);
        s.out(&format!("milestone create {name} --only 2"));
        s.commit();
    }
    here.try_git("pull -q --no-rebase");
    let (before, marked) = (here.tree(), here.read("handoffs/1-a.md"));
    has(&here.run("check --fix --dry-run").out, &["Would mend"]);
    assert!(
        here.tree() == before && here.git("diff --name-only --diff-filter=U").lines().count() == 4
    );
    has(&here.run("check --fix").out, &["conflict_markers", "`git add handoffs/1-a.md`"]);
    assert_eq!(
        (here.git("diff --name-only --diff-filter=U").as_str(), here.read("handoffs/1-a.md")),
        ("handoffs/1-a.md\n", marked)
    );
}

#[derive(Clone, Debug)]
enum Step {
    New { title: &'static str },
    Done { nth: usize },
    Note,
    Milestone { name: &'static str },
    Undo,
    Merge,
}

fn step() -> impl Strategy<Value = (bool, Step)> {
    let name = || prop::sample::select(&["work", "more"][..]);
    let step = prop_oneof![
        3 => name().prop_map(|title| Step::New { title }),
        2 => (0..9usize).prop_map(|nth| Step::Done { nth }),
        1 => Just(Step::Note),
        3 => name().prop_map(|name| Step::Milestone { name }),
        2 => Just(Step::Undo),
        2 => Just(Step::Merge),
    ];
    (any::<bool>(), step)
}

proptest! {
    #![proptest_config(crate::properties::seeded(12))]

    #[test]
    fn two_clones_agree_after_any_work(steps in prop::collection::vec(step(), 6..18)) {
        let clones = clones();
        let mut open = std::collections::BTreeSet::from(["a", "b"].map(|name| format!("Follow up on {name}")));
        let mut written = Vec::from_iter(open.clone());
        for (n, (side, step)) in steps.into_iter().chain([(true, Step::Merge)]).enumerate() {
            let s = &clones[usize::from(side)];
            match step {
                Step::New { title } => {
                    let (text, link) = (format!("Step number {n:02}"), s.paths("--all").remove(0));
                    s.hand_off(title, &format!("## Summary\nAfter [this]({link}).\n\n## Next Steps\n- {text}\n"));
                    written.push(text.clone());
                    open.insert(text);
                }
                Step::Done { nth } => if let Some(text) = s.open().iter().cycle().nth(nth) {
                    s.out(&format!("done {}", s.id(text)));
                    open.remove(text);
                },
                Step::Note => {
                    written.push(format!("Rule number {n}"));
                    s.out(&format!("note \"Rule number {n}\""));
                }
                // Either may have nothing to do.
                Step::Milestone { name } => drop(s.run(&format!("milestone create {name}"))),
                Step::Undo => drop(s.run("milestone undo")),
                Step::Merge => {
                    merge(s, &clones[usize::from(!side)]);
                    prop_assert_eq!(&std::collections::BTreeSet::from_iter(s.open()), &open);
                    let texts = column(&s.json("items --all")["items"], "text");
                    prop_assert!(written.iter().all(|text| texts.contains(text)), "{texts:?}");
                }
            }
        }
    }
}
