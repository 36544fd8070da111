//! Secrets are flagged, refused and masked, and their files are never altered.

use crate::common::{Sandbox, has, lacks};

/// Made up, and put together here so that no scanner finds it in this file.
pub fn token() -> String {
    ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_")
}

#[test]
fn a_staged_token_refuses_the_commit_by_its_line() {
    let s = Sandbox::repo();
    s.out("init");
    s.write("handoffs/1-a.md", format!("# A\n\nUse {}\n", token())).git("add -A");
    s.write(
        "handoffs/1-a.md",
        "# A\n\nAt 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d, set API_KEY=<yours>\n",
    );
    lacks(
        &s.try_git("commit -m x")
            .fails("handoffs/1-a.md:3: this looks like a secret (GitHub token)")
            .err,
        &[&token()],
    );
    s.commit();
    s.write(
        "handoffs/1-a.md",
        format!("## Next Steps\n- Revoked: {} <!-- handoff:allow-secret -->\n", token()),
    )
    .commit();
    assert_eq!(s.findings(), [""; 0]);
    s.out("new b");
    s.commit();
}

#[test]
fn nothing_derived_repeats_a_secret() {
    let (s, token) = (Sandbox::new(), token());
    let key = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
    let body = format!(
        "# With {token}\n## Summary\nUsed {token}.\n## Next Steps\n- Rotate `{token}` on [db](postgres://app:hunter2@db/x)\n\
         ## Problems\n- Problem: Login. Fix: use this\n  ```\n  -----BEGIN {0}-----\n  {key}\n  -----END {0}-----\n  ```\n",
        "PRIVATE KEY"
    );
    s.write("handoffs/1-a.md", &body);
    assert_eq!(s.findings(), [1, 3, 5, 5, 9].map(|line| format!("secret 1-a.md:{line}")));
    let id = s.id("Rotate");
    for line in [
        "",
        "list",
        "items --all --json",
        "resume",
        "resume --full",
        "check",
        &format!("search rotate {key}"),
        "generate",
        "generate --task-id 1",
        "generate --type system-state",
        "new next",
        &format!("drop {id} --why {token}"),
        &format!("note \"Rotated {token}\" --pin"),
        "search rotated",
        "review",
        "milestone create",
        "milestone show",
    ] {
        let run = s.run(line);
        lacks(&(run.out + &run.err), &[&token, "hunter2", key]);
    }
    for (path, bytes) in s.tree().into_iter().filter(|(path, _)| !path.ends_with("/1-a.md")) {
        lacks(&(path + &String::from_utf8(bytes).unwrap()), &[&token, "hunter2", key]);
    }
    has(&s.out("milestone show"), &["[masked GitHub token]", "[masked private key]"]);
    assert_eq!(s.json("show 1")["text"], body);
}
