//! The text of git hooks.

use super::block::{Fault, HASH};

pub const HOOKS: [&str; 3] = ["pre-commit", "post-commit", "post-merge"];
/// Added to the name of a hook that cannot take our block. It stays beside its helpers.
pub const SET_BEFORE: &str = ".before-handoff";

/// The lines that call us. `fallback` is the program's own path, for clients with a short PATH.
pub fn call(hook: &str, fallback: Option<&str>) -> String {
    let fallback = fallback
        .map_or("true".to_owned(), |path| format!("echo '{}'", path.replace('\'', r"'\''")));
    let (condition, refusal) = match hook {
        // Only a refusal stops the commit; a crash or a missing program does not.
        "pre-commit" => ("", "[ $? -ne 1 ] || exit 1"),
        _ => (
            r#" && [ ! -d "${GIT_DIR:-.git}/rebase-merge" ] && [ ! -d "${GIT_DIR:-.git}/rebase-apply" ]"#,
            "true",
        ),
    };
    format!(
        "handoff_program=$(command -v handoff || {fallback})\nif [ -x \"$handoff_program\" ]{condition}; then\n  \"$handoff_program\" hook git {hook} </dev/null || {refusal}\nfi"
    )
}

/// The program's path that [`call`] wrote into `script`.
pub fn fallback_in(script: &str) -> Option<String> {
    let line = script
        .lines()
        .find_map(|line| line.strip_prefix("handoff_program=$(command -v handoff || echo '"))?;
    Some(line.strip_suffix("')")?.replace(r"'\''", "'"))
}

/// A hook of our own, less its block. It ends by running the hook that it displaced, if any.
pub fn wrapper(hook: &str) -> String {
    format!(
        "#!/bin/sh\nearlier=\"$(dirname \"$0\")/{hook}{SET_BEFORE}\"\nif [ -x \"$earlier\" ]; then exec \"$earlier\" \"$@\"; fi\n"
    )
}

/// Whether our lines can go into this hook as they are.
pub fn is_shell(script: &str) -> bool {
    let interpreter = script.lines().next().and_then(|line| line.strip_prefix("#!"));
    script.contains('\n')
        && interpreter.is_some_and(|line| {
            line.split([' ', '/'])
                .any(|word| matches!(word, "sh" | "bash" | "dash" | "zsh" | "ksh"))
        })
}

/// `script` with `call` at its top, where no `exit` or `exec` can skip it.
pub fn put(script: &str, call: &str) -> Result<String, Fault> {
    if HASH.find(script)?.is_some() {
        return HASH.put(Some(script), call);
    }
    let (shebang, rest) = script
        .split_at(script.find('\n').filter(|_| script.starts_with("#!")).map_or(0, |end| end + 1));
    Ok(format!("{shebang}{}\n{rest}", HASH.wrap(call)))
}

pub const LEFTHOOK: &str = "lefthook manages this repository's hooks. Add to its settings:

pre-commit:
  commands:
    handoff:
      run: handoff hook git pre-commit
post-commit:
  commands:
    handoff:
      run: handoff hook git post-commit
post-merge:
  commands:
    handoff:
      run: handoff hook git post-merge
";

/// What to add to `.pre-commit-config.yaml` for a hook that pre-commit manages.
pub fn for_pre_commit(hook: &str) -> String {
    format!(
        "pre-commit manages the {hook} hook. Add under `repos:` in .pre-commit-config.yaml:

  - repo: local
    hooks:
      - id: handoff-{hook}
        name: handoff
        entry: handoff hook git {hook}
        language: system
        pass_filenames: false
        always_run: true
        stages: [{hook}]
"
    )
}
