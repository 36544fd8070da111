//! Opens an address in the user's browser.

use std::path::Path;
use std::process::{Command, Stdio};

/// `chosen` is the program that the user named; otherwise the system picks.
pub fn open(chosen: Option<&Path>, url: &str) {
    let system = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut command = Command::new(chosen.unwrap_or(Path::new(system)));
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Some browsers return only when they are closed.
    std::thread::spawn(move || command.status());
}
