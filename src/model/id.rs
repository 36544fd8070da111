//! How ids are made. They are stored in users' files, so nothing here may ever change.

use crate::text::{self, hash, is_one_of};
use serde::{Deserialize, Serialize};

const BASE32: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
/// Closing remarks that an id leaves out. A longer list would change ids.
const FINISHED: &str = "done|complete|completed|finished|fixed|resolved|erledigt|behoben|abgeschlossen|hecho|concluído|已完成|已修复|已解决|已修|完成|完了";

/// The top 40 bits of the hash of `parts`, as 8 characters of lower-case RFC 4648 base32.
fn base32(parts: &[&str]) -> [u8; 8] {
    let bits = hash::bits(parts);
    std::array::from_fn(|n| BASE32[(bits >> (59 - 5 * n) & 31) as usize])
}

/// An id for a file. A letter comes first so that it never reads as a number.
pub fn for_file(parts: &[&str]) -> String {
    let mut id = base32(parts);
    id[0] = BASE32[(hash::bits(parts) >> 59) as usize % 26];
    id.iter().map(|&byte| char::from(byte)).collect()
}

/// Eight base32 characters that name an item wherever its handoff moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId([u8; 8]);

impl ItemId {
    /// `words` come from [`identifying_words`].
    pub fn new(file_id: &str, words: &str) -> Self {
        Self(base32(&[file_id, words]))
    }

    pub fn whole(text: &str) -> Option<Self> {
        text.as_bytes().try_into().ok().map(Self)
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl std::fmt::Display for ItemId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

/// Whether a status, as in a table's cell, says finished.
pub fn says_finished(status: &str) -> bool {
    status.starts_with(['✅', '✔', '✓', '☑'])
        || status == "100%"
        || text::opens_with(&text::words(status), FINISHED)
}

/// A share of progress at the end, as in `Task: 40%`: the text before it, and the share.
pub fn progress(text: &str) -> Option<(&str, u32)> {
    let (before, after) = text.rsplit_once('%')?;
    let task = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let share = before[task.len()..].parse().ok().filter(|share| *share <= 100)?;
    let after = after.trim_start();
    let ends = after.is_empty()
        || after.starts_with(['(', '.', '-', '—', '–', ')'])
        || says_finished(after);
    let task = task.trim_end_matches([' ', '~']).strip_suffix([':', '：', '-', '—', '–', '('])?;
    ends.then_some((task.trim_end(), share))
}

/// The text before a closing remark such as `(done)`, `— FIXED` or `✅`.
pub fn before_finished(text: &str) -> Option<&str> {
    let text = text.trim_end_matches(['.', '。', '\u{FE0F}']);
    if let Some(before) = text.strip_suffix(['✅', '✔', '✓']) {
        return Some(before.trim_end());
    }
    let gaps = [" (", "（", " [", " — ", " – ", " - ", ": ", "：", " ✅ "];
    let mut near_the_end = (text.len().saturating_sub(23)..text.len()).rev();
    let (at, word) = near_the_end.find_map(|at| {
        let rest = text.get(at..).filter(|rest| !rest.starts_with(char::is_alphanumeric))?;
        Some((at, gaps.iter().find_map(|gap| rest.strip_prefix(gap))?))
    })?;
    is_one_of(&text::words(word), FINISHED).then(|| &text[..at])
}

/// What identifies an item's first paragraph: its words in lower case, without link targets (which
/// stand between the two `target` marks), code ticks, asterisks, a closing remark or a share.
pub fn identifying_words(text: &str, target: (char, char)) -> String {
    let text = before_finished(text).unwrap_or(text);
    let text = progress(text).map_or(text, |(task, _)| task);
    let mut parts = text.split(target.0);
    let kept =
        parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once(target.1)?.1)));
    let lower = kept.collect::<String>().replace(['`', '*'], "").to_lowercase();
    text::clean::one_line(&lower)
        .trim_end_matches(['.', '。', ':', '：', ';', '；', ' '])
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_keep_their_golden_values() {
        assert_eq!(for_file(&["", "4-limits", "Limits"]), "t6v2gx7b");
        for (text, id) in [
            ("Add a retry limit", "ig26wvnd"),
            ("Add a  `Retry` limit (done).", "ig26wvnd"),
            ("Parser: 40%", "kkeacha4"),
            ("Read the guide<https://example.com>", "hbijzj2r"),
            ("修复导入。", "woqcsibr"),
        ] {
            assert_eq!(
                ItemId::new("k7f3a9qd", &identifying_words(text, ('<', '>'))).as_str(),
                id,
                "{text}"
            );
        }
    }
}
