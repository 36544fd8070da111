//! Finds texts that share their rare words.

use super::terms;
use rustc_hash::FxHashMap;

/// The terms of some texts, each weighed by how few of them hold it.
pub struct Vocabulary {
    /// For each text, its terms.
    texts: Vec<Vec<usize>>,
    /// For each term, the texts that hold it.
    holders: Vec<Vec<usize>>,
    weights: Vec<f64>,
    totals: Vec<f64>,
}

impl Vocabulary {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let (mut by_word, mut by_stem) =
            (FxHashMap::<String, usize>::default(), FxHashMap::<String, usize>::default());
        let mut number = |word: String| {
            *by_word.entry(word).or_insert_with_key(|word| {
                let next = by_stem.len();
                *by_stem.entry(terms::stem(word)).or_insert(next)
            })
        };
        let mut in_code = rustc_hash::FxHashSet::default();
        let terms_of = |text: &str| {
            in_code.extend(
                text.split('`')
                    .skip(1)
                    .step_by(2)
                    .flat_map(terms::split)
                    .filter(|word| word.len() > 4)
                    .map(&mut number),
            );
            let mut own: Vec<usize> = terms::split(text)
                .into_iter()
                .filter(|word| !terms::is_common(word))
                .map(&mut number)
                .collect();
            own.sort_unstable();
            own.dedup();
            own
        };
        let texts: Vec<Vec<usize>> = texts.map(terms_of).collect();
        let mut holders = vec![Vec::new(); by_stem.len()];
        texts
            .iter()
            .enumerate()
            .for_each(|(at, own)| own.iter().for_each(|term| holders[*term].push(at)));
        // What writers put in code ticks names the subject more surely than their prose does.
        let weight = |(term, holders): (usize, &Vec<usize>)| {
            let rarity = (1.0 + texts.len() as f64 / holders.len().max(1) as f64).ln();
            rarity * if in_code.contains(&term) { 1.8 } else { 1.0 }
        };
        let weights: Vec<f64> = holders.iter().enumerate().map(weight).collect();
        let totals = texts.iter().map(|own| own.iter().map(|term| weights[*term]).sum()).collect();
        Self { texts, holders, weights, totals }
    }

    /// For each text, the weight of the terms that it shares with text `at`.
    fn shared(&self, at: usize) -> Vec<f64> {
        let mut shared = vec![0.0; self.texts.len()];
        for &term in &self.texts[at] {
            self.holders[term].iter().for_each(|other| shared[*other] += self.weights[term]);
        }
        shared
    }

    /// The other texts that share at least `least` of their weight with text `at`, each with the
    /// share of that text's weight which it holds.
    pub fn alike(&self, at: usize, least: f64) -> Vec<(usize, f64)> {
        let is_alike = |(other, shared): &(usize, f64)| {
            *other != at
                && *shared > 0.0
                && 2.0 * shared >= least * (self.totals[at] + self.totals[*other])
        };
        self.shared(at)
            .into_iter()
            .enumerate()
            .filter(is_alike)
            .map(|(other, shared)| (other, shared / self.totals[at]))
            .collect()
    }
}
