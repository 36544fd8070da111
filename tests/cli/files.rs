//! Bad files, odd titles and encodings.

use crate::common::{Run, Sandbox, column, has};

#[test]
fn bad_files_are_listed_and_hide_no_other() {
    let s = Sandbox::new();
    s.hand_off_each("good");
    s.write(
        "handoffs/2-yaml.md",
        "---\nid: abcdefgh\ntitle: Fix: it\n---\n## Next Steps\n- From two\n",
    );
    s.write(
        "handoffs/3-merge.md",
        "## Next Steps\n<<<<<<< HEAD\n- Ours\n=======\n- Theirs\n>>>>>>> other\n",
    );
    s.write("handoffs/4-plain.md", "Just prose.\n").write("handoffs/5-empty.md", "");
    let run = s.run("list --json").ok();
    assert_eq!(
        column(&run.json()["handoffs"], "title"),
        ["good", "Fix: it", "merge", "plain", "empty"]
    );
    has(&run.err, &["handoffs/2-yaml.md:3: ", "handoffs/3-merge.md:2: conflict markers"]);
    assert_eq!(run.json()["warnings"].as_array().unwrap().len(), 2);
    assert_eq!(s.open(), ["Ours", "Theirs", "From two", "Follow up on good"]);
    assert_eq!(s.out("new next"), "handoffs/6-next.md\n");
}

#[test]
fn another_yaml_parser_reads_every_title_back() {
    let s = Sandbox::new();
    for title in [
        "Fix: \"a\" #2",
        "@home",
        "no",
        "007",
        "C:\\tmp",
        "a `b`",
        "two\nlines",
        "1e3",
        "[x], {y}",
        "~",
    ] {
        let path = Run::of(s.handoff(&["new", title, "--tag", "yes"]), "").ok().out;
        let text = s.read(path.trim());
        let front =
            &yaml_rust2::YamlLoader::load_from_str(text.split("---\n").nth(1).unwrap()).unwrap()[0];
        assert_eq!(
            (front["title"].as_str(), front["tags"][0].as_str()),
            (Some(title), Some("yes"))
        );
        assert_eq!(front["handoff_format"].as_i64(), Some(1));
    }
}

/// `text` as each editor would save it.
pub fn encodings(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}").encode_utf16().flat_map(bytes).collect()
    };
    let windows_1252 = crlf.chars().map(|c| c as u8).collect();
    vec![
        text.into(),
        crlf.clone().into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        windows_1252,
    ]
}

#[test]
fn every_encoding_gives_the_same_items_and_survives_an_edit() {
    let text = "---\ntitle: Café\n---\n## Next Steps\n- Réparer le [café](../a.txt)\n";
    let mut seen = Vec::new();
    for (saved, moved) in encodings(text).into_iter().zip(encodings(&text.replace("../", "../../")))
    {
        let s = Sandbox::new();
        s.write("handoffs/1-a.md", &saved);
        assert_eq!(s.open(), ["Réparer le café (a.txt)"]);
        seen.push(s.json("items")["items"].take());
        s.out("milestone create m");
        assert_eq!(s.tree()["handoffs/1-m/1-a.md"], moved);
        s.out("milestone undo");
        assert_eq!(s.tree()["handoffs/1-a.md"], saved);
    }
    assert!(seen.iter().all(|items| *items == seen[0]));
}

#[test]
fn names_keep_their_letters_and_are_legal_everywhere() {
    let s = Sandbox::new();
    let long = "語".repeat(300);
    let names = [
        "1-認証の修正",
        "2-привет-мир",
        "3-été-à-paris",
        "4-handoff",
        "5-a-b-c",
        "6-con",
        &format!("7-{}", "語".repeat(24)),
    ];
    for (title, name) in
        ["認証の修正", "Привет, мир", "Été à Paris", "🎉🎉", "a/b: c?", "CON", &long]
            .into_iter()
            .zip(names)
    {
        let handoff = s.hand_off(title, "text");
        assert_eq!(
            (handoff["path"].as_str().unwrap(), handoff["title"].as_str().unwrap()),
            (format!("{name}.md").as_str(), title)
        );
    }
}

#[test]
fn a_body_survives_byte_for_byte() {
    let s = Sandbox::new();
    let body = "`ls` $HOME \"a\" 'b' \\n {{ title }}\r\nno final newline";
    s.write("body.txt", body);
    for path in [s.feed("new a --body-file -", body).ok().out, s.out("new b --body-file body.txt")]
    {
        assert_eq!(s.read(path.trim()).split_once("\n---\n").unwrap().1, body);
    }
}

#[test]
fn a_body_may_bring_its_own_front_matter() {
    let s = Sandbox::new();
    s.hand_off("a", "---\n# a comment\nkey-decisions:\n  - Use X\n---\n## Next Steps\n- Ship\n");
    assert_eq!(s.items(""), ["decision noted: Use X", "next open: Ship"]);
}

#[test]
fn a_date_in_the_future_does_not_become_latest() {
    let s = Sandbox::new();
    s.write("handoffs/a.md", "# Typo\n**Date:** 2099-01-01\n\nText.\n")
        .write("handoffs/2025-01-01-b.md", "# Real\nText.\n");
    let run = s.run("show latest --json").ok();
    assert_eq!(run.json()["handoff"]["title"], "Real");
    has(&run.err, &["a.md:1: its date, 2099-01-01, is in the future"]);
}

#[test]
fn one_day_is_ordered_by_name_then_front_matter_then_git() {
    let s = Sandbox::repo();
    for name in ["2025-03-06-z", "2025-03-06-a"] {
        s.write(&format!("handoffs/{name}.md"), name).commit();
    }
    s.write("handoffs/2025-03-06_18-00-00_m.md", "text")
        .write("handoffs/2025-03-06-n.md", "---\ndate: 2025-03-06T09:00:00Z\n---\ntext");
    assert_eq!(
        s.paths(""),
        ["2025-03-06-z.md", "2025-03-06-a.md", "2025-03-06-n.md", "2025-03-06_18-00-00_m.md"]
    );
}

#[test]
fn a_handoff_and_the_settings_read_alike_however_they_were_saved() {
    let handoff = "---\ntitle: Café\ncreated: 2026-03-04\n---\n## Summary\nOne\ntwo.\n\n## Still cooking\n- Réparer\n  it\n\n## Decisions\n- Use X\n";
    let settings = "# Café\nheadings:\n  next: [still cooking]\nmilestone:\n  due: 1\n";
    let retyped = |text: &str| {
        let shouted: String = text.lines().map(|line| if line.starts_with("##") { line.to_uppercase() } else { line.to_owned() } + "\n").collect();
        [
            encodings(text),
            [
                shouted,
                text.replace('\n', "  \n"),
                format!("\n \n{text}"),
                text.trim_end().to_owned(),
            ]
            .map(String::into_bytes)
            .into(),
        ]
        .concat()
    };
    for (n, (handoff, settings)) in retyped(handoff).into_iter().zip(retyped(settings)).enumerate()
    {
        let s = Sandbox::new();
        s.write(if n % 2 == 0 { "handoffs/1-a.md" } else { "handoffs/1-a.MD" }, handoff)
            .write(".handoff.yaml", settings);
        assert_eq!(s.items(""), ["next open: Réparer it", "decision noted: Use X"], "{n}");
        assert_eq!(s.id("Use X"), "km34d6vx", "{n}");
        let resumed = s.run("resume").ok();
        has(&resumed.out, &["## Latest: Café [1]\nWritten 2026-03-04", "\nOne\ntwo.\n"]);
        assert_eq!(
            (resumed.err.as_str(), &s.json("due")["milestone"]["due"]),
            ("", &true.into()),
            "{n}"
        );
    }
}
