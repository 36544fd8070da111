//! What can be said of a session without judgement: asked, edited, failed, still to do.

use super::{Session, Trouble};
use crate::model::Todo;
use crate::text::{self, clean};
use rust_decimal::Decimal;

const MOST_REQUESTS: usize = 12;

/// The last exchanges of a session.
pub struct Account<'a> {
    session: &'a Session,
    /// The first exchange that it covers, from 1.
    first: usize,
    /// Paths under this folder are written from it.
    root: &'a str,
}

fn bullets(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("- {line}\n")).collect()
}

/// Someone's words, which must not read as a mark or a reference.
fn quoted(text: &str) -> String {
    clean::inert(text).replace("(^", "( ^")
}

fn code(text: &str) -> String {
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

impl<'a> Account<'a> {
    /// Covers the last `exchanges`; all of them if that is none.
    pub fn new(session: &'a Session, exchanges: usize, root: &'a str) -> Self {
        Self {
            session,
            first: if exchanges == 0 {
                1
            } else {
                (session.exchanges + 1).saturating_sub(exchanges)
            },
            root,
        }
    }

    fn covers(&self, exchange: usize) -> bool {
        exchange.max(1) >= self.first
    }

    /// Tokens and cost, where the transcript states them.
    pub fn spent(&self) -> (Option<u64>, Option<Decimal>) {
        let Session { turns, exchanges, spent, cost, .. } = self.session;
        let start = turns
            .iter()
            .rev()
            .nth(exchanges.saturating_sub(self.first))
            .filter(|_| self.first > 1)
            .cloned()
            .unwrap_or_default();
        (
            (*spent > 0).then(|| spent.saturating_sub(start.spent)),
            cost.map(|cost| {
                cost.saturating_sub(start.cost.unwrap_or_default()).round_dp(8).normalize()
            }),
        )
    }

    fn files<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Vec<String> {
        paths.map(|path| code(text::paths::inside(self.root, path).unwrap_or(path))).collect()
    }

    fn edited(&self) -> Option<String> {
        let files = self.files(
            self.session.edited.iter().filter(|(at, _)| self.covers(*at)).map(|(_, path)| path),
        );
        (!files.is_empty()).then(|| format!("Edited {}", text::some_of(&files, 30)))
    }

    fn requests(&self) -> Vec<String> {
        let asked =
            self.session.requests.iter().filter(|(at, text)| self.covers(*at) && !text.is_empty());
        asked.map(|(_, text)| format!("Asked: \"{}\"", quoted(text))).collect()
    }

    fn trouble(&self, trouble: &Trouble) -> Option<String> {
        let error = if trouble.error.is_empty() {
            String::new()
        } else {
            format!(" with {}", code(&trouble.error))
        };
        let edits = if trouble.edited.is_empty() {
            String::new()
        } else {
            format!(" after edits to {}", self.files(trouble.edited.iter()).join(", "))
        };
        let outcome =
            trouble.passed.as_ref().map_or("It has not passed since.".to_owned(), |passed| {
                format!("Solution: {} passed{edits}.", code(passed))
            });
        Some(format!("Problem: {} failed{error}. {outcome}", code(trouble.command.as_ref()?)))
    }

    fn todos(&self, done: bool) -> impl Iterator<Item = String> {
        self.session
            .todos
            .iter()
            .filter(move |todo| todo.done == done)
            .map(|Todo { text, .. }| quoted(text))
    }

    /// The sections of a handoff, by their names in the template.
    pub fn sections(&self) -> [(&'static str, String); 4] {
        let mut requests = self.requests();
        if requests.len() > MOST_REQUESTS {
            // The first request is mostly the task, and the last ones are where it stands.
            let left_out = requests.len() - MOST_REQUESTS;
            requests
                .splice(1..=left_out, [format!("Then {}", text::count(left_out, "more request"))]);
        }
        let troubles = self
            .session
            .troubles
            .iter()
            .filter(|trouble| self.covers(trouble.since) || trouble.passed.is_none());
        [
            ("requests", bullets(requests)),
            (
                "done",
                bullets(
                    self.edited()
                        .into_iter()
                        .chain(self.todos(true).map(|todo| format!("[x] {todo}"))),
                ),
            ),
            ("problems", bullets(troubles.filter_map(|trouble| self.trouble(trouble)))),
            ("todo", bullets(self.todos(false))),
        ]
    }

    /// What a session must not lose to compaction, most important first.
    pub fn snapshot(&self) -> Vec<String> {
        let mut requests = self.requests().into_iter().rev();
        let unresolved = self
            .session
            .troubles
            .iter()
            .filter(|trouble| trouble.passed.is_none())
            .filter_map(|trouble| self.trouble(trouble));
        let todos = self.todos(false).map(|todo| format!("To do: {todo}"));
        requests
            .next()
            .into_iter()
            .chain(unresolved)
            .chain(todos)
            .chain(self.edited())
            .chain(requests.take(4))
            .collect()
    }
}
