//! How well the items of real stores match what their writers meant.

use crate::{copy_of, projects};
use regex::Regex;
use serde_json::Value;

/// A handoff, and the items that the program finds in it.
struct Read {
    /// From the corpus's folder.
    path: String,
    text: String,
    items: Vec<Value>,
}

impl Read {
    fn is_work(&self, line: u64) -> bool {
        let mut rows = include_str!("not_work.tsv").lines().filter_map(|row| row.split_once('\t'));
        let labels = rows.find(|(path, _)| *path == self.path).map_or("", |(_, labels)| labels);
        !labels.split(' ').any(|label| label.starts_with(&format!("{line}:")))
    }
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
    let roles: [(&str, &[&str]); 6] = [
        ("service discovery|blocker|open question|bekannte probleme|completed|limitation", &[]),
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
    let (mut right, mut as_headed, mut all) = (0, 0, 0);
    for project in projects() {
        let so_far = (right, all);
        for file in read(&project) {
            for (line, text, kinds) in bullets(&file.text) {
                let holds = |item: &&Value| {
                    item["line"] == line
                        || letters(item["text"].as_str().unwrap()).contains(&letters(&text))
                };
                let mut holders = file.items.iter().filter(holds);
                let headed =
                    holders.clone().any(|item| kinds.contains(&item["kind"].as_str().unwrap()));
                let hit = if file.is_work(line) {
                    headed
                } else {
                    holders.any(|item| item["state"] != "open")
                };
                (right, as_headed, all) =
                    (right + usize::from(hit), as_headed + usize::from(headed), all + 1);
                if !hit {
                    println!("  missed {}:{line}", file.path);
                }
            }
        }
        println!("{}: {} of {}", project.display(), right - so_far.0, all - so_far.1);
    }
    println!("all: {right} of {all}; {as_headed} have their heading's kind");
    assert!(all > 1000 && right * 100 >= all * 95);
}

#[test]
fn under_2_percent_of_open_items_are_not_work() {
    let (mut not_work, mut open) = (0, 0);
    for project in projects() {
        let so_far = (not_work, open);
        for file in read(&project) {
            for item in file.items.iter().filter(|item| item["state"] == "open") {
                open += 1;
                if !file.is_work(item["line"].as_u64().unwrap()) {
                    not_work += 1;
                    println!("  not work {}:{}", file.path, item["line"]);
                }
            }
        }
        println!("{}: {} of {}", project.display(), not_work - so_far.0, open - so_far.1);
    }
    println!("all: {not_work} of {open}");
    assert!(open > 800 && not_work * 100 < open * 2);
}
