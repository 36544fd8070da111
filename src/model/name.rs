//! What a path inside the store says about its file.

use crate::text::{self, dates, paths};

pub const SUMMARY_FILE: &str = "0-milestone-summary.md";
pub const LESSONS_FILE: &str = "0-lessons-learned.md";
pub const LEDGER_FOLDER: &str = "0-ledger";
pub const PLANS_FOLDER: &str = "0-plans";
pub const GENERATED_FOLDER: &str = "0-generated";
pub const TEMPLATES_FOLDER: &str = "0-templates";
pub const ASIDE_FOLDER: &str = "0-set-aside";

/// The number that a file or folder name opens with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbered<'a> {
    pub number: u32,
    /// How many digits it is written with.
    pub width: usize,
    /// What follows the digits, separator included.
    pub rest: &'a str,
}

/// Reads a leading number from a folder name, or from a file name without its extension.
pub fn numbered(name: &str) -> Option<Numbered<'_>> {
    let width = name.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, rest) = name.split_at(width);
    if width > 7
        || !(rest.is_empty() || rest.starts_with(['-', '_', ' ', '.']))
        || opens_with_date(digits, rest)
    {
        return None;
    }
    Some(Numbered { number: digits.parse().ok()?, width, rest })
}

fn opens_with_date(digits: &str, rest: &str) -> bool {
    let mut parts = rest.get(1..).unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    let (second, third) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let within = |text: &str, low: u32, high: u32| {
        text.parse().is_ok_and(|n: u32| (low..=high).contains(&n))
    };
    match digits.len() {
        1 | 2 if rest.starts_with(" de ") || rest.starts_with("-de-") => {
            dates::find(&format!("{digits}{rest}")).is_some()
        }
        4 => {
            within(digits, 1990, 2999)
                && within(second, 1, 12)
                && (second.len() == 2 || within(third, 1, 31))
        }
        1 | 2 => {
            within(digits, 1, 31)
                && second.len() <= 2
                && within(second, 1, 31)
                && within(third, 1990, 2099)
        }
        6 => digits.starts_with('2') && dates::find(&format!("20{digits}")).is_some(),
        _ => false,
    }
}

/// Where in the store a handoff lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Active,
    Archive,
    Milestone { number: u32, folder: String },
}

impl Place {
    /// The place of the files in `folder`.
    pub fn of(folder: &str) -> Self {
        let mut place = Self::Active;
        let mut end = 0;
        for part in folder.split('/') {
            end += part.len();
            if let Some(Numbered { number: number @ 1.., .. }) = numbered(part) {
                return Self::Milestone { number, folder: folder[..end].to_owned() };
            }
            if text::mentions(&text::words(part), "archive|archives|archived|archiv") {
                place = Self::Archive;
            }
            end += 1;
        }
        place
    }

    pub fn milestone(&self) -> Option<(u32, &str)> {
        match self {
            Self::Milestone { number, folder } => Some((*number, folder)),
            _ => None,
        }
    }
}

/// What a Markdown file in the store is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Handoff,
    Summary,
    Lessons,
    Record,
    /// A README, a template or instructions: its links are mended, and that is all.
    Other,
}

/// Whether `folder`, at the top of the store, is set apart by a leading zero.
pub fn is_reserved(folder: &str) -> bool {
    folder.starts_with("0-")
}

impl FileKind {
    pub fn is_milestone_page(self) -> bool {
        matches!(self, Self::Summary | Self::Lessons)
    }

    /// `None` for anything that is not Markdown.
    pub fn of(path: &str) -> Option<Self> {
        let name = paths::file_name(path);
        let (stem, _) =
            name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("md"))?;
        let folder = paths::parent(path);
        let in_templates = folder.split('/').any(|part| {
            ["templates", "template"]
                .iter()
                .any(|t| part.trim_start_matches('_').eq_ignore_ascii_case(t))
        });
        // A ticket's folder gets folders of the tool's own when it is named with `--dir`.
        let tool_folders =
            [LEDGER_FOLDER, PLANS_FOLDER, GENERATED_FOLDER, TEMPLATES_FOLDER, ASIDE_FOLDER];
        let reserved =
            is_reserved(folder) || folder.split('/').any(|part| tool_folders.contains(&part));
        let in_ledger =
            paths::file_name(folder) == LEDGER_FOLDER && !is_reserved(paths::parent(folder));
        Some(if in_ledger && !is_guide(stem) {
            Self::Record
        } else if reserved || in_templates || is_guide(stem) {
            Self::Other
        } else if name.eq_ignore_ascii_case(SUMMARY_FILE) {
            Self::Summary
        } else if name.eq_ignore_ascii_case(LESSONS_FILE) {
            Self::Lessons
        } else {
            Self::Handoff
        })
    }
}

/// A numbered or dated name is a handoff even when its topic is a template.
fn is_guide(stem: &str) -> bool {
    if stem.trim_start_matches('0').starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let words = text::words(stem.trim_start_matches('0'));
    text::opens_with(&words, "readme|template")
        || words.ends_with(" template")
        || text::is_one_of(
            &words,
            "agents|agents override|claude|claude local|gemini|copilot instructions|instructions|handoff instructions|milestone instructions|skill",
        )
}

/// Whether a file may be a log of many sessions. A number or a date in its name makes it one handoff.
pub fn may_roll(path: &str) -> bool {
    let stem = paths::stem(path);
    FileKind::of(path) == Some(FileKind::Handoff)
        && numbered(stem).is_none()
        && dates::find(stem).is_none()
}

/// The part that a file plays in a memory bank, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BankFile {
    Knowledge,
    ActiveContext,
    Progress,
}

impl BankFile {
    pub fn of(path: &str) -> Option<Self> {
        let name = |path| text::words(path).replace(' ', "");
        match name(paths::stem(path)).as_str() {
            "activecontext" => Some(Self::ActiveContext),
            "progress" => Some(Self::Progress),
            "projectbrief" | "productcontext" | "systempatterns" | "techcontext"
            | "decisionlog" => Some(Self::Knowledge),
            _ => None,
        }
    }
}

/// The ticket or topic whose folder holds `path`. Folders for dates or for old files are none.
pub fn ticket_of(path: &str) -> Option<&str> {
    let is_ticket = |folder: &&str| {
        let is_year = folder
            .get(..4)
            .and_then(|year| year.parse::<u32>().ok())
            .is_some_and(|year| (1990..2100).contains(&year));
        let for_files = "archive|archives|archived|archiv|history|old|past|previous|done|completed|active|current|sessions|handoffs|handovers|logs|memory bank";
        !folder.starts_with('.')
            && !is_year
            && dates::find(folder).is_none()
            && numbered(folder).is_none()
            && !text::mentions(&text::words(folder), for_files)
    };
    paths::parent(path).split('/').filter(|folder| !folder.is_empty()).find(is_ticket)
}

/// Whether a name such as `05-03-SUMMARY` counts phases and plans rather than handoffs.
pub fn is_phase_name(stem: &str, place: &Place) -> bool {
    let Some(Numbered { number, rest, .. }) = numbered(stem) else { return false };
    let word = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.');
    let has_plan = rest[..rest.len() - word.len()].contains(|c: char| c.is_ascii_digit());
    let shouted = word.len() >= 3 && word.bytes().all(|b| b.is_ascii_uppercase() || b == b'-');
    shouted && (has_plan || place.milestone().is_some_and(|(phase, _)| phase == number))
}

/// A handoff's number, if its path has one.
pub fn number_of(path: &str, place: &Place) -> Option<u32> {
    let stem = paths::stem(path);
    numbered(stem).filter(|_| !is_phase_name(stem, place)).map(|name| name.number)
}

/// A name without its number: what stays the same through a renumbering.
pub fn slug_of(name: &str) -> &str {
    numbered(name).map_or(name, |name| name.rest.trim_start_matches(['-', '_', ' ']))
}

/// `007-slug`, made so that it reads back as that number whatever the slug looks like.
pub fn with_number(number: u32, width: usize, slug: &str) -> String {
    let name = format!("{number:0width$}-{slug}");
    if numbered(&name).is_some() { name } else { format!("{number:0width$}-n{slug}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_phases_are_not_numbers() {
        for (path, number) in [
            ("19-final-tests.md", Some(19)),
            ("016-save-load.md", Some(16)),
            ("062-2026-03-13-csv.md", Some(62)),
            ("12-3-way-merge.md", Some(12)),
            ("2026-rate-limits.md", Some(2026)),
            ("2026-03-06-review.md", None),
            ("20250625-review.md", None),
            ("06-03-2026-review.md", None),
            ("ISSUE-185-progress.md", None),
            ("05-phase/05-03-SUMMARY.md", None),
            ("41.1-01-SUMMARY.md", None),
        ] {
            assert_eq!(number_of(path, &Place::of(paths::parent(path))), number, "{path}");
        }
    }

    #[test]
    fn guides_are_not_handoffs() {
        for path in [
            "README.md",
            "handover-template.md",
            "templates/a.md",
            "CLAUDE.md",
            "0-system/1-handoff-instructions.md",
        ] {
            assert_eq!(FileKind::of(path), Some(FileKind::Other), "{path}");
        }
        assert_eq!(FileKind::of("4-email-template.MD"), Some(FileKind::Handoff));
    }
}
