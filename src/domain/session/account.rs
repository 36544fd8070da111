//! What can be said of a session without judgement: asked, edited, failed, still to do.

use super::{Session, Trouble};
use crate::model::Todo;
use crate::text::{self, clean};
use rust_decimal::Decimal;
use std::collections::VecDeque;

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
pub fn quoted(text: &str) -> String {
    clean::inert(text).replace("(^", "( ^")
}

pub fn code(text: &str) -> String {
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

    pub fn outline(&self) -> Outline {
        let Session { requests, edited, troubles, todos, .. } = self.session;
        let covered = |list: &'a VecDeque<(usize, String)>| {
            list.iter()
                .filter(|(at, text)| self.covers(*at) && !text.is_empty())
                .map(|(_, text)| text.as_str())
        };
        let troubles = troubles
            .iter()
            .filter(|trouble| self.covers(trouble.since) || trouble.passed.is_none());
        Outline {
            requests: covered(requests).map(str::to_owned).collect(),
            answer: None,
            edited: covered(edited)
                .map(|path| text::paths::inside(self.root, path).unwrap_or(path).to_owned())
                .collect(),
            problems: troubles.filter_map(|trouble| self.trouble(trouble)).collect(),
            todos: todos.0.clone(),
        }
    }
}

/// A line for each failure that has not passed since.
pub fn unresolved(session: &Session) -> Vec<String> {
    let troubles = session.troubles.iter().filter(|trouble| trouble.passed.is_none());
    troubles.filter_map(|trouble| Account::new(session, 0, "").trouble(trouble)).collect()
}

/// What a draft can say of a session.
pub struct Outline {
    pub requests: Vec<String>,
    pub answer: Option<String>,
    pub edited: Vec<String>,
    pub problems: Vec<String>,
    pub todos: Vec<Todo>,
}

impl Outline {
    /// The sections of a handoff, by their names in the template.
    pub fn sections(self) -> [(&'static str, String); 4] {
        let mut requests: Vec<String> =
            self.requests.iter().map(|text| format!("Asked: \"{}\"", quoted(text))).collect();
        if requests.len() > MOST_REQUESTS {
            // The first request is mostly the task, and the last ones are where it stands.
            let left_out = requests.len() - MOST_REQUESTS;
            requests
                .splice(1..=left_out, [format!("Then {}", text::count(left_out, "more request"))]);
        }
        let files: Vec<String> = self.edited.iter().map(|path| code(path)).collect();
        let edited = (!files.is_empty()).then(|| format!("Edited {}", text::some_of(&files, 30)));
        let todos = |done: bool| {
            self.todos.iter().filter(move |todo| todo.done == done).map(|todo| quoted(&todo.text))
        };
        [
            ("requests", bullets(requests.into_iter().chain(self.answer))),
            (
                "done",
                bullets(edited.into_iter().chain(todos(true).map(|todo| format!("[x] {todo}")))),
            ),
            ("problems", bullets(self.problems)),
            ("todo", bullets(todos(false))),
        ]
    }
}
