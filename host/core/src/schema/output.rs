//! Replies and events. Each kind is one flat, named object, which is what type generators need.

use serde_json::{Value, json};

use super::{Document, reference, require, tag, type_name};
use crate::protocol::{Audience, Event, EventKind, Json, Op, Refusal, TaggedAnswer};

fn cases(schema: &Value) -> Vec<Value> {
    schema["oneOf"].as_array().cloned().unwrap_or_default()
}

impl Document {
    /// Takes in the fields of the type that `object` wraps.
    fn flatten(&mut self, mut object: Value) -> Value {
        let Some(mut inner) = self.target(&object).cloned() else { return object };
        for (name, field) in object["properties"].as_object().into_iter().flatten() {
            require(&mut inner, name, field.clone());
        }
        if let Some(about) = object.get_mut("description") {
            inner["description"] = about.take();
        }
        inner
    }

    fn define_reply(&mut self, name: &str, mut reply: Value, is_ok: bool) {
        let mut id = self.0.subschema_for::<Json>().to_value();
        id["description"] = "The command's `id`, or `null`.".into();
        require(&mut reply, "reply", id);
        tag(&mut reply, "ok", is_ok);
        self.define(name, reply);
    }

    /// Defines each answer, and for each op its answers or a refusal. Returns the latter.
    pub(super) fn replies(&mut self) -> Vec<Value> {
        for case in cases(&self.describe::<TaggedAnswer>()) {
            for (name, fields) in case["properties"].as_object().into_iter().flatten() {
                let mut answer = self.flatten(fields.clone());
                answer["description"] = case["description"].clone();
                self.define_reply(&(type_name(name) + "Answer"), answer, true);
            }
        }
        tag(self.definition("GrantedAnswer"), "granted", true);
        tag(self.definition("NotYetAnswer"), "granted", false);
        let refusal = self.describe::<Refusal>();
        self.define_reply("Refusal", refusal, false);
        let define = |(op, answers): &(&str, &[&str])| {
            let answers = answers.iter().map(|answer| reference(&format!("{answer}Answer")));
            let either: Vec<_> = answers.chain([reference("Refusal")]).collect();
            let reply = json!({ "description": format!("The reply to `{op}`."), "anyOf": either });
            self.define(&(type_name(op) + "Reply"), reply)
        };
        Op::ANSWERS.iter().filter(|(op, _)| *op != Op::INTERNAL).map(define).collect()
    }

    /// Defines `DiedEvent` and so on, and returns the choice between them.
    pub(super) fn events(&mut self) -> Value {
        let (common, audience) = (self.describe::<Event>(), self.describe::<Audience>());
        let (mut names, mut to) = (Vec::new(), Value::Null);
        for case in cases(&audience) {
            let mut name = case["properties"]["audience"].clone();
            name["description"] = case["description"].clone();
            names.push(name);
            case["properties"].get("to").into_iter().for_each(|own| to = own.clone());
        }
        let audience = json!({ "description": audience["description"], "oneOf": names });
        let audience = self.define("Audience", audience);
        let mut events = Vec::new();
        for case in cases(&self.describe::<EventKind>()) {
            let mut event = self.flatten(case);
            for (name, field) in common["properties"].as_object().into_iter().flatten() {
                require(&mut event, name, field.clone());
            }
            require(&mut event, "audience", audience.clone());
            event["properties"]["to"] = to.clone();
            let name = event["properties"]["event"]["const"].as_str().unwrap_or("other");
            events.push(self.define(&(type_name(name) + "Event"), event));
        }
        json!({ "description": common["description"], "anyOf": events })
    }
}
