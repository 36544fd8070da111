//! Runs the user's editor.

use crate::model::{Code, Result};
use std::process::{Command, Stdio};

/// `editor` may hold arguments and quotes, as it may for git.
pub fn open(editor: &str, file: &str, on_terminal: bool) -> Result<()> {
    let (shell, args) = if cfg!(windows) {
        ("cmd", vec!["/C".to_owned(), editor.to_owned()])
    } else {
        ("sh", vec!["-c".to_owned(), format!("{editor} \"$1\""), "sh".to_owned()])
    };
    let stdin = if on_terminal { Stdio::inherit() } else { Stdio::null() };
    match Command::new(shell).args(args).arg(file).stdin(stdin).status() {
        Ok(status) if status.success() => Ok(()),
        _ => Code::Io
            .hinted(format!("the editor `{editor}` failed"), format!("the handoff is at {file}")),
    }
}
