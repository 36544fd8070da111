//! Finds what a document says twice. Phase summaries list a decision in the front-matter, and give
//! it again at length under a heading.

use super::{marks, piece::Piece};
use crate::text;

/// The words of an item.
pub struct Said {
    head: String,
    all: String,
}

impl Said {
    pub fn new(piece: &Piece) -> Self {
        Self { head: text::words(&piece.head.text()), all: text::words(&piece.text()) }
    }

    /// Whether `entry` has this item's opening as its label, or three in four of its longer words
    /// stand in this item.
    pub fn repeats(&self, entry: &str) -> bool {
        let words = text::words(entry);
        let telling = || words.split(' ').filter(|word| word.len() > 3);
        let shared = telling().filter(|word| self.all.split(' ').any(|own| own == *word)).count();
        marks::label(entry).is_some_and(|(label, _)| text::words(label) == self.head)
            || (shared >= 4 && shared * 4 >= telling().count() * 3)
    }
}
