//! Estimates how much of a context is about the current task, from shared words and paths alone.

use crate::text::{terms, tokens};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, collections::VecDeque, hash::BuildHasher, sync::LazyLock};

/// Without a stated task, this many of the latest exchanges are the task.
const LATEST: usize = 2;
/// The cosine with the task at which an exchange is most relevant.
const CLOSE: f64 = 0.2;
/// The cosine with all that is relevant so far at which it is moderately so.
const NEAR: f64 = 0.095;
/// "Yes, go on" has no topic of its own, and continues the exchange before it.
const LEAST_TERMS: usize = 4;
const MOST_TERMS: usize = 300;
const MOST_EXCHANGES: usize = 200;
/// Of a long output only the start is read, but all of it is weighed.
const MOST_BYTES_READ: usize = 2000;

/// Words of any coding session, which would make every two exchanges look alike.
const TRADE: &str = "add change check code command complete content create current data default done error file find fix function get good help here implement just \
    let like line list look make more need new next now okay one only other output pass path please read remove result return run see set src still step success sure \
    test thank try type update use user value want work write yes true false null const var def import export class self pub string int home tmp com http https \
    keep must each both same first last without under while because already exist between via per through";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Topic {
    /// Hashed, so that local state holds no text of the session.
    terms: BTreeMap<u32, u16>,
    tokens: usize,
}

impl Topic {
    fn add(&mut self, text: &str) {
        static EMPTY: LazyLock<FxHashSet<String>> =
            LazyLock::new(|| TRADE.split_whitespace().map(terms::stem).collect());
        let read = &text[..text.floor_char_boundary(MOST_BYTES_READ)];
        self.tokens += tokens::estimate(read) * text.len() / read.len().max(1);
        if self.terms.len() >= MOST_TERMS {
            return;
        }
        let words = terms::split(read).into_iter().filter(|word| {
            word.len() > 2
                && !word.starts_with(|c: char| c.is_ascii_digit())
                && !terms::is_common(word)
        });
        let stems = words.map(|word| terms::stem(&word)).filter(|stem| !EMPTY.contains(stem));
        for term in stems.chain(
            terms::compounds(read).map(|path| crate::text::paths::file_name(&path).to_owned()),
        ) {
            let count = self.terms.entry(FxBuildHasher.hash_one(term) as u32).or_default();
            *count = count.saturating_add(1);
        }
    }

    /// A vector of length 1.
    fn direction(&self) -> Vec<(u32, f64)> {
        let weights = self.terms.iter().map(|(term, count)| (*term, 1.0 + f64::from(*count).ln()));
        let length = weights.clone().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
        weights.map(|(term, weight)| (term, weight / length)).collect()
    }
}

/// The sum of several directions.
#[derive(Default)]
struct Centre(FxHashMap<u32, f64>);

impl Centre {
    fn add(&mut self, direction: &[(u32, f64)]) {
        direction.iter().for_each(|(term, weight)| *self.0.entry(*term).or_default() += weight);
    }

    /// A function that gives a direction's cosine with this centre.
    fn cosine(&self) -> impl Fn(&[(u32, f64)]) -> f64 {
        let length = self
            .0
            .values()
            .map(|weight| weight * weight)
            .sum::<f64>()
            .sqrt()
            .max(f64::MIN_POSITIVE);
        move |direction| {
            direction
                .iter()
                .filter_map(|(term, weight)| Some(self.0.get(term)? * weight))
                .sum::<f64>()
                / length
        }
    }
}

/// The shares of the context, which add up to 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Relevance {
    pub most: f64,
    pub moderately: f64,
    pub hardly: f64,
}

/// The topic of each exchange that is still in the context.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Topics(VecDeque<Topic>);

impl Topics {
    pub fn open(&mut self) {
        keep(&mut self.0, Topic::default(), MOST_EXCHANGES);
    }

    pub fn add(&mut self, text: &str) {
        if let Some(topic) = self.0.back_mut() {
            topic.add(text);
        }
    }

    /// `None` when there is too little to go by.
    pub fn relevance(&self, task: Option<&str>) -> Option<Relevance> {
        let mut exchanges: Vec<(Vec<(u32, f64)>, usize)> = Vec::new();
        for topic in &self.0 {
            match exchanges.last_mut() {
                Some((_, tokens)) if topic.terms.len() < LEAST_TERMS => *tokens += topic.tokens,
                _ if topic.terms.is_empty() => {}
                _ => exchanges.push((topic.direction(), topic.tokens)),
            }
        }
        let total: usize = exchanges.iter().map(|(_, tokens)| tokens).sum();
        let mut stated = Topic::default();
        stated.add(task.unwrap_or_default());
        let (mut centre, latest) =
            (Centre::default(), if stated.terms.is_empty() { LATEST } else { 0 });
        centre.add(&stated.direction());
        let mut most = exchanges.split_off(exchanges.len().saturating_sub(latest));
        most.iter().for_each(|(direction, _)| centre.add(direction));
        // A stated task is a few words, so holding a good part of them is as telling as a cosine.
        let mentions = |direction: &[(u32, f64)]| {
            latest == 0
                && direction.iter().filter(|(term, _)| stated.terms.contains_key(term)).count() * 2
                    >= stated.terms.len()
        };
        let cosine = centre.cosine();
        let (close, mut rest): (Vec<_>, Vec<_>) = exchanges
            .into_iter()
            .partition(|(direction, _)| cosine(direction) >= CLOSE || mentions(direction));
        drop(cosine);
        close.iter().for_each(|(direction, _)| centre.add(direction));
        most.extend(close);
        // Work drifts: what is near the task brings in what is near to that.
        loop {
            let cosine = centre.cosine();
            let near: Vec<_> =
                rest.extract_if(.., |(direction, _)| cosine(direction) >= NEAR).collect();
            drop(cosine);
            if near.is_empty() {
                break;
            }
            near.iter().for_each(|(direction, _)| centre.add(direction));
        }
        let percent = |exchanges: &[(_, usize)]| {
            (100 * exchanges.iter().map(|(_, tokens)| tokens).sum::<usize>()).checked_div(total)
        };
        let (most, hardly) = (percent(&most)?, percent(&rest)?);
        Some(Relevance {
            most: most as f64 / 100.0,
            moderately: (100 - most - hardly) as f64 / 100.0,
            hardly: hardly as f64 / 100.0,
        })
    }
}

/// Appends `value`, dropping the oldest entry of a full list.
pub fn keep<T>(list: &mut VecDeque<T>, value: T, most: usize) {
    if list.len() >= most {
        list.pop_front();
    }
    list.push_back(value);
}
