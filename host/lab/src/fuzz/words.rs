//! The names and numbers that a gamemode may be waiting for.

use std::collections::BTreeSet;

use bardo::{Config, Gamemode, Json, Op, Text, Vec3};
use serde_json::{Value, json};

use super::binary::{self, MAX_WORD_BYTES};
use crate::scenario::Scenario;

/// Sorted sets, so that a run does not depend on the order in which they were filled.
#[derive(Default)]
pub(super) struct Harvest {
    likely: BTreeSet<String>,
    possible: BTreeSet<String>,
    keys: BTreeSet<String>,
    numbers: BTreeSet<i64>,
    items: BTreeSet<String>,
    positions: Vec<Vec3>,
    events: Vec<(Text, Option<Value>)>,
    wishes: Vec<Json>,
}

pub(super) struct Words {
    /// From source code, the manifest, the config and scenarios.
    pub likely: Vec<Text>,
    /// From compiled code, where most belong to a library, and any other name in the source.
    pub possible: Vec<Text>,
    /// What the fields of an event's data may be called.
    pub keys: Vec<Text>,
    pub numbers: Vec<i64>,
    pub items: Vec<Text>,
    pub positions: Vec<Vec3>,
    /// Game events that the gamemode is known to take, each with an example of its data.
    pub events: Vec<(Text, Option<Value>)>,
    /// The `data` of the scenarios' respawns.
    pub wishes: Vec<Json>,
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Harvest {
    /// Reads any language, a line at a time, so that a stray quote spoils little.
    pub fn source(&mut self, text: &str) {
        for line in text.lines().filter(|line| line.len() < 1000) {
            for quote in ['"', '\''] {
                let pieces: Vec<_> = line.split(quote).collect();
                pieces[..pieces.len() - 1].iter().skip(1).step_by(2).for_each(|s| self.word(s));
            }
            if !["--", "//", "#", "*", "/*"].iter().any(|mark| line.trim_start().starts_with(mark))
            {
                self.names(line);
            }
        }
    }

    fn names(&mut self, line: &str) {
        let mut rest = line;
        while let Some(start) = rest.find(is_name) {
            let before = &line[..line.len() - rest.len() + start];
            let name = rest[start..].split(|c| !is_name(c)).next().unwrap_or_default();
            rest = &rest[start + name.len()..];
            if let Ok(number) = name.replace('_', "").parse::<u32>() {
                self.numbers.insert(if before.ends_with('-') {
                    -i64::from(number)
                } else {
                    number.into()
                });
            } else if name.len() <= MAX_WORD_BYTES {
                // `data.target` and `data?.target`, or a field of a struct that data is read into.
                if before.trim_end_matches('.').trim_end_matches('?').ends_with("data")
                    || (before.trim().is_empty() && rest.starts_with(": "))
                {
                    self.keys.insert(name.into());
                }
                self.possible.insert(name.into());
            }
        }
    }

    fn word(&mut self, word: &str) {
        if (1..=MAX_WORD_BYTES).contains(&word.len()) {
            let is_sentence = word.split(' ').count() > 3;
            if is_sentence { &mut self.possible } else { &mut self.likely }.insert(word.into());
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::String(word) => self.word(word),
            Value::Number(number) => self.numbers.extend(number.as_f64().map(|n| n as i64)),
            Value::Array(items) => {
                if let [Some(x), Some(y), Some(z)] =
                    items.iter().map(Value::as_f64).collect::<Vec<_>>()[..]
                {
                    self.positions.push([x, y, z].into());
                }
                items.iter().for_each(|item| self.value(item));
            }
            Value::Object(fields) => {
                self.possible.extend(fields.keys().cloned());
                fields.values().for_each(|field| self.value(field));
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn event(&mut self, name: Text, data: Option<Value>) {
        self.keys.extend(data.iter().filter_map(Value::as_object).flat_map(|d| d.keys().cloned()));
        if !self.events.contains(&(name.clone(), data.clone())) {
            self.events.push((name, data));
        }
    }

    pub fn gamemode(&mut self, gamemode: &Gamemode) {
        let package = gamemode.package();
        package.scripts().for_each(|(_, script)| self.source(&String::from_utf8_lossy(script)));
        // A script's interpreter has nothing to add.
        if package.scripts().next().is_none() {
            self.possible.extend(binary::strings(&package.to_bytes()));
        }
        let Some(manifest) = gamemode.manifest() else { return };
        self.value(&manifest.settings.clone().into());
        for event in &manifest.events {
            self.event(event.name.as_str().into(), event.data.as_ref().map(|data| data.to_value()));
        }
    }

    pub fn config(&mut self, config: &Config) {
        self.items.extend(config.items.keys().map(Text::to_string));
        self.likely.extend(config.graves.tiers.keys().map(Text::to_string));
        self.value(&json!(config.spawns));
        config.mods.iter().for_each(|entry| self.value(&entry.settings.clone().into()));
        for zone in &config.zones {
            let [x, z] = [0, 1].map(|axis| zone.min[axis].midpoint(zone.max[axis]));
            self.positions.extend([[x, 0.0, z], [zone.min[0], 0.0, zone.min[1]]].map(Vec3::from));
        }
    }

    pub fn scenario(&mut self, scenario: &Scenario) {
        for command in scenario.commands() {
            let mut fields = json!(command.op);
            for own in ["op", "player", "killer", "attacker", "life", "grave"] {
                fields[own].take();
            }
            self.value(&fields);
            match &command.op {
                Op::Give(give) => drop(self.items.insert(give.item.to_string())),
                Op::Respawn(respawn) => self.wishes.extend(respawn.data.clone()),
                Op::GameEvent(event) => {
                    self.event(event.name.clone(), event.data.as_ref().map(|data| data.to_value()));
                }
                _ => {}
            }
        }
    }

    pub fn finish(self) -> Words {
        let list = |set: BTreeSet<String>| set.into_iter().map(Text::from).collect();
        Words {
            likely: list(self.likely),
            possible: list(self.possible),
            keys: list(self.keys),
            numbers: self.numbers.into_iter().collect(),
            items: list(self.items),
            positions: self.positions,
            events: self.events,
            wishes: self.wishes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_strings_keys_and_numbers_from_any_source() {
        let mut harvest = Harvest::default();
        harvest.source(
            "-- it's 99\r\nif w == \"railgun\" or w == 'é' then x = data.target * -1_500 end",
        );
        let words = harvest.finish();
        assert_eq!(words.likely, ["railgun", "é"]);
        assert_eq!(words.keys, ["target"]);
        assert_eq!(words.numbers, [-1500]);
    }
}
