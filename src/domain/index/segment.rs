//! The terms of some files, in checksummed blocks, so that a query reads only the few that it needs.

use super::passage::{Passages, Worth};
use crate::model::ItemId;
use crate::text::terms::{self, Key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const BUCKETS: usize = 512;

/// Where a block lies in its segment.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub offset: u64,
    pub length: u32,
    checksum: u32,
}

impl Block {
    pub fn is(&self, bytes: &[u8]) -> bool {
        crc32fast::hash(bytes) == self.checksum
    }
}

/// The blocks of a segment: its terms by their keys, and its files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    buckets: Vec<Block>,
    pub files: Option<Block>,
    /// How many passages it holds.
    pub passages: u32,
}

impl Layout {
    pub fn bucket(&self, key: Key) -> Option<Block> {
        self.buckets.get(key as usize % BUCKETS).copied()
    }
}

/// What is known of a passage without the rest of the store.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Row {
    pub line: u32,
    pub item: Option<ItemId>,
    /// In terms.
    pub length: u8,
    pub worth: Worth,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Indexed {
    pub path: String,
    /// Changes when the file may have; `None` if an edit could go unseen.
    pub version: Option<u64>,
    pub checksum: u32,
    pub rows: Vec<Row>,
}

/// A file, ready to be added.
pub struct Counted {
    file: Indexed,
    /// For each passage, its terms in order, with repeats.
    keys: Vec<Vec<Key>>,
}

impl Counted {
    /// `known` saves stemming a word again.
    pub fn new(
        (path, version): (&str, Option<u64>),
        bytes: &[u8],
        passages: &Passages,
        known: &mut FxHashMap<String, Key>,
    ) -> Self {
        let (mut rows, mut keys) = (Vec::new(), Vec::new());
        for (at, passage) in passages.all.iter().enumerate() {
            let key = |term| *known.entry(term).or_insert_with_key(|term| terms::key(term));
            let mut own: Vec<Key> = passages.terms(at).into_iter().map(key).collect();
            own.sort_unstable();
            rows.push(Row {
                line: passage.lines.start,
                item: passage.item.map(|(id, _)| id),
                length: own.len().min(255) as u8,
                worth: passage.worth,
            });
            keys.push(own);
        }
        let checksum = crc32fast::hash(bytes);
        Self { file: Indexed { path: path.to_owned(), version, checksum, rows }, keys }
    }
}

#[derive(Default)]
pub struct Builder {
    /// For each term: the last passage that holds it, and for each the gap before it and a count.
    postings: FxHashMap<Key, (u32, Vec<u8>)>,
    files: Vec<Indexed>,
    passages: u32,
}

impl Builder {
    pub fn add(&mut self, counted: Counted) {
        for keys in &counted.keys {
            for same in keys.chunk_by(|a, b| a == b) {
                let (last, list) = self.postings.entry(same[0]).or_default();
                let posting = (self.passages - *last, same.len().min(255) as u8);
                list.extend(
                    postcard::to_slice(&posting, &mut [0; 6]).map_or(&[][..], |bytes| bytes),
                );
                *last = self.passages;
            }
            self.passages += 1;
        }
        self.files.push(counted.file);
    }

    pub fn finish(self) -> (Layout, Vec<Indexed>, Vec<u8>) {
        let mut buckets = vec![Vec::new(); if self.files.is_empty() { 0 } else { BUCKETS }];
        for (key, (_, list)) in self.postings {
            buckets[key as usize % BUCKETS].push((key, list));
        }
        let mut bytes = Vec::new();
        let mut put = |block: postcard::Result<Vec<u8>>| {
            let (block, offset) = (block.unwrap_or_default(), bytes.len() as u64);
            bytes.extend(&block);
            Block { offset, length: block.len() as u32, checksum: crc32fast::hash(&block) }
        };
        let buckets = buckets.into_iter().map(|terms| put(postcard::to_stdvec(&terms))).collect();
        let files = Some(put(postcard::to_stdvec(&self.files)));
        (Layout { buckets, files, passages: self.passages }, self.files, bytes)
    }
}

/// The passages that hold `key`, in order and each with a count, from the block of its bucket.
pub fn postings(bucket: &[u8], key: Key) -> impl Iterator<Item = (u32, u8)> {
    let terms: Vec<(Key, &[u8])> = postcard::from_bytes(bucket).unwrap_or_default();
    let mut list = terms.into_iter().find(|(other, _)| *other == key).unwrap_or_default().1;
    let mut passage = 0;
    std::iter::from_fn(move || {
        let ((gap, count), rest) = match list {
            [gap @ ..128, count, rest @ ..] => ((u32::from(*gap), *count), rest),
            _ => postcard::take_from_bytes::<(u32, u8)>(list).ok()?,
        };
        (list, passage) = (rest, passage + gap);
        Some((passage, count))
    })
}
