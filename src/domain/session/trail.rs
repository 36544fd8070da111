//! What a session has done so far, kept as it goes so that it outlives a closed terminal or a
//! compaction. Everything in it is masked and bounded.

use super::account::{Outline, code, quoted};
use super::{MOST_KEPT, Session, Todos, relevance::keep, safe};
use crate::model::{Event, Todo, ToolEffect};
use crate::text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// So many requests are real work, even if no edit was seen.
const MANY_REQUESTS: usize = 5;

type Stamped = VecDeque<(Timestamp, String)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    requests: Stamped,
    /// From the project's root.
    edited: Stamped,
    todos: (Timestamp, Todos),
    /// The failures that are unresolved, and when the last was first seen.
    failures: (Timestamp, Vec<String>),
    answer: Option<(Timestamp, String)>,
    /// When the session itself wrote a handoff.
    pub handed_off: VecDeque<Timestamp>,
    /// The last exchange that was taken from a transcript.
    absorbed: usize,
}

fn after(list: &Stamped, time: Timestamp) -> Stamped {
    list.iter().filter(|(own, _)| *own > time).cloned().collect()
}

impl Trail {
    fn edit(&mut self, path: &str, time: Timestamp) {
        let path = safe(path, 300);
        self.edited.retain(|(_, other)| *other != path);
        keep(&mut self.edited, (time, path), MOST_KEPT);
    }

    fn ask(&mut self, request: String, time: Timestamp) {
        // The first request is mostly the task.
        if self.requests.len() >= MOST_KEPT {
            self.requests.remove(1);
        }
        self.requests.extend((!request.is_empty()).then_some((time, request)));
    }

    /// Takes in what a hook was told. `own_path` gives a path from the root, if it is the project's.
    pub fn hear(
        &mut self,
        event: &Event,
        now: Timestamp,
        own_path: &dyn Fn(&str) -> Option<String>,
    ) {
        if event.writes_handoff() {
            keep(&mut self.handed_off, now, MOST_KEPT);
        }
        match event {
            Event::Prompt { text, .. } => self.ask(safe(text, 300), now),
            Event::Answer(text) if !text.trim().is_empty() => {
                self.answer = Some((now, safe(text, 600)))
            }
            Event::Call { effect: ToolEffect::Edit(paths), .. } => {
                paths
                    .iter()
                    .filter_map(|path| own_path(path))
                    .for_each(|path| self.edit(&path, now));
            }
            Event::Todos(_) | Event::TodoAdded(_) | Event::TodoDone(_) => {
                self.todos.0 = now;
                self.todos.1.apply(event);
            }
            _ => {}
        }
    }

    /// Takes in what only the transcript shows. That happened after `last_heard`.
    pub fn absorb(
        &mut self,
        session: &Session,
        last_heard: Timestamp,
        own_path: &dyn Fn(&str) -> Option<String>,
    ) {
        let first = self.absorbed.max(session.handed_off + 1);
        let time = |exchange: usize| session.time_of(exchange).unwrap_or_default().max(last_heard);
        let is_new = |list: &Stamped, text: &str| !list.iter().any(|(_, other)| other == text);
        for (exchange, request) in session.requests.iter().filter(|(at, _)| *at >= first) {
            if is_new(&self.requests, request) {
                self.ask(request.clone(), time(*exchange));
            }
        }
        for (exchange, path) in session.edited.iter().filter(|(at, _)| (*at).max(1) >= first) {
            if let Some(path) = own_path(path).filter(|path| is_new(&self.edited, path)) {
                self.edit(&path, time(*exchange));
            }
        }
        self.absorbed = session.exchanges;
        let (time, failures) = (time(session.exchanges), super::account::unresolved(session));
        if session.handed_off == session.exchanges && session.exchanges > 0 {
            return;
        }
        if !session.todos.0.is_empty() && session.todos != self.todos.1 {
            self.todos = (time, session.todos.clone());
        }
        if failures != self.failures.1 {
            self.failures = (time, failures);
        }
        if !session.answer.is_empty() && self.answer.as_ref().is_none_or(|(own, _)| *own < time) {
            self.answer = Some((time, session.answer.clone()));
        }
    }

    /// What it did after `time`.
    pub fn since(&self, time: Timestamp) -> Self {
        Self {
            requests: after(&self.requests, time),
            edited: after(&self.edited, time),
            todos: Some(self.todos.clone()).filter(|(own, _)| *own > time).unwrap_or_default(),
            failures: Some(self.failures.clone())
                .filter(|(own, _)| *own > time)
                .unwrap_or_default(),
            answer: self.answer.clone().filter(|(own, _)| *own > time),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && !self.is_real_work()
    }

    /// Whether it was more than a few questions.
    pub fn is_real_work(&self) -> bool {
        !self.edited.is_empty()
            || self.requests.len() >= MANY_REQUESTS
            || self.todos.1.0.iter().any(|todo| !todo.done)
    }

    pub fn has_answer(&self) -> bool {
        self.answer.is_some()
    }

    fn answer(&self) -> Option<String> {
        self.answer.as_ref().map(|(_, text)| format!("Its last answer: \"{}\"", quoted(text)))
    }

    pub fn outline(&self) -> Outline {
        Outline {
            requests: self.requests.iter().map(|(_, text)| text.clone()).collect(),
            answer: self.answer(),
            edited: self.edited.iter().map(|(_, path)| path.clone()).collect(),
            problems: self.failures.1.clone(),
            todos: self.todos.1.0.clone(),
        }
    }

    /// For a brief, most important first.
    pub fn lines(&self) -> Vec<String> {
        let asked = |(_, text): &(_, String)| format!("Asked: \"{}\"", quoted(text));
        let mut requests = self.requests.iter().map(asked);
        let (last, first) = (requests.next_back(), requests.next());
        let files: Vec<String> = self.edited.iter().rev().map(|(_, path)| code(path)).collect();
        let edited = (!files.is_empty()).then(|| format!("Edited {}", text::some_of(&files, 12)));
        let to_do = |todo: &Todo| (!todo.done).then(|| format!("To do: {}", quoted(&todo.text)));
        (first.into_iter().chain(last).chain(edited))
            .chain(self.failures.1.iter().cloned())
            .chain(self.todos.1.0.iter().filter_map(to_do))
            .chain(self.answer())
            .chain(requests.rev().take(3).map(|line| line.replacen("Asked", "In between", 1)))
            .collect()
    }
}
