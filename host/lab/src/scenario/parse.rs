use std::path::Path;

use bardo::{
    Command, FileError, MAX_LINE_BYTES,
    internal::decode::{self, Mismatch},
};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Action, Expectations, Line, Scenario, SetupLine};

pub(super) const FORMAT: u64 = 1;
const MAX_REPEATED_LINES: u64 = 500_000;
/// Each repeat is a copy, and one command can be a megabyte.
const MAX_REPEATED_BYTES: u64 = 256 << 20;

/// Stops Bardo, and starts it again on what is stored.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct RestartLine {
    /// The world time to do so at.
    at: Option<u64>,
}

/// Sends the commands just above again, with the present `life`, `revision` and `order`.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct RepeatLine {
    /// How many of them.
    last: usize,
    /// How many more times.
    times: u64,
    /// What each round adds to their `at`.
    #[serde(default)]
    every_ms: u64,
}

impl Scenario {
    /// Reads a scenario file.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let file = path.display().to_string();
        let text = bardo::internal::read_text(path)
            .map_err(|error| FileError::new(&file, None, format!("cannot be read: {error}")))?;
        Self::parse(&text, &file)
    }

    /// Parses a scenario, calling it `file` in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self, FileError> {
        let (setup, lines, warnings) = Default::default();
        let mut scenario = Self { file: file.into(), setup, lines, warnings };
        let mut repeated_bytes = 0;
        for (source, number) in text.lines().zip(1..) {
            let source = source.trim_start_matches('\u{feff}').trim();
            if !source.is_empty() && !source.starts_with('#') {
                scenario
                    .add(source, number, &mut repeated_bytes)
                    .map_err(|why| FileError::new(file, Some(number), why))?;
            }
        }
        if scenario.lines.is_empty() {
            let mend = r#"has no commands; add one a line, such as {"op": "join", "player": "a"}"#;
            return Err(FileError::new(file, None, mend));
        }
        Ok(scenario)
    }

    fn add(&mut self, source: &str, number: usize, repeated_bytes: &mut u64) -> Result<(), String> {
        let mut fields = object(source)?;
        let expectations = Expectations::take_from(&mut fields)?;
        let warnings = expectations.idle_ones();
        self.warnings.extend(warnings.map(|why| FileError::new(&self.file, Some(number), why)));
        let action = match fields.get("op").and_then(Value::as_str) {
            Some("setup") => {
                self.set_up(fields, number)?;
                if expectations.is_empty() {
                    return Ok(());
                }
                Action::Start
            }
            Some("repeat") if expectations.is_empty() => {
                return self.repeat(own_fields(fields)?, source, number, repeated_bytes);
            }
            Some("repeat") => return Err("`repeat` expects nothing; check on the next line".into()),
            Some("restart") => Action::Restart { at: own_fields::<RestartLine>(fields)?.at },
            _ => match Command::from_value(fields.into()) {
                Ok(command) => Action::Run(command.into()),
                Err(bad) if expectations.expects_refusal() => Action::Reject(bad),
                Err(bad) => return Err(bad.refusal.message),
            },
        };
        self.lines.push(Line { number, source: source.into(), action, expectations });
        Ok(())
    }

    fn repeat(
        &mut self,
        repeat: RepeatLine,
        source: &str,
        number: usize,
        repeated_bytes: &mut u64,
    ) -> Result<(), String> {
        let RepeatLine { last, times, every_ms } = repeat;
        let command = |line: &Line| match &line.action {
            Action::Run(command) => Some(command.clone()),
            _ => None,
        };
        let mut round: Vec<_> = self.lines.iter().rev().map_while(command).take(last).collect();
        round.reverse();
        if last == 0 || round.len() < last {
            return Err(format!(
                "`last` must be from 1 to the {} commands just above",
                round.len()
            ));
        }
        if times.saturating_mul(last as u64)
            > MAX_REPEATED_LINES.saturating_sub(self.lines.len() as u64)
        {
            return Err(format!(
                "that makes over {MAX_REPEATED_LINES} commands; use fewer `times`"
            ));
        }
        let repeated = self.lines.iter().rev().take(last);
        *repeated_bytes += times * repeated.map(|line| line.source.len() as u64).sum::<u64>();
        if *repeated_bytes > MAX_REPEATED_BYTES {
            let most = MAX_REPEATED_BYTES >> 20;
            return Err(format!("that makes over {most} MiB of commands; use fewer `times`"));
        }
        for time in 1..=times {
            for mut command in round.iter().cloned() {
                command.at = command.at.map(|at| at.saturating_add(time.saturating_mul(every_ms)));
                let (source, action) = (decode::brief(source, 100), Action::Again(command));
                self.lines.push(Line {
                    number,
                    source,
                    action,
                    expectations: Expectations::default(),
                });
            }
        }
        Ok(())
    }

    fn set_up(&mut self, fields: Map<String, Value>, number: usize) -> Result<(), String> {
        if !self.lines.is_empty() || self.setup.number.is_some() {
            return Err("`setup` must be the first line; move it up".into());
        }
        if let Some(format) = fields.get("format").filter(|format| **format != FORMAT) {
            return Err(format!(
                "this Bardo reads scenario format {FORMAT}; upgrade it to read {format}"
            ));
        }
        let mods = fields.get("config").and_then(|config| config["mods"].as_array());
        if mods.is_some_and(|mods| mods.iter().any(|entry| !entry["path"].is_null())) {
            let why =
                "a scenario loads no mod, so `path` is ignored; list other mods in a --config file";
            self.warnings.push(FileError::new(&self.file, Some(number), why));
        }
        self.setup = SetupLine { number: Some(number), ..own_fields(fields)? };
        Ok(())
    }
}

/// One object, which a `#` comment may follow.
fn object(source: &str) -> Result<Map<String, Value>, String> {
    if source.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over {MAX_LINE_BYTES} bytes; split it"));
    }
    let mut values = serde_json::Deserializer::from_str(source).into_iter::<Value>();
    let value = values.next().transpose().map_err(|error| {
        let error = error.to_string().replace("line 1 ", "");
        format!("not JSON: {error}; write each command as one object on one line")
    })?;
    let rest = source[values.byte_offset()..].trim();
    if !rest.is_empty() && !rest.starts_with('#') {
        return Err(format!("`{}` follows the command; write one a line", decode::brief(rest, 40)));
    }
    let mut value = value.unwrap_or_default();
    decode::tidy_numbers(&mut value);
    match value {
        Value::Object(fields) => Ok(fields),
        _ => Err(r#"a command is a JSON object, such as {"op": "tick"}"#.into()),
    }
}

fn own_fields<T: serde::de::DeserializeOwned>(mut fields: Map<String, Value>) -> Result<T, String> {
    fields.remove("op");
    decode::from_value(fields.into()).map_err(|mismatch: Mismatch| mismatch.to_string())
}
