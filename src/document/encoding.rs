//! Turns bytes into text and back, so that an edit keeps a file's encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A file's text, with its line ends as they were.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub text: String,
    encoding: &'static Encoding,
    bom: bool,
}

/// Never fails: bytes that fit no encoding become replacement characters.
pub fn decode(bytes: &[u8]) -> Decoded {
    // The detector would say the same of valid UTF-8, at many times the cost.
    let guess = str::from_utf8(bytes).map_or_else(
        |_| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Allow)
        },
        |_| UTF_8,
    );
    let (text, encoding, _) = guess.decode(bytes);
    Decoded { text: text.into_owned(), encoding, bom: Encoding::for_bom(bytes).is_some() }
}

/// The text of a file with `\n` for every line end.
pub fn text_of(bytes: &[u8]) -> String {
    let text = decode(bytes).text;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

impl Decoded {
    /// `text` in this file's encoding; `None` if the encoding cannot hold it.
    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text = if self.bom { format!("\u{FEFF}{text}") } else { text.to_owned() };
        // The library reads UTF-16, but does not write it.
        if self.encoding == UTF_16BE || self.encoding == UTF_16LE {
            let bytes = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            return Some(text.encode_utf16().flat_map(bytes).collect());
        }
        let (bytes, _, lossy) = self.encoding.encode(&text);
        (!lossy).then(|| bytes.into_owned())
    }
}

/// Applies `change` to a file's text. `None` if that would alter any other byte.
pub fn edit(bytes: &[u8], change: impl FnOnce(&str) -> String) -> Option<Vec<u8>> {
    let decoded = decode(bytes);
    decoded.encode(&decoded.text).filter(|again| again == bytes)?;
    decoded.encode(&change(&decoded.text))
}
