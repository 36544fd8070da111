//! Files that are not UTF-8, and closures that release 0.1.0 recorded under another reading.

use crate::common::{Sandbox, has};
use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

const JAPANESE: &str = "注文の確認画面を日本語に翻訳してください";
const RUSSIAN: &str = "Перевести страницу оплаты на русский язык";
const FRENCH: &str = "Vérifier la clé de l’entrepôt à Besançon";

fn handoff(step: &str) -> String {
    format!("# Notes\n## Next Steps\n- {step}\n- Tell ops\n")
}

fn record(s: &Sandbox, action: &str, id: &str, text: &str) {
    s.write(
        &format!("handoffs/0-ledger/20260304T101500Z-{action}-{id}.md"),
        format!(
            "---\nhandoff_format: 1\ncreated: 2026-03-04T10:15:00Z\naction: {action}\n---\n\n- {text} (^{id})\n"
        ),
    );
}

#[test]
fn legacy_encodings_and_utf16_are_read() {
    let legacy = [(SHIFT_JIS, JAPANESE), (WINDOWS_1251, RUSSIAN), (WINDOWS_1252, FRENCH)]
        .map(|(encoding, step)| (step, encoding.encode(&handoff(step)).0.into_owned()));
    let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| {
        let text = format!("\u{FEFF}{}", handoff(JAPANESE));
        (JAPANESE, text.encode_utf16().flat_map(bytes).collect())
    });
    for (step, bytes) in legacy.into_iter().chain(wide) {
        let s = Sandbox::new();
        s.write("handoffs/1-notes.md", bytes);
        assert_eq!(s.open(), [step, "Tell ops"]);
        has(&s.out("resume"), &[step]);
    }
}

#[test]
fn a_word_is_found_whatever_its_normal_form() {
    let (composed, decomposed) = ("caf\u{e9}s", "cafe\u{301}s");
    for (written, asked) in [(composed, decomposed), (decomposed, composed)] {
        let s = Sandbox::new();
        s.hand_off("map", &format!("## Summary\nThe {written} are on the map.\n"));
        has(&s.out(&format!("search {asked}")), &["are on the map"]);
    }
}

/// The ids and texts are those that release 0.1.0 wrote, having read the files as Windows-1252.
#[test]
fn a_closure_of_garbled_text_holds_and_can_be_reopened() {
    for (encoding, step, id, garbled) in [
        (SHIFT_JIS, JAPANESE, "yyxitlvz", "’•¶‚ÌŠm”F‰æ–Ê‚ð“ú–{Œê‚É–|–ó‚µ‚Ä‚\u{ad}‚¾‚³‚¢"),
        (WINDOWS_1251, RUSSIAN, "dovpxfny", "Ïåðåâåñòè ñòðàíèöó îïëàòû íà ðóññêèé ÿçûê"),
    ] {
        let s = Sandbox::new();
        s.write("handoffs/1-notes.md", encoding.encode(&handoff(step)).0);
        record(&s, "done", id, garbled);
        assert_eq!(s.open(), ["Tell ops"]);
        s.out(&format!("reopen {}", s.id(step)));
        assert_eq!(s.open(), [step, "Tell ops"]);
    }
}

/// The ids are those of release 0.1.0.
#[test]
fn closures_hold_where_an_item_is_now_of_another_kind_or_in_a_session() {
    let s = Sandbox::new();
    s.write(
        "handoffs/1-orders.md",
        "# Orders\n## Next Steps\n- Always sort the output\n## Next Phase Readiness\n- Stemming still needs a word list\n",
    );
    s.write(
        "handoffs/HANDOFF.md",
        "# Log\n\n## 2026-03-01\n### Next Steps\n- Write the reader\n\n## 2026-03-02\n### Next Steps\n- Add retries\n",
    );
    record(&s, "drop", "bx6ktzqs", "Always sort the output");
    record(&s, "done", "2h5rxjdp", "Stemming still needs a word list");
    record(&s, "done", "hy7ademf", "Write the reader");
    assert_eq!(
        s.items(""),
        [
            "next dropped: Always sort the output",
            "next done: Stemming still needs a word list",
            "next done: Write the reader",
            "next open: Add retries"
        ]
    );
}
