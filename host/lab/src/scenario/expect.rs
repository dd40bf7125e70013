//! What a line expects, and whether a step meets it.

use bardo::{Step, World, internal::decode};
use serde::Deserialize;
use serde_json::{Number, Value, json};

use super::vocabulary::{self, Pattern};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expectations {
    /// Fields that the reply must have.
    expect: Option<Pattern>,
    /// Events that must come, in this order, each with at least these fields.
    expect_events: Option<Vec<Pattern>>,
    /// Events that must not come.
    expect_no_events: Option<Vec<Pattern>>,
    /// Keys that the mod's storage must have afterwards, with their values. `null` is no value.
    expect_storage: Option<Pattern>,
}

/// Objects match by subset, lists item by item, and `null` also matches a missing field.
/// `{"at_least": m, "at_most": n}` matches a number within either bound or both, and
/// `{"starts_with": s}` text that starts so.
fn matches(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(pattern), Value::Object(_)) => fits(pattern, actual),
        (Value::Object(bounds), Value::Number(actual)) => is_within(bounds, actual),
        (Value::Object(start), Value::String(actual)) if start.len() == 1 => start
            .get("starts_with")
            .and_then(Value::as_str)
            .is_some_and(|start| actual.starts_with(start)),
        (Value::Array(expected), Value::Array(actual)) => {
            expected.len() == actual.len()
                && expected.iter().zip(actual).all(|(e, a)| matches(e, a))
        }
        (Value::Number(e), Value::Number(a)) if e.is_f64() || a.is_f64() => {
            e.as_f64() == a.as_f64()
        }
        _ => expected == actual,
    }
}

fn is_within(bounds: &Pattern, actual: &Number) -> bool {
    let holds = |(name, bound): (&String, &Value)| match (name.as_str(), bound.as_f64()) {
        ("at_least", Some(least)) => actual.as_f64() >= Some(least),
        ("at_most", Some(most)) => actual.as_f64() <= Some(most),
        _ => false,
    };
    !bounds.is_empty() && bounds.iter().all(holds)
}

fn fits(pattern: &Pattern, actual: &Value) -> bool {
    pattern.iter().all(|(key, expected)| matches(expected, &actual[key]))
}

impl Expectations {
    pub fn take_from(fields: &mut Pattern) -> Result<Self, String> {
        let (own, rest): (Pattern, Pattern) = std::mem::take(fields)
            .into_iter()
            .partition(|(key, _)| key.to_lowercase().starts_with("exp"));
        *fields = rest;
        let this: Self = decode::from_value(own.into()).map_err(|mismatch| mismatch.to_string())?;
        let mut patterns = this.expect_events.iter().chain(&this.expect_no_events).flatten();
        patterns.try_for_each(vocabulary::check_event)?;
        this.expect.iter().try_for_each(vocabulary::check_reply)?;
        Ok(this)
    }

    pub fn is_empty(&self) -> bool {
        let has_no_events = self.expect_events.is_none() && self.expect_no_events.is_none();
        has_no_events && self.expect.is_none() && self.expect_storage.is_none()
    }

    /// A warning for each expectation that any step would meet.
    pub fn idle_ones(&self) -> impl Iterator<Item = String> + use<> {
        let (no_list, no_fields) = (Some(Vec::new()), Some(Pattern::new()));
        let no_event = r#"; to say that nothing happens, write `"expect_no_events": [{}]`"#;
        let all = [
            ("expect", self.expect == no_fields, ""),
            ("expect_events", self.expect_events == no_list, no_event),
            ("expect_no_events", self.expect_no_events == no_list, no_event),
            ("expect_storage", self.expect_storage == no_fields, "; name a key, `null` for none"),
        ];
        let idle = all.into_iter().filter(|(_, is_empty, _)| *is_empty);
        idle.map(|(name, _, mend)| format!("an empty `{name}` asserts nothing{mend}"))
    }

    /// The first stored value of this mod that is not as expected, in words.
    pub fn unmet_storage(&self, world: &World, name: &str) -> Option<String> {
        self.expect_storage.iter().flatten().find_map(|(key, expected)| {
            let text =
                world.mod_storage(name).find(|(own, _)| **own == **key).map(|(_, text)| text);
            // Every SDK stores JSON, but the contract takes any text.
            let read = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| json!(text));
            (!matches(expected, &text.map_or(Value::Null, |text| read(text)))).then(|| {
                let found = text.map_or("nothing".into(), |text| decode::brief(text, 2000));
                format!("`{name}` to store {expected} under `{key}`, where it has {found}")
            })
        })
    }

    pub fn expects_refusal(&self) -> bool {
        self.expect.as_ref().is_some_and(|reply| {
            reply.get("ok") == Some(&json!(false))
                || reply.get("error").is_some_and(|e| !e.is_null())
        })
    }

    /// The first expectation that `step` does not meet, in words.
    pub fn unmet(&self, step: &Step) -> Option<String> {
        let events: Vec<Value> = step.events.iter().map(|event| json!(event)).collect();
        let wanted = self.expect_events.as_deref().unwrap_or_default();
        let is_wanted = |fault| wanted.iter().any(|p| p.contains_key("event") && fits(p, fault));
        if events.iter().any(|event| event["event"] == "mod-fault" && !is_wanted(event)) {
            return Some("no mod to fault".into());
        }
        if step.reply.as_ref().is_some_and(|reply| reply.result.is_err()) && !self.expects_refusal()
        {
            return Some("the command not to be refused".into());
        }
        if let Some(pattern) = self.expect.as_ref().filter(|p| !fits(p, &json!(step.reply))) {
            return Some(format!("a reply with {}", json!(pattern)));
        }
        let mut rest = events.iter();
        if let Some(missing) = wanted.iter().find(|pattern| !rest.any(|event| fits(pattern, event)))
        {
            let is_there = events.iter().any(|event| fits(missing, event));
            let order = if is_there { ", after the ones listed before it" } else { "" };
            return Some(format!("an event with {}{order}", json!(missing)));
        }
        let mut unwanted = self.expect_no_events.iter().flatten();
        let found = unwanted.find(|pattern| events.iter().any(|event| fits(pattern, event)))?;
        Some(format!("no event with {}", json!(found)))
    }
}
