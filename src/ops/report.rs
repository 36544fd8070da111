//! What operations give back.

use serde::Serialize;

/// The result of an operation. Its fields are the `--json` output.
pub trait Report: Serialize {
    /// The result, for a reader.
    fn text(&self) -> String;

    /// Whether the text is a file, or names one, exactly.
    fn is_verbatim(&self) -> bool {
        false
    }

    /// The text as it is given out: what files say cannot pass for an agent's own framing.
    fn printed(&self) -> String {
        if self.is_verbatim() { self.text() } else { crate::text::clean::defused(&self.text()) }
    }

    /// Advice that is not part of the result, and so goes to stderr.
    fn advice(&self) -> String {
        String::new()
    }

    fn exit_code(&self) -> u8 {
        0
    }
}
