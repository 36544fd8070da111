//! The words by which a line shows that it is work, or that it is not. [`super::intent`] weighs them.

use crate::text::phrases::Phrases;

/// Verbs that open a step and hardly ever a statement.
pub static ORDERS: Phrases = Phrases::new(
    "add|fix|run|rerun|re run|write|update|implement|create|remove|delete|check|verify|validate|decide|confirm|investigate|consider|finish|\
    start|begin|merge|deploy|proceed|continue|execute|resume|ask|apply|configure|define|enable|ensure|make|extend|improve|install|integrate|\
    migrate|move|provide|publish|refactor|rename|replace|resolve|revisit|rotate|set|wire|evaluate|explore|choose|prepare|get|try|wait|visit|click|\
    clarify|handle|show|refresh|reduce|split|extract|convert|upgrade|bump|send|find|look|rewrite|rebuild|restore|expose|allow|\
    adapt|address|adjust|align|analyse|analyze|assess|clean up|compare|consolidate|determine|develop|diagnose|disable|enforce|enhance|examine|\
    exercise|expand|fill in|finalise|finalize|flesh out|generate|give|harden|identify|inspect|introduce|modify|notify|obtain|optimise|optimize|\
    perform|persist|pick|populate|put|re check|re enable|re test|rebase|recheck|reconcile|redeploy|redo|regenerate|reproduce|retest|revert|revise|\
    rework|simplify|submit|teach|tell|tighten|tune|turn|unify|attach|bring|collect|connect|gather|locate|restart",
);

/// Verbs that open a step as often as their noun opens a statement, as in `Build passes`.
pub static MAYBE_ORDERS: Phrases = Phrases::new(
    "build|test|review|plan|document|release|ship|commit|push|design|monitor|audit|benchmark|complete",
);

/// More such verbs, which tell nothing of one line but something of a list.
pub static LIST_ORDERS: Phrases = Phrases::new(
    "archive|change|close|copy|debug|download|draft|drop|edit|measure|open|pin|polish|port|profile|read|record|register|research|\
    retry|schedule|seed|switch|sync|tag|trace|upload|watch|optionally|manually|then|finally",
);

/// Words for something that is yet to be done, unless their clause reports success.
pub static AHEAD: Phrases = Phrases::new(
    "need|needs|needing|needed|must|should|pending|outstanding|require|requires|required|missing|blocks|whether|\
    recommended|recommend|consider|follow up|next step|next steps|noch|muss|müssen|sollte|fehlt|必要|まだ|\
    建议|需要|仍需|需先|待|仍未|仍为|仍然开放|要么|尚未|未做|未实现|还没|还缺|下一|可再|可以|可在|可把|可改|考虑|剩余|继续|值得|必须|务必|应改|应后续",
);

/// Words that tip a doubtful line towards work, but are as common in reports.
pub static LEANING: Phrases = Phrases::new("still|to be|waiting|remaining");

/// Words that say outright that something is left.
pub static LEFT: Phrases = Phrases::new(
    "not yet|yet to|todo|tbd|still need|still needs|still needed|still required|still requires|still pending|still open|still missing|still to|still owed|\
    still recommended|remains to|remain to|remains open|remain open|remains unexplained|remains before|remains for|remain for|can be removed|can be migrated|can be deleted|later pass|is pending|are pending|is next|next up|need to|has to be|\
    not been|not done|not implemented|not tested|not verified|never tested|never run|untested|unverified|unresolved|awaiting|awaits|waiting for|waiting on|\
    blocked|deferred|is missing|are missing|offen|falta|faltam|pendiente|pendente|precisa|仍需|尚未|未实现|未验证|미구현|필요",
);

/// Verbs of need, which count even beside words of success.
pub static NEEDS: Phrases = Phrases::new("needs|needing|must|should|requires");

/// Words that take the sense of a need away.
pub static WAIVED: Phrases = Phrases::new(
    "no|without|zero|that needs|that need|as needed|when needed|if needed|needed for|needed by|required by|required for|ready to be|ready for|should work|instead of|only needs|requires only|只需要|不需要",
);

/// Words for something that is finished or in place.
pub static READY: Phrases = Phrases::new(
    "ready|complete|completed|in place|available|established|working|works|pass|passes|passing|passed|verified|validated|done|\
    implemented|operational|functional|can|provides|enables|supports|successfully|fully|now|bestanden|已|済み|可能",
);

/// Words that say of the line's own subject that it is finished.
pub static FINISHED: Phrases = Phrases::new(
    "is complete|are complete|fully complete|now complete|is done|are done|all complete|all done|is finished|tasks completed|tasks complete|\
    already works|already done|already fixed|now fixed|now resolved|now passes|has been fixed|has been resolved|was fixed|was resolved|is resolved|\
    fixed and shipped|is implemented|is stable|ist done|ist fertig|ist erledigt|tests bestanden",
);

/// Openings of a report. Most need an article, since `Fixed header overlaps` is a fault.
pub static REPORTS: Phrases = Phrases::new(
    "ready for|tried|attempted|investigated|added the|added a|implemented the|implemented a|created the|created a|\
    wrote the|ran the|fixed the|fixed a|updated the|removed the|已",
);

/// Words that open a description of how things are.
pub static PRESENT: Phrases =
    Phrases::new("currently|at present|for now|only|当前|目前|本次|本日|本轮|这轮");

/// Words for what might happen.
pub static RISKS: Phrases = Phrases::new("may|might|would|可能|不支持时|极端|极大");

/// Words for something that is wrong now.
pub static FAULTS: Phrases = Phrases::new(
    "broken|breaks|fails|failing|crash|crashes|hangs|leaks|wrong|stuck|not working|does not work|doesnt work|not implemented|bug|throws",
);

/// Words for work that was turned down.
pub static DECLINED: Phrases = Phrases::new(
    "outside current scope|outside the current scope|not fixable|will not be fixed|wont fix|deliberately skipped|intentionally skipped|\
    intentionally out of scope|deliberately out of scope|not wanted|explicitly forbidden|decided against|decided not to|user declined|\
    明确拒绝|明确选择|有意不|是有意的",
);

/// Words for work that is not planned. Among steps, a line that also asks for something stays work.
pub static UNPLANNED: Phrases = Phrases::new(
    "out of scope|explicitly excluded|explicitly out of|explicitly removed|not currently planned|not planned|wont do|unnecessary|not worth|by design|\
    fuera de alcance|fora do escopo|範囲外|范围外|범위 밖",
);

/// Words by which the writer accepts a limit.
pub static ACCEPTED: Phrases = Phrases::new(
    "accepted risk|this is fine|not a bug|is expected behavior|is expected behaviour|do not try to fix|\
    判断为可接受|可以接受|明确接受|取舍接受|暂不构成|无功能损失|固有代价|非功能阻塞|不保证|不会自动",
);

/// Words that make light of a fault, unless the line goes on to ask for something.
pub static HARMLESS: Phrases = Phrases::new(
    "known limitation|is acceptable|consciously accepted|knowingly accepted|no longer needed|既知の制限|harmless|benign|expected behavior|expected behaviour|correct behavior|correct behaviour|this is expected|which is expected|which is correct|\
    is intentional|is deliberate|user choice|users choice|as intended|left as is|ok to leave|fine to leave|safe to ignore|can be ignored|for awareness|\
    no action|not an issue|not a problem|no impact|gracefully degrades|degrades gracefully|harmlos|inofensivo|无害|不影响|問題ない",
);

/// Openings of prohibitions and standing advice.
pub static STANDING: Phrases = Phrases::new(
    "do not|dont|never|always|no additional|beware|mind the|note that|fyi|treat|for future|whenever|every time|each time|before each|before every|after each|after every|\
    regelmäßig|regelmäßige|nunca|不要|禁止|切勿|每次|每轮",
);

/// Labels and lead-ins for what only explains a step.
pub static DETAILS: Phrases = Phrases::new(
    "why|expected|rationale|reference|references|target|pass criteria|passing criteria|\
    what counts as|what must not|done when|benefits|pros|cons|how it works|current behavior|current behaviour|current state|current environment|current position|estimated",
);

/// Openings that read as orders, but only say how to go on.
pub static IDLE: Phrases = Phrases::new(
    "resume with|wait for new instructions|wait for further instructions|wait for instructions|await further instructions",
);

/// What agents are told to read at the start of every session.
pub static ROUTINE_READING: Phrases = Phrases::new(
    "agents md|claude md|gemini md|this handoff|this file|this document|feature list json|progress md",
);
