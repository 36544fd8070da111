//! Folds a session's events into what the rules and a handoff need, in bounded memory.

pub mod account;
pub mod relevance;
pub mod trail;

use crate::model::{Event, Todo, ToolEffect, Usage};
use crate::text::{self, clean, clip, secrets};
use jiff::Timestamp;
use relevance::{Topics, keep};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How many of each thing are kept; older ones are forgotten.
const MOST_KEPT: usize = 60;
const MOST_TURNS: usize = 50_000;
/// A failure that nobody has met again for this many exchanges was given up or was harmless.
const MOST_QUIET_EXCHANGES: usize = 2;

/// The start of an exchange, and the totals until then.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Turn {
    time: Option<Timestamp>,
    spent: u64,
    cost: Option<Decimal>,
}

/// A command or tool that failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trouble {
    /// What a later call must share to count as the same: `cargo test`.
    key: String,
    pub command: Option<String>,
    pub error: String,
    /// The exchange in which it first failed.
    since: usize,
    /// The files edited while it was failing.
    pub edited: Vec<String>,
    /// The command that then passed.
    pub passed: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// How many exchanges there have been. Things are tagged with the count at their time.
    pub exchanges: usize,
    turns: VecDeque<Turn>,
    /// The exchange in which the agent last wrote a handoff.
    handed_off: usize,
    pub context_tokens: Option<u64>,
    pub context_window: Option<u64>,
    spent: u64,
    cost: Option<Decimal>,
    replies: VecDeque<(String, u64, Option<Decimal>)>,
    calls: VecDeque<(String, String, ToolEffect)>,
    requests: VecDeque<(usize, String)>,
    edited: VecDeque<(usize, String)>,
    troubles: VecDeque<Trouble>,
    last_failure: usize,
    todos: Todos,
    /// The last thing that the agent said.
    #[serde(default)]
    pub answer: String,
    #[serde(default)]
    pub compactions: usize,
    pub topics: Topics,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Todos(Vec<Todo>);

impl Todos {
    fn apply(&mut self, event: &Event) {
        match event {
            Event::Todos(todos) => {
                let kept = |todo: &Todo| Todo { text: safe(&todo.text, 300), done: todo.done };
                self.0 = todos.iter().take(MOST_KEPT).map(kept).collect();
            }
            Event::TodoAdded(text) if self.0.len() < MOST_KEPT * 4 => {
                self.0.push(Todo { text: safe(text, 300), done: false });
            }
            Event::TodoDone(n) => {
                self.0.get_mut(n.wrapping_sub(1)).into_iter().for_each(|todo| todo.done = true)
            }
            _ => {}
        }
    }
}

/// Text that is safe to store and to show.
fn safe(text: &str, most: usize) -> String {
    clip::at_most(&clean::one_line(&secrets::mask(&text[..text.floor_char_boundary(20_000)])), most)
}

/// The program and sub-command of a command line. `None` where failing is an ordinary answer.
fn command_key(command: &str) -> Option<String> {
    let step = command.split(['|', '\n']).next()?.rsplit("&&").next()?;
    let mut words = step.split_whitespace().filter(|word| {
        !word.contains(['=', '>'])
            && !word.starts_with('-')
            && !text::is_one_of(word, "sudo|time|npx|uv|run|poetry|exec|python|python3")
    });
    let program = words.next().unwrap_or(step.trim());
    let action =
        words.next().filter(|word| word.bytes().all(|b| b.is_ascii_lowercase() || b == b':'));
    (!text::is_one_of(program, "grep|rg|find|ls|which|test|[|diff|cat|head|tail|sed|command"))
        .then(|| format!("{program} {}", action.unwrap_or_default()))
}

/// The line of a failure's output that says most.
fn error_line(output: &str) -> String {
    let output = secrets::mask(&output[..output.floor_char_boundary(20_000)]);
    let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let telling = |line: &&str| {
        ["error", "fail", "panic", "exception", "not found"]
            .iter()
            .any(|word| line.to_lowercase().contains(word))
            && !line.to_lowercase().contains("exit code")
    };
    safe(lines.clone().find(telling).or(lines.next_back()).unwrap_or_default(), 200)
}

impl Session {
    pub fn apply(&mut self, event: Event) {
        if event.writes_handoff() {
            self.handed_off = self.exchanges;
        }
        match event {
            Event::Prompt { text, time } => {
                self.exchanges += 1;
                keep(
                    &mut self.turns,
                    Turn { time, spent: self.spent, cost: self.cost },
                    MOST_TURNS,
                );
                keep(&mut self.requests, (self.exchanges, safe(&text, 300)), MOST_KEPT);
                self.topics.open();
                self.topics.add(&text);
            }
            Event::Text(text) => self.topics.add(&text),
            Event::Answer(text) => {
                self.topics.add(&text);
                if !text.trim().is_empty() {
                    self.answer = safe(&text, 600);
                }
            }
            Event::Call { id, tool, effect, input } => {
                self.topics.add(&input);
                let effect = if let ToolEffect::Run(command) = effect {
                    ToolEffect::Run(safe(&command, 200))
                } else {
                    effect
                };
                keep(&mut self.calls, (id, tool, effect), MOST_KEPT);
            }
            Event::Result { id, failed, output } => {
                self.topics.add(&output);
                let call = self.calls.iter().rposition(|(call, ..)| *call == id || id.is_empty());
                if let Some((_, tool, effect)) = call.and_then(|at| self.calls.remove(at)) {
                    self.finish(tool, effect, failed, &output);
                }
            }
            Event::Usage(usage) => self.spend(usage),
            Event::Compacted(tokens) => {
                self.compactions += 1;
                (self.context_tokens, self.topics) =
                    (tokens.filter(|tokens| *tokens > 0), Topics::default())
            }
            Event::Todos(_) | Event::TodoAdded(_) | Event::TodoDone(_) => self.todos.apply(&event),
        }
    }

    /// When an exchange began, if the transcript says.
    fn time_of(&self, exchange: usize) -> Option<Timestamp> {
        self.turns.iter().rev().nth(self.exchanges.checked_sub(exchange)?)?.time
    }

    fn spend(&mut self, usage: Usage) {
        self.context_tokens = usage.context.filter(|tokens| *tokens > 0).or(self.context_tokens);
        self.context_window = usage.window.filter(|tokens| *tokens > 0).or(self.context_window);
        let earlier = self
            .replies
            .iter()
            .position(|(reply, ..)| Some(reply) == usage.reply.as_ref())
            .and_then(|at| self.replies.remove(at));
        let (spent, cost) = earlier.map_or((0, None), |(_, spent, cost)| (spent, cost));
        self.spent = self.spent.saturating_sub(spent).saturating_add(usage.spent);
        if let Some(added) = usage.cost {
            self.cost = Some(
                self.cost
                    .unwrap_or_default()
                    .saturating_sub(cost.unwrap_or_default())
                    .saturating_add(added),
            );
        }
        usage.reply.into_iter().for_each(|reply| {
            keep(&mut self.replies, (reply, usage.spent, usage.cost.or(cost)), MOST_KEPT)
        });
    }

    fn finish(&mut self, tool: String, effect: ToolEffect, failed: bool, output: &str) {
        if self.exchanges - self.last_failure > MOST_QUIET_EXCHANGES + 1 {
            self.troubles.retain(|trouble| trouble.passed.is_some());
        }
        let (key, command) = match effect {
            ToolEffect::Run(command) => (command_key(&command), Some(command)),
            ToolEffect::Edit(paths) => {
                paths.iter().filter(|_| !failed).for_each(|path| self.edit(safe(path, 300)));
                (Some("an edit".to_owned()), None)
            }
            ToolEffect::Other => (Some(tool), None),
        };
        let Some(key) = key else { return };
        let declined = [
            "doesn't want to proceed",
            "requested permissions",
            "requires approval",
            "Permission to use",
            "denied by policy",
            "user denied",
            "was rejected",
            "interrupted by user",
        ]
        .iter()
        .any(|words| output.contains(words));
        match (
            self.troubles.iter_mut().find(|trouble| trouble.passed.is_none() && trouble.key == key),
            failed,
        ) {
            (_, true) if declined => return,
            (Some(trouble), false) => trouble.passed = Some(command.unwrap_or(key)),
            (None, true) => keep(
                &mut self.troubles,
                Trouble {
                    key,
                    command,
                    error: error_line(output),
                    since: self.exchanges,
                    edited: Vec::new(),
                    passed: None,
                },
                MOST_KEPT,
            ),
            _ => {}
        }
        if failed {
            self.last_failure = self.exchanges;
        }
    }

    fn edit(&mut self, path: String) {
        for trouble in self.troubles.iter_mut().filter(|trouble| {
            trouble.passed.is_none() && trouble.edited.len() < 8 && !trouble.edited.contains(&path)
        }) {
            trouble.edited.push(path.clone());
        }
        self.edited.retain(|(_, other)| *other != path);
        keep(&mut self.edited, (self.exchanges, path), MOST_KEPT * 4);
    }

    /// The exchanges that began after a handoff written at `time`. In a transcript without times,
    /// the agent's own last `handoff new` marks the place.
    pub fn exchanges_since(&self, time: Option<Timestamp>) -> usize {
        let Some(time) = time else { return self.exchanges };
        // `created` is mostly cut to the second, which would put it before its own prompt.
        let before = |turn: Timestamp| {
            turn <= time || (time.subsec_nanosecond() == 0 && turn.as_second() == time.as_second())
        };
        match self.turns.iter().rev().position(|turn| turn.time.is_some_and(before)) {
            Some(since) => since,
            None if self.turns.iter().any(|turn| turn.time.is_some()) => self.exchanges,
            None => self.exchanges - self.handed_off,
        }
    }

    /// How many exchanges the oldest unresolved failure has lasted, the one it began in included.
    pub fn debug_exchanges(&self) -> usize {
        let oldest = self
            .troubles
            .iter()
            .filter(|trouble| trouble.passed.is_none())
            .map(|trouble| trouble.since.max(1))
            .min();
        oldest
            .filter(|_| self.exchanges - self.last_failure <= MOST_QUIET_EXCHANGES)
            .map_or(0, |since| self.exchanges + 1 - since)
    }
}
