//! Splits text into the terms that ranking compares: word stems, the parts of paths and
//! identifiers, and pairs of CJK characters.

use super::is_cjk;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// Words that say nothing of a topic.
const COMMON: &str = "a an and are as at be been but by can could did do does for from had has have how i if in into is it its me my no not of on or our should so than \
    that the their them then there these they this to us was we were what when where which who why will with would you your about after all also any before \
    der die das und ist ein eine mit von für den dem des zu im auf wie wird werden wurde welche nicht";

/// Chinese particles and pronouns. A pair of characters with one of them straddles two words.
const PARTICLES: &str = "的了把是在我你他她它们这那和与就也都吗呢吧啊么一个些给让帮再还很";

pub fn is_common(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| COMMON.split_whitespace().collect());
    WORDS.contains(word) || word.contains(|c| is_cjk(c) && PARTICLES.contains(c))
}

/// The English stem of a lower-case word; other words are left as they are.
pub fn stem(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Stemmer::create(Algorithm::English).stem(word).into_owned()
    } else {
        word.to_owned()
    }
}

#[inline]
pub fn is_letter(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() } else { c.is_alphanumeric() && !is_cjk(c) }
}

/// Whether a word ends between two characters: at anything but a letter, or at a camel's hump.
#[inline]
pub fn is_break(before: char, after: char) -> bool {
    !is_letter(before) || !is_letter(after) || (!before.is_uppercase() && after.is_uppercase())
}

/// The lower-case words of `text`, then for CJK its overlapping pairs of characters.
pub fn split(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let words = chars.chunk_by(|a, b| !is_break(*a, *b)).filter(|word| is_letter(word[0]));
    let runs = chars.split(|c| !is_cjk(*c)).filter(|run| !run.is_empty());
    let pairs = runs.flat_map(|run| run.windows(run.len().min(2)));
    let lower = |word: &[char]| match word.iter().all(char::is_ascii) {
        true => word.iter().map(char::to_ascii_lowercase).collect(),
        false => word.iter().flat_map(|c| c.to_lowercase()).collect(),
    };
    words.chain(pairs).map(lower).collect()
}

/// Paths and identifiers as wholes, in lower case: `src/limit.rs`, `max_retries`, `RateLimiter`.
pub fn compounds(text: &str) -> impl Iterator<Item = String> {
    let tokens = text
        .split(|c: char| !is_letter(c) && !matches!(c, '_' | '.' | '/' | '-'))
        .map(|token| token.trim_matches(['.', '-', '/']));
    tokens
        .filter(|token| {
            token.contains(char::is_alphabetic)
                && token.chars().zip(token.chars().skip(1)).any(|(a, b)| is_break(a, b))
        })
        .map(str::to_lowercase)
}

/// A term in an index, which so holds no text.
pub type Key = u64;

/// The key of a word or a compound in lower case.
pub fn key(term: &str) -> Key {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, stem(term))
}

/// Every term by which a query may find `text`, as often as it stands there. A path counts whole
/// and by each of its tails, and a CJK character also alone.
pub fn all(text: &str) -> Vec<String> {
    let text = &*super::composed(text);
    let mut found = split(text);
    for whole in compounds(text) {
        found.extend(
            whole
                .match_indices(['/', '.'])
                .map(|(at, _)| whole[at + 1..].to_owned())
                .filter(|tail| tail.contains(['/', '.', '_', '-'])),
        );
        found.push(whole);
    }
    found.extend(text.chars().filter(|c| is_cjk(*c)).map(String::from));
    found
}
