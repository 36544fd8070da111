//! `init`, and the rules that agents read.

use crate::common::{Sandbox, has, lacks};

#[test]
fn init_lists_its_changes_and_can_be_run_twice() {
    let s = Sandbox::repo();
    has(
        &s.out("init"),
        &[
            "create handoffs/README.md",
            "create .clinerules",
            "create .git/hooks/pre-commit",
            "post-commit",
            "post-merge",
        ],
    );
    has(&s.out("init"), &["Nothing to change."]);
    has(&Sandbox::new().out("init"), &["create .clinerules", "not a git repository"]);
    lacks(&Sandbox::repo().out("init --no-hooks"), &[".git/hooks"]);
    has(
        &s.write("CLAUDE.md", "").write(".cursor/mcp.json", "{}").out("init"),
        &["`handoff install claude cline cursor`"],
    );
}

#[test]
fn init_private_leaves_git_nothing_to_see() {
    let s = Sandbox::repo();
    s.out("init --private --dir notes/memory");
    s.hand_off_each("a");
    s.out("milestone create m");
    assert!(s.exists("notes/memory/1-m/1-a.md"));
    assert_eq!(s.git("status --porcelain"), "");
    let s = Sandbox::repo();
    s.write(".clinerules", "Ours.\n").commit();
    has(&s.out("init --private"), &["Git tracks .clinerules"]);
    assert_eq!(s.git("status --porcelain"), "");
}

#[test]
fn every_command_in_the_rules_runs_as_written() {
    let s = Sandbox::repo();
    s.out("init");
    s.hand_off("a", "## Next Steps\n- Ship\n## Decisions\n- Use X\n");
    let rules = s.read(".clinerules");
    assert!(rules.chars().count() < 1500, "{}", rules.len());
    let quoted = rules.split('`').skip(1).step_by(2);
    let commands: Vec<&str> = quoted.filter(|line| line.starts_with("handoff ")).collect();
    assert_eq!(commands.len(), 10);
    for line in commands {
        // These two are all that an agent has to replace.
        let id = s.id(if line.contains("done") { "Ship" } else { "Use X" });
        let line = line["handoff ".len()..].replace("ID", &id).replace('…', "Use Y");
        assert!(!s.out(&line).is_empty() || line.starts_with("recall"), "{line}");
    }
    assert_eq!(
        s.items(""),
        ["decision noted: Use Y", "next done: Ship", "decision dropped: Use X"]
    );
    has(&rules, &["`--replaces ID`", "(replaces ^ID)"]);
}

#[test]
fn only_agents_whose_hooks_do_not_measure_are_told_to_call_due() {
    for (agents, path, measured) in [
        ("claude", "CLAUDE.md", true),
        ("codex", "AGENTS.md", true),
        ("cline", ".clinerules", true),
        ("roo", ".roo/rules/handoff.md", false),
        ("codex opencode", "AGENTS.md", true),
        ("codex agents", "AGENTS.md", false),
    ] {
        let s = Sandbox::repo();
        s.out(&format!("install {agents}"));
        let rules = s.read(path);
        assert_eq!(rules.contains("handoff due"), !measured, "{agents}: {rules}");
        has(&rules, &["handoff note", "handoff review", "handoff new"]);
        assert!(rules.chars().count() < 1500, "{agents}: {}", rules.chars().count());
    }
}

#[test]
fn a_block_goes_in_once_and_comes_out_clean() {
    let quoted = "Ours. We use `<!-- handoff:begin -->` markers:\r\n```\r\n<!-- handoff:begin -->\r\n```\r\nThe end";
    for (path, text) in
        [(".clinerules", quoted), (".clinerules/ours.md", "Ours.\n"), ("other.txt", "")]
    {
        let s = Sandbox::new();
        let before = s.write(path, text).tree();
        s.out("install cline");
        has(
            &s.read(if path.contains('/') { ".clinerules/handoff.md" } else { ".clinerules" }),
            &["handoff resume"],
        );
        has(&s.out("install cline"), &["Nothing to change."]);
        s.out("uninstall cline");
        assert_eq!(s.tree(), before);
    }
}

#[test]
fn a_start_marker_without_an_end_is_refused() {
    let s = Sandbox::repo();
    let before = s.write(".clinerules", "Ours.\n<!-- handoff:begin -->\nMore of ours.\n").tree();
    for command in ["install cline", "uninstall cline", "init"] {
        s.run(command).fails(".clinerules:2: ");
    }
    assert_eq!(s.tree(), before);
}
