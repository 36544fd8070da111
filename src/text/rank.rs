//! BM25 ranking, of texts at hand or through an index.

use super::{is_cjk, terms};
use memchr::memmem::Finder;

const SATURATION: f64 = 1.2;
const LENGTH_EFFECT: f64 = 0.75;
const MOST_TERMS: usize = 48;

struct Term {
    /// What every form of the term starts with.
    start: Finder<'static>,
    /// For a word, its stem. Anything else matches as it is.
    stem: Option<String>,
    key: terms::Key,
}

pub struct Query(Vec<Term>);

/// How telling a term is that `holding` of `all` texts hold.
pub fn rarity(holding: usize, all: usize) -> f64 {
    (1.0 + (all as f64 - holding as f64 + 0.5) / (holding as f64 + 0.5)).ln()
}

/// What `count` matches are worth in a text of `length` times the average.
pub fn strength(count: f64, length: f64) -> f64 {
    let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length);
    count * (SATURATION + 1.0) / (count + damping)
}

/// How often a text holds each term of a query.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    counts: Vec<f32>,
    length: usize,
}

impl Counts {
    /// How many of the terms it holds.
    pub fn terms(&self) -> usize {
        self.counts.iter().filter(|count| **count > 0.0).count()
    }

    /// Adds the terms of a title or a summary, which say more than the body's.
    pub fn boosted(mut self, other: &Self, weight: f32) -> Self {
        self.counts
            .iter_mut()
            .zip(&other.counts)
            .for_each(|(count, other)| *count += other * weight);
        self
    }
}

/// Lower case with every byte where it was.
fn folded(text: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8());
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.chars().map(|c| lower(c).unwrap_or(c)).collect()
    }
}

impl Term {
    fn new(text: &str, stem: Option<String>) -> Self {
        let shared = stem.as_ref().map_or(text.len(), |stem| {
            stem.trim_end_matches('i')
                .bytes()
                .zip(text.bytes())
                .take_while(|(a, b)| a == b)
                .count()
                .max(1)
        });
        Self {
            start: Finder::new(&text.as_bytes()[..shared]).into_owned(),
            stem,
            key: terms::key(text),
        }
    }

    /// The offsets of its matches in `text`.
    fn find<'a>(&'a self, text: &'a str, folded: &'a str) -> impl Iterator<Item = usize> {
        let mut known: Vec<(&str, bool)> = Vec::new();
        self.start.find_iter(folded.as_bytes()).filter(move |&at| {
            let (Some(stem), Some(rest)) = (&self.stem, text.get(at..)) else {
                return self.stem.is_none();
            };
            if text[..at]
                .chars()
                .next_back()
                .zip(rest.chars().next())
                .is_some_and(|(before, first)| !terms::is_break(before, first))
            {
                return false;
            }
            let word = &rest[..rest.find(|c| !terms::is_letter(c)).unwrap_or(rest.len())];
            // Most words have no capital after the first letter, and so no hump.
            let plain = word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
            let hump = if plain { "" } else { word }
                .char_indices()
                .zip(word.chars().skip(1))
                .find(|((_, a), b)| terms::is_break(*a, *b))
                .map(|((at, a), _)| at + a.len_utf8());
            hump.into_iter().chain([word.len()]).any(|end| {
                let form = &folded[at..at + end];
                known
                    .iter()
                    .find(|(other, _)| *other == form)
                    .map(|(_, fits)| *fits)
                    .unwrap_or_else(|| {
                        let fits = form == stem || terms::stem(form) == *stem;
                        known.extend((known.len() < 32).then_some((form, fits)));
                        fits
                    })
            })
        })
    }
}

impl Query {
    /// `None` if `text` has no words.
    pub fn new(text: &str) -> Option<Self> {
        let text = &*super::composed(text);
        let mut words = terms::split(text);
        if !words.iter().all(|word| terms::is_common(word)) {
            words.retain(|word| !terms::is_common(word));
        }
        let stemmed = words
            .into_iter()
            .map(|word| ((!word.starts_with(is_cjk)).then(|| terms::stem(&word)), word));
        let mut seen = std::collections::HashSet::new();
        let all = stemmed
            .chain(terms::compounds(text).map(|whole| (None, whole)))
            .filter(|(stem, text)| seen.insert(stem.clone().unwrap_or(text.clone())));
        let terms: Vec<Term> =
            all.take(MOST_TERMS).map(|(stem, text)| Term::new(&text, stem)).collect();
        (!terms.is_empty()).then_some(Self(terms))
    }

    /// Its terms, as an index knows them.
    pub fn keys(&self) -> Vec<terms::Key> {
        self.0.iter().map(|term| term.key).collect()
    }

    pub fn count(&self, text: &str) -> Counts {
        let text = &*super::composed(text);
        let folded = folded(text);
        Counts {
            counts: self.0.iter().map(|term| term.find(text, &folded).count() as f32).collect(),
            length: text.len(),
        }
    }

    /// How rare, and so how telling, each term is among `texts`.
    pub fn rarity(&self, texts: &[Counts]) -> Vec<f64> {
        let holding = |n: usize| {
            texts.iter().filter(|text| text.counts.get(n).is_some_and(|count| *count > 0.0)).count()
        };
        (0..self.0.len()).map(|n| rarity(holding(n), texts.len())).collect()
    }

    /// The position and score of each of `texts` that matches, best first. Ties keep their order.
    pub fn rank(&self, texts: &[Counts]) -> Vec<(usize, f64)> {
        let rarity = self.rarity(texts);
        let average = (texts.iter().map(|text| text.length).sum::<usize>() as f64
            / texts.len().max(1) as f64)
            .max(1.0);
        let score = |text: &Counts| {
            let length = text.length as f64 / average;
            let terms = text.counts.iter().zip(&rarity);
            terms.map(|(count, rarity)| rarity * strength(f64::from(*count), length)).sum()
        };
        let mut ranked: Vec<(usize, f64)> =
            texts.iter().map(score).enumerate().filter(|(_, score)| *score > 0.0).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// The line of `text` that matches best, from 1, and about `width` bytes of it round the match.
    pub fn snippet(&self, text: &str, rarity: &[f64], width: usize) -> Option<(u32, String)> {
        let text = &*super::composed(text);
        let weigh = |(number, line): (u32, &str)| {
            let folded = folded(line);
            let found: Vec<(usize, f64)> = self
                .0
                .iter()
                .zip(rarity)
                .filter_map(|(term, rarity)| Some((term.find(line, &folded).next()?, *rarity)))
                .collect();
            let rarest = found.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0;
            // The title is shown anyway.
            Some((
                found.iter().map(|(_, rarity)| rarity).sum::<f64>()
                    * if line.starts_with("# ") { 0.6 } else { 1.0 },
                number,
                rarest,
            ))
        };
        let (_, number, at) =
            (1..).zip(text.lines()).filter_map(weigh).min_by(|a, b| b.0.total_cmp(&a.0))?;
        let line = text.lines().nth(number as usize - 1)?;
        let start = line.floor_char_boundary(
            at.saturating_sub(width / 3).min(line.len().saturating_sub(width)),
        );
        let start = if start == 0 {
            0
        } else {
            line[start..line.floor_char_boundary(at)].find(' ').map_or(start, |space| start + space)
        };
        let rest =
            super::clean::one_line(&line[start..line.floor_char_boundary(start + width * 2)]);
        Some((
            number,
            format!(
                "{}{}",
                if start > 0 { "…" } else { "" },
                super::clip::at_most(rest.trim_start_matches(['-', '#', ' ']), width)
            ),
        ))
    }
}
