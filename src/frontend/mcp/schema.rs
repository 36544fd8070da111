//! A tool's schema and the check of its arguments, both from the type of its request.

use crate::model::error::{Code, Result};
use crate::text::{self, tokens};
use crate::workspace::Workspace;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Clients refuse results much longer than this.
const MOST_TOKENS: usize = 20_000;

/// The arguments of one tool. The type's doc comment describes the tool, and its fields' the arguments.
pub trait Request: JsonSchema + DeserializeOwned {
    const NAME: &str;
    const READ_ONLY: bool = false;

    fn run(self, ws: &Workspace) -> Result<String>;
}

pub struct Tool {
    pub described: rmcp::model::Tool,
    run: fn(&Workspace, Value) -> Result<String>,
}

/// A property without what every session would pay for and no model needs: nulls, formats, defaults.
fn compact(schema: &Value) -> Value {
    let own = schema.pointer("/anyOf/0").unwrap_or(schema);
    let mut values = own["enum"].as_array().cloned();
    values.iter_mut().for_each(|values| values.retain(|value| !value.is_null()));
    let keys = [
        ("type", Some(own["type"].get(0).unwrap_or(&own["type"]).clone())),
        ("enum", values.map(Value::Array)),
        ("items", own.get("items").map(compact)),
        ("description", schema.get("description").cloned()),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

impl Tool {
    pub fn of<R: Request>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let derived = settings.into_generator().into_root_schema_for::<R>().to_value();
        let properties = derived["properties"].as_object().into_iter().flatten();
        let properties = properties.map(|(name, schema)| (name.clone(), compact(schema))).collect();
        let mut schema = Map::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), properties),
        ]);
        schema.extend(derived.get("required").map(|names| ("required".to_owned(), names.clone())));
        let about = text::clean::one_line(derived["description"].as_str().unwrap_or_default());
        let mut described = rmcp::model::Tool::new(R::NAME, about, schema);
        described.annotations =
            R::READ_ONLY.then(|| rmcp::model::ToolAnnotations::new().read_only(true));
        let run = |ws: &Workspace, arguments: Value| {
            serde_path_to_error::deserialize::<_, R>(arguments)
                .map_err(|error| {
                    Code::Usage.error(format!("`{}`: {}", error.path(), error.inner()))
                })?
                .run(ws)
        };
        Self { described, run }
    }

    /// Its description, with one more argument that must be given.
    pub fn requiring(mut self, name: &str, about: &str) -> rmcp::model::Tool {
        let schema = std::sync::Arc::make_mut(&mut self.described.input_schema);
        schema["properties"][name] = json!({ "type": "string", "description": about });
        let required = schema.entry("required").or_insert(json!([]));
        required.as_array_mut().into_iter().for_each(|names| names.push(name.into()));
        self.described
    }

    pub fn call(&self, ws: &Workspace, mut arguments: Map<String, Value>) -> Result<String> {
        let schema = &self.described.input_schema;
        let known: Vec<&String> =
            schema["properties"].as_object().into_iter().flat_map(Map::keys).collect();
        if let Some(unknown) = arguments.keys().find(|name| !known.contains(name)) {
            let (name, known) = (&self.described.name, text::some_of(&known, 20));
            return Code::Usage
                .fail(format!("`{unknown}` is not an argument of {name}; it takes {known}"));
        }
        arguments.retain(|_, value| !value.is_null());
        let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
        if let Some(missing) =
            required.filter_map(Value::as_str).find(|name| !arguments.contains_key(*name))
        {
            return Code::Usage.fail(format!("`{missing}` is required"));
        }
        let (text, mut used) = ((self.run)(ws, arguments.into())?, 0);
        let fits = |line: &&str| {
            used += tokens::estimate(line);
            used <= MOST_TOKENS
        };
        let kept: String = text.split_inclusive('\n').take_while(fits).collect();
        Ok(match text[kept.len()..].lines().count() {
            0 => kept,
            rest => {
                format!("{kept}Left out: {rest} more lines, which the `handoff` command prints.\n")
            }
        })
    }
}
