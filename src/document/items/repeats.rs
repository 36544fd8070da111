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
}

/// Whether `entry` has an item's opening as its label, or three in four of its longer words stand
/// in that item.
pub fn repeats(entry: &str, said: &[Said]) -> bool {
    let label = marks::label(entry).map(|(label, _)| text::words(label));
    let words = text::words(entry);
    let telling: Vec<&str> = words.split(' ').filter(|word| word.len() > 3).collect();
    said.iter().any(|item| {
        let shared =
            telling.iter().filter(|word| item.all.split(' ').any(|own| own == **word)).count();
        label.as_ref() == Some(&item.head) || (shared >= 4 && shared * 4 >= telling.len() * 3)
    })
}
