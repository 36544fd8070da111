//! Reading real stores, and closing milestones over them.

use crate::common::{Sandbox, column, has, tree};
use crate::{copy_of, projects};
use regex::Regex;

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
            has(brief, &["## Latest: ", "## Open\n", "Left out: "]);
        }
        assert!(tree(&project) == before);
    }
}

#[test]
fn a_milestone_keeps_every_item_and_undo_gives_back_every_byte() {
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
        let (before, items) = (s.tree(), ledger());
        s.out("milestone create all");
        let written = s.read("handoffs/1-all/0-milestone-summary.md")
            + &s.read("handoffs/1-all/0-lessons-learned.md");
        println!(
            "{}: summaries are {}% of the sources",
            project.display(),
            100 * written.len() / before.values().map(Vec::len).sum::<usize>()
        );
        assert_eq!(ledger(), items);
        for ((id, state), kind) in &items {
            assert!(
                written.contains(id)
                    || !(state == "open"
                        || ["decision", "problem", "dead-end"].contains(&kind.as_str())),
                "{id}"
            );
        }
        s.out("milestone undo");
        assert!(s.tree() == before, "{}", project.display());
    }
}

/// Each top-level bullet under a plainly named heading, with the kinds that would be right for it.
/// Found by lines and patterns, so that it shares nothing with the parser.
fn bullets(text: &str) -> Vec<(u64, String, &'static [&'static str])> {
    let roles: [(&str, &[&str]); 6] = [
        ("service discovery|blocker|open question|bekannte probleme|completed|limitation", &[]),
        (
            "next step|action item|pending work|remaining work|deferred|nächste schritte|后续事项|待跟进|follow-ups",
            &["next"],
        ),
        ("decision|entscheidungen", &["decision"]),
        ("didn't work|what failed|dead end", &["dead-end"]),
        ("learnings|lessons|discover|gotcha|what worked|fallstricke", &["discovery"]),
        ("issues encountered|challenges|herausforderungen|problems", &["problem"]),
    ];
    let roles =
        roles.map(|(pattern, kinds)| (Regex::new(&format!("(?i){pattern}")).unwrap(), kinds));
    let bullet = Regex::new(r"^(?:[-*]|\d+\.) +(?:\[.\] )?(.+)").unwrap();
    // Empty talk, blanks and short labels over nested bullets must not become items.
    let empty = Regex::new(r"^(None|N/A|\[[^\]]*\]$|.{2,8}：$|\*\*[^*]{2,16}\*\*:?$)").unwrap();
    let (mut above, mut fenced, mut found) = (Vec::<(usize, &[&str])>::new(), false, Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        fenced ^= line.trim_start().starts_with("```");
        let level = line.bytes().take_while(|&byte| byte == b'#').count();
        if !fenced && level > 1 {
            above.retain(|(outer, _)| *outer < level);
            above.extend(
                roles
                    .iter()
                    .find(|(pattern, _)| pattern.is_match(line))
                    .map(|(_, kinds)| (level, *kinds)),
            );
        } else if let (false, Some(text), Some((_, kinds @ [_, ..]))) =
            (fenced, bullet.captures(line), above.last())
            && !empty.is_match(&text[1])
        {
            found.push((number, text[1].to_owned(), *kinds));
        }
    }
    found
}

#[test]
fn at_least_95_percent_of_bullets_become_items_of_the_right_kind() {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let (mut right, mut all) = (0, 0);
    for project in projects() {
        let (s, so_far) = (copy_of(&project), (right, all));
        for path in s.paths("--all") {
            let items = s.json(&format!("items --all --dir \"handoffs/{path}\""))["items"].take();
            for (line, text, kinds) in
                bullets(&String::from_utf8_lossy(&std::fs::read(project.join(&path)).unwrap()))
            {
                let holds = |item: &&serde_json::Value| {
                    item["line"] == line
                        || letters(item["text"].as_str().unwrap()).contains(&letters(&text))
                };
                let hit = items
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(holds)
                    .any(|item| kinds.contains(&item["kind"].as_str().unwrap()));
                (right, all) = (right + usize::from(hit), all + 1);
                if !hit {
                    println!(
                        "  missed {path}:{line}: {}",
                        text.chars().take(60).collect::<String>()
                    );
                }
            }
        }
        println!("{}: {} of {}", project.display(), right - so_far.0, all - so_far.1);
    }
    println!("all: {right} of {all}");
    assert!(all > 1000 && right * 100 >= all * 95);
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
