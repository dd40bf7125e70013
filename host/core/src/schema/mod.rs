//! JSON Schemas (draft 7) of the protocol and the config. Fields and descriptions come from the
//! types. Added here is only what their readers and writers do by hand.

mod commands;
mod config;
mod output;

use std::borrow::Cow;

use schemars::{
    JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, json_schema,
    transform::RecursiveTransform,
};
use serde_json::{Map, Value, json};

use crate::protocol::{
    Json, Text, Vec3,
    errands::{Errand, Report},
};

/// The schema of one command, as a game may send it.
pub fn command() -> Value {
    let mut document = Document::of_input();
    let commands: Vec<_> = document.commands().iter().map(|name| reference(name)).collect();
    let about = "One line that a game sends to Bardo.";
    document.finish("Command", json!({ "description": about, "anyOf": commands }))
}

/// The schema of one reply. It defines `JoinReply` for `join`, and so on for each op.
pub fn reply() -> Value {
    let mut document = Document::of_output();
    let about = "The one reply that every command gets. Which it is depends on the command's op.";
    let replies = document.replies();
    document.finish("Reply", json!({ "description": about, "anyOf": replies }))
}

/// The schema of one event.
pub fn event() -> Value {
    let mut document = Document::of_output();
    let events = document.events();
    document.finish("Event", events)
}

/// The schema of a config file, which names only what differs from its preset.
pub fn config() -> Value {
    let mut document = Document::of_input();
    let config = document.config();
    document.finish("Config", config)
}

#[doc(hidden)]
pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

/// Adds the field whose value tells an object from its alternatives.
#[doc(hidden)]
pub fn tag(object: &mut Value, field: &str, value: impl Into<Value>) {
    let value = value.into();
    let kind = if value.is_boolean() { "boolean" } else { "string" };
    require(object, field, json!({ "type": kind, "const": value }));
}

fn require(object: &mut Value, field: &str, schema: Value) {
    object["properties"][field] = schema;
    let mut required = object["required"].as_array().cloned().unwrap_or_default();
    required.retain(|known| known != field);
    required.push(field.into());
    object["required"] = required.into();
}

/// `set-items` as `SetItems`.
fn type_name(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// A schema in the making.
#[doc(hidden)]
pub struct Document(SchemaGenerator);

#[allow(missing_docs)]
impl Document {
    pub fn of_input() -> Self {
        Self::with(SchemaSettings::draft07().for_deserialize())
    }

    /// A later Bardo may add fields to what it sends, so none is ruled out.
    fn of_output() -> Self {
        let open = RecursiveTransform(|schema: &mut Schema| {
            if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
                schema.remove("additionalProperties");
            }
        });
        Self::with(SchemaSettings::draft07().for_serialize().with_transform(open))
    }

    fn with(settings: SchemaSettings) -> Self {
        Self(settings.with_transform(RecursiveTransform(make_plain)).into_generator())
    }

    /// The type's own schema. The types in it are defined, and referred to.
    pub fn describe<T: JsonSchema>(&mut self) -> Value {
        T::json_schema(&mut self.0).to_value()
    }

    /// Returns a reference to it.
    pub fn define(&mut self, name: &str, schema: Value) -> Value {
        self.0.definitions_mut().insert(name.into(), schema);
        reference(name)
    }

    pub fn definition(&mut self, name: &str) -> &mut Value {
        self.0.definitions_mut().entry(name).or_insert_with(|| json!({}))
    }

    /// The definition that `schema` refers to, if it does.
    fn target(&mut self, schema: &Value) -> Option<&mut Value> {
        Some(self.definition(schema["$ref"].as_str()?.rsplit('/').next()?))
    }

    pub fn finish(mut self, title: &str, mut root: Value) -> Value {
        let (mut spare, mut used) = (self.0.take_definitions(false), Map::new());
        let mut text = root.to_string();
        while let Some(name) =
            spare.keys().find(|name| text.contains(&format!("\"#/definitions/{name}\""))).cloned()
        {
            let definition = spare.remove(&name).unwrap_or_default();
            text += &definition.to_string();
            used.insert(name, definition);
        }
        (root["title"], root["definitions"]) = (title.into(), used.into());
        root["$schema"] = json!(self.0.settings().meta_schema);
        let mut root = Schema::try_from(root).unwrap_or_default();
        self.0.transforms_mut().for_each(|transform| transform.transform(&mut root));
        root.to_value()
    }
}

/// Strict validators refuse Rust's formats, and a doc comment's line breaks mean nothing.
fn make_plain(schema: &mut Schema) {
    if schema.remove("format").is_some_and(|format| format == "uint32") {
        schema.insert("maximum".into(), u32::MAX.into());
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}

impl JsonSchema for Text {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

impl JsonSchema for Json {
    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let any = ["object", "array", "string", "number", "boolean", "null"];
        json_schema!({ "description": "Any JSON, nested at most 32 deep.", "type": any })
    }
}

/// No schema that is printed refers to these.
macro_rules! internal {
    ($($name:ident),*) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({})
            }
        }
    )*};
}
internal!(Errand, Report);

impl JsonSchema for Vec3 {
    fn schema_name() -> Cow<'static, str> {
        "Position".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A position: x, y and z.",
            "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3,
        })
    }
}
