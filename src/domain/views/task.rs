//! The task view: all that bears on one piece of work.

use super::{ViewInput, sources::Envelope, sources::Planning};
use crate::domain::brief::{self, items};
use crate::domain::ledger::{Entry, refs};
use crate::domain::{brief::layout::Part, chain::Tasks, source::outline};
use crate::model::{Code, ItemKind, Result, StoreFile};
use crate::text::{self, clip, paths, rank::Query};

const CRITERIA: &str = "acceptance|criteria|done when|definition of done|verification";
const FIRST: &str = "dependencies|depends on|prerequisites|blocked by|requires|after";

/// A task, however it was named.
#[derive(Default)]
pub struct Subject<'a> {
    pub title: String,
    description: Vec<String>,
    documents: Vec<String>,
    first: Vec<String>,
    criteria: Vec<String>,
    /// The handoffs that are about it.
    handoffs: Vec<&'a StoreFile>,
    label: Option<String>,
}

impl<'a> Subject<'a> {
    fn of_entry(file: &Planning, at: usize) -> Self {
        let entry = &file.entries[at];
        let mut subject = Self {
            title: entry.text.clone(),
            documents: vec![file.path.clone()],
            ..Self::default()
        };
        subject.description.push(format!(
            "{}{} [{}:{}]",
            entry.text,
            if entry.done { " (done)" } else { "" },
            file.path,
            entry.line
        ));
        // A label with nothing after it governs the lines that follow.
        let mut standing = None;
        for part in &entry.parts {
            let (label, rest) = part
                .split_once(':')
                .map_or((String::new(), ""), |(label, rest)| (text::words(label), rest.trim()));
            let named = [CRITERIA, FIRST].into_iter().find(|names| text::opens_with(&label, names));
            let list = match named.or(standing) {
                Some(CRITERIA) => &mut subject.criteria,
                Some(_) => &mut subject.first,
                None => &mut subject.description,
            };
            list.extend(
                Some(if named.is_some() { rest } else { part })
                    .filter(|text| !text.is_empty())
                    .map(str::to_owned),
            );
            standing = named.map_or(standing, |names| rest.is_empty().then_some(names));
        }
        subject.first.extend(file.open(at));
        subject
    }

    fn add_handoff(&mut self, handoff: &'a StoreFile, body: &str) {
        let chapters = outline::chapters(body);
        let under = |names: &'static str| {
            chapters
                .iter()
                .filter(move |chapter| {
                    chapter.level > 1
                        && text::words(&chapter.heading) != "after"
                        && chapter.mentions(names)
                })
                .flat_map(|chapter| chapter.points())
        };
        self.description.push(brief::mention(handoff, 1000));
        self.description.extend(
            under("steps|context|constraints").filter(|_| handoff.doc.kind().is_delegated()),
        );
        self.criteria.extend(under(CRITERIA));
        self.first.extend(under("dependencies|prerequisites|blocked by"));
        self.handoffs.push(handoff);
    }

    fn add_envelope(&mut self, envelope: &Envelope) {
        self.description.push(envelope.line());
        self.documents.extend(envelope.list(&["documents", "docs", "files"]));
        self.first.extend(envelope.list(&["dependencies", "depends_on"]));
        self.criteria.extend(envelope.list(&["acceptance_criteria", "criteria"]));
    }

    /// Finds the task that `id` names. `body` gives a handoff's text.
    pub fn find(
        input: &ViewInput<'a>,
        id: &str,
        body: impl Fn(&StoreFile) -> String,
    ) -> Result<Self> {
        let (catalog, gathered) = (input.brief.catalog, input.gathered);
        let entry = id.rsplit_once(':').and_then(|(name, number)| {
            Some((
                gathered
                    .planning
                    .iter()
                    .find(|file| paths::stem(&file.path) == paths::stem(name))?,
                number.parse::<usize>().ok()?,
            ))
        });
        let mut subject = match entry {
            Some((file, number)) if (1..=file.entries.len()).contains(&number) => {
                Self::of_entry(file, number - 1)
            }
            Some((file, _)) => {
                return Code::NotFound.fail(format!(
                    "there is no task `{id}`: {} has entries 1 to {}",
                    file.path,
                    file.entries.len()
                ));
            }
            None => Self { title: id.to_owned(), ..Self::default() },
        };
        subject.label = Some(id.to_owned());
        gathered
            .work_context
            .iter()
            .filter(|envelope| envelope.task().as_deref() == Some(id))
            .for_each(|envelope| subject.add_envelope(envelope));
        catalog
            .handoffs
            .iter()
            .rev()
            .filter(|handoff| handoff.doc.meta.task.as_deref() == Some(id))
            .for_each(|handoff| subject.add_handoff(handoff, &body(handoff)));
        if !subject.description.is_empty() {
            return Ok(subject);
        }
        match (refs::handoff(catalog, id), input.brief.ledger.find(id).ok().filter(|_| id.len() >= 4)) {
            (_, Some(entry)) => {
                subject.title = entry.item.short(80);
                subject.description = vec![format!("{} ({}, {}) [{}]", entry.item.full(), entry.item.kind, entry.state, entry.source.label)];
                subject.handoffs.push(entry.source);
            }
            (Ok(handoff), None) => {
                (subject.title, subject.label) = (handoff.doc.title.clone(), handoff.doc.meta.task.clone());
                subject.add_handoff(handoff, &body(handoff));
            }
            (Err(error), None) if error.code == Code::Ambiguous => return Err(error),
            (Err(_), None) => return Code::NotFound.hinted(format!("there is no task `{id}`"), "give a handoff's REF, an item's id, a `task:` label, or an entry such as NEXT_STEPS:1"),
        }
        Ok(subject)
    }
}

pub fn parts(input: &ViewInput, subject: &Subject) -> Vec<Part> {
    let (catalog, ledger, tasks) =
        (input.brief.catalog, input.brief.ledger, Tasks::new(input.brief.catalog));
    let is_own = |handoff: &StoreFile| subject.handoffs.iter().any(|own| own.path == handoff.path);
    let own = |kind: ItemKind| -> Vec<&Entry> {
        ledger
            .entries
            .iter()
            .filter(|entry| entry.item.kind == kind && entry.is_live() && is_own(entry.source))
            .collect()
    };
    let is_child = |handoff: &&StoreFile| {
        subject.handoffs.iter().any(|own| handoff.doc.meta.parent.as_ref() == Some(&own.doc.id))
    };
    let is_parent = |handoff: &&StoreFile| {
        subject.handoffs.iter().any(|own| own.doc.meta.parent.as_ref() == Some(&handoff.doc.id))
    };
    let query = Query::new(&format!(
        "{} {}",
        subject.title,
        subject.description.first().map_or(String::new(), |text| clip::at_most(
            text.rsplit_once(" [").map_or(text, |(text, _)| text),
            200
        ))
    ));
    let matching = |kinds: &[ItemKind]| {
        let (mut entries, matches) = input.ranked(kinds, query.as_ref());
        entries.truncate(matches);
        entries
    };
    let reports: Vec<&StoreFile> = catalog
        .handoffs
        .iter()
        .rev()
        .filter(|handoff| handoff.is_report() && !is_own(handoff))
        .collect();
    let alike = query
        .iter()
        .flat_map(|query| {
            query.rank(
                &reports
                    .iter()
                    .map(|handoff| {
                        query.count(&format!("{} {}", handoff.doc.title, handoff.doc.gist()))
                    })
                    .collect::<Vec<_>>(),
            )
        })
        .take(5)
        .map(|(at, _)| reports[at]);
    let mut seen = std::collections::HashSet::new();
    let kin = catalog
        .handoffs
        .iter()
        .filter(|handoff| is_child(handoff) || is_parent(handoff))
        .chain(alike)
        .filter(|handoff| seen.insert(&handoff.path));
    let labelled = |task: Option<String>| task.is_some() && task == subject.label;
    let activity = input
        .gathered
        .activity
        .iter()
        .filter(|record| labelled(record.task.clone()))
        .map(|record| record.line());
    let completions = input
        .gathered
        .completions
        .iter()
        .filter(|envelope| labelled(envelope.task()))
        .map(Envelope::line);

    let related = vec![
        input.bullets("", 10, kin.map(|handoff| brief::mention(handoff, 160))),
        input.bullets("", 10, completions.chain(activity)),
        input.entries(
            20,
            &matching(&[
                ItemKind::Decision,
                ItemKind::Deviation,
                ItemKind::DeadEnd,
                ItemKind::Discovery,
                ItemKind::Problem,
            ]),
        ),
        items::pinned(input.style(), ledger),
    ];
    let files = subject
        .handoffs
        .iter()
        .flat_map(|handoff| &handoff.doc.meta.files)
        .chain(&subject.documents)
        .cloned()
        .collect::<std::collections::BTreeSet<_>>();
    let documents = vec![input.entries(12, &own(ItemKind::Reference)), input.bullets("", 8, files)];
    let waiting = catalog
        .handoffs
        .iter()
        .filter(|handoff| is_child(handoff) && tasks.is_pending(handoff))
        .map(|task| format!("Pending: {}", brief::mention(task, 100)));
    let blockers: Vec<&Entry> =
        own(ItemKind::Blocker).into_iter().filter(|entry| entry.confirmed).collect();
    [
        input.section(
            "Description",
            "None.",
            vec![input.bullets("", 40, subject.description.clone())],
        ),
        input.section("Related work", "None was found.", related),
        input.section("Required documents", "None are named.", documents),
        input.section(
            "What must come first",
            "Nothing is recorded.",
            vec![
                input.bullets("", 20, subject.first.iter().cloned().chain(waiting)),
                input.entries(20, &blockers),
            ],
        ),
        input.section(
            "Acceptance criteria",
            "None are stated.",
            vec![input.bullets("", 40, subject.criteria.clone())],
        ),
    ]
    .concat()
}
