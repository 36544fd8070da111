//! A list of phrases to look for in the words of a text (see [`super::words`]).

use super::is_cjk;
use aho_corasick::{AhoCorasick, AhoCorasickKind, Match};

pub struct Phrases(Option<AhoCorasick>);

impl Phrases {
    /// `list` has `|` between its phrases.
    pub fn new(list: &str) -> Self {
        Self::of(list.split('|'))
    }

    pub fn of<'a>(phrases: impl Iterator<Item = &'a str>) -> Self {
        // The default kind takes longer to build than most commands take to run.
        Self(AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(phrases).ok())
    }

    /// The matches that are whole words; in CJK, any match.
    fn find<'a>(&'a self, words: &'a str) -> impl Iterator<Item = Match> {
        let is_edge = |c: Option<char>| c.is_none_or(|c| c == ' ' || is_cjk(c));
        self.0.iter().flat_map(move |list| list.find_overlapping_iter(words)).filter(move |found| {
            words[found.range()].starts_with(is_cjk)
                || (is_edge(words[..found.start()].chars().next_back())
                    && is_edge(words[found.end()..].chars().next()))
        })
    }

    /// Whether one of them opens `words`.
    pub fn open(&self, words: &str) -> bool {
        self.find(words).any(|found| found.start() == 0)
    }

    pub fn are_in(&self, words: &str) -> bool {
        self.find(words).next().is_some()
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
