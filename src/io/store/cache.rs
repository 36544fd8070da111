//! Parsed documents, kept between runs. It is disposable: whatever is wrong with it, the files are
//! parsed again.
//!
//! It is split into shards so that they decode in parallel, and so that one new handoff rewrites
//! only a small part.

use super::{scan::Listed, scan::Stamp, state::StateDir};
use crate::model::{Document, FlawKind};
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

const SHARDS: usize = 64;
/// Below this many files, parsing is faster than writing a cache.
const LEAST_FILES: usize = 4;

pub struct Cache<'a> {
    pub state: &'a StateDir,
    /// Keeps the entries of a partial load apart from those of a whole one.
    pub name: &'static str,
    /// Differs whenever the same bytes might parse differently.
    pub key: u64,
    /// From before the files were listed.
    pub now: Timestamp,
    pub writable: bool,
}

impl Cache<'_> {
    fn file(&self, shard: usize) -> String {
        format!("cache/{}-{shard:02}", self.name)
    }

    /// The key, then a checksum of what follows.
    fn header(&self, body: &[u8]) -> Vec<u8> {
        [&self.key.to_le_bytes()[..], &crc32fast::hash(body).to_le_bytes()].concat()
    }

    fn decode<'b>(&self, bytes: &'b [u8]) -> Option<Vec<(&'b str, Stamp, Document)>> {
        let (header, body) = bytes.split_at_checked(12)?;
        (header == self.header(body)).then(|| postcard::from_bytes(body).ok())?
    }

    fn shard(
        &self,
        shard: usize,
        files: Vec<Listed>,
        parse: &impl Fn(&Listed) -> Document,
    ) -> Vec<(Listed, Document)> {
        let bytes = std::fs::read(self.state.path(&self.file(shard))).unwrap_or_default();
        let mut known: FxHashMap<&str, (Stamp, Document)> = self
            .decode(&bytes)
            .unwrap_or_default()
            .into_iter()
            .map(|(path, stamp, doc)| (path, (stamp, doc)))
            .collect();
        // A failure to read may pass by itself.
        let worth_keeping = |file: &Listed, doc: &Document| {
            file.stamp
                .ok()
                .filter(|stamp| stamp.is_settled(self.now) && !doc.has_flaw(FlawKind::Unreadable))
        };
        let mut learned = false;
        let document = |file: Listed| {
            let cached =
                known.remove(file.path.as_str()).filter(|(stamp, _)| file.stamp == Ok(*stamp));
            let doc = cached.map(|(_, doc)| doc).unwrap_or_else(|| {
                let doc = parse(&file);
                learned |= worth_keeping(&file, &doc).is_some();
                doc
            });
            (file, doc)
        };
        let parsed: Vec<(Listed, Document)> = files.into_iter().map(document).collect();
        if learned && self.writable {
            let entries: Vec<(&str, Stamp, &Document)> = parsed
                .iter()
                .filter_map(|(file, doc)| {
                    Some((file.path.as_str(), worth_keeping(file, doc)?, doc))
                })
                .collect();
            if let Ok(body) = postcard::to_stdvec(&entries) {
                // On a read-only disk every run parses, and the answers are the same.
                drop(
                    self.state.write_bytes(&self.file(shard), &[self.header(&body), body].concat()),
                );
            }
        }
        parsed
    }

    /// `finish` of each file and its document, in no particular order.
    pub fn map<T: Send>(
        &self,
        files: Vec<Listed>,
        parse: impl Fn(&Listed) -> Document + Sync,
        finish: impl Fn(Listed, Document) -> T + Sync,
    ) -> Vec<Vec<T>> {
        if files.len() < LEAST_FILES {
            return vec![
                files
                    .into_par_iter()
                    .map(|file| (parse(&file), file))
                    .map(|(doc, file)| finish(file, doc))
                    .collect(),
            ];
        }
        let count = if files.len() < SHARDS { 2 } else { SHARDS };
        let mut shards = vec![Vec::new(); count];
        files.into_iter().for_each(|file| {
            shards[FxBuildHasher.hash_one(&file.path) as usize % count].push(file)
        });
        shards
            .into_par_iter()
            .enumerate()
            .map(|(n, files)| {
                self.shard(n, files, &parse)
                    .into_iter()
                    .map(|(file, doc)| finish(file, doc))
                    .collect()
            })
            .collect()
    }
}
