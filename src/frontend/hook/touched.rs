//! The files that a call of a tool has read or edited.

use crate::io::store::files;
use serde_json::Value;
use std::path::{Path, PathBuf};

const PATH_KEYS: [&str; 6] =
    ["file_path", "notebook_path", "filePath", "absolute_path", "path", "target_file"];
const COMMAND_KEYS: [&str; 6] = ["command", "cmd", "commands", "patch", "patchText", "input"];
const PATCH_LINES: [&str; 3] = ["*** Update File: ", "*** Add File: ", "*** Delete File: "];
const MOST_WORDS: usize = 200;

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        other => Vec::from_iter(other.as_str()),
    }
}

/// The files that a patch changes; for a shell command, each word that is a file.
fn in_command(command: &str, folder: &Path) -> Vec<PathBuf> {
    let patched = |line: &str| {
        PATCH_LINES.iter().find_map(|start| Some(folder.join(line.strip_prefix(start)?.trim())))
    };
    if command.contains("*** Begin Patch") {
        return command.lines().filter_map(patched).collect();
    }
    let quoted = ['\'', '"'].into_iter().flat_map(|mark| command.split(mark).skip(1).step_by(2));
    let bare = command.split(|c: char| c.is_whitespace() || "'\"`;|&<>()=".contains(c));
    let words = quoted.chain(bare).filter(|word| word.contains(['.', '/'])).take(MOST_WORDS);
    words.map(|word| folder.join(word)).filter(|path| files::is_regular(path)).collect()
}

/// `input` is the tool's arguments, and `folder` the agent's.
pub fn files(input: &Value, folder: &Path) -> Vec<PathBuf> {
    let folder = &input["workdir"].as_str().map_or(folder.to_owned(), |own| folder.join(own));
    let named =
        PATH_KEYS.iter().filter_map(|key| input[key].as_str()).map(|path| folder.join(path));
    let listed =
        input["files"].as_array().into_iter().flatten().flat_map(|file| files(file, folder));
    let commands = COMMAND_KEYS.iter().flat_map(|key| strings(&input[key]));
    let in_commands =
        commands.chain(input.as_str()).flat_map(|command| in_command(command, folder));
    named.chain(listed).chain(in_commands).filter(|path| !files::is_folder(path)).collect()
}
