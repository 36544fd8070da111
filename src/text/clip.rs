//! Shortens text without leaving half a thought.

use super::is_cjk;

/// Length in Latin characters' worth of reading: a CJK character says about as much as three.
pub fn weight(text: &str) -> usize {
    text.chars().map(char_weight).sum()
}

fn char_weight(c: char) -> usize {
    if is_cjk(c) { 3 } else { 1 }
}

/// Cuts `text` at the last sentence end within `most` (see [`weight`]) and marks the cut.
///
/// A first sentence may run to twice that; a longer one is cut at a clause, or else a word.
pub fn at_sentence(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let (mut sentence, mut clause, mut word) = (None, None, None);
    let (mut used, mut in_code, mut depth) = (0, false, 0usize);
    for (at, c) in text.char_indices() {
        used += char_weight(c);
        if (used > most && sentence.is_some()) || used > most * 2 {
            let end = sentence.or(clause).or(word).unwrap_or(at);
            let kept = text[..end].trim_end_matches([' ', ';', '；', ',', '，', '、', ':', '：']);
            let close = if kept.matches('`').count() % 2 == 1 { "`" } else { "" };
            return format!("{kept}{close} …");
        }
        let end = at + c.len_utf8();
        let spaced = text[end..].starts_with(' ');
        // A very short opening is a label, which says nothing alone.
        let enough = used >= (most / 3).min(40);
        match c {
            '`' => in_code = !in_code,
            _ if in_code => {}
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            ' ' => word = Some(at),
            _ if depth > 0 || !enough => {}
            '。' | '！' | '？' | '；' => sentence = Some(end),
            '.' | '!' | '?' | ';' if spaced && !is_abbreviation(&text[..at]) => {
                sentence = Some(end)
            }
            '，' | '、' => clause = Some(end),
            ',' if spaced => clause = Some(end),
            _ => {}
        }
    }
    text.to_owned()
}

fn is_abbreviation(before: &str) -> bool {
    let word = before.rsplit([' ', '(']).next().unwrap_or_default();
    matches!(word, "e.g" | "i.e" | "vs" | "cf" | "approx" | "z.B" | "bzw" | "ca" | "inkl" | "incl")
}

/// At most `most` characters, the mark of the cut included, ending at a sentence where one fits.
pub fn at_most(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let by_sentence = at_sentence(text, most.saturating_sub(3));
    if by_sentence.chars().count() <= most {
        return by_sentence;
    }
    let head: String = text.chars().take(most.saturating_sub(1)).collect();
    let whole_words =
        head.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() * 2 > head.len());
    format!("{}…", whole_words.unwrap_or(&head))
}

/// Appends `next` as a new sentence or clause, whichever the end of `text` calls for.
pub fn append(text: &mut String, next: &str, separator: &str) {
    if next.is_empty() {
        return;
    }
    if text.ends_with(['.', '!', '?', ':', ';', ',', '…']) {
        text.push(' ');
    } else if !text.is_empty() && !text.ends_with(['。', '！', '？', '：', '；', '，']) {
        text.push_str(separator);
    }
    text.push_str(next);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_at_a_sentence_but_not_in_code_or_after_an_abbreviation() {
        let text = "Use a cache, e.g. `a. b` here. The second sentence is rather long and goes on.";
        assert_eq!(at_sentence(text, 40), "Use a cache, e.g. `a. b` here. …");
        assert_eq!(
            at_sentence("第一句话在这里结束。第二句话很长很长很长很长。", 36),
            "第一句话在这里结束。 …"
        );
    }

    #[test]
    fn a_hard_limit_counts_characters() {
        assert_eq!(at_most(&"🎉".repeat(50), 10).chars().count(), 10);
    }
}
