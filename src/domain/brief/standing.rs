//! Earlier knowledge, ranked by its lasting use rather than by being new.

use super::items::{LineStyle, bullet};
use super::layout::{Group, Line, Omitted, Part};
use crate::domain::ledger::{Entry, Ledger};
use crate::model::{Catalog, ItemKind, Remark, Shape, Signs, StoreFile};
use crate::text::{clip, mentions, paths, rank::Query, similar::Vocabulary, tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many passages are compared with each other. The rest never reach a brief.
const MOST_COMPARED: usize = 600;
/// The share of their telling words at which two passages say the same.
const ALIKE: f64 = 0.4;

pub const DECISIONS: &[ItemKind] = &[ItemKind::Decision, ItemKind::Deviation];
pub const DEAD_ENDS: &[ItemKind] = &[ItemKind::DeadEnd];
pub const LESSONS: &[ItemKind] = &[ItemKind::Discovery, ItemKind::Problem];
const GROUPS: [(&str, &str, &[ItemKind]); 3] = [
    ("Decisions:", "decision", DECISIONS),
    ("Dead ends:", "dead end", DEAD_ENDS),
    ("Lessons:", "lesson", LESSONS),
];

#[derive(Clone, Copy)]
pub enum Known<'a, 'b> {
    Item(&'b Entry<'a>),
    Remark(&'a StoreFile, &'a Remark),
}

impl<'a, 'b> Known<'a, 'b> {
    fn source(self) -> &'a StoreFile {
        match self {
            Self::Item(entry) => entry.source,
            Self::Remark(source, _) => source,
        }
    }

    fn text(self) -> String {
        match self {
            Self::Item(entry) => entry.item.laid_out(),
            Self::Remark(_, remark) => remark.text.clone(),
        }
    }

    pub fn entry(self) -> Option<&'b Entry<'a>> {
        if let Self::Item(entry) = self { Some(entry) } else { None }
    }

    /// Its place in [`GROUPS`]. Remarks come after those.
    fn group(self) -> usize {
        let kind = self.entry().map(|entry| entry.item.kind);
        GROUPS
            .iter()
            .position(|(.., kinds)| kind.is_some_and(|kind| kinds.contains(&kind)))
            .unwrap_or(GROUPS.len())
    }

    /// Whether it is a few words from someone's list, which mean nothing away from it.
    pub fn is_fragment(self) -> bool {
        let text = self.text();
        let is_short =
            text.split(' ').count() < 5 && clip::weight(&text) < 45 && !text.contains('`');
        let is_lesson = self.entry().is_none_or(|entry| {
            LESSONS.contains(&entry.item.kind) || entry.item.kind == ItemKind::Done
        });
        text.ends_with([':', '：'])
            || (self.entry().is_none()
                && text.len() < 90
                && crate::text::dates::find(&text).is_some())
            || (is_short
                && is_lesson
                && self.source().doc.meta.format.is_none()
                && self.source().shape != Shape::Knowledge)
    }

    /// What its heading, its wording, its length and its age say of its use.
    fn first_score(self) -> f64 {
        let (base, Signs { rule, from_user, warning, passing }, bytes) = match self {
            Self::Remark(source, remark) => (
                if source.shape == Shape::Knowledge { 2.0 } else { 1.3 },
                remark.signs,
                remark.text.len(),
            ),
            Self::Item(Entry { item, repeats, .. }) => {
                let base = match item.kind {
                    _ if item.listed_as.is_some() => 0.8,
                    ItemKind::DeadEnd => 3.0,
                    ItemKind::Decision | ItemKind::Discovery => 2.0,
                    _ => 1.0,
                };
                let bytes =
                    item.text.len() + item.remedy.as_ref().map_or(0, |remedy| remedy.text.len());
                (base * (1.0 + f64::from(*repeats).min(3.0) * 0.3), item.signs, bytes)
            }
        };
        let factor = |holds: bool, factor: f64| if holds { factor } else { 1.0 };
        let signs = factor(rule, 1.6)
            * factor(from_user, 1.8)
            * factor(warning, 1.5)
            * factor(passing && !from_user, 0.5);
        // A few words are seldom a whole thought, and many crowd out others.
        let length = (bytes as f64 / 60.0).min(1.0) * (200.0 / (bytes as f64).max(200.0)).powf(0.7);
        let age = if self.source().shape == Shape::Knowledge {
            0.0
        } else {
            f64::from(self.source().age)
        };
        base * signs * length * (0.4 + 0.6 / (1.0 + age / 8.0))
    }
}

pub struct Standing<'a, 'b> {
    /// Most useful first.
    pub ranked: Vec<Known<'a, 'b>>,
    /// How many of the first bear on the task that was named.
    pub matches: usize,
}

/// What a ranking draws on.
pub struct Sources<'a, 'b> {
    pub catalog: &'a Catalog,
    pub ledger: &'b Ledger<'a>,
    pub focus: Option<&'b Query>,
    /// Whether a path from the project's root is there.
    pub exists: &'b dyn Fn(&str) -> bool,
}

/// The newest session handoffs, newest first.
fn recent(catalog: &Catalog) -> Vec<&StoreFile> {
    let mut recent: Vec<&StoreFile> = catalog
        .handoffs
        .iter()
        .filter(|handoff| {
            (handoff.is_report() && handoff.age < 12) || handoff.shape == Shape::Knowledge
        })
        .collect();
    recent.sort_by_key(|handoff| handoff.age);
    recent
}

/// What `names` gives for at least two recent handoffs or the newest one, most in use first.
fn in_use<'a, T: Iterator<Item = &'a str>>(
    catalog: &'a Catalog,
    names: impl Fn(&'a StoreFile) -> T,
) -> Vec<&'a str> {
    let (mut uses, mut order) = (FxHashMap::<&str, (f64, usize)>::default(), Vec::new());
    for (n, handoff) in (0..).zip(recent(catalog)) {
        let mut seen = FxHashSet::default();
        for name in names(handoff).filter(|name| seen.insert(*name)) {
            let (score, count) = uses.entry(name).or_insert_with(|| {
                order.push(name);
                (0.0, 0)
            });
            *score += 0.8f64.powi(n);
            *count += if n == 0 || handoff.shape == Shape::Knowledge { 2 } else { 1 };
        }
    }
    order.retain(|name| uses[name].1 >= 2);
    order.sort_by(|a, b| uses[b].0.total_cmp(&uses[a].0));
    order
}

/// `label` and as many of `names` as fit in `room` tokens.
fn listing<'a>(label: &str, names: impl Iterator<Item = &'a str>, room: usize) -> Option<String> {
    let mut used = 0;
    let names: Vec<&str> = names
        .take_while(|name| {
            used += tokens::estimate(name) + 1;
            used <= room
        })
        .collect();
    (!names.is_empty()).then(|| format!("{label}: `{}`", names.join("`, `")))
}

impl<'a, 'b> Sources<'a, 'b> {
    fn files_in_play(&self) -> Vec<&'a str> {
        let is_handoff = |name: &str| {
            self.catalog
                .handoffs
                .iter()
                .rev()
                .take(200)
                .any(|handoff| paths::file_name(&handoff.path) == name)
        };
        let mut names = in_use(self.catalog, |handoff| {
            handoff
                .doc
                .named_files
                .iter()
                .chain(&handoff.doc.meta.files)
                .map(|path| paths::file_name(path))
        });
        names.retain(|name| !name.starts_with('.') && !is_handoff(name));
        names
    }

    /// Whether a path is known to be gone: its folder is there, and it is not.
    fn is_gone(&self, path: &str) -> bool {
        let folder = paths::parent(path);
        !folder.is_empty() && !paths::escapes(path) && (self.exists)(folder) && !(self.exists)(path)
    }

    /// The commands to build and test, and the files in play, that `quoted` does not hold.
    pub fn habits(&self, quoted: &str, budget: usize) -> Part {
        let commands =
            in_use(self.catalog, |handoff| handoff.doc.commands.iter().map(String::as_str));
        let gone: FxHashSet<&str> = recent(self.catalog)
            .iter()
            .flat_map(|handoff| handoff.doc.named_files.iter().chain(&handoff.doc.meta.files))
            .filter(|path| self.is_gone(path))
            .map(|path| paths::file_name(path))
            .collect();
        let files = self
            .files_in_play()
            .into_iter()
            .filter(|name| !quoted.contains(name) && !gone.contains(name));
        // Every folder has a `mod.rs` or an `index.ts`.
        let files =
            files.filter(|name| !crate::text::is_one_of(paths::stem(name), "mod|index|__init__"));
        let is_variant =
            |at: usize| commands[..at].iter().any(|earlier| commands[at].starts_with(earlier));
        let commands = (0..commands.len()).filter(|at| !is_variant(*at)).map(|at| commands[at]);
        let lines = [
            listing(
                "Commands in use",
                commands.filter(|command| !quoted.contains(command)).take(5),
                budget / 50,
            ),
            listing("Files in play", files, budget / 18),
        ];
        Part {
            total: 0,
            ..Part::new("Standing", 100, "line", "").with(lines.into_iter().flatten())
        }
    }

    /// The live items of `kinds`, and with `remarks` other passages too, most useful first.
    pub fn rank(&self, kinds: &[ItemKind], remarks: bool) -> Standing<'a, 'b> {
        self.rank_among(kinds, remarks, &|_| true)
    }

    /// Like [`Self::rank`], for the items of some files.
    pub fn rank_among(
        &self,
        kinds: &[ItemKind],
        remarks: bool,
        is_wanted: &dyn Fn(&StoreFile) -> bool,
    ) -> Standing<'a, 'b> {
        let items = self.ledger.entries.iter().filter(|entry| {
            kinds.contains(&entry.item.kind)
                && entry.is_live()
                && !entry.pinned
                && is_wanted(entry.source)
        });
        let sources = self.catalog.handoffs.iter().filter(|handoff| {
            remarks && (handoff.is_report() || handoff.shape == Shape::Knowledge)
        });
        let remarks = sources.flat_map(|source| {
            source.doc.remarks.iter().map(move |remark| Known::Remark(source, remark))
        });
        let mut scored: Vec<(f64, Known)> = items
            .map(Known::Item)
            .chain(remarks)
            .map(|known| (known.first_score(), known))
            .collect();
        let matches = self.focus.map_or(Vec::new(), |query| {
            let count = |(_, known): &(f64, Known)| {
                query.count(&known.text()).boosted(&query.count(&known.source().doc.title), 0.3)
            };
            query.rank(&scored.iter().map(count).collect::<Vec<_>>())
        });
        matches.iter().for_each(|(at, score)| scored[*at].0 = 1000.0 * (1.0 + score));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let rest = scored.split_off(scored.len().min(MOST_COMPARED));
        let mut compared = self.compare(scored);
        compared.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Each passage makes the next from its file a little less needed, so that none fills the section.
        let mut before: FxHashMap<u32, f64> = FxHashMap::default();
        for (score, known) in compared.iter_mut().skip(matches.len()) {
            let before = before.entry(known.source().age).or_default();
            *score /= 1.0 + 0.08 * *before;
            *before += 1.0;
        }
        compared.sort_by(|a, b| b.0.total_cmp(&a.0));
        Standing {
            matches: matches.len(),

            ranked: compared
                .into_iter()
                .map(|(_, known)| known)
                .chain(rest.into_iter().map(|(_, known)| known))
                .collect(),
        }
    }

    /// Weighs what recurs and what names files. Of passages that say the same, the newest speaks.
    fn compare(&self, scored: Vec<(f64, Known<'a, 'b>)>) -> Vec<(f64, Known<'a, 'b>)> {
        let texts: Vec<String> = scored.iter().map(|(_, known)| known.text()).collect();
        let pins = self.ledger.entries.iter().filter(|entry| entry.pinned && entry.is_live());
        let pins = pins.take(MOST_COMPARED).map(|entry| &*entry.item.text);
        let vocabulary = Vocabulary::new(texts.iter().map(String::as_str).chain(pins));
        let in_play: FxHashSet<&str> = self.files_in_play().into_iter().take(30).collect();
        let weigh = |(at, (score, known)): (usize, &(f64, Known<'a, 'b>))| {
            let (pins, alike): (Vec<_>, Vec<_>) = vocabulary
                .alike(at, ALIKE)
                .into_iter()
                .partition(|(other, _)| *other >= scored.len());
            let age = known.source().age;
            let others: FxHashSet<u32> = alike
                .iter()
                .map(|(other, _)| scored[*other].1.source().age)
                .filter(|other| *other != age)
                .collect();
            let spoken_for = alike
                .iter()
                .filter(|(other, _)| (scored[*other].1.source().age, *other) < (age, at))
                .chain(&pins)
                .map(|(_, share)| *share)
                .fold(0.0, f64::max);
            let files: Vec<&str> = mentions::paths(&texts[at]).collect();
            let by_files = match files.iter().any(|path| self.is_gone(path)) {
                true => 0.3,
                false if files.iter().any(|path| in_play.contains(paths::file_name(path))) => 1.2,
                false => 1.0,
            };
            let by_others =
                if spoken_for > 0.0 { 0.1 } else { 1.0 + 0.5 * others.len().min(4) as f64 };
            let is_match = *score >= 1000.0;
            (spoken_for < 0.9)
                .then(|| (if is_match { *score } else { score * by_files * by_others }, *known))
        };
        scored.iter().enumerate().filter_map(weigh).collect()
    }
}

impl Standing<'_, '_> {
    /// The section, without what `is_said` finds in the brief already.
    pub fn part(&self, style: LineStyle, ledger: &Ledger, is_said: impl Fn(Known) -> bool) -> Part {
        let mut groups: Vec<Group> = GROUPS
            .iter()
            .map(|(caption, noun, kinds)| {
                let names: Vec<&str> = kinds.iter().map(|kind| kind.name()).collect();
                let counts = |entry: &&Entry| {
                    kinds.contains(&entry.item.kind)
                        && entry.is_live()
                        && !entry.pinned
                        && !is_said(Known::Item(entry))
                };
                let all = Omitted {
                    what: noun,
                    count: ledger.entries.iter().filter(counts).count(),
                    command: format!("handoff items --kind {}", names.join(",")),
                };
                Group { caption, all }
            })
            .collect();
        let line = |known: &Known| match known {
            Known::Item(entry) => Line { group: known.group(), ..style.line(entry) },
            Known::Remark(source, remark) => Line {
                group: GROUPS.len(),
                ..bullet("", &remark.text, &format!(" [{}]", source.label)).into()
            },
        };
        let lines = self
            .ranked
            .iter()
            .filter(|known| !is_said(**known) && !known.is_fragment())
            .take(style.most_lines())
            .map(line);
        // Remarks are no items, so the count of earlier handoffs accounts for them.
        groups.push(Group {
            caption: "Notes:",
            all: Omitted { what: "note", count: 0, command: String::new() },
        });
        Part {
            groups,
            ..Part::new("Standing", if self.matches > 0 { 80 } else { 40 }, "", "").with(lines)
        }
    }
}
