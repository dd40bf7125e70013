//! Forgiving what game engines really write, before a command's fields are read.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::{Json, ReportedAttacker, Stack, Text, Vec3};
use crate::decode::{self, brief};

type Fields = Map<String, Value>;

/// The fields in which a number is taken for a name.
pub(crate) const NUMBERED: [&str; 9] =
    ["player", "owner", "search", "killer", "attacker", "item", "slot", "weapon", "body_part"];
/// The lists and maps that [`spellings`] takes as empty in any spelling.
#[cfg(feature = "schema")]
pub(crate) const LISTS: [&str; 6] =
    ["inventory", "equipment", "short", "stacks", "can", "attackers"];

/// Numbers where a name is meant, and empty lists in any spelling.
pub(super) fn spellings(op: &str, fields: &mut Fields) {
    name_numbers(fields, &NUMBERED);
    match op {
        "death" | "set-items" | "carrying" => {
            spell_empty(fields, "inventory", json!([]));
            spell_empty(fields, "equipment", json!({}));
            name_stacks(fields.get_mut("inventory"));
            name_stacks(fields.get_mut("equipment"));
        }
        "saved" => {
            spell_empty(fields, "short", json!([]));
            for short in entries(fields.get_mut("short")).filter_map(Value::as_object_mut) {
                spell_empty(short, "stacks", json!([]));
                name_stacks(short.get_mut("stacks"));
            }
        }
        "hello" => spell_empty(fields, "can", json!([])),
        "set" => {
            spell_empty(fields, "team", json!(""));
            spell_empty(fields, "grave_tier", json!(""));
        }
        _ => {}
    }
}

/// Engines write an empty list or map as `null`, `[]` or `{}`, whichever it is.
fn spell_empty(fields: &mut Fields, name: &str, empty: Value) {
    let is_empty = |value: &&mut Value| [json!(null), json!([]), json!({})].contains(value);
    if let Some(value) = fields.get_mut(name).filter(is_empty) {
        *value = empty;
    }
}

/// Many games number their players, items, slots and weapons.
fn name_numbers(fields: &mut Fields, names: &[&str]) {
    for (name, value) in fields {
        if value.is_number() && names.contains(&name.as_str()) {
            *value = value.to_string().into();
        }
    }
}

fn name_stacks(stacks: Option<&mut Value>) {
    let stacks = entries(stacks).filter_map(Value::as_object_mut);
    stacks.for_each(|stack| name_numbers(stack, &["item", "slot"]));
}

fn entries(list_or_map: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    let (list, map) = match list_or_map {
        Some(Value::Array(list)) => (Some(list), None),
        Some(Value::Object(map)) => (None, Some(map.values_mut())),
        _ => (None, None),
    };
    list.into_iter().flatten().chain(map.into_iter().flatten())
}

/// Bad details never lose a death: each becomes a value that the rules know how to set aside.
/// Returns an `interior` that cannot be read.
pub(super) fn death_details(fields: &mut Fields) -> Option<Json> {
    fn blank<T: DeserializeOwned>(
        field: Option<&mut Value>,
        stand_in: fn() -> Value,
    ) -> Option<Value> {
        let unread = field.filter(|value| Option::<T>::deserialize(&**value).is_err())?;
        Some(std::mem::replace(unread, stand_in()))
    }
    for name in ["killer", "killed_by", "weapon", "body_part"] {
        blank::<String>(fields.get_mut(name), || json!(""));
    }
    blank::<Vec3>(fields.get_mut("position"), || json!([null, null, null]));
    if let Some(attackers) = fields.get_mut("attackers") {
        *attackers = entries(Some(attackers)).map(attacker).collect();
    }
    // Neither is the present one, so the rules fall back on what they know.
    blank::<u64>(fields.get_mut("revision"), || json!(u64::MAX));
    blank::<u64>(fields.get_mut("order"), || json!(0));
    let interior = blank::<u32>(fields.get_mut("interior"), || json!(null))?;
    Json::try_from(interior).or_else(|_| json!("…").try_into()).ok()
}

/// One that cannot be read gets no key, so that the rules warn of it.
fn attacker(reported: &mut Value) -> Value {
    let mut fields = match reported.take() {
        Value::Object(fields) => fields,
        key => Fields::from_iter([("attacker".into(), key)]),
    };
    name_numbers(&mut fields, &["attacker", "weapon"]);
    json!(
        ReportedAttacker::deserialize(Value::Object(fields))
            .unwrap_or_else(|_| ReportedAttacker::new(""))
    )
}

/// Puts a stand-in for each stack that cannot be read, so that the others still count.
pub(super) fn reported_items(fields: &mut Fields) {
    let stand_in = |item: &Value, reason: String| {
        let item = brief(item.as_str().unwrap_or_default(), 64);
        json!({"item": "", "quantity": 1, "data": Unreadable { item: item.into(), reason }})
    };
    let mend = |stack: &mut Value| {
        if stack.is_null() {
            *stack = json!({"item": "", "quantity": 0});
        } else if Stack::deserialize(&*stack).is_err() {
            let item = stack["item"].clone();
            let fault = decode::from_value::<Stack>(stack.take()).err();
            *stack = stand_in(&item, fault.map(|fault| fault.to_string()).unwrap_or_default());
        }
    };
    match fields.get_mut("inventory") {
        Some(Value::Array(stacks)) => stacks.iter_mut().for_each(mend),
        Some(other) => *other = json!([stand_in(&Value::Null, "send a list of stacks".into())]),
        None => {}
    }
    match fields.get_mut("equipment") {
        Some(Value::Object(slots)) => slots.values_mut().for_each(mend),
        Some(other) => *other = json!({"": stand_in(&Value::Null, "send stacks by slot".into())}),
        None => {}
    }
}

/// The `data` of a stand-in, whose own `item` is empty. It is a stack, so that it is recorded.
#[derive(serde::Serialize, Deserialize)]
pub(crate) struct Unreadable {
    pub item: Text,
    pub reason: String,
}

impl Stack {
    /// What this stands in for, if it is a stand-in.
    pub(crate) fn unreadable(&self) -> Option<Unreadable> {
        serde_json::from_str(self.data.as_ref().filter(|_| self.item.is_empty())?.as_str()).ok()
    }
}
