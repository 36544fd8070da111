//! Edits agents' JSON settings in place, keeping their order, layout and comments.

use super::hooks::{self, CALL, HookEvent, HookFile, Layout};
use super::{Target, block::Fault};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode},
};
use serde_json::{Value, json};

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

/// The hooks in a group; none if it is a hook itself.
fn members(group: &CstNode) -> Vec<CstNode> {
    let list = group.as_object().and_then(|group| group.array_value("hooks"));
    list.map(|list| list.elements()).unwrap_or_default()
}

/// Removes some of a list, and the list if that empties it.
fn remove_from(property: CstObjectProp, is_ours: impl Fn(&CstNode) -> bool) {
    let Some(list) = property.array_value() else { return };
    let ours: Vec<CstNode> = list.elements().into_iter().filter(is_ours).collect();
    match ours.len() {
        0 => {}
        all if all == list.elements().len() => property.remove(),
        _ => ours.into_iter().for_each(CstNode::remove),
    }
}

fn remove_calls(event: CstObjectProp) {
    // Someone may have added a hook of their own to our group.
    for group in event.array_value().map(|list| list.elements()).unwrap_or_default() {
        let members = members(&group);
        if !members.iter().all(calls_us) {
            members.into_iter().filter(calls_us).for_each(CstNode::remove);
        }
    }
    remove_from(event, calls_us);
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

    /// Adds the hooks that are missing, and brings those of earlier versions up to date.
    pub fn add_hooks(
        &self,
        file: &HookFile,
        target: Target,
        is_wanted: impl Fn(HookEvent) -> bool,
    ) -> Result<(), Fault> {
        let root = self.0.object_value_or_create().filter(|root| root.get("version").is_none());
        if let Some(root) = root.filter(|_| !matches!(file.layout, Layout::Grouped { .. })) {
            root.append("version", input(&json!(1)));
        }
        let lists = self.object("hooks")?;
        for &(name, event) in file.events {
            if !is_wanted(event) {
                lists.get(name).into_iter().for_each(remove_calls);
                continue;
            }
            let list = lists
                .array_value_or_create(name)
                .ok_or_else(|| (1, format!("expected a list under `hooks.{name}`; correct it")))?;
            let (entry, ours) =
                (file.entry(target, event), list.elements().into_iter().find(calls_us));
            let Some(group) = ours else {
                list.append(input(&entry));
                continue;
            };
            let earlier = json!(hooks::call(target, event));
            for hook in members(&group).iter().filter_map(CstNode::as_object) {
                let Some(command) = hook.get("command") else { continue };
                if command.value().and_then(|value| value.to_serde_value()).as_ref()
                    == Some(&earlier)
                {
                    let current = &entry["hooks"][0];
                    command.set_value(input(&current["command"]));
                    if let Some(windows) = current
                        .get("commandWindows")
                        .filter(|_| hook.get("commandWindows").is_none())
                    {
                        hook.append("commandWindows", input(windows));
                    }
                }
            }
        }
        Ok(())
    }

    pub fn remove_hooks(&self) {
        Self::shrink(self.0.object_value(), "hooks", |lists| {
            lists.properties().into_iter().for_each(remove_calls);
        });
    }

    /// Adds those of `entries` that the list under `keys` lacks.
    pub fn add_entries(&self, [outer, inner]: [&str; 2], entries: &[String]) -> Result<(), Fault> {
        let list = (self.object(outer)?.array_value_or_create(inner))
            .ok_or_else(|| (1, format!("expected a list under `{outer}.{inner}`; correct it")))?;
        let present: Vec<Value> =
            list.elements().iter().filter_map(CstNode::to_serde_value).collect();
        list.ensure_multiline();
        for entry in
            entries.iter().map(|entry| json!(entry)).filter(|entry| !present.contains(entry))
        {
            list.append(input(&entry));
        }
        Ok(())
    }

    pub fn remove_entries(&self, [outer, inner]: [&str; 2], entries: &[String]) {
        let is_ours = |node: &CstNode| {
            node.to_serde_value().is_some_and(|value| entries.iter().any(|entry| value == *entry))
        };
        Self::shrink(self.0.object_value(), outer, |object| {
            object.get(inner).into_iter().for_each(|list| remove_from(list, is_ours));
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
        let mut value = self.0.to_serde_value()?;
        // A file of hooks must state it, but it says nothing alone.
        value.as_object_mut().and_then(|settings| settings.shift_remove("version"));
        substance(&value)
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }
}
