//! A long list of phrases, indexed by first word so that its length costs nothing per line.

use super::is_cjk;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// Phrases between `|`, in the form that [`super::words`] gives.
pub struct Phrases {
    list: &'static str,
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    spaced: FxHashMap<&'static str, Vec<&'static str>>,
    unspaced: Vec<&'static str>,
}

fn ends_word(c: char) -> bool {
    c == ' ' || is_cjk(c)
}

impl Phrases {
    pub const fn new(list: &'static str) -> Self {
        Self { list, index: OnceLock::new() }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for phrase in self.list.split('|') {
                debug_assert_eq!(phrase, super::words(phrase));
                match phrase.split(ends_word).next().filter(|first| !first.is_empty()) {
                    Some(first) => index.spaced.entry(first).or_default().push(phrase),
                    None => index.unspaced.push(phrase),
                }
            }
            index
        })
    }

    /// Whether a phrase stands at the start of `words`, whose first word is `first`.
    fn spaced_at(&self, first: &str, words: &str) -> bool {
        self.index().spaced.get(first).into_iter().flatten().any(|phrase| {
            words.strip_prefix(phrase).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
        })
    }

    /// Whether one of them opens `words`.
    pub fn open(&self, words: &str) -> bool {
        match words.split(ends_word).next().filter(|first| !first.is_empty()) {
            Some(first) => self.spaced_at(first, words),
            None => self.index().unspaced.iter().any(|phrase| words.starts_with(phrase)),
        }
    }

    /// Whether one of them stands in `words`: as whole words, or anywhere for CJK.
    pub fn are_in(&self, words: &str) -> bool {
        let mut start = 0;
        let spaced = words.match_indices(ends_word).chain([(words.len(), "")]).any(|(end, gap)| {
            let at = std::mem::replace(&mut start, end + gap.len());
            at < end && self.spaced_at(&words[at..end], &words[at..])
        });
        spaced
            || (!words.is_ascii()
                && self.index().unspaced.iter().any(|phrase| words.contains(phrase)))
    }

    /// Whether `words` is exactly one of them.
    pub fn include(&self, words: &str) -> bool {
        super::is_one_of(words, self.list)
    }

    /// Whether `word` is the first of one of them.
    pub fn may_open(&self, word: &str) -> bool {
        self.index().spaced.contains_key(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words_in_any_script() {
        let phrases = Phrases::new("not yet|todo|尚未");
        for words in ["not yet", "it is not yet done", "还有todo项", "功能尚未完成"] {
            assert!(phrases.are_in(words), "{words}");
        }
        for words in ["", "not", "cannot yet", "not yeti", "todos"] {
            assert!(!phrases.are_in(words), "{words}");
        }
        assert!(phrases.open("尚未完成") && phrases.open("todo later") && !phrases.open("a todo"));
    }
}
