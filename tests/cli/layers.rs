//! Reads `src/` and holds it to the rules of `docs/architecture.md`.

use crate::common::{packaged, tree};
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// From the top down.
const LAYERS: [&[&str]; 8] = [
    &["frontend"],
    &["ops"],
    &["workspace"],
    &["io"],
    &["domain"],
    &["config"],
    &["document"],
    &["model", "text"],
];
const DISK_PATHS: [&str; 3] = ["std::fs", "std::os::unix::fs", "std::process::Command"];
const PROBES: [&str; 5] = ["is_dir", "is_file", "is_symlink", "exists", "try_exists"];
const TERMINAL_PATHS: [&str; 6] = [
    "std::io::stdout",
    "std::io::stderr",
    "anstream::stdout",
    "anstream::stderr",
    "std::process::exit",
    "std::process::abort",
];
const PRINTS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];

type Path = Vec<String>;

/// What one file refers to.
#[derive(Default)]
struct Source {
    /// Each path in full, from `crate` or another crate, and whether it is a re-export.
    paths: Vec<(Path, bool)>,
    /// The methods that are called with no argument.
    methods: Vec<String>,
    macros: Vec<String>,
}

#[derive(Default)]
struct Violations {
    upward: BTreeSet<String>,
    mutual: BTreeSet<String>,
    disk: BTreeSet<String>,
    terminal: BTreeSet<String>,
}

/// Words and punctuation, without comments and the content of literals.
fn tokens(code: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"//[^\n]*|/\*.*?\*/";
        let raw = r###"b?r##".*?"##|b?r#".*?"#|b?r"[^"]*""###;
        let quoted = r#""(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'"#;
        Regex::new(&format!(r"(?s){comment}|{raw}|{quoted}|\w+|::|\S")).unwrap()
    });
    let all = TOKEN.find_iter(code).map(|token| token.as_str());
    all.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect()
}

fn is_word(token: &str) -> bool {
    token.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Each path of a `use` tree, with the name that it binds.
fn use_tree(tokens: &[&str]) -> Vec<(Path, String)> {
    let (mut found, mut groups, mut path) = (Vec::new(), Vec::new(), Path::new());
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" => groups.push(path.len()),
            "}" => drop(groups.pop()),
            "," => path.truncate(groups.last().copied().unwrap_or(0)),
            "::" | "as" => {}
            _ => {
                let is_alias = at > 0 && tokens[at - 1] == "as";
                if !is_alias && (token != "self" || at == 0) {
                    path.push(token.to_owned());
                }
                if !matches!(tokens.get(at + 1), Some(&("::" | "as"))) {
                    let name = if is_alias { token } else { path.last().unwrap() };
                    found.push((path.clone(), name.to_owned()));
                }
            }
        }
    }
    found
}

/// `ops/plan/mod.rs` is `crate::ops::plan`.
fn module(file: &str) -> Path {
    let parts = file.trim_end_matches(".rs").split('/').filter(|part| *part != "mod");
    ["crate"].into_iter().chain(parts).map(str::to_owned).collect()
}

/// Resolves `self`, `super` and the name of a child module, as seen from `scope`.
fn anchor(path: &[String], scope: &[String], modules: &BTreeMap<Path, &str>) -> Path {
    let is_child = modules.contains_key(&[scope, &path[..1]].concat());
    if !is_child && !["self", "super"].contains(&path[0].as_str()) {
        return path.to_vec();
    }
    let mut full = scope.to_vec();
    for part in path {
        match part.as_str() {
            "self" => {}
            "super" => drop(full.pop()),
            _ => full.push(part.clone()),
        }
    }
    full
}

fn read(file: &str, code: &str, modules: &BTreeMap<Path, &str>) -> Source {
    let (tokens, mut source) = (tokens(code), Source::default());
    let (mut scope, mut names) = (module(file), BTreeMap::new());
    // For each open brace, whether it opened an inline module.
    let mut braces = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let (before, mut length) = (&tokens[..at], 1);
        match &tokens[at..] {
            ["mod", name, "{", ..] => {
                scope.push((*name).to_owned());
                braces.push(true);
                length = 3;
            }
            ["{", ..] => braces.push(false),
            ["}", ..] => {
                let closes_module = braces.pop().unwrap();
                scope.truncate(scope.len() - usize::from(closes_module));
            }
            ["use", rest @ ..] if rest[0] != "<" => {
                length += rest.iter().position(|token| *token == ";").unwrap();
                let is_public = matches!(before, [.., "pub"] | [.., "pub", "(", _, ")"]);
                for (path, name) in use_tree(&rest[..length - 1]) {
                    let path = anchor(&path, &scope, modules);
                    names.insert(name, path.clone());
                    source.paths.push((path, is_public));
                }
            }
            [".", name, "(", ")", ..] => source.methods.push((*name).to_owned()),
            [name, "!", "(" | "[" | "{", ..] if is_word(name) => {
                source.macros.push((*name).to_owned());
            }
            [first, "::", ..] if is_word(first) => {
                let mut path = vec![(*first).to_owned()];
                while let ["::", next, ..] = tokens[at + length..]
                    && is_word(next)
                {
                    path.push(next.to_owned());
                    length += 2;
                }
                source.paths.push((anchor(&path, &scope, modules), false));
            }
            _ => {}
        }
        at += length;
    }
    for (path, _) in &mut source.paths {
        if let Some(imported) = names.get(&path[0]).filter(|imported| imported[0] != path[0]) {
            *path = [imported, &path[1..]].concat();
        }
    }
    source
}

fn layer(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&folder))
}

fn check(files: &[(&str, &str)]) -> Violations {
    let modules: BTreeMap<Path, &str> =
        files.iter().map(|(file, _)| (module(file), *file)).collect();
    let (mut found, mut imports) = (Violations::default(), BTreeSet::new());
    for &(file, code) in files {
        let folder = &module(file)[1];
        let own = layer(folder).unwrap_or_else(|| panic!("src/{file} is in no layer"));
        let source = read(file, code, &modules);
        let (mut disk, mut terminal) = (Vec::new(), Vec::new());
        for (path, is_reexport) in &source.paths {
            let text = path.join("::");
            let under = |banned: &&&str| format!("{text}::").starts_with(&format!("{banned}::"));
            disk.extend(DISK_PATHS.iter().filter(under));
            if let [.., owner, method] = &path[..]
                && ["Path", "PathBuf"].contains(&owner.as_str())
            {
                disk.extend(PROBES.iter().filter(|probe| *probe == method));
            }
            terminal.extend(TERMINAL_PATHS.iter().filter(under));
            // What the crate's root holds is above every layer.
            if path[0] == "crate" && path.get(1).and_then(|folder| layer(folder)) < Some(own) {
                found.upward.insert(format!("{file}: {text}"));
            }
            let target = (1..=path.len()).rev().find_map(|end| modules.get(&path[..end]));
            imports.extend(target.filter(|_| !is_reexport).map(|target| (file, *target)));
        }
        disk.extend(PROBES.iter().filter(|probe| source.methods.iter().any(|m| m == *probe)));
        terminal.extend(PRINTS.iter().filter(|print| source.macros.iter().any(|m| m == *print)));
        let describe = |what: &&str| format!("{file}: {what}");
        if folder != "io" {
            found.disk.extend(disk.into_iter().map(describe));
        }
        if folder != "frontend" {
            found.terminal.extend(terminal.into_iter().map(describe));
        }
    }
    let pairs = imports.iter().filter(|&&(a, b)| a < b && imports.contains(&(b, a)));
    found.mutual = pairs.map(|(a, b)| format!("{a} and {b}")).collect();
    found
}

/// `lib.rs` and `bin/` stand above the layers.
static IN_SRC: LazyLock<Violations> = LazyLock::new(|| {
    let tree = tree(&packaged("src"));
    let files: Vec<(&str, &str)> = tree
        .iter()
        .filter(|(file, _)| file.ends_with(".rs") && *file != "lib.rs" && !file.starts_with("bin/"))
        .map(|(file, bytes)| (file.as_str(), std::str::from_utf8(bytes).unwrap()))
        .collect();
    assert!(!files.is_empty());
    check(&files)
});

#[track_caller]
fn assert_exactly(found: &BTreeSet<String>, expected: &[&str]) {
    assert!(found.iter().eq(expected), "expected {expected:#?}, found {found:#?}");
}

#[test]
fn imports_point_down() {
    assert_exactly(&IN_SRC.upward, &[]);
}

#[test]
fn no_two_files_import_each_other() {
    assert_exactly(&IN_SRC.mutual, &[]);
}

#[test]
fn only_io_touches_the_disk_or_runs_a_process() {
    assert_exactly(&IN_SRC.disk, &[]);
}

#[test]
fn only_the_front_ends_print_or_exit() {
    // `HANDOFF_FAULT` pauses or kills a debug build in the middle of a transaction.
    let fault_switch =
        ["io/store/steps.rs: std::io::stderr", "io/store/steps.rs: std::process::abort"];
    assert_exactly(&IN_SRC.terminal, &fault_switch);
}

#[test]
fn an_upward_path_is_caught_however_it_is_written() {
    for code in [
        "use crate::ops::new;",
        "pub use crate::ops::new as make;",
        "use crate::{model::{a, b}, ops::{new::{self}}};",
        "use super::super::ops::new;",
        "fn f() { g('\"', \"//\", crate::ops::new::<u8>()) }",
        "mod inner { use super::super::super::ops::new; }",
        "mod inner { fn f() {} } use super::super::ops::new;",
    ] {
        assert_exactly(&check(&[("io/a.rs", code)]).upward, &["io/a.rs: crate::ops::new"]);
    }
}

#[test]
fn mutual_imports_are_caught() {
    let found = check(&[
        ("ops/a.rs", "use super::{b::B, Shared};"),
        ("ops/b.rs", "use crate::ops; fn f() { ops::a::run() }"),
        ("ops/c.rs", "use super::*;"),
        ("ops/mod.rs", "mod a; mod b; mod c; pub use a::A; fn f() { c::run() }"),
    ]);
    assert_exactly(&found.mutual, &["ops/a.rs and ops/b.rs", "ops/c.rs and ops/mod.rs"]);
}

#[test]
fn the_disk_and_the_terminal_are_caught_outside_their_layers() {
    let counts = |file, code| {
        let found = check(&[(file, code)]);
        (found.disk.len(), found.terminal.len())
    };
    for code in [
        "use std::{fmt, fs::File};",
        "use std::process as p; fn f() { p::Command::new(\"git\") }",
        "fn f() { path.is_dir() }",
        "fn f() { path\n.exists() }",
        "fn f() { paths.any(Path::is_file) }",
    ] {
        assert_eq!([counts("frontend/a.rs", code), counts("io/a.rs", code)], [(1, 0), (0, 0)]);
    }
    for code in [
        "fn f() { eprintln!(\"a\") }",
        "use std::io::{self, Write}; fn f() { io::stdout() }",
        "fn f() { std::process::exit(1) }",
    ] {
        assert_eq!([counts("io/a.rs", code), counts("frontend/a.rs", code)], [(0, 1), (0, 0)]);
    }
}

#[test]
fn comments_strings_and_the_same_layer_are_let_through() {
    let code = r##"
        use crate::model::Item; // crate::ops::new
        /* std::fs::read(a) */
        fn f<'a>(a: &'a str) { g("\" println!(a)", r#"" a.exists()"#, '{', store.exists(a)) }
        mod tests { use super::*; }
    "##;
    let found = check(&[("text/a.rs", code)]);
    for list in [found.upward, found.mutual, found.disk, found.terminal] {
        assert_exactly(&list, &[]);
    }
}
