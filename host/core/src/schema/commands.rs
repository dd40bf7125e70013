//! Commands, with the spellings that `protocol::mend` forgives.

use serde_json::{Value, json};

use super::{Document, reference, tag, type_name};
use crate::protocol::{
    Command, Op,
    mend::{LISTS, NUMBERED},
};

fn fields(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
}

fn forgive(object: &mut Value) {
    for (name, field) in fields(object) {
        if NUMBERED.contains(&name.as_str()) {
            let is_optional = field["type"].is_array();
            field["type"] = json!(["string", "number", "null"][..2 + usize::from(is_optional)]);
        } else if LISTS.contains(&name.as_str()) {
            let about = field.as_object_mut().and_then(|keys| keys.remove("description"));
            *field = json!({ "anyOf": [field.take(), reference("Empty")] });
            about.into_iter().for_each(|about| field["description"] = about);
        }
    }
}

/// A report may have `null` for a slot with nothing in it.
fn allow_gaps(report: &mut Value) {
    for (list, entries) in [("inventory", "items"), ("equipment", "additionalProperties")] {
        let stack = &mut report["properties"][list][entries];
        *stack = json!({ "anyOf": [stack.take(), { "type": "null" }] });
    }
}

impl Document {
    /// Defines `JoinCommand` and so on, and returns their names.
    pub fn commands(&mut self) -> Vec<String> {
        let (mut common, mut names) = (self.describe::<Command>(), Vec::new());
        for (op, mut command) in Op::schemas(self).into_iter().filter(|it| it.0 != Op::INTERNAL) {
            tag(&mut command, "op", op);
            for (name, field) in fields(&mut common) {
                command["properties"][name] = field.clone();
            }
            if matches!(op, "death" | "carrying") {
                allow_gaps(&mut command);
            }
            forgive(&mut command);
            let name = type_name(op);
            let about = command["description"].as_str().unwrap_or_default();
            command["description"] = format!("{about} It gets a `{name}Reply`.").into();
            command["additionalProperties"] = false.into();
            self.define(&format!("{name}Command"), command);
            names.push(name + "Command");
        }
        forgive(self.definition("Stack"));
        forgive(self.definition("Short"));
        let attacker = self.definition("ReportedAttacker");
        forgive(attacker);
        *attacker = json!({ "anyOf": [attacker.take(), { "type": ["string", "number"] }] });
        let position = self.definition("Position");
        position["items"]["type"] = json!(["number", "null"]);
        position["description"] =
            "A position: x, y and z. `null` is a number that is not finite.".into();
        let empty = json!({
            "description": "An empty list or map, however the engine writes it.",
            "anyOf": [
                { "type": "null" },
                { "type": "array", "maxItems": 0 },
                { "type": "object", "additionalProperties": false },
            ],
        });
        self.define("Empty", empty);
        names
    }
}
