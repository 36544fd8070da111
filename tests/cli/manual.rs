//! Keeps the manual true. `UPDATE_MANUAL=1 cargo test manual` rewrites the command reference.

use crate::common::{Run, Sandbox, has, packaged, split};

const INTRODUCTION: &str = "# Commands\n\nThis page is made from `--help`, and a test keeps it current. The program `milestone` is the same as\n`handoff milestone`. \
    [output.md](output.md) has the exit codes and the JSON.\n";

/// The help of `command` and of every command under it.
fn helps(s: &Sandbox, command: &str) -> Vec<(String, String)> {
    let help = s.out(&format!("{command} --help"));
    let listed = help.split("\n\n").filter(|block| {
        !["Usage", "Options", "Arguments", "Example"].iter().any(|title| block.starts_with(title))
    });
    let names = listed
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let below: Vec<_> =
        names.flat_map(|name| helps(s, format!("{command} {name}").trim())).collect();
    [vec![(command.to_owned(), help)], below].concat()
}

#[test]
fn the_command_reference_is_the_help_and_each_help_has_an_example() {
    let mut page = INTRODUCTION.to_owned();
    for (command, help) in helps(&Sandbox::new(), "") {
        has(&help, &["\nExample"]);
        let own = help
            .split("\n\n")
            .filter(|block| command.is_empty() || !block.starts_with("Options of every"));
        let lines = own.collect::<Vec<_>>().join("\n\n").replace(".exe", "");
        let lines: String = lines
            .lines()
            .filter(|line| !line.contains("-h, --help"))
            .map(|line| format!("{}\n", line.trim_end()))
            .collect();
        page += &format!(
            "\n## {}\n\n```text\n{}```\n",
            format!("handoff {command}").trim(),
            lines.replace("Options:\n\n", "")
        );
    }
    let path = packaged("docs/commands.md");
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "run UPDATE_MANUAL=1 cargo test manual"
    );
}

/// An example may fail for want of a store, but not by its usage (2), a panic (101) or a signal.
/// A hook exits with 0 even after a panic, which then shows on stderr only.
fn was_accepted(run: &Run) -> bool {
    run.code.is_some_and(|code| ![2, 101].contains(&code)) && !run.err.contains("panicked at")
}

#[test]
fn an_example_that_panics_or_is_killed_is_not_accepted() {
    let accepted =
        |code, err: &str| was_accepted(&Run { code, out: String::new(), err: err.into() });
    assert_eq!(
        [Some(0), Some(1), Some(2), Some(101), None].map(|code| accepted(code, "")),
        [true, true, false, false, false]
    );
    assert!(!accepted(Some(0), "thread 'main' panicked at src/lib.rs:1:1"));
}

#[test]
fn every_example_in_the_help_is_accepted() {
    let s = Sandbox::new();
    for (_, help) in helps(&s, "") {
        for example in
            help.split("\nExample").nth(1).unwrap().lines().filter(|line| line.starts_with("  "))
        {
            let words =
                split(example.split(" > ").next().unwrap().trim().trim_start_matches("handoff"));
            // These would never end.
            if words[0] != "watch" && words != ["board"] {
                let run = Run::of(s.handoff(&words), "");
                assert!(was_accepted(&run), "{example}: {run:#?}");
            }
        }
    }
}

#[test]
fn the_settings_page_shows_only_real_settings() {
    let (s, page) =
        (Sandbox::new(), std::fs::read_to_string(packaged("docs/settings.md")).unwrap());
    let rows = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once("` | `"))
        .map(|(key, rest)| format!("{key}: {}\n", rest.split('`').next().unwrap()));
    let examples =
        page.split("```yaml\n").skip(1).map(|block| block.split("```").next().unwrap().to_owned());
    let samples: Vec<String> = rows.chain(examples).collect();
    assert!(samples.len() > 20);
    s.at("docs/sessions");
    samples.iter().for_each(|sample| {
        assert_eq!(s.write(".handoff.yaml", sample).run("due").ok().err, "", "{sample}")
    });
}

#[test]
fn the_readme_lists_every_page() {
    let readme = std::fs::read_to_string(packaged("README.md")).unwrap();
    crate::common::tree(&packaged("docs"))
        .keys()
        .filter(|page| page.ends_with(".md"))
        .for_each(|page| has(&readme, &[&format!("(docs/{page})")]));
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    let s = Sandbox::new();
    ["bash", "zsh", "fish", "powershell", "elvish"]
        .iter()
        .for_each(|shell| has(&s.out(&format!("completions {shell}")), &["body-file", "rollback"]));
    has(&s.out("man"), &[".TH handoff 1", ".SS \"handoff plan approve\"", "\\-\\-manual"]);
}
