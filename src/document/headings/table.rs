//! The key words that give a heading its role.
//!
//! A phrase matches whole words, singular or plural. One that starts with `=` is too common to
//! trust inside a longer heading, and must be all that the heading says; one that starts with `^`
//! must open it, and one with `~` must open or end it. Where a heading holds phrases of several
//! roles, the earlier row wins.

use crate::model::item::ItemKind::{
    Blocker, DeadEnd, Decision, Deviation, Discovery, Done, Next, Problem, Reference,
};
use crate::model::role::Role;
use crate::text::phrases::Phrases;

pub const TABLE: &[(Role, &str)] = &[
    (
        Role::Mixed(Next, Discovery),
        "next phase readiness|next plan readiness|ready for next|readiness for next|next step readiness|=readiness",
    ),
    (
        Role::Deferred,
        "deferred|postponed|=parked|future consideration|idea parked|parked idea|possible improvement|potential improvement|suggested improvement|further improvement|possible enhancement|potential enhancement|future work|future enhancement|future improvement|future task|=future|nice to have|\
        technical debt|tech debt|technische schulden|zurückgestellt|暂缓|延期",
    ),
    (
        Role::Items(Next),
        "next step|up next|whats next|what next|next action|next task|next session|next phase|next priority|\
        next priorities|next work|next up|next immediate|next story|next milestone|next plan|phase next|work on next|do this first|must do|next agent should|next agent must|not completed|not implemented|half done|partially done|leftover work|left over|~remaining|agreed plan|=open|recommended next|suggested next|\
        still open|still to|still needed|still missing|whats missing|what is missing|what is left|what is next|to finish|to pick up|unstarted|not yet started|\
        change needed|change required|required change|fix required|fixes needed|work needed|action needed|action required|verification needed|testing needed|=planned|=roadmap|known gap|open gap|current gap|product gap|feature gap|coverage gap|=gap|do next|action item|=action plan|to do|todo|pdr|priority development requirement|development priorities|\
        pending work|pending task|pending item|~pending|\
        remaining work|remaining task|remaining item|remaining step|remaining phase|remaining fixes|remaining gap|work remaining|\
        still remaining|what remain|whats left|whats remaining|left to do|not done|not yet done|not started|not yet implemented|\
        unfinished|incomplete work|incomplete task|=incomplete|outstanding work|outstanding task|outstanding item|^outstanding|open item|open task|open work|\
        open thread|loose end|follow up|followup|backlog|upcoming|planned work|carried over|carry over|carryover|carry forward|carried forward|\
        what need to be done|what need to happen|need doing|\
        first step|first thing to do|pick up here|left to|still need|need work|need implementation|need real|need attention|not addressed|not dealt with|not built|not yet built|=queued|cleanup needed|\
        not tested|not verified|not been tested|not been verified|not yet tested|not yet verified|not proven|^unverified|^untested|is incomplete|stubbed|\
        to investigate|to implement|thing to check|thing to verify|=to verify|=to fix|=to build|=to finish next|possible solution|possible fix|possible approach|possible direction|\
        user action|owner action|manual action|manual step remaining|for you to|user need to|you need to|worth doing|left for you|what is owed|open loop|open end|open pull request|open pr|open point|\
        recommended action|recommended fix|priority recommendation|~recommendation|\
        priority improvement|=priorities|consolidated priorities|immediate action|immediate priorities|verification required|user setup required|\
        nächste schritte|nächster schritt|naechste schritte|offene aufgaben|offene punkte|ausstehend|ausstehende|zu erledigen|\
        empfehlungen|=prioritäten|próximo paso|próximo passo|proximo paso|proximo passo|siguiente paso|trabajo abierto|por hacer|a fazer|qué falta|o que falta|was fehlt|noch offen|noch zu tun|=offen|nächste session|nächste agent|nächste sitzung|nästa steg|nästa session|volgende stappen|następne kroki|sonraki adımlar|bước tiếp theo|langkah selanjutnya|da fare|reste à faire|pendiente|pendência|pendente|\
        prochaine étape|à faire|prossimi passi|следующие шаги|что дальше|осталось|=дальше|следующий шаг|не сделано|не доделано|наступні кроки|\
        次にやる|次に行う|次にする|没做|未实现|次のステップ|次のアクション|次の作業|残タスク|残作業|今後の|未完了|后续|下一步|待办|待跟进|待完成|未完成|剩余|遗留|後續|다음 단계|남은 작업|할 일|다음 작업|다음 세션|다음에 할|이어서|향후|후속|미완료|미구현|下一个|下一阶段|接下来|接续|未验证|還沒做|要做的事|未完事項|剩餘|待處理|待处理|待實作|待辦|次回|残課題|残り|未対応|未検証",
    ),
    (
        Role::InProgress,
        "work in progress|^in progress|=wip|=ongoing|ongoing work|in flight|in arbeit|em andamento|en curso|进行中|진행 중|進行中",
    ),
    (
        Role::Items(Blocker),
        "blocker|=blocked|blocked on|blocked by|blocked item|blocking issue|open question|open issue|open problem|open decision|open bug|\
        known issue|known problem|known bug|unresolved|outstanding issue|outstanding question|remaining issue|pending decision|pending question|question for|remaining question|unanswered|known failure|known defect|open defect|active bug|active issue|current issue|current problem|current bug|remaining bug|remaining problem|remaining concern|issue to fix|bug to fix|problem to fix|\
        issue to address|issue to resolve|unfixed|still broken|what is broken|^broken|not working|not answered|decision required|decision to make|decision pending|to decide|requiring a decision|\
        awaiting|whats blocked|whats broken|decision needed|\
        waiting on|waiting for|=concern|impediment|offene fragen|offene probleme|bekannte probleme|bekannte fehler|blockaden|\
        bloqueo|bloqueio|bloqueador|bloqueadores|pregunta abierta|problema conocido|problema conhecido|problème connu|question ouverte|блокеры|открытые вопросы|известные проблемы|открытые моменты|알려진 이슈|알려진 문제|미해결|블로커|\
        ブロッカー|既知の問題|未解決|阻塞|已知问题|已知問題|待決策|待决策|未解决|待确认|开放问题",
    ),
    (
        Role::Items(DeadEnd),
        "dead end|deadend|what failed|didnt work|did not work|doesnt work|does not work|not to do|failed approach|failed approaches|failed attempt|\
        failed experiment|tried and failed|approaches that failed|what was tried|what we tried|what i tried|thing tried|approaches tried|tried so far|what fail|were rejected|was rejected|not to try|=abandoned|abandoned approaches|=rejected|rejected approaches|\
        rejected alternative|rejected option|alternative rejected|ruled out|do not retry|dont retry|do not repeat|sackgassen|sackgasse|nicht funktioniert|fehlversuche|\
        no funcionó|não funcionou|impasse|тупики|не сработало|失敗した|うまくいかなかった|失败的尝试|失败方案|被撤回|已放弃|走不通",
    ),
    (
        Role::Items(Deviation),
        "deviation|auto fixed issue|change from plan|scope change|abweichungen|desviaciones|desvio|偏差|偏离|逸脱",
    ),
    (
        Role::Items(Problem),
        "problem|=issue|issue encountered|issue found|issue fixed|issue resolved|resolved issue|issue and|root cause|challenge|=bug|bug fixed|bug found|\
        bug fixes|=error|error encountered|error and|friction|got stuck|what was broken|what went wrong|what broke|issue identified|issue hit|issue faced|troubleshooting|difficulties|obstacle|risk and mitigation|risk mitigation|probleme|herausforderungen|\
        risiken mitigationen|risiken und mitigation|problema|problème|desafio|desafío|проблемы|問題と|問題点|課題と|问题与|问题和|问题及|遇到的问题|根因|문제|버그",
    ),
    (
        Role::Items(Decision),
        "decision|design choice|=choice|rationale for|design rationale|^why we chose|beslut|trade off|tradeoff|=decided|=locked|=agreement|decision resolved|out of scope|entscheidungen|entscheidung|designentscheidungen|\
        architekturentscheidungen|decisiones|decisión|decisões|decisão|décision|decisioni|решения|決定|判断|决策|決策|决定|取舍|결정",
    ),
    (
        Role::Items(Discovery),
        "discoveries|=discovery|discovered|lesson|learning|learned|learnt|gotcha|pitfall|caveat|what worked|worked well|went well|insight|finding|\
        takeaway|=observation|pattern discovered|pattern established|established pattern|known limitation|known limit|=limitation|=risk|watch out|what to watch|thing to know|easy to get wrong|easy to break|invariant|convention to carry forward|edge case found|what we know|what could improve|hard won|landmine|surprise|good to know|worth knowing|quirk|sharp edge|footgun|aprendida|aprendido|=trap|\
        erkenntnis|erkenntnisse|fallstricke|stolperfallen|gelernt|einschränkungen|=risiken|lecciones|aprendizaje|aprendizado|lições|descoberta|hallazgo|leçon|\
        уроки|выводы|学び|教訓|気づき|注意点|発見|经验|教训|踩坑|踩過的坑|踩过的坑|經驗|注意事項|風險|=发现|关键发现|注意事项|风险|교훈|주의사항|함정|ラーニング|배운 점|须知",
    ),
    (
        Role::Items(Done),
        "=done|=complete|=ready|whats ready|whats available|whats in place|=built|whats built|whats done|previously completed|recently completed|already done|already completed|=feito|=hecho|本次完成|what was done|what we did|what i did|what got done|what ha been done|work done|done so far|=completed|completed work|work completed|completed task|\
        task completed|completed phase|completed item|what was completed|task finished|=finished|accomplishment|accomplished|achievement|change made|=change|recent change|\
        change implemented|code change|summary of change|what changed|what was built|what was implemented|=implemented|=shipped|what shipped|=delivered|=deliverable|\
        erledigt|abgeschlossene|änderungen|implementierte komponenten|aktuelle entwicklungen|completado|concluído|realizado|cambio|o que foi feito|réalisé|сделано|\
        完了した|やったこと|実施内容|変更点|关键变更|主要变更|已完成|完成的工作|交付内容|변경 사항",
    ),
    (
        Role::Items(Reference),
        "=reference|critical reference|official reference|external reference|code to reference|related resource|=resource|=link|related document|related doc|related file|critical file|key file|\
        important file|relevant file|file to read|read next|file for next|important file for next|key file for next|next document|file to know|file to fix|file to modify|file to change|file to review|reference document|reference doc|reference file|read first|required reading|see also|source code map|referenzen|=ressourcen|referencia|referência|ссылки|参考|参照|相关文档",
    ),
    (
        Role::Notes,
        "important context|context for resuming|note for next|note to next|next agent|next suggested agent|skill for next|context for next|information for next|info for next|tip for next|consideration for next|\
        instruction for next|reminder for next|next session context|next session note|context to remember|=consideration|=reminder|other note|=note|handoff note|resume instruction|\
        =to resume|para reanudar|para retomar|how to resume|=constraint|=warning|hinweise|anmerkungen|给下一位|备注|引き継ぎ事項",
    ),
    (
        Role::Summary,
        "=summary|executive summary|state summary|work summary|statu summary|handoff summary|milestone summary|=overview|tl dr|tldr|=goal|=mission|=objective|=task|one liner|\
        zusammenfassung|=überblick|=übersicht|=projektübersicht|resumen|resumo|résumé de|résumé du|=итоги|=резюме|概要|要約|サマリー|摘要|=结论|概述|=总结|요약",
    ),
    (
        Role::Progress,
        "=progress|task statu|task list|plan statu|plan progress|progress update|fortschritt|progreso|progresso|進捗|进度",
    ),
    (
        Role::State,
        "=state|=statu|current state|current statu|system state|current phase|project statu|where we are|where thing stand|where we left off|aktueller statu|aktueller stand|\
        aktueller entwicklungsstand|=zustand|projektstatu|statu de projekt|statu de zyklu|estado actual|estado atual|état actuel|текущее состояние|現状|現在の状態|当前状态|=结果",
    ),
    (
        Role::Inert,
        "criteria|acceptance criteria|success criteria|definition of done|review checklist|review checkliste|erfolgskriterien|=template|=example|metadata|handoff chain|=handoff|recent commit|task commit|\
        file that will|file modified|file changed|file created|modified file|agent prompt|=estimate|estimated effort|prompt for next|next session prompt|command for next|comprehension question|available capabilities|验收标准",
    ),
    // Last, so that `Next agent prompt` is a prompt.
    (
        Role::Items(Next),
        "~next|^nächste|^nächster|^próximo|^próxima|^siguiente|^prochaine|^not yet",
    ),
];

/// Words that a heading can add without saying anything more.
pub const FILLER: &str = "a|an|and|or|of|for|in|from|to|my|our|this|if|any|key|main|major|important|critical|current|quick|brief|short|potential|\
    immediate|additional|other|new|session|today|so|far|made|list|item|work|technical|solution|fixe|fix|resolution|workaround|das|rationale|lösungen|what|wichtige|wichtigste|aktuelle|und|der|dieser|y|e";

/// Words of a heading that may as well stand over a record or a routine. The bullets of
/// its section are notes that `reopen` can make work.
pub static HINTS: Phrases = Phrases::new(
    "next|plan|priority|priorities|p0|p1|p2|p3|pick up|start|tomorrow|before|then|later|immediate|immediately|\
    recommended|suggested|suggestions|proposed|action|actions|task|ideas|improvements|needs|needed|should|to submit|to ship|to complete",
);

/// Words of a heading over what is done every time, or was done already.
pub static ROUTINES: Phrases = Phrases::new(
    "how to|instructions|notes|context|quick start|startup|start up|every|each|always|rules|commands|workflow|protocol|done|completed|executed|original|previous",
);

/// Words by which a heading for work takes it back.
pub static DECLINED: Phrases = Phrases::new(
    "out of scope|outside current scope|outside the current scope|not planned|not currently planned|wont do|wont fix|will not be fixed|\
    explicitly excluded|deliberately skipped|intentionally skipped|decided against|by design|fuera de alcance|fora do escopo|範囲外|范围外|범위 밖",
);

/// Openings of a sub-heading that explains a step.
pub static DETAILS: Phrases = Phrases::new(
    "why|expected|rationale|reference|references|target|pass criteria|passing criteria|what counts as|what must not|done when|benefits|pros|cons|\
    how it works|current behavior|current behaviour|current state|current environment|current position|estimated",
);

/// Words of a bold line or lead-in that reports on something, rather than heads a list of it.
pub static REPORTS: Phrases = Phrases::new(
    "ready|complete|completed|in place|available|established|working|works|pass|passes|passing|passed|verified|validated|done|\
    implemented|operational|functional|can|provides|enables|supports|successfully|fully|now|bestanden|已|済み|可能",
);

/// Verbs that make `Review findings` the heading of a step, and not of findings.
pub static VERBS: Phrases = Phrases::new(
    "add|address|apply|check|confirm|consolidate|document|finalise|finalize|fix|implement|make|resolve|review|revisit|update|validate|verify|write",
);

/// Headings over what must be kept in mind, whatever their role.
pub static WARNINGS: Phrases = Phrases::new(
    "gotcha|gotchas|pitfall|pitfalls|trap|traps|caveat|caveats|constraint|constraints|warning|warnings|watch out|rules|conventions|invariants|\
    guardrails|not to do|fallstricke|stolperfallen|注意|踩坑|陷阱|约束|备注",
);
