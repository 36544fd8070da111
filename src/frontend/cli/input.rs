//! Input from the user: option values, variables, stdin and the editor.

use crate::model::{Code, Doing, Result};
use crate::workspace::{Context, Origin, Workspace, read_text};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Lets tests pin the clock, and with it new ids: `HANDOFF_NOW=2026-03-04T10:15:00Z`. Release builds
/// have no such switch.
fn pinned_time() -> Option<jiff::Timestamp> {
    std::env::var("HANDOFF_NOW").ok().filter(|_| cfg!(debug_assertions))?.parse().ok()
}

pub fn context(dir: Option<PathBuf>, dry_run: bool) -> Result<Context> {
    let cwd = std::env::current_dir().doing("find", Path::new("the current folder"))?;
    let home = variable("HOME").or(variable("USERPROFILE"));
    let state_home = variable("XDG_STATE_HOME")
        .filter(|path| path.is_absolute())
        .or(variable("LOCALAPPDATA"))
        .or(home.as_ref().map(|home| home.join(".local/state")));
    let origin = Origin {
        cwd,
        dir: dir.or(variable("HANDOFF_DIR")),
        home,
        dry_run,
        state_home: state_home.unwrap_or_else(std::env::temp_dir),
    };
    Ok(Context {
        origin,
        clock: || pinned_time().unwrap_or_else(jiff::Timestamp::now),
        seed: || {
            pinned_time().map_or_else(
                || RandomState::new().hash_one(std::process::id()),
                |time| time.as_millisecond() as u64,
            )
        },
        progress: super::progress::show,
        program: std::env::current_exe().ok(),
        session: ["CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID"]
            .iter()
            .find_map(|name| std::env::var(name).ok()),
        search_path: std::env::split_paths(&variable("PATH").unwrap_or_default()).collect(),
    })
}

/// The text of a file that a flag names; `-` is stdin.
pub fn text(ws: &Workspace, path: &Path) -> Result<String> {
    if path == Path::new("-") { stdin() } else { read_text(ws.open_typed(path)?, path) }
}

fn stdin() -> Result<String> {
    read_text(std::io::stdin(), Path::new("the input"))
}

/// The JSON value that was piped in, as soon as it is whole: some agents keep the pipe open. Nothing
/// on a terminal, where a hook must not wait.
pub fn piped_json() -> String {
    if std::io::stdin().is_terminal() {
        return String::new();
    }
    let input = BufReader::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .build(std::io::stdin().take(64 << 20)),
    );
    let first = serde_json::Deserializer::from_reader(input)
        .into_iter::<Box<serde_json::value::RawValue>>()
        .next();
    first.map_or(String::new(), |value| {
        value.map_or_else(|error| error.to_string(), |value| value.get().to_owned())
    })
}

/// A file of any size that a flag names, with a name for it; `-` is stdin.
pub fn stream(ws: &Workspace, path: &Path) -> Result<(String, Box<dyn BufRead>)> {
    let (name, input): (_, Box<dyn Read>) = match path == Path::new("-") {
        true => ("piped activity".to_owned(), Box::new(std::io::stdin())),
        false => (path.display().to_string(), Box::new(ws.open_typed(path)?)),
    };
    // Windows PowerShell pipes and saves in UTF-16.
    Ok((name, Box::new(BufReader::new(encoding_rs_io::DecodeReaderBytes::new(input)))))
}

pub fn optional_text(ws: &Workspace, path: Option<&Path>) -> Result<Option<String>> {
    path.map(|path| text(ws, path)).transpose()
}

/// The user's editor.
pub struct Editor(String);

impl Editor {
    pub fn find() -> Result<Self> {
        match variable("VISUAL").or(variable("EDITOR")) {
            Some(command) => Ok(Self(command.to_string_lossy().into_owned())),
            None if std::io::stdin().is_terminal() => {
                Ok(Self(if cfg!(windows) { "notepad" } else { "vi" }.to_owned()))
            }
            None => Code::Invalid.hinted(
                "--edit needs a terminal, or an editor in VISUAL or EDITOR",
                "without it, `new` prints the path to edit",
            ),
        }
    }

    pub fn open(&self, file: &str) -> Result<()> {
        crate::io::editor::open(&self.0, file, std::io::stdin().is_terminal())
    }
}

/// Accepts the names of one of the model's enums, and lists them in help.
pub fn one_of<T: FromStr<Err = String> + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}
