//! File names made from titles.

/// Leaves room for a number, an extension and deep folders within every system's limits.
const MOST_BYTES: usize = 72;

/// Letters and digits of any script, joined by hyphens; `fallback` when there are none.
pub fn slug(title: &str, fallback: &str) -> String {
    let mut out = String::new();
    let mut cut = false;
    for c in title.chars().filter(|c| !matches!(c, '\'' | '’')).flat_map(char::to_lowercase) {
        // Combining marks are part of their letter.
        let mark =
            matches!(c as u32, 0x300..=0x36F | 0x900..=0xE4E | 0x3099..=0x309A) && !out.is_empty();
        if out.len() + c.len_utf8() > MOST_BYTES {
            cut = true;
            break;
        } else if c.is_alphanumeric() || mark {
            out.push(c);
        } else if !out.is_empty() && !out.ends_with('-') {
            out.push('-');
        }
    }
    if let Some(last_word) = out.rfind('-').filter(|&at| cut && at > MOST_BYTES / 2) {
        out.truncate(last_word);
    }
    match out.trim_end_matches('-') {
        "" => fallback.to_owned(),
        slug => slug.to_owned(),
    }
}
