//! What a line's words say about it: that it is empty talk, a field of a larger item, or not work.

use super::marks::label;
use crate::model::{item::ItemKind, role::Role};
use crate::text::{self, is_one_of, mentions, opens_with};

/// Verbs that open a step.
const ORDERS: &str = "add|fix|run|write|update|implement|create|remove|check|verify|decide|confirm|investigate|consider|finish|start|merge|deploy";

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

/// Whether `text` only says that there is nothing to say.
pub fn says_nothing(text: &str) -> bool {
    if is_placeholder(text) {
        return true;
    }
    let (first, rest) = first_clause(text);
    let opening = text::words(first);
    let bare = "none|n a|na|nil|nothing|not applicable|keine|keiner|nichts|ninguno|ninguna|nenhum|nenhuma|aucun|aucune|нет|无|暂无|没有|なし|特になし|없음";
    let hedged = "none yet|none so far|none currently|none known|none identified|none found|none at|none for|none this|none right now|none required|none needed|\
        none encountered|none blocking|none in|none from|none new|none outstanding|none remaining|nothing yet|nothing new|nothing to|nothing blocking|nothing pending|nothing outstanding|\
        nothing is blocking|nothing notable|plan executed|plan was executed|total deviations|impact on plan|无阻塞|暂无阻塞|无已知|无新增风险|无额外|当前没有新的|没有新的|当前工作区干净";
    let troubles = "blocker|blockers|blocking|issue|issues|concern|concerns|deviation|deviations|problem|problems|questions|dead ends|decisions|next steps|\
        pending work|remaining work|further work|further action|action required|action needed|follow up|follow ups|open items|deferred|actively queued|\
        probleme|fragen|schulden|debt|abweichungen|bloqueos|bloqueios";
    let denies = opens_with(
        &opening,
        "no|there are no|there is no|there were no|currently no|keine|sin|sem",
    ) && mentions(&opening, troubles)
        && first.split_whitespace().count() <= 14;
    if is_one_of(&opening, "no|tbd|tba|todo|commit|commit pending") {
        return is_one_of(&text::words(rest), "|pending");
    }
    let goes_on = || {
        let rest = text::words(rest);
        rest.len() > 400
            || opens_with(&rest, "need|needs|must|should|still|todo|next|需要|仍需|还需")
            || opens_with(&rest, ORDERS)
    };
    (is_one_of(&opening, bare) || opens_with(&opening, hedged) || denies)
        && !mentions(&text::words(text), "but|however|except|though|although|aber|但")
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

/// Whether `words` look ahead to something that is yet to be done.
fn looks_ahead(words: &str) -> bool {
    mentions(
        words,
        "need|needs|needed|should|must|will|would|todo|pending|remaining|remains|still|not yet|next|require|requires|required|missing|blocked|whether|\
        后续|後續|建议|需要|需|待|仍|尚|未|应|如果|若|下一|可再|可以|考虑|剩余|还没|还有|继续|值得|必须|缺|没有",
    ) || opens_with(words, ORDERS)
        || opens_with(words, "plan|proceed|test|review")
}

/// Whether a status says that work is not finished.
pub fn says_unfinished(status: &str) -> bool {
    opens_with(
        &text::words(status),
        "pending|not started|todo|to do|in progress|wip|offen|in arbeit|ausstehend|未开始|进行中|待办",
    )
}

/// Whether `words` say that the work they name was turned down.
pub fn declines(words: &str) -> bool {
    mentions(
        words,
        "outside current scope|outside the current scope|not fixable|will not be fixed|wont fix|by design|明确拒绝|明确选择|有意不|是有意的",
    )
}

/// Whether a statement's last words, as in `It fails. The cause:`, make what follows its detail.
pub fn leads_to_detail(text: &str) -> bool {
    text.rsplit_once(". ").is_some_and(|(_, last)| {
        matches!(Field::named(last.trim_start_matches("The ")), Some(Field::Problem | Field::Why))
    })
}

/// The kind of a line that says of itself that it is declined, finished, accepted or only advice.
fn aside(text: &str, words: &str) -> Option<ItemKind> {
    if opens_with(words, ORDERS) {
        return None;
    }
    let accepted = "accepted risk|known limitation|is acceptable|判断为可接受|可以接受|暂不构成|无功能损失|固有代价|非功能阻塞";
    let advice = "keep in mind|be aware|不建议|不宜|应继续保持";
    let finished = ["(already implemented)", "(already done)", "(already fixed)"];
    let reports_done = || {
        let after = words.contains('已').then(|| words.split_once("已在")).flatten();
        after.is_some_and(|(_, after)| {
            mentions(after, "完成|修复") && !looks_ahead(after) && !mentions(after, "但")
        })
    };
    if declines(words) {
        Some(ItemKind::Decision)
    } else if finished.iter().any(|note| text.ends_with(note)) || reports_done() {
        Some(ItemKind::Done)
    } else if opens_with(words, "see|详见|参见") && text.contains(".md") && !text.contains(" and ")
    {
        Some(ItemKind::Reference)
    } else {
        (mentions(words, accepted) || mentions(words, advice)).then_some(ItemKind::Discovery)
    }
}

/// The kind of a line under a heading for work: not everything that people list there is work.
pub fn kind_of_work(role: Role, work: ItemKind, text: &str) -> ItemKind {
    let words = text::words(text);
    let ready = "ready|complete|completed|in place|available|established|working|works|pass|passes|passing|verified|done|implemented|operational|functional|can|provides|enables|supports";
    match role {
        _ if opens_with(&words, "do not|dont|never|no additional|不要|禁止|切勿")
            && !opens_with(&words, "do not forget|dont forget|不要忘") =>
        {
            ItemKind::Discovery
        }
        _ if opens_with(&words, "skipped|wontfix|wont fix|rejected|cancelled") => {
            ItemKind::Decision
        }
        _ if ["已经完成", "已完成", "已全部完成"]
            .iter()
            .any(|done| text.split('：').next().is_some_and(|lead| lead.ends_with(done))) =>
        {
            ItemKind::Done
        }
        Role::Deferred
            if mentions(
                &words,
                "out of scope|explicitly excluded|explicitly out of|not currently planned|not planned|wont do|unnecessary",
            ) =>
        {
            ItemKind::Decision
        }
        _ if let Some(kind) = aside(text, &words) => kind,
        // Beside risks and status, only what reports something as finished is not work.
        Role::Mixed(_, ItemKind::Discovery)
            if !mentions(&words, ready) && !mentions(&words, "已|当前状态|见本") =>
        {
            work
        }
        Role::Mixed(_, other) if !looks_ahead(&words) && !text.ends_with(['?', '？']) => other,
        Role::Readiness
            if mentions(&words, ready)
                && !looks_ahead(&words)
                && !opens_with(&words, "ready for|ready to") =>
        {
            ItemKind::Done
        }
        _ => work,
    }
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
            "No blockers, but the key expires on Friday",
        ] {
            assert!(!says_nothing(text), "{text}");
        }
    }

    #[test]
    fn declined_work_and_advice_are_not_steps() {
        let kind = |text| kind_of_work(Role::Deferred, ItemKind::Next, text);
        assert_eq!(kind("Team sharing is outside current scope."), ItemKind::Decision);
        assert_eq!(kind("The CSV reader (already implemented)"), ItemKind::Done);
        assert_eq!(kind("不建议继续迁移按钮样式。"), ItemKind::Discovery);
        assert_eq!(kind("Check whether the delay is acceptable"), ItemKind::Next);
    }
}
