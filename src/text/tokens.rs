//! Estimates tokens. A real tokenizer would cost more at start-up than any command takes.

use super::is_cjk;

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Letters,
    Digits,
    Punctuation,
    Newlines,
    Spaces,
    Cjk,
    TwoByte,
    Other,
}

fn run_of(c: char) -> Run {
    match c {
        'a'..='z' | 'A'..='Z' => Run::Letters,
        '0'..='9' => Run::Digits,
        '\n' | '\r' => Run::Newlines,
        ' ' | '\t' => Run::Spaces,
        _ if c.is_ascii() => Run::Punctuation,
        _ if is_cjk(c) => Run::Cjk,
        _ if c.len_utf8() == 2 => Run::TwoByte,
        _ => Run::Other,
    }
}

/// Hundredths of a token for a run of `n` like characters.
fn hundredths(run: Run, n: usize) -> usize {
    match run {
        Run::Letters => 100 * n.div_ceil(10),
        Run::Digits => 100 * n.div_ceil(3),
        Run::Punctuation => 70 * n.div_ceil(3),
        Run::Newlines => 70,
        Run::Spaces => 100 * usize::from(n > 1),
        Run::Cjk => 75 * n,
        Run::TwoByte => 30 * n,
        Run::Other => 100 * n,
    }
}

/// A cautious count: the estimate plus 15%, and never fewer than one token for four characters.
///
/// The counts of whole lines add up to at least the count of the lines joined.
pub fn estimate(text: &str) -> usize {
    let (mut total, mut chars, mut run, mut length) = (0, 0usize, Run::Spaces, 0);
    for c in text.chars() {
        let next = run_of(c);
        if next != run {
            total += hundredths(run, length);
            (run, length) = (next, 0);
        }
        length += 1;
        chars += 1;
    }
    ((total + hundredths(run, length)) * 115).div_ceil(10_000).max(chars.div_ceil(4))
}

#[cfg(test)]
mod tests {
    use super::estimate;

    #[test]
    fn dense_scripts_cost_more_and_long_words_hit_the_floor() {
        assert_eq!(estimate(&"語".repeat(100)), 87);
        assert_eq!(estimate(&"a".repeat(400)), 100);
        assert_eq!(estimate(""), 0);
    }
}
