//! What operations give back.

use serde::Serialize;

/// The result of an operation. Its fields are the `--json` output.
pub trait Report: Serialize {
    /// The result, for a reader.
    fn text(&self) -> String;

    /// Advice that is not part of the result, and so goes to stderr.
    fn advice(&self) -> String {
        String::new()
    }

    fn exit_code(&self) -> u8 {
        0
    }
}
