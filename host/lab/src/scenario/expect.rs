//! What a line expects, and whether a step meets it.

use bardo::{Step, internal::decode};
use serde::Deserialize;
use serde_json::{Value, json};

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
}

/// Objects match by subset, lists item by item, and `null` also matches a missing field.
/// `{"at_most": n}` matches a number up to n, and `{"starts_with": s}` text that starts so.
fn matches(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(pattern), Value::Object(_)) => fits(pattern, actual),
        (Value::Object(bound), Value::Number(actual)) if bound.len() == 1 => bound
            .get("at_most")
            .and_then(Value::as_f64)
            .is_some_and(|most| actual.as_f64() <= Some(most)),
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
        self.expect.is_none() && self.expect_events.is_none() && self.expect_no_events.is_none()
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
