//! Pure helpers for text: measuring, cutting, hashing, masking and naming.

pub mod answers;
pub mod clean;
pub mod clip;
pub mod dates;
pub mod encoding;
pub mod hash;
pub mod json;
pub mod mentions;
pub mod paths;
pub mod phrases;
pub mod rank;
pub mod secrets;
pub mod signs;
pub mod similar;
pub mod slug;
pub mod terms;
pub mod tokens;

/// Whether `c` is from a script that is written without spaces, or is as dense as one.
pub fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0x20000..=0x2FA1F)
}

/// `text` with each letter and its accents as one character, as most keyboards type them.
pub fn composed(text: &str) -> std::borrow::Cow<'_, str> {
    use unicode_normalization::{UnicodeNormalization, is_nfc};
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// `1 step`, `2 steps`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The first `most` of `names`, then how many more there are.
pub fn some_of<S: AsRef<str>>(names: &[S], most: usize) -> String {
    let shown: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(most) {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// The 1-based line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u32 + 1
}

/// Each line with its ending, and the offset where it starts.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some((*at - line.len(), line))
    })
}

/// The line ending that `text` uses.
pub fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Lower-case words with single spaces between them. Apostrophes join: `didn't` is `didnt`.
pub fn words(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_ascii_alphanumeric() {
            out.push(c.to_ascii_lowercase());
        } else if !c.is_ascii() && c.is_alphanumeric() && c != 'ℹ' {
            out.extend(c.to_lowercase());
        } else if !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
    }
    out.truncate(out.trim_end().len());
    out
}

/// Whether `words` (see [`words`]) holds one of `phrases`: as whole words, or anywhere for CJK.
pub fn mentions(words: &str, phrases: &str) -> bool {
    let ascii = words.is_ascii();
    phrases.split('|').filter(|phrase| !ascii || phrase.is_ascii()).any(|phrase| {
        let edge = |c: Option<char>| c.is_none_or(|c| c == ' ' || is_cjk(c));
        words.contains(phrase)
            && (phrase.starts_with(is_cjk)
                || words.match_indices(phrase).any(|(at, _)| {
                    edge(words[..at].chars().next_back())
                        && edge(words[at + phrase.len()..].chars().next())
                }))
    })
}

/// Whether `words` opens with one of `phrases`.
pub fn opens_with(words: &str, phrases: &str) -> bool {
    let ends_word =
        |rest: &str| rest.is_empty() || rest.starts_with(' ') || words.starts_with(is_cjk);
    let opens =
        |phrase: &[u8]| words.as_bytes().starts_with(phrase) && ends_word(&words[phrase.len()..]);
    phrases.as_bytes().split(|byte| *byte == b'|').any(opens)
}

/// Whether `words` is exactly one of `phrases`.
pub fn is_one_of(words: &str, phrases: &str) -> bool {
    phrases.as_bytes().split(|byte| *byte == b'|').any(|phrase| phrase == words.as_bytes())
}

/// An exact amount such as `0.42` or `$0.42`.
pub fn money(text: &str) -> Result<rust_decimal::Decimal, &'static str> {
    let amount = rust_decimal::Decimal::from_str_exact(text.trim().trim_start_matches('$')).ok();
    amount
        .filter(|amount| {
            amount.is_sign_positive()
                && amount.scale() <= 12
                && *amount < 1_000_000_000_000u64.into()
        })
        .ok_or("give an amount in dollars, such as 0.42")
}
