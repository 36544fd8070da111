//! Stores from other versions. `fixtures/format-1` was written by the program and is never
//! regenerated: every later version has to open it as it is.

use crate::common::{Sandbox, copy, has, packaged};

#[test]
fn a_file_in_a_later_format_is_read_but_never_edited() {
    let s = Sandbox::new();
    let text = "---\nhandoff_format: 2\nid: abcdefgh\nkind: novel\n---\n## Next Steps\n- Read [this](../a.txt)\n";
    s.write("handoffs/1-a.md", text).write("handoffs/1-b.md", "Text.");
    let run = s.run("items").ok();
    has(&run.err, &["1-a.md:2: written in format 2", "Upgrade handoff"]);
    has(&run.out, &["Read this"]);
    s.out("check --fix");
    s.out("milestone create m");
    assert_eq!(s.read("handoffs/1-m/1-a.md"), text);
}
