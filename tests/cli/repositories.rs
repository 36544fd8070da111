//! Repositories as people really keep them: packages, sparse and shallow clones, squashes and reverts.

use crate::common::{Sandbox, has, lacks};

/// Made up, and in two parts so that no scanner takes this file for a leak.
pub const TOKEN: &str = concat!("ghp_", "aB3dE6gH9jaB3dE6gH9jaB3dE6gH9jK2mN5p");

fn monorepo() -> (Sandbox, Sandbox) {
    let s = Sandbox::repo();
    s.out("init");
    s.at("packages/api/handoffs");
    let api = s.at("packages/api");
    s.hand_off_each("root");
    api.hand_off_each("api");
    s.write("packages/web/.handoff.yaml", "dir: notes").commit();
    (s, api)
}

#[test]
fn every_store_of_a_repository_is_guarded() {
    let (s, _) = monorepo();
    for path in [
        "packages/api/handoffs/9-a.md",
        "packages/web/notes/1-a.md",
        "x/docs/handoffs/old/a.md",
        "packages/api/HANDOFF.md",
        "memory-bank/progress.md",
    ] {
        s.write(path, format!("Used {TOKEN}.")).git("add -A");
        s.try_git("commit -qm leak").fails(&format!("{path}:1: this looks like a secret"));
        s.git("reset -q --hard");
    }
    s.write("packages/api/README.md", TOKEN).commit();
}

#[test]
fn a_package_hears_only_of_its_own_commits() {
    let (s, api) = monorepo();
    s.write(".handoff.yaml", "rules.commits: 3").commit();
    let commits = |package: &str| {
        String::from_iter(
            (0..3).map(|n| s.write(&format!("packages/{package}/a.js"), n.to_string()).commit()),
        )
    };
    lacks(&(commits("web") + &api.out("due")), &["in packages/api"]);
    assert_eq!(api.json("due")["handoff"]["due"], false);
    has(&commits("api"), &["in packages/api: A handoff is due"]);
}

#[test]
fn a_store_outside_a_sparse_checkout_is_never_taken_for_empty() {
    for place in ["handoffs", "docs/handoffs"] {
        let s = Sandbox::repo();
        s.at(place);
        s.hand_off_each("a b");
        s.write("src/a.rs", "").commit();
        s.git("sparse-checkout set src");
        let inner = s.at("src");
        inner.run("resume").fails("sparse checkout");
        inner.obey(&inner.run("new c").fails(place).err);
        assert_eq!(s.hand_off("c", "Text.")["number"], 3);
    }
}

#[test]
fn a_dir_that_names_no_folder_is_reported() {
    let s = Sandbox::repo();
    s.write(".handoff.yaml", "dir: my notes");
    has(&s.run("resume").ok().err, &["names my notes, which is not a folder"]);
    s.write("handoffs/1-a.md", "Text.").run("resume").fails("while handoffs holds handoffs");
    s.obey(&s.run("new b").fails("my notes").err);
    assert_eq!(s.out("new b"), "my notes/1-b.md\n");
}

#[test]
fn commits_are_counted_after_a_squash_and_not_guessed_in_a_shallow_clone() {
    let s = Sandbox::repo();
    s.git("switch -qc work");
    s.write("b.txt", "b").commit();
    s.hand_off_each("a");
    s.commit();
    for line in
        ["switch -q main", "merge -q --squash work", "commit -qm squashed", "branch -qD work"]
    {
        s.git(line);
    }
    (0..3).for_each(|n| _ = s.write("a.txt", n.to_string()).commit());
    let commits = |name: &str, flags: &str| {
        s.git(&format!("clone -q --no-local {flags} . ../{name}"));
        s.at(&format!("../{name}")).json("due")["facts"]["commits"].as_u64()
    };
    assert_eq!((commits("whole", ""), commits("shallow", "--depth 1")), (Some(3), None));
}

#[test]
fn the_default_branch_is_known_whatever_holds_the_refs() {
    let s = Sandbox::repo();
    s.hand_off_each("a b c d e");
    s.commit();
    s.git("branch -m develop");
    // Git before 2.45 has only the first.
    let clones = [("files", ""), ("table", "--ref-format=reftable")].into_iter();
    for (name, _) in clones.filter(|(name, flag)| {
        s.try_git(&format!("clone -q {flag} . ../{name}")).code == Some(0) || flag.is_empty()
    }) {
        let clone = s.at(&format!("../{name}"));
        assert_eq!(clone.json("due")["milestone"]["due"], true);
        clone.git("switch -qc side");
        assert_eq!(clone.json("due")["milestone"]["due"], false, "{name}");
    }
}

#[test]
fn records_that_a_commit_left_behind_are_named() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    s.commit();
    s.out(&format!("done {}", s.id("on a")));
    assert!(s.findings().is_empty(), "nothing was committed yet");
    s.write("a.txt", "b").git("commit -qam work");
    has(&s.out(""), &["Records left out of the last commit"]);
    let found = s.json("check")["findings"][0].take();
    assert_eq!(found["code"], "uncommitted_record");
    s.obey(found["message"].as_str().unwrap());
    assert!(s.findings().is_empty());
}

#[test]
fn a_milestone_that_was_taken_back_waits_for_new_work() {
    for taking_back in ["undo", "revert", "revert elsewhere"] {
        let s = Sandbox::repo();
        s.out("init");
        s.write(".handoff.yaml", "milestone.auto: true").hand_off_each("a b c d e");
        has(&s.commit(), &["Created milestone"]);
        if taking_back == "undo" {
            s.out("milestone undo");
        } else {
            s.commit();
            s.git("revert --no-commit HEAD");
        }
        if taking_back == "revert elsewhere" {
            std::fs::remove_dir_all(s.root.join(".git/handoff")).unwrap();
        }
        lacks(&(s.commit() + &s.write("a.txt", "b").commit()), &["Created"]);
        assert_eq!(s.paths("").len(), 5, "{taking_back}");
        s.hand_off_each("f");
        has(&s.commit(), &["Created milestone"]);
    }
}
