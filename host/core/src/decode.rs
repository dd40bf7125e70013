//! Typed reading of JSON and TOML, with errors that say where and suggest the nearest name.
#![allow(missing_docs)]

mod extent;

use std::fmt;

use extent::Flaw;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

/// How deep anything that is read may nest, so that no reader overflows its stack. It is also
/// serde_json's own limit, which holds for all JSON.
pub const MAX_DEPTH: usize = 128;

pub fn too_deep() -> String {
    format!("nests more than {MAX_DEPTH} deep; flatten it")
}

/// Input that does not fit its type or its rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// Keys and list indexes from the root.
    pub path: Vec<String>,
    pub message: String,
}

impl Mismatch {
    pub fn new(path: &[&str], message: impl Into<String>) -> Self {
        Self { path: path.iter().map(|&key| key.into()).collect(), message: message.into() }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "`{}`: ", brief(&self.path.join("."), 120))?;
        }
        f.write_str(&self.message)
    }
}

pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T, Mismatch> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let key = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            Segment::Enum { .. } | Segment::Unknown => None,
        };
        let path = error.path().iter().filter_map(key).collect();
        Mismatch { path, message: reword(&error.inner().to_string()) }
    })
}

/// serde's messages speak of Rust's types.
fn reword(message: &str) -> String {
    if let Some(rest) = message.strip_prefix("unknown field `")
        && let Some((field, known)) = rest.rsplit_once("`, expected ")
    {
        let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
        return unknown("key", field, &known);
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return brief(message, 400);
    };
    let expected = match expected {
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "f64" => "a finite number",
        "a sequence" => "a list",
        other if other.starts_with("struct ") => "a table of keys and values",
        other => other,
    };
    format!("{}, expected {expected}", brief(found, 120))
}

/// At most `max_chars` of `text`, so that an error never echoes a flood.
pub fn brief(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Says that `name` is no known `what`, and which one was probably meant.
pub fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    let name = brief(name, 64);
    let typed = name.to_lowercase();
    let likeness = |candidate: &str| strsim::jaro_winkler(&typed, &candidate.to_lowercase());
    let nearest = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => format!("unknown {what} `{name}`; there are none"),
        Some(near) if likeness(near) > 0.75 => {
            format!("unknown {what} `{name}`; did you mean `{near}`?")
        }
        Some(_) => format!("unknown {what} `{name}`; use one of {}", brief(&known.join(", "), 400)),
    }
}

/// Turns `2.0` into `2` throughout: many engines have only one kind of number.
pub fn tidy_numbers(value: &mut Value) {
    const EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() <= EXACT) {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(tidy_numbers),
        Value::Object(fields) => fields.values_mut().for_each(tidy_numbers),
        _ => {}
    }
}

/// Lays `over` on `base`: tables merge key by key, and anything else replaces.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}

/// A config or manifest that cannot be used. Shows as `file:line: key: what is wrong`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{file}{}: {message}", line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct FileError {
    /// The name that the file was read under.
    pub file: String,
    /// The line, from 1, if the fault has one.
    pub line: Option<usize>,
    /// The key, the cause and the mend.
    pub message: String,
}

impl FileError {
    #[doc(hidden)]
    pub fn new(file: &str, line: Option<usize>, message: impl ToString) -> Self {
        Self { file: file.into(), line, message: message.to_string() }
    }
}

/// Parses TOML and hands it to `read` as JSON. A mismatch is traced back to its line.
pub fn from_toml<T>(
    text: &str,
    file: &str,
    read: impl FnOnce(Value) -> Result<T, Mismatch>,
) -> Result<T, FileError> {
    let line = |offset: usize| text.bytes().take(offset).filter(|&b| b == b'\n').count() + 1;
    let refuse = |flaw| match flaw {
        Flaw::Excess(message, offset) => FileError::new(file, Some(line(offset)), message),
        Flaw::Syntax(why, offset) => {
            let line = offset.map(line);
            let source = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            let (why, source) = (brief(&why, 400), brief(source.trim(), 80));
            FileError::new(file, line, format!("not TOML: {why}, in `{source}`"))
        }
    };
    extent::check(text).map_err(refuse)?;
    let table: toml::Table = toml::from_str(text).map_err(|error| {
        refuse(Flaw::Syntax(error.message().into(), error.span().map(|span| span.start)))
    })?;
    let value = to_json(table.into()).and_then(|mut value| {
        tidy_numbers(&mut value);
        read(value)
    });
    value.map_err(|mut bad| {
        if bad.message.ends_with("map, expected a list") {
            bad.message += &format!("; head each entry with [[{}]]", bad.path.join("."));
        }
        FileError::new(file, offset_of(text, &bad.path).map(line), bad)
    })
}

/// JSON has no dates, so they become their text. It has no `inf` or `nan` either.
fn to_json(value: toml::Value) -> Result<Value, Mismatch> {
    let under = |key: String, value| {
        to_json(value).map_err(|bad| Mismatch { path: [vec![key], bad.path].concat(), ..bad })
    };
    match value {
        toml::Value::Float(number) if !number.is_finite() => {
            Err(Mismatch::new(&[], format!("{number} is not finite; use a finite number")))
        }
        toml::Value::Datetime(moment) => Ok(moment.to_string().into()),
        toml::Value::Array(items) => items
            .into_iter()
            .enumerate()
            .map(|(index, item)| under(index.to_string(), item))
            .collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, value)| Ok((key.clone(), under(key, value)?))).collect()
        }
        plain => Ok(serde_json::json!(plain)),
    }
}

/// Where the deepest part of `path` that the file has begins.
fn offset_of(text: &str, path: &[String]) -> Option<usize> {
    let root = toml::de::DeValue::Table(toml::de::DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut offset) = (&root, None);
    for key in path {
        let by_index = || value.get(key.parse::<usize>().ok()?);
        let Some(child) = value.get(key.as_str()).or_else(by_index) else { break };
        (value, offset) = (child.get_ref(), Some(child.span().start));
    }
    offset
}
