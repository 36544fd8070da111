//! What happens in an agent's session, whichever agent recorded it.

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Todo {
    pub text: String,
    pub done: bool,
}

/// What a tool call does, as far as that matters here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToolEffect {
    Run(String),
    Edit(Vec<String>),
    Other,
}

/// One reply's use of tokens.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// A later usage with the same id replaces this one.
    pub reply: Option<String>,
    /// What the model was given. `None` for a subagent, whose context is its own.
    pub context: Option<u64>,
    pub window: Option<u64>,
    pub spent: u64,
    pub cost: Option<Decimal>,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// A person's turn, which opens an exchange.
    Prompt {
        text: String,
        time: Option<Timestamp>,
    },
    /// What the agent says.
    Answer(String),
    /// Anything else that fills the context.
    Text(String),
    /// A result with an empty `id` answers the last call.
    Call {
        id: String,
        tool: String,
        effect: ToolEffect,
        input: String,
    },
    Result {
        id: String,
        failed: bool,
        output: String,
    },
    Usage(Usage),
    /// The context was replaced by a summary, of this many tokens if that is stated.
    Compacted(Option<u64>),
    /// The agent's whole to-do list.
    Todos(Vec<Todo>),
    TodoAdded(String),
    /// The nth to-do that was added, from 1, is finished.
    TodoDone(usize),
}

impl Event {
    pub fn writes_handoff(&self) -> bool {
        match self {
            Self::Call { effect: ToolEffect::Run(command), .. } => command.contains("handoff new "),
            // Each agent joins a server's name to its tool's in a way of its own.
            Self::Call { tool, .. } => tool.replace(['-', '_'], "").ends_with("handoffnew"),
            _ => false,
        }
    }
}

/// Takes the events of a transcript.
pub type Sink<'a> = &'a mut dyn FnMut(Event);
