//! Decides a heading's role from the key-word table and the project's own additions.

use super::table::{self, DECLINED, VERBS};
use crate::model::{ItemKind, Role};
use crate::text::{self, is_cjk};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
struct Rule {
    role: Role,
    /// Lower wins.
    rank: usize,
    place: Place,
}

/// Where in a heading a phrase has to stand.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Anywhere,
    First,
    /// First or last.
    Edge,
    Alone,
}

/// The table, ready for look-ups.
pub struct Roles {
    spaced: FxHashMap<String, Rule>,
    unspaced: Vec<(String, Rule)>,
    filler: FxHashSet<String>,
    longest: usize,
}

/// What a heading names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Named {
    pub role: Role,
    /// Whether the key words are most of what it says, rather than part of some topic.
    pub mainly: bool,
    /// Whether they are of the kind that counts by opening it, as in `Remaining waves`.
    pub leads: bool,
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with('s')).unwrap_or(word)
}

/// People often type headings without accents.
fn unaccented(c: char) -> char {
    match c {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        other => other,
    }
}

/// `words` as the table holds them. Numbers and `the` go, so that `Next 3 steps` is `next step`.
fn key(words: &str) -> String {
    let words = words.replace("next js", "nextjs");
    let kept = words
        .split(' ')
        .filter(|word| *word != "the" && !word.starts_with(|c: char| c.is_ascii_digit()));
    let key = kept.map(singular).collect::<Vec<_>>().join(" ");
    if key.is_ascii() { key } else { key.chars().map(unaccented).collect() }
}

fn built_in() -> impl Iterator<Item = (&'static str, Rule)> {
    let places = [
        ("anywhere", Place::Anywhere),
        ("alone", Place::Alone),
        ("first", Place::First),
        ("edge", Place::Edge),
    ];
    let known = table::roles().filter_map(|(name, phrases)| Some((Role::named(name)?, phrases)));
    (1..).zip(known).flat_map(move |(rank, (role, phrases))| {
        places.into_iter().flat_map(move |(key, place)| {
            table::list(Some(phrases), key).map(move |phrase| (phrase, Rule { role, rank, place }))
        })
    })
}

/// Whether a heading says that what stands under it is over. A tick in front may be decoration.
pub fn says_closed(heading: &str) -> bool {
    let words = text::words(heading);
    let closed =
        "resolved|answered|all fixed|now fixed|cleared|gelöst|geklärt|behoben|已解决|已修复|解決済";
    let ends_closed = ["fixed", "closed", "done", "complete", "completed"].iter().any(|word| {
        let aside = heading.to_lowercase();
        ["(", "— ", "– ", "- ", ": "]
            .iter()
            .any(|gap| aside.trim_end_matches(')').ends_with(&format!("{gap}{word}")))
    });
    (text::mentions(&words, closed)
        || heading.trim_start_matches('✅').contains('✅')
        || ends_closed)
        && !text::mentions(&words, "not|to be|nicht|未")
}

/// The role of a heading for work that goes on to take it back, as in `Future work (out of inherited)`.
fn taken_back(role: Role, heading: &str) -> Role {
    let Some(work) = role.work() else { return role };
    let words = text::words(heading);
    let beside_others = heading.contains(['/', '&']) || text::mentions(&words, "and|or");
    let routine = "session startup|session start up|startup routine|file for next|files for next";
    if DECLINED.are_in(&words) && !beside_others {
        Role::Mixed(work, ItemKind::Decision)
    } else if text::mentions(
        &words,
        "is implemented|are implemented|is done|are done|is complete|are complete",
    ) && !beside_others
    {
        Role::Mixed(work, ItemKind::Done)
    } else if text::mentions(&words, routine) {
        Role::Mixed(work, ItemKind::Reference)
    } else {
        role
    }
}

impl Roles {
    /// The built-in table, outranked by the `headings` setting.
    pub fn new(extra: &BTreeMap<String, Vec<String>>) -> Self {
        let mut roles = Self {
            spaced: FxHashMap::default(),
            unspaced: Vec::new(),
            filler: table::word_list("filler").map(key).collect(),
            longest: 1,
        };
        built_in().for_each(|(phrase, rule)| roles.add(phrase, rule));
        for (role, phrases) in
            extra.iter().filter_map(|(name, phrases)| Some((Role::from_setting(name)?, phrases)))
        {
            for phrase in phrases {
                roles.add(&text::words(phrase), Rule { role, rank: 0, place: Place::Anywhere });
            }
        }
        roles
    }

    fn add(&mut self, phrase: &str, rule: Rule) {
        if phrase.contains(is_cjk) {
            self.unspaced.push((phrase.to_owned(), rule));
        } else if let key = key(phrase)
            && !key.is_empty()
        {
            self.longest = self.longest.max(key.split(' ').count());
            self.spaced.insert(key, rule);
        }
    }

    /// The rules that match `words`, and whether they cover more than half of what it says.
    fn matches(&self, words: &str) -> (Vec<Rule>, bool) {
        let key = key(words);
        let mut tokens = Vec::new();
        for word in key.split(' ') {
            let start = tokens.last().map_or(0, |(_, end, _)| end + 1);
            tokens.push((start, start + word.len(), !self.filler.contains(word)));
        }
        let telling =
            |tokens: &[(usize, usize, bool)]| tokens.iter().filter(|token| token.2).count();
        let (mut rules, mut covered, mut at, mut last_matched) = (Vec::new(), 0, 0, false);
        while at < tokens.len() {
            let longest = (1..=self.longest.min(tokens.len() - at)).rev();
            let hit = longest.into_iter().find_map(|n| {
                let rule = *self.spaced.get(&key[tokens[at].0..tokens[at + n - 1].1])?;
                let (first, last) = (telling(&tokens[..at]) == 0, at + n == tokens.len());
                let place = match rule.place {
                    Place::First | Place::Edge if first => Place::First,
                    Place::Edge if last => Place::Edge,
                    Place::First | Place::Edge => return None,
                    place => place,
                };
                Some((n, Rule { place, ..rule }))
            });
            if let Some((n, rule)) = hit {
                tokens[at..at + n].iter_mut().for_each(|token| token.2 = true);
                covered += n;
                rules.push(rule);
            }
            last_matched = hit.is_some();
            at += hit.map_or(1, |(n, _)| n);
        }
        let total = telling(&tokens);
        rules.retain(|rule| rule.place != Place::Alone || covered == total);
        // In `Owner decisions` the last word is what the heading is about.
        let qualified = total == 2
            && last_matched
            && rules.iter().any(|rule| {
                matches!(rule.role.kind(), Some(ItemKind::Decision | ItemKind::Discovery))
            })
            && !VERBS.open(words);
        let mut mainly = covered * 2 > total || covered == total || qualified;
        if words.contains(is_cjk) {
            let bare = words.trim_start_matches(|c: char| !c.is_alphabetic());
            let hits = self.unspaced.iter().filter(|(phrase, rule)| {
                if rule.place == Place::Alone {
                    bare == phrase
                } else {
                    words.contains(phrase.as_str())
                }
            });
            let length: usize = hits.clone().map(|(phrase, _)| phrase.len()).sum();
            mainly |= length * 2 >= bare.len();
            rules.extend(hits.map(|(_, rule)| *rule));
        }
        (rules, mainly)
    }

    /// What `heading` names, if anything. An aside in brackets or after a colon counts only where
    /// the rest names nothing, and so does the first half of `In progress / half finished` alone.
    pub fn of(&self, heading: &str) -> Option<Named> {
        let heading = &*text::composed(heading);
        let head = heading.split(['(', '（', ':', '：', '—']).next().unwrap_or(heading);
        let (mut rules, mut mainly) = self.matches(&text::words(head));
        let first_of_two = head.split_once(" / ").map(|(first, _)| first);
        for other in
            [(head.len() < heading.len()).then_some(heading), first_of_two].into_iter().flatten()
        {
            if rules.is_empty() {
                (rules, mainly) = self.matches(&text::words(other));
            }
        }
        let best = rules.iter().min_by_key(|rule| rule.rank)?;
        let has = |role: Role| rules.iter().any(|rule| rule.role == role);
        let role = match best.role {
            _ if best.rank == 0 => best.role,
            Role::Items(ItemKind::Blocker) if says_closed(heading) => {
                Role::Items(ItemKind::Problem)
            }
            Role::Items(ItemKind::Next) | Role::InProgress
                if text::mentions(&text::words(heading), "justified|intentional") =>
            {
                Role::Items(ItemKind::Decision)
            }
            Role::Items(ItemKind::Next) | Role::InProgress if says_closed(heading) => {
                Role::Items(ItemKind::Done)
            }
            Role::Items(ItemKind::Next | ItemKind::Blocker) | Role::InProgress => {
                let is_status = |rule: &Rule| match rule.role {
                    Role::Items(ItemKind::Decision | ItemKind::Done) => true,
                    // A risk is no status: it stands until someone deals with it.
                    Role::Items(ItemKind::Discovery) => {
                        !text::mentions(&text::words(heading), "risk|risks|risiken|风险|風險")
                    }
                    role => {
                        role == Role::State || (role == Role::Notes && rule.place == Place::Alone)
                    }
                };
                match best.role.work() {
                    Some(work) if rules.iter().any(is_status) => {
                        Role::Mixed(work, ItemKind::Discovery)
                    }
                    _ if has(Role::InProgress) => Role::InProgress,
                    _ => best.role,
                }
            }
            role => role,
        };
        let role = if best.rank == 0 { role } else { taken_back(role, heading) };
        Some(Named { role, mainly, leads: best.place == Place::First })
    }

    /// The role of a label that says nothing else, such as `Next steps` before a colon.
    pub fn of_label(&self, label: &str) -> Option<Role> {
        self.of(label).filter(|named| named.mainly && label.len() < 48).map(|named| named.role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_role_in_the_data_is_known_and_no_phrase_hides_another() {
        assert!(
            table::roles().count() > 10
                && table::roles().all(|(name, _)| Role::named(name).is_some())
        );
        let mut seen = BTreeMap::new();
        for (phrase, Rule { role, place, .. }) in built_in() {
            assert!(
                seen.insert(key(phrase), (role, place)).is_none_or(|other| other == (role, place)),
                "{phrase}"
            );
        }
    }
}
