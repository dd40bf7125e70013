use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::{Value, value::RawValue};

use crate::decode::tidy_numbers;

/// Well under serde_json's own limit, so that a value still parses inside an event or a stored row.
const MAX_DEPTH: usize = 32;

/// A JSON value that means nothing to the core, in canonical form (compact, keys sorted, `2.0` as
/// `2`), so that equal values compare equal. It nests at most 32 deep.
#[derive(Clone)]
pub struct Json(Arc<RawValue>);

impl Json {
    /// The compact JSON text.
    pub fn as_str(&self) -> &str {
        self.0.get()
    }

    /// Engines write "nothing" in each of these ways.
    pub(crate) fn is_filled(&self) -> bool {
        !matches!(self.as_str(), "null" | "{}" | "[]" | "\"\"")
    }

    /// The value as a tree.
    pub fn to_value(&self) -> Value {
        serde_json::from_str(self.as_str()).unwrap_or_default()
    }
}

/// The length of a value as JSON, escapes included.
pub(crate) fn written_bytes(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl std::io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(0, |()| counter.0)
}

fn nests_deeper_than(value: &Value, depth: usize) -> bool {
    let deeper = |child| depth == 0 || nests_deeper_than(child, depth - 1);
    match value {
        Value::Array(items) => items.iter().any(deeper),
        Value::Object(fields) => fields.values().any(deeper),
        _ => false,
    }
}

impl TryFrom<Value> for Json {
    type Error = serde_json::Error;

    fn try_from(mut value: Value) -> Result<Self, Self::Error> {
        if nests_deeper_than(&value, MAX_DEPTH) {
            return Err(Error::custom(format!(
                "JSON nests more than {MAX_DEPTH} deep; flatten it"
            )));
        }
        tidy_numbers(&mut value);
        // The embedding game may have turned on serde_json's `preserve_order`.
        value.sort_all_objects();
        Ok(Self(serde_json::value::to_raw_value(&value)?.into()))
    }
}

impl FromStr for Json {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_str::<Value>(text)?.try_into()
    }
}

impl From<u64> for Json {
    fn from(number: u64) -> Self {
        Self(serde_json::value::to_raw_value(&number).unwrap_or_default().into())
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Json {}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer)?.try_into().map_err(Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_not_be_read_back_is_refused() {
        // Sorting puts this key first, where serde_json takes it for an instruction.
        assert!(r#"[{"a": 1, "$serde_json::private::RawValue": 0}]"#.parse::<Json>().is_err());
    }
}
