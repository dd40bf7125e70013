//! From a line of JSON to a [`Command`], or to a refusal that still names its `id`.

use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Code, Command, Json, MAX_LINE_BYTES, Op, Refusal, mend, raw_line, refuse};
use crate::decode;

/// A line that is no command. It still gets a reply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{refusal}")]
#[non_exhaustive]
pub struct BadCommand {
    /// The line's `id`, if it could be read.
    pub id: Option<Json>,
    /// What is wrong.
    pub refusal: Refusal,
}

impl BadCommand {
    /// A refusal for the command with this `id`.
    pub fn new(id: Option<Json>, refusal: Refusal) -> Self {
        Self { id, refusal }
    }
}

impl Command {
    /// Reads one line of the JSON Lines protocol.
    pub fn parse(line: impl AsRef<[u8]>) -> Result<Self, BadCommand> {
        let line = line.as_ref();
        let bad = |code, message: String| {
            BadCommand::new(raw_line::id(line), Refusal::new(code, message))
        };
        if line.len() > MAX_LINE_BYTES {
            let message = format!("the line is over {MAX_LINE_BYTES} bytes; send less at once");
            return Err(bad(Code::OverLimit, message));
        }
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let value = serde_json::from_slice(line)
            .or_else(|strict| {
                let lossy: Value = serde_json::from_str(&raw_line::decode_lossily(line))?;
                // Two players' broken keys could become the same one.
                let is_broken = |key: &str| key.contains(char::REPLACEMENT_CHARACTER);
                if lossy["player"].as_str().is_some_and(is_broken) {
                    Err(strict)
                } else {
                    Ok(lossy)
                }
            })
            .map_err(|error| {
                bad(Code::InvalidJson, format!("not JSON: {error}; send one UTF-8 object per line"))
            })?;
        Self::from_value(value)
    }

    /// Reads a command from parsed JSON.
    pub fn from_value(mut value: Value) -> Result<Self, BadCommand> {
        decode::tidy_numbers(&mut value);
        let Value::Object(mut fields) = value else {
            let message = r#"a command is a JSON object, such as {"op": "tick"}"#;
            return Err(BadCommand::new(None, Refusal::new(Code::InvalidJson, message)));
        };
        let id = take(&mut fields, "id").map_err(|refusal| BadCommand::new(None, refusal))?;
        match read(fields) {
            Ok(command) => Ok(Self { id, ..command }),
            Err(refusal) => Err(BadCommand::new(id, refusal)),
        }
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

fn read(mut fields: Map<String, Value>) -> Result<Command, Refusal> {
    let (at, key) = (take(&mut fields, "at")?, take(&mut fields, "key")?);
    let Some(name) = take::<String>(&mut fields, "op")? else {
        return refuse!(
            InvalidCommand,
            r#"`op` is missing; a command looks like {{"op": "tick"}}"#
        );
    };
    if Op::NAMES.contains(&name.as_str()) {
        refuse_unknown_fields(&name, &fields)?;
    }
    mend::spellings(&name, &mut fields);
    let unread_interior = if name == "death" { mend::death_details(&mut fields) } else { None };
    if name == "death" || name == "carrying" {
        mend::reported_items(&mut fields);
    }
    match Op::decode(&name, Value::Object(fields)) {
        Some(Ok(mut op)) => {
            if let Op::Death(death) = &mut op {
                death.unread_interior = unread_interior;
            }
            Ok(Command { op, id: None, at, key })
        }
        Some(Err(mismatch)) => refuse!(InvalidCommand, "in `{name}`: {mismatch}"),
        None if ["setup", "restart", "repeat"].contains(&name.as_str()) => {
            refuse!(InvalidCommand, "`{name}` is a line of a scenario, and no command for a world")
        }
        None => {
            let known: Vec<_> =
                Op::NAMES.iter().copied().filter(|op| *op != Op::INTERNAL).collect();
            refuse!(InvalidCommand, "{}", decode::unknown("op", &name, &known))
        }
    }
}

fn take<T: DeserializeOwned>(
    fields: &mut Map<String, Value>,
    name: &str,
) -> Result<Option<T>, Refusal> {
    decode::from_value(fields.remove(name).unwrap_or_default())
        .map_err(|mismatch| Refusal::new(Code::InvalidCommand, format!("`{name}`: {mismatch}")))
}

fn refuse_unknown_fields(op: &str, fields: &Map<String, Value>) -> Result<(), Refusal> {
    let own = Op::fields(op).iter().map(|field| field.trim_start_matches("r#"));
    let known = own.chain(["id", "at", "key"]);
    match fields.keys().find(|field| !known.clone().any(|known| known == *field)) {
        Some(field) => {
            let known: Vec<_> = known.collect();
            refuse!(InvalidCommand, "in `{op}`: {}", decode::unknown("field", field, &known))
        }
        None => Ok(()),
    }
}
