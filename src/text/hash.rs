//! Hashes. What these return is stored in users' files, so it must never change.

use sha2::{Digest, Sha256};

/// The first 64 bits of the SHA-256 of `parts` joined by newlines.
pub fn bits(parts: &[&str]) -> u64 {
    let mut hasher = Sha256::new();
    for (n, part) in parts.iter().enumerate() {
        hasher.update(if n == 0 { "" } else { "\n" });
        hasher.update(part);
    }
    hasher.finalize().iter().take(8).fold(0, |all, &byte| all << 8 | u64::from(byte))
}

/// A fingerprint of `text` that survives git's conversion of line ends.
pub fn of_text(text: &str) -> String {
    format!("h{:016x}", bits(&[&text.replace("\r\n", "\n")]))
}
