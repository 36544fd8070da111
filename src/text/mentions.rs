//! The commands and the files that a text names.

use crate::text::{self, paths, secrets};

const RUNNERS: &str = "cargo|npm|pnpm|yarn|bun|npx|deno|make|just|go|pytest|python|python3|uv|poetry|tox|ruff|mypy|mvn|gradle|dotnet|\
    bash|sh|swift|xcodebuild|flutter|mix|bundle|rake|composer|cmake|ctest|maturin|docker";
const PURPOSES: &str =
    "test|tests|pytest|ctest|check|build|lint|clippy|fmt|typecheck|verify|develop|ci";
const SOURCE_FILES: &str = "rs|py|ts|tsx|js|jsx|mjs|json|toml|yaml|yml|md|css|scss|sql|go|java|kt|swift|rb|php|c|h|cpp|cs|sh|vue|svelte|html|dart|ex";
const MOST_COMMANDS: usize = 12;
const MOST_FILES: usize = 60;

/// Whether `code` runs a build, a test or a check.
pub fn is_command(code: &str) -> bool {
    let runs = |step: &str| {
        let program = step.split_whitespace().next().unwrap_or_default();
        text::is_one_of(program, RUNNERS) || program.starts_with("./")
    };
    code.contains(' ') && code.split("&&").any(runs) && text::mentions(&text::words(code), PURPOSES)
}

/// The commands in code spans and on lines of their own, each once.
pub fn commands(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    let mut fenced = false;
    for line in text.lines().map(str::trim) {
        fenced ^= line.starts_with("```");
        let whole =
            fenced.then(|| line.trim_start_matches("$ ").split(" #").next().unwrap_or(line).trim());
        for code in whole.into_iter().chain(line.split('`').skip(1).step_by(2)) {
            let fits = code.len() <= 100 && !code.ends_with('\\') && !code.contains('`');
            if fits
                && found.len() < MOST_COMMANDS
                && is_command(code)
                && !found.iter().any(|known| known == code)
            {
                found.push(secrets::mask(code).into_owned());
            }
        }
    }
    found
}

/// The paths of source files in `text`, as written.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let is_file = |token: &&str| {
        paths::file_name(token).rsplit_once('.').is_some_and(|(stem, extension)| {
            !stem.is_empty()
                && token.len() <= 120
                && !token.contains("//")
                && !text::is_one_of(
                    token,
                    "Node.js|Next.js|Vue.js|React.js|Express.js|Three.js|Chart.js",
                )
                && text::is_one_of(extension, SOURCE_FILES)
        })
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.' | '/' | '-'))
        .map(|token| token.trim_end_matches(['.', '-']))
        .filter(|token| token.bytes().any(|byte| byte == b'.'))
        .filter(is_file)
}

/// Like [`paths`], with each file once.
pub fn files(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for path in paths(text) {
        if found.len() < MOST_FILES && !found.iter().any(|known| known == path) {
            found.push(path.to_owned());
        }
    }
    found
}
