//! What a line's words say about it: that it is empty talk, or a field of a larger item.

use super::marks::label;
use crate::text::{self, is_one_of, mentions, opens_with};

/// Whether `text` is a template's blank, such as `[Description]` or `Owner: {{ name }}`.
pub fn is_placeholder(text: &str) -> bool {
    let value = label(text).map_or(text, |(_, value)| value).trim();
    let wrapped = |open: &str, close: &str| {
        value
            .strip_prefix(open)
            .and_then(|v| v.strip_suffix(close))
            .is_some_and(|inner| !inner.contains(close))
    };
    wrapped("[", "]")
        || wrapped("{{", "}}")
        || wrapped("<", ">")
        || !text.contains(char::is_alphanumeric)
}

/// Clauses that say nothing.
const BARE: &str = "none|n a|na|nil|nothing|not applicable|keine|keiner|nichts|ninguno|ninguna|nenhum|nenhuma|aucun|aucune|нет|无|暂无|没有|无 blocker|なし|特になし|없음";
/// Openings that say nothing, however their clause goes on.
const HEDGED: &str = "nothing started|nothing else|nothing left|nothing is in flight|nothing yet|nothing new|nothing to|nothing blocking|nothing pending|nothing outstanding|\
    nothing is blocking|nothing notable|nothing failed|plan executed|plan was executed|无阻塞|暂无阻塞|无已知|无新增风险|无额外|当前没有新的|没有新的|当前工作区干净";
const DENIALS: &str = "no|there are no|there is no|there were no|currently no|keine|sin|sem";
/// A phase summary's tally of its deviations.
const TALLIES: &str = "total deviations|impact on plan";
const BLANKS: &str = "no|tbd|tba|todo|commit|commit pending";

/// Whether `text` only says that there is nothing to say.
pub fn says_nothing(text: &str) -> bool {
    if is_placeholder(text) {
        return true;
    }
    let (first, rest) = first_clause(text);
    let opening = text::words(first);
    let troubles = "blocker|blockers|blocking|issue|issues|concern|concerns|deviation|deviations|problem|problems|questions|dead ends|decisions|next steps|\
        pending work|remaining work|further work|work required|work needed|further action|action items|action required|action needed|follow up|follow ups|open items|deferred|actively queued|\
        probleme|fragen|schulden|debt|abweichungen|bloqueos|bloqueios";
    let denies = opens_with(&opening, DENIALS)
        && mentions(&opening, troubles)
        && first.split_whitespace().count() <= 14;
    if opens_with(&opening, TALLIES) {
        return true;
    }
    if is_one_of(&opening, BLANKS) {
        return is_one_of(&text::words(rest), "|pending");
    }
    let goes_on = || {
        let next_sentence = rest.trim_start_matches(|c| !matches!(c, '.' | '。'));
        let next_sentence = next_sentence.strip_prefix(". ").or(next_sentence.strip_prefix('。'));
        let rest = text::words(rest);
        rest.len() > 400
            || next_sentence.is_some_and(|more| more.len() > 400 || !says_nothing(more))
            || opens_with(
                &rest,
                "need|needs|must|should|still|todo|next|pending|pendiente|falta|需要|仍需|还需",
            )
    };
    let none = opens_with(&opening, "none") && !opens_with(&opening, "none of");
    (none || is_one_of(&opening, BARE) || opens_with(&opening, HEDGED) || denies)
        && !mentions(
            &text::words(text).replace("but no ", ""),
            "but|however|except|though|although|aber|但",
        )
        && !goes_on()
}

/// The first clause that has words, and what follows it. A dot inside `todo.py` ends nothing.
fn first_clause(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let ends = |&(at, c): &(usize, char)| match c {
        '.' | ':' => !text[at + 1..].starts_with(char::is_alphanumeric),
        ' ' => text[at..].starts_with(" - "),
        _ => matches!(c, ',' | ';' | '(' | '—' | '–' | '。' | '，' | '；' | '（'),
    };
    text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at))
}

/// The part that a labelled line plays in a larger item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Problem,
    Solution,
    /// A cause or a reason.
    Why,
    /// Bookkeeping, which goes last.
    Detail,
}

impl Field {
    /// The field that a label or a heading names.
    pub fn named(label: &str) -> Option<Self> {
        let words = text::words(label.split(['(', '（']).next().unwrap_or(label));
        let words = words.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        [
            (Self::Problem, "problem|issue|challenge|bug|symptom|symptoms|problema|problème|проблема|问题|問題|现象"),
            (Self::Solution, "solution|fix|the fix|resolution|workaround|mitigation|fix applied|lösung|lösungsansatz|solución|solução|решение|解决|解决方案|修复|处理|处置|解決策|対処"),
            (Self::Why, "root cause|cause|rationale|reason|why|why it failed|because|impact|result|outcome|trade off|tradeoff|alternatives|alternatives considered|\
                ursache|begründung|grund|motivo|原因|根因|理由"),
            (Self::Detail, "found during|files modified|file|files|location|verification|committed in|commit|status|effort|owner|goal|priority|error|affected|affected files|affected model|affected models"),
        ]
        .into_iter()
        .find_map(|(field, names)| is_one_of(words, names).then_some(field))
    }

    /// The field that `text` opens with.
    pub fn of(text: &str) -> Option<Self> {
        Self::named(label(text)?.0)
    }
}

/// Splits a problem's text where its solution starts.
pub fn split_solution(text: &str) -> (&str, &str) {
    for (colon, _) in text.match_indices([':', '：']) {
        let before = &text[..colon];
        let starts = before
            .char_indices()
            .rev()
            .take(20)
            .filter(|(_, c)| " 。；，".contains(*c))
            .map(|(at, c)| at + c.len_utf8());
        let is_label = |&start: &usize| {
            !before[start..].starts_with(char::is_lowercase)
                && Field::named(&before[start..]) == Some(Field::Solution)
        };
        if let Some(start) = starts.take(2).filter(is_label).last() {
            return (
                text[..start].trim_end_matches([' ', ';', '；', '-', '—', '→']),
                &text[start..],
            );
        }
    }
    (text, "")
}

/// Whether a heading or a lead-in only sorts what follows by time or weight.
pub fn is_grouping(heading: &str) -> bool {
    let sorting = "high|medium|low|lower|highest|critical|urgent|priority|priorities|order|in|of|by|immediate|immediately|now|soon|later|short|mid|long|near|term|\
        this|next|week|month|sprint|today|optional|required|must|should|could|have|do|other|misc|general|first|then|the|for|remaining|work|tasks|items|steps|\
        following|these|are|from|plan|session|impact|dieser|monat|suggested|recommended|p0|p1|p2|p3|sofort|diese|nächste|woche|kurzfristig|mittelfristig|langfristig|优先级|hohe|mittlere|niedrige|priorität";
    let words = text::words(heading.split('(').next().unwrap_or(heading));
    words
        .split(' ')
        .all(|word| is_one_of(word, sorting) || word.bytes().all(|b| b.is_ascii_digit()))
}

/// Whether a status says that work is not finished.
pub fn says_unfinished(status: &str) -> bool {
    opens_with(
        &text::words(status),
        "pending|not started|todo|to do|in progress|wip|offen|in arbeit|ausstehend|planned|next|未开始|进行中|待办|未着手|未完了|未完成",
    )
}

/// Whether a statement's last words, as in `It fails. The cause:`, make what follows its detail.
pub fn leads_to_detail(text: &str) -> bool {
    text.rsplit_once(". ").is_some_and(|(_, last)| {
        matches!(Field::named(last.trim_start_matches("The ")), Some(Field::Problem | Field::Why))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_talk_is_told_from_real_denials() {
        for text in [
            "None",
            "N/A",
            "No blockers.",
            "None - plan executed as written",
            "No code blocker is known.",
            "(none)",
            "暂无",
            "[Aufgabe 1]",
        ] {
            assert!(says_nothing(text), "{text}");
        }
        for text in [
            "None of the tests cover retries",
            "No retries on POST",
            "todo.py gained a --due flag",
            "TODO: close the socket on timeout",
            "No blockers. Need the staging key from ops.",
            "No blockers. Rotate the staging key.",
            "No blockers, but the key expires on Friday",
        ] {
            assert!(!says_nothing(text), "{text}");
        }
    }
}
