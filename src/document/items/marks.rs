//! Reads the marks on a line: checkbox, strike, priority, `PIN`, progress and `(^id)`.

use crate::document::markdown::blocks::{Line, TARGET, shown};
use crate::model::id::{self, before_finished, progress, says_finished};
use crate::model::{Priority, Tick};
use crate::text::{self, is_one_of};

/// A line with its marks taken off.
#[derive(Clone, Debug, Default)]
pub struct Marked {
    /// Link targets are still between [`TARGET`] marks.
    text: String,
    pub line: u32,
    pub tick: Option<Tick>,
    /// It has a checkbox or a share of progress, so its writer tracks it as work.
    pub tracked: bool,
    pub priority: Option<Priority>,
    pub pinned: bool,
    /// The ids of the items that it refers to.
    pub refs: Vec<String>,
}

/// Splits `Label: rest` where the label is short.
pub fn label(text: &str) -> Option<(&str, &str)> {
    let (at, colon) = text.char_indices().take(40).find(|(_, c)| matches!(c, ':' | '：' | '`'))?;
    let rest = &text[at + colon.len_utf8()..];
    (colon == '：' || (colon == ':' && (rest.is_empty() || rest.starts_with(' '))))
        .then(|| (text[..at].trim_end(), rest.trim_start()))
}

/// Like [`label`], where something follows the label.
pub fn labelled(text: &str) -> Option<(&str, &str)> {
    label(text).filter(|(_, rest)| !rest.is_empty())
}

/// The priority that `label` names, if that is all it says.
pub fn priority(label: &str) -> Option<Priority> {
    let words = text::words(label);
    let level = words
        .strip_prefix("priority ")
        .or(words.strip_suffix(" priority"))
        .or(words.strip_suffix(" priorität"))
        .unwrap_or(&words);
    [
        (Priority::High, "high|highest|critical|urgent|p0|p1|hoch|hohe|alta|高|高优先级"),
        (Priority::Medium, "medium|med|normal|p2|mittel|mittlere|media|média|中|中优先级"),
        (Priority::Low, "low|lower|lowest|p3|p4|niedrig|niedrige|baja|baixa|低|低优先级"),
    ]
    .into_iter()
    .find_map(|(priority, names)| is_one_of(level, names).then_some(priority))
}

/// Takes a box or a tick off the front: the rest, and whether it was ticked.
pub fn checkbox(text: &str) -> Option<(&str, bool)> {
    let ticked =
        ["[x]", "[X]", "[✓]", "[✔]", "[✅]", "✅", "✔", "✓", "☑", "☒"].map(|mark| (mark, true));
    let empty =
        ["[ ]", "[]", "[~]", "[-]", "[/]", "☐", "⬜", "🔲", "⏳", "🚧"].map(|mark| (mark, false));
    let (rest, ticked) = ticked
        .into_iter()
        .chain(empty)
        .find_map(|(mark, ticked)| Some((text.strip_prefix(mark)?, ticked)))?;
    Some((rest.trim_start_matches(['\u{FE0F}', ' ']), ticked))
}

/// Takes each `(^id)` that is not in code out of `text`.
fn take_refs(text: &str) -> (String, Vec<String>) {
    if !text.contains('^') {
        return (text.to_owned(), Vec::new());
    }
    let mut parts = text.split("(^");
    let (mut out, mut refs) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for part in parts {
        let is_id = |id: &str| {
            (4..=16).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric())
        };
        let in_code = out.matches('`').count() % 2 == 1 && part.contains('`');
        match part.split_once(')').filter(|(id, _)| is_id(id) && !in_code) {
            Some((id, rest)) => {
                refs.push(id.to_ascii_lowercase());
                out.push_str(rest);
            }
            None => out.extend(["(^", part]),
        }
    }
    (out, refs)
}

impl Marked {
    pub fn read(line: &Line) -> Self {
        let (text, refs) = take_refs(&line.text);
        let mut marked = Self {
            line: line.number,
            refs,
            tick: line.struck.then_some(Tick::Struck),
            ..Self::default()
        };
        let mut rest = text.trim();
        loop {
            let bold = line
                .text
                .get(..line.bold)
                .and_then(|bold| rest.strip_prefix(bold).map(|after| (bold, after)));
            let bracketed =
                rest.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')']));
            let labels =
                [label(rest), bracketed, bold.filter(|(_, after)| after.starts_with([' ', ':']))];
            if let Some((after, ticked)) = checkbox(rest) {
                marked.tracked = true;
                marked.tick = marked.tick.or(ticked.then_some(Tick::Checked));
                rest = after;
            } else if let Some((_, after)) =
                labels.into_iter().flatten().find(|(label, _)| marked.take_label(label))
            {
                rest = after.trim_start_matches([' ', ':', '—', '–']).trim_start_matches("- ");
            } else {
                break;
            }
        }
        rest.clone_into(&mut marked.text);
        marked
    }

    fn take_label(&mut self, label: &str) -> bool {
        if label.len() > 24 || label.is_empty() {
            return false;
        }
        let level = priority(label);
        let pin = label.eq_ignore_ascii_case("pin") || label.eq_ignore_ascii_case("pinned");
        let finished =
            is_one_of(&text::words(label), "done|completed|resolved|erledigt|已完成|已解决");
        self.priority = self.priority.or(level);
        self.pinned |= pin;
        self.tick = self.tick.or(finished.then_some(Tick::Checked));
        level.is_some() || pin || finished
    }

    /// Reads `: 40%` and `: 100%`. Among next steps a share is as likely to be a target.
    pub fn read_share(&mut self) {
        let share = progress(&self.text).map(|(_, share)| share);
        self.tracked |= share.is_some();
        self.tick = self.tick.or((share == Some(100)).then_some(Tick::Checked));
    }

    /// Reads a closing label such as `(done)`, which only means something on work.
    pub fn read_status(&mut self) {
        let remark = self.text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
        let shouted = remark.is_some_and(|(_, remark)| {
            ["FIXED ", "DONE ", "RESOLVED "].iter().any(|word| remark.starts_with(word))
                && !remark.contains([',', ';'])
        });
        let complete = progress(&self.text).is_some_and(|(_, share)| share == 100)
            && self
                .text
                .rsplit_once('%')
                .is_some_and(|(_, after)| says_finished(after.trim_start()));
        if shouted || complete || before_finished(&self.text).is_some() {
            self.tick = self.tick.or(Some(Tick::Checked));
        }
    }

    pub fn text(&self) -> String {
        shown(&self.text)
    }

    pub fn normalised(&self) -> String {
        id::identifying_words(&self.text, TARGET)
    }
}
