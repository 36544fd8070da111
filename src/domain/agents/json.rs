//! Edits agents' JSON settings in place, keeping their order, layout and comments.

use super::{EVENTS, Target, block::Fault};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde_json::{Value, json};

const CALL: &str = "handoff hook ";
/// The tools that read or edit a file. Codex reads through its shell.
const FILE_TOOLS: &str = "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|apply_patch";

pub struct Settings(CstRootNode);

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Array(values) => CstInputValue::Array(values.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
        Value::String(text) => CstInputValue::String(text.clone()),
        other => CstInputValue::Number(other.to_string()),
    }
}

fn calls_us(node: &CstNode) -> bool {
    node.to_string().contains(CALL)
}

/// `value` without its empty objects and lists, which adding and removing may leave behind.
fn substance(value: &Value) -> Option<Value> {
    match value {
        Value::Object(map) => Some(
            map.iter().filter_map(|(key, value)| Some((key.clone(), substance(value)?))).collect(),
        )
        .filter(|map: &serde_json::Map<_, _>| !map.is_empty())
        .map(Value::Object),
        Value::Array(values) if values.is_empty() => None,
        other => Some(other.clone()),
    }
}

/// How an agent is told to start our server, under `key`.
pub fn server(key: &str) -> Value {
    match key {
        "mcp" => json!({ "type": "local", "command": ["handoff", "mcp"] }),
        "servers" => json!({ "type": "stdio", "command": "handoff", "args": ["mcp"] }),
        _ => json!({ "command": "handoff", "args": ["mcp"] }),
    }
}

impl Settings {
    /// With `lenient`, comments and trailing commas are allowed, as their agent allows them.
    pub fn parse(text: Option<&str>, lenient: bool) -> Result<Self, Fault> {
        let text = text.filter(|text| !text.trim().is_empty()).unwrap_or("{}\n");
        if let Some(error) = serde_json::from_str::<Value>(text).err().filter(|_| !lenient) {
            let cause = error.to_string();
            // The parser notices a trailing comma at the bracket after it.
            let read = text
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum::<usize>()
                + error.column();
            let comma = text.as_bytes()[..read.min(text.len())]
                .iter()
                .rposition(|&byte| byte == b',')
                .filter(|_| cause.starts_with("trailing comma"));
            let line = comma.map_or(error.line() as u32, |at| crate::text::line_at(text, at));
            return Err((line, format!("not valid JSON ({cause}); correct it")));
        }
        CstRootNode::parse(text, &ParseOptions::default()).map(Self).map_err(|error| {
            (error.line_display() as u32, format!("not valid JSON ({}); correct it", error.kind()))
        })
    }

    fn object(&self, key: &str) -> Result<CstObject, Fault> {
        self.0
            .object_value_or_create()
            .and_then(|root| root.object_value_or_create(key))
            .ok_or_else(|| {
                (1, format!("expected an object with an object under `{key}`; correct it"))
            })
    }

    /// Changes the object under `key`, if there is one, and removes it if that empties it.
    fn shrink(parent: Option<CstObject>, key: &str, change: impl FnOnce(&CstObject)) {
        let Some((property, object)) = parent
            .and_then(|parent| parent.get(key))
            .and_then(|property| Some((property.clone(), property.object_value()?)))
        else {
            return;
        };
        let was_empty = object.properties().is_empty();
        change(&object);
        if !was_empty && object.properties().is_empty() {
            property.remove();
        }
    }

    pub fn add_hooks(&self, target: Target) -> Result<(), Fault> {
        let hooks = self.object("hooks")?;
        for (name, event) in EVENTS {
            let groups = hooks
                .array_value_or_create(name)
                .ok_or_else(|| (1, format!("expected a list under `hooks.{name}`; correct it")))?;
            // Codex allows the end of a session no more than three seconds.
            let timeout = if name == "SessionEnd" { 3 } else { 20 };
            if !groups.elements().iter().any(calls_us) {
                let mut group = json!({ "hooks": [{ "type": "command", "command": format!("{CALL}{target} {event}"), "timeout": timeout }] });
                if name == "PostToolUse" {
                    group["matcher"] = FILE_TOOLS.into();
                }
                groups.append(input(&group));
            }
        }
        Ok(())
    }

    pub fn remove_hooks(&self) {
        Self::shrink(self.0.object_value(), "hooks", |hooks| {
            for (property, groups) in hooks
                .properties()
                .into_iter()
                .filter_map(|property| Some((property.clone(), property.array_value()?)))
            {
                let ours: Vec<CstNode> = groups.elements().into_iter().filter(calls_us).collect();
                for group in ours.iter().cloned() {
                    // Someone may have added a hook of their own to our group.
                    let entries = group
                        .as_object()
                        .and_then(|group| group.array_value("hooks"))
                        .map(|list| list.elements())
                        .unwrap_or_default();
                    if entries.iter().all(calls_us) {
                        group.remove()
                    } else {
                        entries.into_iter().filter(calls_us).for_each(CstNode::remove)
                    }
                }
                if !ours.is_empty() && groups.elements().is_empty() {
                    property.remove();
                }
            }
        });
    }

    pub fn add_server(&self, key: &str) -> Result<(), Fault> {
        let servers = self.object(key)?;
        if servers.get("handoff").is_none() {
            servers.append("handoff", input(&server(key)));
        }
        Ok(())
    }

    pub fn remove_server(&self, key: &str) {
        Self::shrink(self.0.object_value(), key, |servers| {
            servers.get("handoff").into_iter().for_each(|server| server.remove())
        });
    }

    /// What the settings say, their layout aside; `None` if that is nothing.
    pub fn substance(&self) -> Option<Value> {
        substance(&self.0.to_serde_value()?)
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }
}
