//! Hashes and ids. What these return is stored in users' files, so it must never change.

use sha2::{Digest, Sha256};

const BASE32: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";

/// The first 64 bits of the SHA-256 of `parts` joined by newlines.
pub fn bits(parts: &[&str]) -> u64 {
    let mut hasher = Sha256::new();
    for (n, part) in parts.iter().enumerate() {
        hasher.update(if n == 0 { "" } else { "\n" });
        hasher.update(part);
    }
    hasher.finalize().iter().take(8).fold(0, |all, &byte| all << 8 | u64::from(byte))
}

/// The top 40 bits as 8 characters of lower-case RFC 4648 base32.
pub fn base32(bits: u64) -> [u8; 8] {
    std::array::from_fn(|n| BASE32[(bits >> (59 - 5 * n) & 31) as usize])
}

/// An id for a document. A letter comes first so that it never reads as a number.
pub fn document_id(bits: u64) -> String {
    let mut id = base32(bits);
    id[0] = BASE32[(bits >> 59) as usize % 26];
    id.iter().map(|&byte| char::from(byte)).collect()
}

/// A fingerprint of `text` that survives git's conversion of line ends.
pub fn of_text(text: &str) -> String {
    format!("h{:016x}", bits(&[&text.replace("\r\n", "\n")]))
}
