//! Tells work from the other things that people list under a heading for work.
//!
//! In doubt a line stays work, since dropping an item costs less than forgetting one. Only where
//! a section is mostly status does a line have to show that it asks for something.

use super::cues::{
    ACCEPTED, AHEAD, DECLINED, DETAILS, FAULTS, FINISHED, HARMLESS, IDLE, LEANING, LEFT,
    LIST_ORDERS, MAYBE_ORDERS, NEEDS, ORDERS, PRESENT, READY, REPORTS, RISKS, ROUTINE_READING,
    STANDING, UNPLANNED, WAIVED,
};
use super::marks;
use crate::model::item::ItemKind::{self, Decision, Discovery, Done, Reference};
use crate::model::role::Role;
use crate::text::{self, is_one_of, mentions, opens_with};

/// Advice that holds each time, or should something happen again, and so is never finished. A row
/// fits when the line has a phrase of each of its lists. A list after `^` must open the line.
const ADVICE: &[&[&str]] = &[
    &[
        "^keep",
        "identical|consistent|in sync|as is|unchanged|the same|as the baseline|short|agnostic|frozen",
    ],
    &["keep in mind|be aware|不建议|不宜|不值得|应继续保持|继续保持冻结"],
    &[
        "^if|when",
        "happens again|fails again|recurs|reappears|comes back|follow patterns|follow the pattern",
    ],
    &["都应|都要|都必须|时应"],
    &["如果|若|时", "再次|再出现|再看到"],
    &["如果|若", "仍有|出现", "检查|查看|排查|应优先"],
    &["如果|若|时", "新增|升级|依赖", "需同步|需要同步|一并|同样"],
];

/// Beside these, an aside in the same line does not count.
const STEPS: &str = "next step|todo|do not forget|dont forget|不要忘";

/// Whether `words` open with an order, rather than with a noun as in `Fix is merged`.
pub fn is_order(words: &str) -> bool {
    ORDERS.open(words) && !words.split(' ').nth(1).is_some_and(|word| is_one_of(word, "is|was|has"))
}

/// Whether `words` open with a verb that could be an order.
pub fn may_order(words: &str) -> bool {
    is_order(words) || MAYBE_ORDERS.open(words)
}

/// Whether a bullet, or what follows its label, reads like one in a list of steps.
pub fn is_step(text: &str) -> bool {
    let orders = |text: &str| {
        let words = text::words(text);
        !text.starts_with('`')
            && (is_order(&words) || reads_as_order(&words) || LIST_ORDERS.open(&words))
    };
    orders(text) || marks::label(text).is_some_and(|(_, rest)| orders(rest))
}

fn turns_down(words: &str) -> bool {
    DECLINED.are_in(words) || UNPLANNED.are_in(words)
}

/// The role of a heading for work that goes on to take it back, as in `Future work (out of scope)`.
pub fn role_of_heading(role: Role, heading: &str) -> Role {
    let Some(work) = role.work() else { return role };
    let words = text::words(heading);
    let beside_others = heading.contains(['/', '&']) || mentions(&words, "and|or");
    if turns_down(&words) && !beside_others {
        Role::Aside(work, Decision)
    } else if mentions(
        &words,
        "session startup|session start up|startup routine|file for next|files for next",
    ) {
        Role::Aside(work, Reference)
    } else {
        role
    }
}

/// The role under a sub-heading or lead-in that names none, but may speak for the lines after it.
pub fn role_under(role: Role, heading: &str) -> Role {
    let Some(work) = role.work() else { return role };
    let words = text::words(heading);
    if turns_down(&words) {
        Role::Aside(work, Decision)
    } else if mentions(&words, "abandoned") {
        Role::Items(ItemKind::DeadEnd)
    } else if DETAILS.open(&words) {
        Role::Aside(work, Reference)
    } else if role == Role::Readiness && Wording::new(heading).demands() {
        Role::Items(ItemKind::Next)
    } else {
        role
    }
}

/// Whether a clause says what a later plan will do.
fn promises(words: &str) -> bool {
    (opens_a_plan(words) || mentions(words, "next plan|next phase"))
        && mentions(words, "will")
        && !mentions(words, "automatically")
}

/// Whether `words` hold any word for what is yet to be done, however weak.
fn hints_at_work(words: &str) -> bool {
    AHEAD.are_in(words) || LEFT.are_in(words) || LEANING.are_in(words)
}

fn is_waived(words: &str) -> bool {
    opens_with(words, "all") || WAIVED.are_in(words)
}

fn looks_ahead(words: &str) -> bool {
    AHEAD.are_in(words) && !is_waived(words)
}

fn is_left(words: &str) -> bool {
    LEFT.are_in(words) && !opens_with(words, "all|no|nothing|none")
}

/// Whether `words` open with one of [`MAYBE_ORDERS`], and no verb follows that would make it a noun.
fn reads_as_order(words: &str) -> bool {
    let second = words.split(' ').nth(1).unwrap_or_default();
    MAYBE_ORDERS.open(words)
        && !opens_a_plan(words)
        && !second.ends_with('s')
        && !second.ends_with("ed")
}

/// Whether `words` open with a numbered plan or phase.
fn opens_a_plan(words: &str) -> bool {
    let mut words = words.split(' ');
    words.next().is_some_and(|word| is_one_of(word, "plan|phase"))
        && words.next().is_some_and(|word| word.starts_with(char::is_numeric))
}

/// A line, and its words.
struct Wording<'a> {
    text: &'a str,
    words: String,
}

impl<'a> Wording<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, words: text::words(text) }
    }

    fn clauses(&self) -> impl Iterator<Item = String> {
        let sentences = self.text.split(". ").flat_map(|part| part.split(" - "));
        sentences.flat_map(|part| part.split(['!', ';', ':', '—', '。', '；'])).map(text::words)
    }

    fn opens_as_step(&self) -> bool {
        let words = &self.words;
        let next = opens_with(words, "next|then") && !mentions(words, "next js|can|ready");
        let opens = next || (reads_as_order(words) && !READY.are_in(words));
        self.text.ends_with(['?', '？'])
            || (opens && !self.text.starts_with('`'))
            || mentions(words, "and confirm|and decide")
    }

    /// Whether it asks for something, rather than describes it.
    fn asks(&self) -> bool {
        self.opens_as_step()
            || self.clauses().any(|words| {
                let leans = LEANING.are_in(&words) && !is_waived(&words);
                is_order(&words)
                    || promises(&words)
                    || looks_ahead(&words)
                    || is_left(&words)
                    || leans
            })
    }

    /// Like [`Self::asks`], but a passing `required` or `still` does not count beside words of success.
    fn demands(&self) -> bool {
        self.opens_as_step()
            || self.clauses().enumerate().any(|(n, words)| {
                let reports = READY.are_in(&words);
                is_left(&words)
                    || (n == 0 && opens_with(&words, "remaining|cannot"))
                    || promises(&words)
                    || (is_order(&words) && (n > 0 || !reports))
                    || (looks_ahead(&words) && (!reports || NEEDS.are_in(&words)))
            })
    }

    /// Whether it only reports finished work.
    fn reports_done(&self) -> bool {
        let Self { text, words } = self;
        let notes = ["(already implemented)", "(already done)", "(already fixed)"];
        let lead = text.split('：').next().unwrap_or(text);
        let noted = notes.iter().any(|note| text.ends_with(note))
            || ["已经完成", "已完成", "已全部完成"].iter().any(|done| lead.ends_with(done));
        // What follows `已在` says where it was finished, and an earlier "still" no longer holds.
        let settled = words.split_once("已在").is_some_and(|(_, after)| {
            mentions(after, "完成|修复") && !hints_at_work(after) && !mentions(after, "但")
        });
        let ends_plan = opens_a_plan(words)
            && mentions(words, "complete|completed")
            && !text.contains([':', '—']);
        let reports = ends_plan
            || self.clauses().take(2).any(|words| FINISHED.are_in(&words))
            || REPORTS.open(words);
        // `Deploy — DONE. Live at …`
        let stamped = text.split_once(" — ").is_some_and(|(_, rest)| {
            let word = rest.split([' ', '.', ',']).next().unwrap_or_default();
            is_one_of(word, "DONE|FIXED|RESOLVED")
                && !LEFT.are_in(words)
                && !mentions(words, "but|except")
        });
        noted
            || stamped
            || settled
            || (reports
                && !mentions(words, "once|when|after|if|until|before|but|only|then|但")
                && !opens_with(words, "no")
                && !self.asks())
    }

    /// Whether it only says where something is written.
    fn only_points(&self) -> bool {
        let Self { text, words } = self;
        let said = marks::label(text).map_or(*text, |(_, rest)| rest);
        let to_file =
            text.contains(".md") && (opens_with(words, "see|详见|参见") || text.contains("见 `"));
        let routine = opens_with(words, "read|re read|review this")
            && ROUTINE_READING.are_in(words)
            && !self.clauses().skip(1).any(|words| may_order(&words))
            && !mentions(words, "then|confirm|verify|decide|update|fix");
        routine
            || ((to_file || said.starts_with('见'))
                && !text.contains(" and ")
                && !hints_at_work(words))
    }

    fn is_advice(&self) -> bool {
        let holds = |list: &&str| match list.strip_prefix('^') {
            Some(openings) => opens_with(&self.words, openings),
            None => mentions(&self.words, list),
        };
        STANDING.open(&self.words) || ADVICE.iter().any(|lists| lists.iter().all(holds))
    }

    /// Whether its label makes it a detail of the step before it.
    fn is_detail(&self) -> bool {
        DETAILS.open(&self.words) && marks::label(self.text).is_some_and(|(_, rest)| !is_step(rest))
    }

    /// The kind of a line that says of itself that it is declined, finished, accepted or only advice.
    fn aside(&self, role: Role) -> Option<ItemKind> {
        let words = &self.words;
        let unplanned = UNPLANNED.are_in(words);
        if unplanned && role == Role::Deferred {
            return Some(Decision);
        } else if IDLE.open(words) {
            return Some(Reference);
        } else if is_order(words) {
            return None;
        }
        let declined = opens_with(words, "skipped|wontfix|wont fix|rejected|cancelled|declined")
            || DECLINED.are_in(words);
        let said = if declined || (unplanned && !self.asks() && !may_order(words)) {
            Some(Decision)
        } else if self.is_advice()
            || ACCEPTED.are_in(words)
            || (HARMLESS.are_in(words)
                && !self.demands()
                && !self.text.contains('?')
                && !mentions(words, "but"))
        {
            Some(Discovery)
        } else {
            None
        };
        said.filter(|_| !mentions(words, STEPS))
            .or_else(|| (self.only_points() || self.is_detail()).then_some(Reference))
            .or_else(|| self.reports_done().then_some(Done))
    }

    /// Whether it tells how things are, or might turn out.
    fn describes(&self) -> bool {
        PRESENT.open(&self.words) || READY.are_in(&self.words) || RISKS.are_in(&self.words)
    }
}

/// The kind of a line under a heading for `work`.
pub fn kind(role: Role, work: ItemKind, text: &str) -> ItemKind {
    let line = Wording::new(text);
    line.aside(role).unwrap_or_else(|| match role {
        // A start-up routine may end with the real step.
        Role::Aside(_, Reference)
            if is_order(&line.words) && !opens_with(&line.words, "run|pick|confirm") =>
        {
            work
        }
        Role::Aside(_, other) => other,
        Role::Readiness if !line.demands() => Done,
        Role::Mixed(_, other) if !line.asks() && !FAULTS.are_in(&line.words) => other,
        // Beside risks, a bare statement is usually a fault that was left in.
        Role::WithRisks(_) if line.describes() && !line.asks() => Discovery,
        _ => work,
    })
}
