//! `install` and `uninstall` for agents.

use crate::common::{Run, Sandbox, has, lacks};
use serde_json::{Value, json};

const ALL: &str = "claude codex cline agents cursor gemini copilot opencode roo";

fn settings(s: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&s.read(path)).unwrap()
}

#[test]
fn every_agent_gets_its_files_and_loses_them_again() {
    let s = Sandbox::repo();
    let before = crate::common::tree(&s.home());
    crate::command_line::previews_truly(&s, &format!("install {ALL} --mcp"));
    for path in [
        "CLAUDE.md",
        "AGENTS.md",
        ".clinerules",
        ".cursor/rules/handoff.mdc",
        "GEMINI.md",
        ".roo/rules/handoff.md",
    ] {
        assert_eq!(s.read(path).matches("handoff resume").count(), 1, "{path}");
    }
    assert!(s.read(".cursor/rules/handoff.mdc").starts_with("---\ndescription: "));
    for path in [".mcp.json", ".cursor/mcp.json", ".gemini/settings.json", ".roo/mcp.json"] {
        assert_eq!(
            settings(&s, path)["mcpServers"],
            json!({ "handoff": { "command": "handoff", "args": ["mcp"] } })
        );
    }
    assert_eq!(
        settings(&s, "opencode.json")["mcp"]["handoff"]["command"],
        json!(["handoff", "mcp"])
    );
    has(&s.read(".codex/config.toml"), &["[mcp_servers.handoff]"]);
    has(
        &s.out(&format!("install {ALL} --mcp")),
        &["Nothing to change.", "cline_mcp_settings.json"],
    );
    s.tree().values().for_each(|bytes| {
        lacks(&String::from_utf8_lossy(bytes), &["my project", env!("CARGO_MANIFEST_DIR")])
    });
    s.out(&format!("uninstall {ALL}"));
    assert_eq!(crate::common::tree(&s.home()), before);
}

#[test]
fn installed_hooks_run_from_a_subfolder() {
    let s = Sandbox::repo();
    s.hand_off_each("a");
    s.write(".clinerules/ours.md", "Ours.").out("install claude codex cline");
    let mut commands = [".claude/settings.json", ".codex/hooks.json"]
        .map(|path| {
            settings(&s, path)["hooks"]["SessionStart"][0]["hooks"][0]["command"]
                .as_str()
                .unwrap()
                .to_owned()
        })
        .to_vec();
    commands.extend(cfg!(unix).then(|| "../.clinerules/hooks/TaskStart".to_owned()));
    for (n, line) in commands.iter().enumerate() {
        let mut command = s.at("src").command("sh");
        command.args(["-c", line]);
        has(
            &Run::of(command, json!({ "session_id": n.to_string() }).to_string()).ok().out,
            &["Follow up on a"],
        );
    }
}

#[test]
fn settings_keep_their_keys_order_and_bytes() {
    let theirs = r#"{"hooks": [{"type": "command", "command": "lint"}]}"#;
    let layouts = [
        format!(
            "{{\r\n\t\"z\": 1.50,\r\n\t\"hooks\": {{\"Stop\": [{theirs}], \"PreCompact\": []}},\r\n\t\"a\": \"\\u00e9\"\r\n}}"
        ),
        format!(r#"{{"z":1.50,"hooks":{{"Stop":[{theirs}]}},"a":"é"}}"#),
    ];
    for text in layouts {
        let s = Sandbox::new();
        s.write(".claude/settings.json", &text).out("install claude");
        let installed = settings(&s, ".claude/settings.json");
        assert_eq!(
            installed.as_object().unwrap().keys().collect::<Vec<_>>(),
            ["z", "hooks", "a", "permissions"]
        );
        assert_eq!(installed["hooks"]["Stop"][0]["hooks"][0]["command"], "lint");
        assert_eq!(
            installed["hooks"]["Stop"][1]["hooks"][0]["command"],
            "command -v handoff >/dev/null || exit 0; handoff hook claude stop"
        );
        has(&s.out("install claude"), &["Nothing to change."]);
        s.out("uninstall claude");
        assert_eq!(s.read(".claude/settings.json"), text);
    }
}

#[test]
fn bad_settings_are_refused_by_line_and_later_edits_survive() {
    let s = Sandbox::new();
    let before = s
        .write(".claude/settings.json", "{\n  \"a\": 1,\n}\n")
        .write(".codex/config.toml", "\na = \n")
        .tree();
    s.run("install claude")
        .fails(".claude/settings.json:2: not valid JSON (trailing comma at line 3");
    s.run("install codex --mcp").fails(".codex/config.toml:2: not valid TOML");
    assert_eq!(s.tree(), before);
    s.write(".claude/settings.json", "{\n  \"a\": 1\n}\n").out("install claude");
    s.edit(".claude/settings.json", "\"a\": 1", "\"a\": 2");
    s.out("uninstall claude");
    assert_eq!(s.read(".claude/settings.json"), "{\n  \"a\": 2\n}\n");
}

#[cfg(unix)]
#[test]
fn linked_rules_get_one_block_and_stay_linked() {
    let s = Sandbox::new();
    s.write("AGENTS.md", "Ours.\n");
    std::os::unix::fs::symlink("AGENTS.md", s.root.join("CLAUDE.md")).unwrap();
    s.out("install claude codex");
    assert!(s.root.join("CLAUDE.md").is_symlink());
    s.out("uninstall claude");
    assert_eq!(s.read("AGENTS.md").matches("handoff:begin").count(), 1, "Codex still needs it");
    s.out("uninstall codex");
    assert_eq!(s.read("CLAUDE.md"), "Ours.\n");
}

#[test]
fn installing_hides_none_of_the_users_own_rules_and_stays_out_of_home() {
    let s = Sandbox::new();
    s.write("AGENTS.md", "Ours.\n").write(".roorules", "Ours.\n").out("install claude roo");
    has(&s.read("CLAUDE.md"), &["\n@AGENTS.md\n"]);
    assert!(s.read(".roorules").contains("handoff resume") && !s.exists(".roo"));
    s.at("..").run("install claude").fails("your home folder");
}

#[test]
fn reading_and_notes_are_allowed_unless_that_is_declined() {
    let s = Sandbox::repo();
    let theirs = "{\n  \"permissions\": {\"allow\": [\"Bash(make)\"]}\n}\n";
    s.write(".claude/settings.json", theirs);
    let files = [
        ".claude/settings.json",
        ".gemini/settings.json",
        ".codex/config.toml",
        ".github/hooks/handoff.json",
    ];
    let marks = [
        "Bash(handoff note *)",
        "run_shell_command(handoff note)",
        "tools.note.approval_mode",
        "preToolUse",
    ];
    for (flag, is_allowed) in [("", true), ("--no-allow", false), ("", true)] {
        let said = s.out(&format!("install claude codex gemini copilot --mcp {flag}"));
        assert_eq!(said.matches("Allowed for").count(), if is_allowed { 4 } else { 0 });
        for (file, mark) in files.iter().zip(marks) {
            assert_eq!(s.read(file).contains(mark), is_allowed, "{file}");
            lacks(&s.read(file), &["plan approve", "install", "handoff *", "handoff plan *"]);
        }
    }
    s.out("uninstall claude codex gemini copilot");
    assert_eq!(s.read(".claude/settings.json"), theirs);
}

#[cfg(unix)]
#[test]
fn an_earlier_install_is_upgraded_in_place_and_is_silent_without_the_program() {
    let s = Sandbox::repo();
    let group = |command: &str| json!([{ "hooks": [{ "type": "command", "command": command, "timeout": 20 }] }]);
    let own = "handoff hook claude stop | tee log";
    let hooks =
        json!({ "SessionStart": group("handoff hook claude session-start"), "Stop": group(own) });
    s.write(".claude/settings.json", json!({ "hooks": hooks }).to_string()).out("install claude");
    let hooks = settings(&s, ".claude/settings.json")["hooks"].take();
    assert_eq!(
        (hooks["Stop"].clone(), hooks["SessionStart"].as_array().unwrap().len()),
        (group(own), 1)
    );
    for event in ["SessionStart", "PostToolUse"] {
        let mut teammate = s.command("/bin/sh");
        teammate
            .env("PATH", "/nowhere")
            .args(["-c", hooks[event][0]["hooks"][0]["command"].as_str().unwrap()]);
        assert_eq!(Run::of(teammate, "{}").ok().err, "");
    }
    s.out("uninstall claude");
    assert!(!s.exists(".claude"));
}

#[test]
fn an_agent_that_reads_anothers_rules_has_no_copy_until_those_go() {
    let s = Sandbox::repo();
    let holders = || {
        let files = ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"];
        files.map(|file| s.exists(file) && s.read(file).contains("handoff note"))
    };
    for (line, expected) in [
        ("install copilot", [false, false, true]),
        ("install codex", [true, false, false]),
        ("install claude", [true, false, false]),
        ("uninstall codex", [false, true, false]),
        ("uninstall claude", [false, false, true]),
    ] {
        s.out(line);
        assert_eq!(holders(), expected, "{line}");
    }
}

#[test]
fn what_agents_share_goes_with_the_last_of_them() {
    let s = Sandbox::repo();
    s.out("install claude codex vscode --mcp");
    has(&s.read(".claude/skills/handoff/SKILL.md"), &["name: handoff", "handoff new"]);
    s.out("uninstall claude codex");
    assert!(s.exists(".agents/skills/handoff/SKILL.md") && s.exists(".mcp.json"));
    s.out("uninstall copilot");
    assert_eq!(Vec::from_iter(s.tree().into_keys()), ["a.txt"]);
}

#[test]
fn a_plugin_of_another_version_is_kept_and_named() {
    let s = Sandbox::repo();
    s.out("install opencode");
    let plugin = s.tree().into_keys().find(|path| path.ends_with(".js")).unwrap();
    s.write(&plugin, "// An earlier handoff plugin\n");
    let run = s.run("install opencode").ok();
    has(&(run.out + &run.err), &[&format!("{plugin} is not as this version writes it")]);
    assert_eq!(s.read(&plugin), "// An earlier handoff plugin\n");
}
