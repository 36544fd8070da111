//! Other tools edit the files: only what a file says counts.

use crate::common::{Sandbox, has, lacks};
use crate::plans::PLAN;
use proptest::prelude::*;

/// How a formatter spells what `BODY` says.
#[derive(Clone, Debug)]
struct Style {
    bullet: &'static str,
    strong: &'static str,
    emphasis: &'static str,
    width: usize,
    blank_lines: bool,
    line_end: &'static str,
}

const BODY: &str = "## Summary\nThe importer reads *most* files, and the exporter is next in line.\n\
## Decisions\n- **PIN**: Never log the body of a request, **whatever** its size may be\n- Keep *one* queue for each tenant of the service\n\
## Next Steps\n- **HIGH**: Rename the *old* importer and all of its many callers\n- Add a **retry** limit to `worker.rs` before the release\n\
- [x] Remove the flag that nobody has used for a year\n- Write the manual for the people who run it at night\n";

impl Style {
    fn line(&self, line: &str) -> String {
        let line = line.replace("**", "\0").replace('*', self.emphasis).replace('\0', self.strong);
        if line.starts_with('#') {
            return if self.blank_lines { format!("\n{line}\n\n") } else { line + "\n" };
        }
        let (mark, text) =
            line.strip_prefix("- ").map_or(("", line.as_str()), |text| (self.bullet, text));
        let (mut lines, mut own) = (String::new(), mark.to_owned());
        for (n, word) in text.split(' ').enumerate() {
            // As formatters do, it starts no line with what would open a block.
            if n > 2
                && own.len() + word.len() > self.width
                && word.starts_with(char::is_alphabetic)
                && !line.starts_with(['|', '<', '>'])
            {
                lines += &(std::mem::replace(&mut own, " ".repeat(mark.len())) + "\n");
            } else if n > 0 {
                own.push(' ');
            }
            own += word;
        }
        lines + &own + "\n"
    }

    fn apply(&self, text: &str) -> String {
        let (front, body) = text.split_at(
            text.find("\n---\n").filter(|_| text.starts_with("---")).map_or(0, |at| at + 5),
        );
        (front.to_owned() + &String::from_iter(body.lines().map(|line| self.line(line))))
            .replace('\n', self.line_end)
    }
}

fn style() -> impl Strategy<Value = Style> {
    use prop::sample::select;
    let marks = (
        select(&["- ", "* ", "+ ", "-   "][..]),
        select(&["**", "__"][..]),
        select(&["*", "_"][..]),
    );
    (marks, 20..90usize, any::<bool>(), select(&["\n", "\r\n"][..])).prop_map(
        |((bullet, strong, emphasis), width, blank_lines, line_end)| Style {
            bullet,
            strong,
            emphasis,
            width,
            blank_lines,
            line_end,
        },
    )
}

fn used() -> Sandbox {
    let s = Sandbox::new();
    s.write("handoffs/1-adopted.md", BODY.replace("the ", "our ")).hand_off("Import", BODY);
    for (action, part) in [
        ("done", "Rename the"),
        ("done", "Rename our"),
        ("drop", "limit to `worker.rs` before the"),
        ("pin", "tenant of our"),
    ] {
        s.out(&format!("{action} {}", s.id(part)));
    }
    s.out("milestone create One");
    s.feed(
        "plan submit -",
        PLAN.replace("Slow guessing", "Slow *any* guessing of a **password** down to a crawl"),
    )
    .ok();
    s.out("plan approve limits");
    s.out("new Draft");
    s
}

proptest! {
    #![proptest_config(crate::properties::seeded(16))]

    #[test]
    fn spelling_changes_no_state(style in style()) {
        let s = used();
        let before = s.states();
        for (path, bytes) in s.tree().into_iter().filter(|(path, _)| path.ends_with(".md")) {
            s.write(&path, style.apply(&String::from_utf8(bytes).unwrap()));
        }
        prop_assert_eq!(s.states(), before);
        s.out("milestone undo");
        prop_assert!(!s.exists("handoffs/0-set-aside"), "the summaries count as edited");
    }
}

#[test]
fn a_changed_word_still_counts_as_an_edit() {
    let s = used();
    s.edit("handoffs/0-plans/limits/v1.md", "Sixth", "Seventh");
    s.edit("handoffs/1-one/0-milestone-summary.md", "importer", "reader");
    has(&s.findings().join("\n"), &["plan_edited"]);
    has(&s.run("milestone undo").ok().err, &["0-milestone-summary.md was edited"]);
}

#[test]
fn a_file_without_an_id_keeps_its_closures_under_a_new_title_or_name() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", format!("# Import\n{BODY}"));
    s.out(&format!("done {}", s.id("Rename")));
    s.out(&format!("pin {}", s.id("tenant")));
    s.feed(&format!("new Later --closes {} --body-file -", s.id("retry")), "Text.").ok();
    let before = s.standings();
    s.edit("handoffs/1-a.md", "# Import", "# The importer");
    std::fs::rename(s.root.join("handoffs/1-a.md"), s.root.join("handoffs/1-importer.md")).unwrap();
    assert_eq!((s.standings(), s.findings()), (before, Vec::new()));
    s.out(&format!("reopen {}", s.id("Rename")));
    assert_eq!(s.open().len(), 2);
}

#[test]
fn new_text_saved_at_an_archived_handoffs_old_path_is_never_set_aside() {
    let s = Sandbox::new();
    s.hand_off("a", BODY);
    let text = s.read("handoffs/1-a.md");
    s.out("milestone create m");
    s.write("handoffs/1-a.md", text.replace("next in line", "finished too"));
    has(&s.run("check --fix").out, &["only this one has this text"]);
    s.write("handoffs/1-a.md", text.replace("\n- ", "\n* ")).out("check --fix");
    assert_eq!(s.paths("--all"), ["1-m/1-a.md"]);
}

#[test]
fn wiki_links_follow_their_handoff_or_are_reported() {
    let s = Sandbox::new();
    s.hand_off_each("a");
    let links = "[[1-a]], [[handoffs/1-a|the first]], [[./1-a.md#Summary]] and `[[handoffs/1-a]]`";
    s.write("handoffs/2-b.md", links).write("notes.md", "See [[handoffs/1-a]].");
    s.out("milestone create m --only 1");
    assert_eq!(
        s.read("handoffs/2-b.md"),
        "[[1-a]], [[handoffs/1-m/1-a|the first]], [[./1-m/1-a.md#Summary]] and `[[handoffs/1-a]]`"
    );
    assert_eq!(s.findings(), ["broken_link ../notes.md:1"]);
    s.out("milestone undo");
    assert_eq!(s.read("handoffs/2-b.md"), links);
    s.write("handoffs/1-z.md", "---\ncreated: 2001-01-01\n---\nOlder.").out("check --fix");
    lacks(&s.read("handoffs/2-b.md"), &["[[1-a]]"]);
    has(&s.read("handoffs/2-b.md"), &["[[3-a]], [[handoffs/3-a|the first]]"]);
}

#[test]
#[cfg(debug_assertions)]
fn a_renumbered_milestone_does_not_count_as_edited() {
    let s = Sandbox::pinned();
    let close = |name: &'static str| {
        move |s: &Sandbox| {
            s.hand_off_each(name);
            s.out(&format!("milestone create {name}"));
        }
    };
    s.diverge(close("a"), close("b"));
    s.out("check --fix");
    has(&s.out("milestone undo"), &["Undid milestone 2"]);
    assert!(!s.exists("handoffs/0-set-aside"));
}

#[test]
fn a_sentence_wrapped_after_its_bold_opening_stays_one_item() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Blockers\n**The build is failing**\nafter the move to CMake.\n");
    assert_eq!(s.open(), ["The build is failing after the move to CMake."]);
}
