//! Turns bytes into text and back, so that an edit keeps a file's encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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

/// Whether `text` may have come from bytes that were wrongly read as Windows-1252.
pub fn may_be_misread(text: &str) -> bool {
    !text.is_ascii() && !WINDOWS_1252.encode(text).2
}

/// What `text` looks like when it is saved in each legacy encoding that can hold it, and then read
/// as Windows-1252.
pub fn misreadings(text: &str) -> impl Iterator<Item = String> {
    const LABELS: &str = "shift_jis euc-jp euc-kr gbk big5 koi8-u ibm866 windows-874 windows-1250 \
        windows-1251 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 \
        iso-8859-2 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-13";
    LABELS.split(' ').filter_map(|label| {
        let (bytes, _, lossy) = Encoding::for_label(label.as_bytes())?.encode(text);
        (!lossy).then(|| WINDOWS_1252.decode_without_bom_handling(&bytes).0.into_owned())
    })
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
