//! Real formatters, from PATH, over stores whose items were closed and pinned.

use crate::common::{Run, Sandbox, column, copy, packaged};

const FORMATTERS: [&[&str]; 3] = [
    &["prettier", "--write", "handoffs"],
    &["prettier", "--write", "--prose-wrap", "always", "--print-width", "60", "handoffs"],
    &["markdownlint", "--fix", "--quiet", "handoffs"],
];

/// `has_label_lines`: paragraphs such as `**Cause**: …⏎**Fix**: …`, whose notes a new wrapping regroups.
/// Gives, for each formatter, whether it changed a file.
fn survives(store: &std::path::Path, has_label_lines: bool) -> [bool; 3] {
    let start = Sandbox::repo();
    copy(store, &start.root.join("handoffs"));
    let open = column(&start.json("items")["items"], "id");
    let noted = start.json("items --kind decision,discovery,problem,dead-end")["items"].take();
    for (action, ids, first) in
        [("done", &open, 0), ("drop", &open, 1), ("pin", &column(&noted, "id"), 0)]
    {
        let ids = Vec::from_iter(ids.iter().skip(first).step_by(3).cloned());
        if !ids.is_empty() {
            start.out(&format!("{action} {}", ids.join(" ")));
        }
    }
    start.commit();
    let before = start.states();
    FORMATTERS.map(|formatter| {
        let s = start.duplicate();
        let mut command = s.command(formatter[0]);
        command.args(&formatter[1..]);
        // A linter fails for what it cannot mend.
        Run::of(command, "");
        let (mut lost, mut gained) = (before.clone(), s.states());
        lost.retain(|line| {
            gained.iter().position(|other| other == line).map(|at| gained.remove(at)).is_none()
        });
        if has_label_lines && formatter.contains(&"--prose-wrap") {
            let is_plain_note = |line: &String| line.ends_with("\"noted\" false false ");
            lost.retain(|line| !is_plain_note(line));
            gained.retain(|line| !is_plain_note(line));
        }
        assert!(
            lost.is_empty() && gained.is_empty(),
            "{formatter:?} on {store:?}: {lost:#?} became {gained:#?}"
        );
        s.tree() != start.tree()
    })
}

#[test]
fn change_nothing_in_the_packaged_stores() {
    for store in [
        "handoffs",
        "tests/fixtures/format-1/handoffs",
        "tests/fixtures/format-1-reviewed/handoffs",
    ] {
        assert_eq!(survives(&packaged(store), false), [true; 3], "{store}");
    }
}

#[test]
fn change_nothing_in_the_corpus() {
    let changed = Vec::from_iter(crate::projects().iter().map(|project| survives(project, true)));
    assert!(changed.contains(&[true; 3]), "{changed:?}");
}
