//! Turns bytes into text and back, so that an edit keeps a file's encoding.

use encoding_rs::WINDOWS_1252;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
    Windows1252,
}

/// A file's text, with its line ends as they were.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub text: String,
    encoding: Encoding,
    bom: bool,
}

/// Never fails: bytes that fit no encoding become replacement characters.
pub fn decode(bytes: &[u8]) -> Decoded {
    let zeros = |first: usize| {
        bytes.iter().skip(first).step_by(2).take(64).filter(|&&byte| byte == 0).count() * 4
            > bytes.len().min(128)
    };
    let (encoding, bom_length) = match bytes {
        [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
        [0xFF, 0xFE, ..] => (Encoding::Utf16 { big_endian: false }, 2),
        [0xFE, 0xFF, ..] => (Encoding::Utf16 { big_endian: true }, 2),
        _ if zeros(0) != zeros(1) => (Encoding::Utf16 { big_endian: zeros(0) }, 0),
        _ if is_mostly_utf8(bytes) => (Encoding::Utf8, 0),
        _ => (Encoding::Windows1252, 0),
    };
    let body = &bytes[bom_length..];
    let codec = match encoding {
        Encoding::Utf8 => encoding_rs::UTF_8,
        Encoding::Utf16 { big_endian: true } => encoding_rs::UTF_16BE,
        Encoding::Utf16 { big_endian: false } => encoding_rs::UTF_16LE,
        Encoding::Windows1252 => WINDOWS_1252,
    };
    Decoded {
        text: codec.decode_without_bom_handling(body).0.into_owned(),
        encoding,
        bom: bom_length > 0,
    }
}

/// One damaged byte should not turn a UTF-8 file into nonsense.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if std::str::from_utf8(bytes).is_ok() {
        return true;
    }
    let good: usize = bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count())
        .sum();
    good >= bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count()
}

/// The text of a file with `\n` for every line end.
pub fn text_of(bytes: &[u8]) -> String {
    let text = decode(bytes).text;
    let text =
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    repair_mojibake(&text).unwrap_or(text)
}

/// Undoes UTF-8 that was once read as Windows-1252 and saved again.
fn repair_mojibake(text: &str) -> Option<String> {
    if !text.contains('Ã') {
        return None;
    }
    let (bytes, _, lossy) = WINDOWS_1252.encode(text);
    String::from_utf8(bytes.into_owned()).ok().filter(|_| !lossy)
}

impl Decoded {
    /// `text` in this file's encoding; `None` if the encoding cannot hold it.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text: Cow<str> = if self.bom { format!("\u{FEFF}{text}").into() } else { text.into() };
        match self.encoding {
            Encoding::Utf8 => Some(text.into_owned().into_bytes()),
            Encoding::Utf16 { big_endian } => Some(
                text.encode_utf16()
                    .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                    .collect(),
            ),
            Encoding::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(&text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

/// Applies `change` to a file's text. `None` if that would alter any other byte.
pub fn edit(bytes: &[u8], change: impl FnOnce(&str) -> String) -> Option<Vec<u8>> {
    let decoded = decode(bytes);
    decoded.encode(&decoded.text).filter(|again| again == bytes)?;
    decoded.encode(&change(&decoded.text))
}
