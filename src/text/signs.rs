//! Signs of lasting use in a passage. The lists here only rank.

use crate::model::Signs;
use crate::text::{self, phrases::Phrases};
use std::sync::LazyLock;

static RULES: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "never|always|must|do not|dont|avoid|cannot|required|requires|mandatory|only|otherwise|instead|by design|\
    nie|niemals|immer|muss|müssen|nunca|siempre|sempre|jamais|toujours|нельзя|всегда|\
    不要|必须|禁止|不能|不得|务必|只能|不可|否则|必ず|ないこと|금지|반드시",
    )
});
static USER: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "the user|user said|user wants|user asked|user request|user requested|user prefers|user explicitly|per user|the owner|\
    der nutzer|el usuario|o usuário|пользователь|用户明确|用户要求|用户确认|用户决定|ユーザーの|사용자",
    )
});
static PASSING: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "this session|this handoff|this round|currently|today|not yet|so far|head|working tree|worktree|uncommitted|passed|\
    next session|本轮|本次|当前|目前|下一步|下一轮|今回",
    )
});

fn is_commit(word: &str) -> bool {
    (7..=40).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.contains(|c: char| c.is_ascii_digit())
}

pub fn of(text: &str, under_warning: bool) -> Signs {
    let words = text::words(text);
    Signs {
        rule: RULES.are_in(&words) && !text::opens_with(&words, "no"),
        from_user: USER.are_in(&words),
        warning: under_warning || text.starts_with(['⚠', '🚨', '❗']),
        passing: PASSING.are_in(&words) || words.split(' ').any(is_commit),
    }
}
