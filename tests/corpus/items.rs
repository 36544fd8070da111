//! Whether the bullets of real stores get the kinds that their headings give them.

use crate::{copy_of, projects};
use regex_lite::Regex;
use serde_json::Value;

/// A handoff, and the items that the program finds in it.
struct Read {
    /// From the corpus's folder.
    path: String,
    text: String,
    items: Vec<Value>,
}

fn read(project: &std::path::Path) -> Vec<Read> {
    let s = copy_of(project);
    let read = |path: String| Read {
        path: format!("{}/{path}", project.file_name().unwrap().display()),
        text: String::from_utf8_lossy(&std::fs::read(project.join(&path)).unwrap()).into_owned(),
        items: s.json(&format!("items --all --dir \"handoffs/{path}\""))["items"]
            .as_array()
            .unwrap()
            .clone(),
    };
    s.paths("--all").into_iter().map(read).collect()
}

/// Each top-level bullet under a plainly named heading, with the kinds that would be right for it.
/// Found by lines and patterns, so that it shares nothing with the parser.
fn bullets(text: &str) -> Vec<(u64, String, &'static [&'static str])> {
    let roles: [(&str, &[&str]); 7] = [
        ("service discovery|blocker|open question|bekannte probleme|completed|limitation", &[]),
        // Work that shares its heading with status gives notes.
        ("limits? (/|&|and) follow-ups", &["discovery"]),
        (
            "next step|action item|pending work|remaining work|deferred|nächste schritte|后续事项|待跟进|follow-ups",
            &["next"],
        ),
        ("decision|entscheidungen", &["decision"]),
        ("didn't work|what failed|dead end", &["dead-end"]),
        ("learnings|lessons|discover|gotcha|what worked|fallstricke", &["discovery"]),
        ("issues encountered|challenges|herausforderungen|problems|root cause", &["problem"]),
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
        let so_far = (right, all);
        for file in read(&project) {
            for (line, text, kinds) in bullets(&file.text) {
                let holds = |item: &&Value| {
                    item["line"] == line
                        || letters(item["text"].as_str().unwrap()).contains(&letters(&text))
                };
                let hit = (file.items.iter().filter(holds))
                    .any(|item| kinds.contains(&item["kind"].as_str().unwrap()));
                (right, all) = (right + usize::from(hit), all + 1);
                if !hit {
                    println!("  missed {}:{line}", file.path);
                }
            }
        }
        println!("{}: {} of {}", project.display(), right - so_far.0, all - so_far.1);
    }
    println!("all: {right} of {all}");
    assert!(all > 1000 && right * 100 >= all * 95);
}
