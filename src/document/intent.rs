//! Tells work from the other things that people list under a heading for work.
//!
//! In doubt a line stays work, since dropping an item costs less than forgetting one. Only where
//! a section is mostly status does a line have to show that it asks for something.

use super::marks;
use crate::model::item::ItemKind::{self, Decision, Discovery, Done, Reference};
use crate::model::role::Role;
use crate::text::{self, is_one_of, mentions, opens_with};

/// Verbs that open a step and hardly ever a statement.
const ORDERS: &str = "add|fix|run|rerun|write|update|implement|create|remove|delete|check|verify|validate|decide|confirm|investigate|consider|finish|\
    start|begin|merge|deploy|proceed|continue|execute|resume|ask|apply|configure|define|enable|ensure|make|extend|improve|install|integrate|\
    migrate|move|provide|publish|refactor|rename|replace|resolve|revisit|rotate|set|wire|evaluate|explore|choose|prepare|get|try|wait|visit|click|\
    clarify|handle|show|refresh|reduce|split|extract|convert|upgrade|bump|send|find|look|rewrite|rebuild|restore|expose|allow";

/// Verbs that open a step as often as their noun opens a statement, as in `Build passes`.
const MAYBE_ORDERS: &str = "build|test|review|plan|document|release|ship|commit|push|design|monitor|audit|benchmark|complete";

/// Words for something that is yet to be done.
const AHEAD: &str = "need|needs|needed|must|should|todo|pending|outstanding|not yet|yet to|still|require|requires|required|missing|blocked|blocks|whether|\
    deferred|recommended|recommend|consider|follow up|next step|next steps|to be|awaiting|awaits|waiting|untested|unverified|unresolved|\
    noch|muss|müssen|sollte|fehlt|falta|pendiente|pendente|必要|まだ|\
    建议|需要|仍需|需先|待|仍未|仍为|仍然开放|要么|尚未|未做|未实现|还没|还缺|下一|可再|可以|可在|可把|可改|考虑|剩余|继续|值得|必须|务必|应改|应后续";

/// Words for something that is finished or in place.
const READY: &str = "ready|complete|completed|in place|available|established|working|works|pass|passes|passing|passed|verified|validated|done|\
    implemented|operational|functional|can|provides|enables|supports|successfully|fully|now|bestanden|已|済み|可能";

/// Words that say of the line's own subject that it is finished.
const FINISHED: &str = "is complete|are complete|fully complete|now complete|is done|are done|all complete|all done|is finished|\
    tasks completed|tasks complete|already works|tests bestanden";

/// Words that open a description of how things are.
const PRESENT: &str = "currently|at present|for now|only|当前|目前|本次|本日|本轮|这轮";

/// Words for what might happen.
const RISKS: &str = "may|might|would|可能|不支持时|极端|极大";

/// Words for something that is wrong now.
const FAULTS: &str = "broken|breaks|fails|failing|crash|crashes|hangs|leaks|wrong|stuck|not working|does not work|doesnt work|not implemented";

/// Words for work that was turned down.
const DECLINED: &str = "outside current scope|outside the current scope|not fixable|will not be fixed|wont fix|by design|\
    明确拒绝|明确选择|有意不|是有意的";

/// Wording by which a line says what it is instead of work. The first row that fits counts, and it
/// fits when the line has a phrase of each of its lists. A list after `^` must open the line.
const ASIDES: &[(ItemKind, &[&str])] = &[
    (Decision, &["^skipped|wontfix|wont fix|rejected|cancelled|declined"]),
    (Decision, &[DECLINED]),
    // Prohibitions and standing advice.
    (Discovery, &["^do not|dont|never|no additional|beware|regelmäßig|regelmäßige|不要|禁止|切勿"]),
    (
        Discovery,
        &["^keep", "identical|consistent|in sync|as is|unchanged|the same|as the baseline"],
    ),
    (Discovery, &["^note that|fyi"]),
    (Discovery, &["keep in mind|be aware|不建议|不宜|不值得|应继续保持"]),
    // What to do each time, or should something happen again, is never finished.
    (Discovery, &["if|when", "happens again|fails again|recurs|reappears|comes back"]),
    (
        Discovery,
        &[
            "^whenever|every time|each time|before each|before every|after each|after every|每次|每轮",
        ],
    ),
    (Discovery, &["都应|都要|都必须|时应"]),
    (Discovery, &["如果|若|时", "再次|再出现|再看到"]),
    (Discovery, &["如果|若", "仍有|出现", "检查|查看|排查|应优先"]),
    (Discovery, &["如果|若|时", "新增|升级|依赖", "需同步|需要同步|一并|同样"]),
    // Limits that the writer accepts.
    (
        Discovery,
        &[
            "accepted risk|known limitation|is acceptable|this is fine|is harmless|are harmless|not a bug|is expected behavior|is expected behaviour|do not try to fix|判断为可接受|可以接受|明确接受|取舍接受|暂不构成|无功能损失|固有代价|非功能阻塞|不保证|不会自动",
        ],
    ),
];

/// Beside these, an aside in the same line does not count.
const STEPS: &str = "next step|todo|do not forget|dont forget|不要忘";

/// Whether `words` open with an order.
pub fn is_order(words: &str) -> bool {
    opens_with(words, ORDERS)
}

/// Whether `words` open with a verb that could be an order.
pub fn may_order(words: &str) -> bool {
    is_order(words) || opens_with(words, MAYBE_ORDERS)
}

/// The role under a sub-heading or lead-in that names none, but may speak for the lines after it.
pub fn role_under(role: Role, heading: &str) -> Role {
    if !role.is_work() {
        return role;
    }
    let words = text::words(heading);
    if mentions(&words, DECLINED) {
        Role::Items(Decision)
    } else if mentions(&words, "abandoned") {
        Role::Items(ItemKind::DeadEnd)
    } else if matches!(role, Role::Readiness) && asks(heading, &words) {
        Role::Items(ItemKind::Next)
    } else {
        role
    }
}

fn sentences(text: &str) -> impl Iterator<Item = String> {
    text.split(". ").flat_map(|part| part.split(['!', ';', ':', '—', '。', '；'])).map(text::words)
}

/// Whether a line asks for something, rather than describes it.
fn asks(text: &str, words: &str) -> bool {
    let opens_next = opens_with(words, "next") && !mentions(words, "next js|can|ready");
    text.ends_with(['?', '？'])
        || opens_next
        || (reads_as_order(words) && !mentions(words, READY))
        || sentences(text).any(|words| is_order(&words) || promises(&words) || looks_ahead(&words))
}

/// Whether a sentence says what a later plan will do.
fn promises(words: &str) -> bool {
    (opens_a_plan(words) || mentions(words, "next plan|next phase"))
        && mentions(words, "will")
        && !mentions(words, "automatically")
}

fn looks_ahead(words: &str) -> bool {
    let waived = "no|without|that needs|that need|as needed|when needed|if needed|只需要|不需要";
    mentions(words, AHEAD) && !opens_with(words, "all") && !mentions(words, waived)
}

/// Whether `words` open with one of [`MAYBE_ORDERS`], and no verb follows that would make it a noun.
fn reads_as_order(words: &str) -> bool {
    let second = words.split(' ').nth(1).unwrap_or_default();
    opens_with(words, MAYBE_ORDERS)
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

/// Whether a line only reports finished work.
fn reports_done(text: &str, words: &str) -> bool {
    let notes = ["(already implemented)", "(already done)", "(already fixed)"];
    let lead = text.split('：').next().unwrap_or(text);
    let noted = notes.iter().any(|note| text.ends_with(note))
        || ["已经完成", "已完成", "已全部完成"].iter().any(|done| lead.ends_with(done));
    // What follows `已在` says where it was finished, and an earlier "still" no longer holds.
    let settled = words.split_once("已在").is_some_and(|(_, after)| {
        mentions(after, "完成|修复") && !mentions(after, AHEAD) && !mentions(after, "但")
    });
    let ends_plan =
        opens_a_plan(words) && mentions(words, "complete|completed") && !text.contains([':', '—']);
    let reports = ends_plan
        || mentions(words, FINISHED)
        || opens_with(words, "ready for|tried|attempted|investigated|已");
    noted
        || settled
        || (reports
            && !mentions(words, "once|when|after|if|until|before|but|only|then|但")
            && !asks(text, words))
}

/// Whether a line only says where something is written.
fn only_points(text: &str, words: &str) -> bool {
    let said = marks::label(text).map_or(text, |(_, rest)| rest);
    let to_file =
        text.contains(".md") && (opens_with(words, "see|详见|参见") || text.contains("见 `"));
    (to_file || said.starts_with('见')) && !text.contains(" and ") && !mentions(words, AHEAD)
}

/// The kind of a line that says of itself that it is declined, finished, accepted or only advice.
fn aside(role: Role, text: &str, words: &str) -> Option<ItemKind> {
    let unplanned = "out of scope|explicitly excluded|explicitly out of|not currently planned|not planned|wont do|unnecessary|fuera de alcance|fora do escopo|範囲外|范围外|범위 밖";
    if role == Role::Deferred && mentions(words, unplanned) {
        return Some(Decision);
    } else if is_order(words) {
        return None;
    }
    let holds = |list: &&str| match list.strip_prefix('^') {
        Some(openings) => opens_with(words, openings),
        None => mentions(words, list),
    };
    let said = ASIDES.iter().find(|(_, lists)| lists.iter().all(holds)).map(|(kind, _)| *kind);

    said.filter(|_| !mentions(words, STEPS))
        .or_else(|| only_points(text, words).then_some(Reference))
        .or_else(|| reports_done(text, words).then_some(Done))
}

/// Whether `words` tell how things are, or might turn out.
fn describes(words: &str) -> bool {
    opens_with(words, PRESENT) || mentions(words, READY) || mentions(words, RISKS)
}

/// The kind of a line under a heading for `work`.
pub fn kind(role: Role, work: ItemKind, text: &str) -> ItemKind {
    let words = text::words(text);
    aside(role, text, &words).unwrap_or_else(|| match role {
        Role::Readiness if !asks(text, &words) => Done,
        Role::Mixed(_, other) if !asks(text, &words) && !mentions(&words, FAULTS) => other,
        // Beside risks, a bare statement is usually a fault that was left in.
        Role::WithRisks(_) if describes(&words) && !asks(text, &words) => Discovery,
        _ => work,
    })
}
