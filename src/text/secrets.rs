//! Finds and masks credentials by their shape.

use aho_corasick::AhoCorasick;
use std::{borrow::Cow, ops::Range, sync::LazyLock};

/// Prefix, least length of what follows, and what it is.
const TOKENS: &[(&str, usize, &str)] = &[
    ("ghp_", 30, "GitHub token"),
    ("gho_", 30, "GitHub token"),
    ("ghu_", 30, "GitHub token"),
    ("ghs_", 30, "GitHub token"),
    ("ghr_", 30, "GitHub token"),
    ("github_pat_", 30, "GitHub token"),
    ("glpat-", 20, "GitLab token"),
    ("AKIA", 16, "AWS access key"),
    ("ASIA", 16, "AWS access key"),
    ("AIza", 35, "Google API key"),
    ("sk-", 20, "API key"),
    ("sk_live_", 16, "Stripe key"),
    ("rk_live_", 16, "Stripe key"),
    ("xoxb-", 15, "Slack token"),
    ("xoxp-", 15, "Slack token"),
    ("xoxa-", 15, "Slack token"),
    ("xapp-", 15, "Slack token"),
    ("npm_", 36, "npm token"),
    ("pypi-", 50, "PyPI token"),
    ("hf_", 30, "Hugging Face token"),
    ("SG.", 50, "SendGrid key"),
    ("eyJ", 40, "JSON web token"),
];

/// A credential in a text.
pub struct Secret {
    pub range: Range<usize>,
    pub what: &'static str,
}

fn token(rest: &str) -> Option<(Range<usize>, &'static str)> {
    let &(prefix, least, what) = TOKENS.iter().find(|(prefix, ..)| rest.starts_with(prefix))?;
    let dotted = matches!(prefix, "eyJ" | "SG.");
    let tail = &rest[prefix.len()..];
    let length = tail
        .bytes()
        .take_while(|&b| {
            b.is_ascii_alphanumeric() || b == b'_' || b == b'-' || (dotted && b == b'.')
        })
        .count();
    let body = tail[..length].trim_end_matches('.');
    let longest_word = body.split(['-', '_']).map(str::len).max().unwrap_or(0);
    let plausible = match prefix {
        "eyJ" => body.matches('.').count() >= 2,
        "AKIA" | "ASIA" => body.len() == 16 && !body.bytes().any(|b| b.is_ascii_lowercase()),
        // Words joined by hyphens, such as `sk-learn-compatible-estimators`, are prose.
        _ => {
            longest_word >= 16
                || (body.bytes().any(|b| b.is_ascii_digit())
                    && (body.bytes().any(|b| b.is_ascii_uppercase()) || prefix.starts_with('x')))
        }
    };
    let placeholder = body
        .rsplit(['-', '_'])
        .next()
        .is_some_and(|end| end.len() > 3 && end.bytes().all(|b| b == b'x' || b == b'X'));
    (body.len() >= least && plausible && !placeholder)
        .then_some((0..prefix.len() + body.len(), what))
}

fn url_password(rest: &str) -> Option<(Range<usize>, &'static str)> {
    let authority = rest
        .strip_prefix("://")?
        .split(|c: char| c.is_whitespace() || "/`\"'".contains(c))
        .next()?;
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    let placeholder = password.is_empty()
        || password.starts_with(['<', '$', '{', '[', '*', '%', '…'])
        || super::is_one_of(
            &password.to_lowercase(),
            "password|pass|pwd|token|xxx|xxxx|...|your_password|yourpassword",
        );
    let start = 3 + user.len() + 1;
    (!placeholder).then_some((start..start + password.len(), "password in a URL"))
}

fn private_key(rest: &str) -> Option<(Range<usize>, &'static str)> {
    let (label, after) = rest.strip_prefix("-----BEGIN ")?.split_once("-----")?;
    if !label.contains("PRIVATE KEY") || label.len() > 40 {
        return None;
    }
    let key_char = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let (body, footer) = match after.split_once("-----END ") {
        Some((body, footer)) => {
            (body, 9 + footer.find("-----").filter(|&at| at <= 40).map_or(0, |at| at + 5))
        }
        None => (after.split("\n\n").next().unwrap_or(after), 0),
    };
    // A header that is only mentioned has no key under it.
    let has_key = body.split(|c| !key_char(c)).take(24).any(|run| run.len() >= 16);
    has_key.then_some((0..rest.len() - after.len() + body.len() + footer, "private key"))
}

/// Every credential in `text`, in order. A Markdown escape, as in `ghp\_`, hides none.
pub fn find(text: &str) -> Vec<Secret> {
    let is_escape =
        |at: &usize| text[at + 1..].starts_with(['_', '-', '.', '*', '+', '@', ':', '/']);
    let escapes = memchr::memchr_iter(b'\\', text.as_bytes()).filter(is_escape);
    // Where each escaped character stands once the backslashes are gone.
    let (mut plain, mut escaped) = (String::new(), Vec::new());
    for at in escapes {
        plain.push_str(&text[plain.len() + escaped.len()..at]);
        escaped.push(plain.len());
    }
    if escaped.is_empty() {
        return find_plain(text);
    }
    plain.push_str(&text[plain.len() + escaped.len()..]);
    let back = |at: usize| at + escaped.partition_point(|escape| *escape < at);
    let in_text =
        |Secret { range, what }| Secret { range: back(range.start)..back(range.end), what };
    find_plain(&plain).into_iter().map(in_text).collect()
}

fn find_plain(text: &str) -> Vec<Secret> {
    static OPENINGS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        AhoCorasick::new(TOKENS.iter().map(|(prefix, ..)| *prefix).chain(["://", "-----BEGIN "]))
            .ok()
    });
    let mut found: Vec<Secret> = Vec::new();
    for at in OPENINGS
        .iter()
        .flat_map(|openings| openings.find_overlapping_iter(text))
        .map(|opening| opening.start())
    {
        let (before, rest) = text.split_at(at);
        let starts_word = !before.ends_with(|c: char| c.is_ascii_alphanumeric());
        let secret = || {
            url_password(rest)
                .or_else(|| private_key(rest))
                .or_else(|| token(rest).filter(|_| starts_word))
        };
        let is_outside = found.last().is_none_or(|last| last.range.end <= at);
        if let Some((range, what)) = is_outside.then(secret).flatten() {
            found.push(Secret { range: at + range.start..at + range.end, what });
        }
    }
    found
}

/// `text` with each credential replaced by a note of what it was.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, false)
}

/// Like [`mask`], but every line keeps its number.
pub fn mask_in_place(text: &str) -> Cow<'_, str> {
    replace(text, true)
}

fn replace(text: &str, keep_lines: bool) -> Cow<'_, str> {
    let found = find(text);
    if found.is_empty() {
        return text.into();
    }
    let (mut out, mut from) = (String::new(), 0);
    for secret in found {
        out.push_str(&text[from..secret.range.start]);
        out.push_str(&format!("[masked {}]", secret.what.trim_end_matches(" in a URL")));
        out.extend(text[secret.range.clone()].matches('\n').filter(|_| keep_lines));
        from = secret.range.end;
    }
    (out + &text[from..]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_in_the_table_is_masked() {
        for (prefix, _, what) in TOKENS {
            let body = match *prefix {
                "AKIA" | "ASIA" => "A1B2C3D4E5F6G7H8".to_owned(),
                "eyJ" => ["aB3dE5fG7hI9jK1l"; 3].join("."),
                _ => "aB3dE5fG7h".repeat(6),
            };
            assert_eq!(mask(&format!("key={prefix}{body}.")), format!("key=[masked {what}]."));
        }
        assert_eq!(mask("postgres://app:hunter2@db/x"), "postgres://app:[masked password]@db/x");
        let key = format!(
            "a\n-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----\nb",
            "PRIVATE KEY",
            "MIIE".repeat(16)
        );
        assert_eq!(mask(&key), "a\n[masked private key]\nb");
    }

    #[test]
    fn hashes_placeholders_and_prose_pass() {
        let text = "3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d API_KEY=<yours> sk-learn-compatible-estimator-api \
                    https://user:${PASS}@host http://localhost:8080/a@b task-0123456789abcdefghijklmn";
        assert_eq!(mask(text), text);
    }
}
