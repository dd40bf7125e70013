//! What a setting may be: of its default's type, within its range, and among its choices.

use std::{fmt, mem::discriminant};

use bardo_core::decode::{self, Mismatch};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Api, Manifest};

/// The least and the most that a setting may be, each included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SettingRange {
    /// The least, if there is one.
    pub min: Option<f64>,
    /// The most, if there is one.
    pub max: Option<f64>,
}

impl SettingRange {
    fn holds(&self, number: f64) -> bool {
        self.min.is_none_or(|min| min <= number) && self.max.is_none_or(|max| number <= max)
    }
}

impl fmt::Display for SettingRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) => write!(f, "from {min} to {max}"),
            (Some(min), None) => write!(f, "of {min} or more"),
            (None, Some(max)) => write!(f, "of {max} or less"),
            (None, None) => f.write_str("of any size"),
        }
    }
}

fn shown(value: &Value) -> String {
    decode::brief(&value.to_string(), 60)
}

fn has_fraction(number: f64) -> bool {
    number.fract() != 0.0
}

/// The range or the choices of a list hold for each of its items.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

impl Manifest {
    /// The defaults under the host's values, each of which must be a known setting and fit it.
    #[doc(hidden)]
    pub fn settings_with(&self, chosen: &Map<String, Value>) -> Result<Value, String> {
        for (name, value) in chosen {
            let default = self.default_of(name)?;
            if discriminant(value) != discriminant(default) {
                let [value, default] = [value, default].map(shown);
                return Err(format!("the setting `{name}` is {value}; use a value like {default}"));
            }
            self.check_setting(name, value)?;
        }
        // Hosts of gamemodes for 1.0 have always been free to give a fraction.
        if let Some(why) = self.stray_fractions(chosen).first().filter(|_| self.api >= Api::V1_1) {
            return Err(why.clone());
        }
        let mut settings = Value::Object(self.settings.clone());
        decode::merge(&mut settings, Value::Object(chosen.clone()));
        Ok(settings)
    }

    /// A complaint for each fraction that is given to a setting of whole numbers.
    #[doc(hidden)]
    pub fn stray_fractions(&self, chosen: &Map<String, Value>) -> Vec<String> {
        let is_stray = |(name, value): &(&String, &Value)| {
            self.whole_settings.contains(*name) && value.as_f64().is_some_and(has_fraction)
        };
        let complaint = |(name, value)| {
            format!(
                "the setting `{name}` is {value}, and its default is an integer; use a whole \
                 number, or write the default with `.0` in the manifest"
            )
        };
        chosen.iter().filter(is_stray).map(complaint).collect()
    }

    /// `text` is what this was read from. A fraction in a range or among choices invites others.
    pub(super) fn noting_whole_settings(self, text: &str) -> Self {
        let written: toml::Table = text.parse().unwrap_or_default();
        let is_whole = |name: &&String| {
            let default = written.get("settings").and_then(|all| all.get(name.as_str()));
            let ends = self.ranges.get(*name).into_iter().flat_map(|range| [range.min, range.max]);
            let choices = self.choices.get(*name).into_iter().flatten().map(Value::as_f64);
            default.is_some_and(toml::Value::is_integer)
                && !ends.chain(choices).flatten().any(has_fraction)
        };
        let whole_settings = self.settings.keys().filter(is_whole).cloned().collect();
        Self { whole_settings, ..self }
    }

    /// What the setting may be, in words, if it has a range or choices.
    pub fn allowed_values(&self, setting: &str) -> Option<String> {
        let choices = self.choices.get(setting).map(|choices| {
            let all: Vec<_> = choices.iter().map(shown).collect();
            format!("one of {}", decode::brief(&all.join(", "), 400))
        });
        choices.or_else(|| self.ranges.get(setting).map(|range| format!("a number {range}")))
    }

    fn default_of(&self, name: &str) -> Result<&Value, String> {
        self.settings.get(name).ok_or_else(|| {
            let known: Vec<_> = self.settings.keys().map(String::as_str).collect();
            decode::unknown("setting", name, &known)
        })
    }

    fn check_setting(&self, name: &str, value: &Value) -> Result<(), String> {
        let fits = |item: &&Value| {
            // As numbers, since a program may give 2.0 for 2.
            let is_same = |choice: &Value| {
                choice == *item || choice.as_f64().is_some_and(|n| item.as_f64() == Some(n))
            };
            let in_range = |range: &SettingRange| item.as_f64().is_some_and(|n| range.holds(n));
            self.ranges.get(name).is_none_or(in_range)
                && self.choices.get(name).is_none_or(|choices| choices.iter().any(is_same))
        };
        let Some(misfit) = items(value).iter().find(|item| !fits(item)) else { return Ok(()) };
        let verb = if value.is_array() { "holds" } else { "is" };
        let allowed = self.allowed_values(name).unwrap_or_default();
        Err(format!("the setting `{name}` {verb} {}; use {allowed}", shown(misfit)))
    }

    /// Each range and each list of choices is a setting's, and admits its default.
    pub(super) fn check_defaults(&self) -> Result<(), Mismatch> {
        let ranges = self.ranges.keys().map(|name| ("ranges", name));
        for (table, name) in ranges.chain(self.choices.keys().map(|name| ("choices", name))) {
            let refused = |message: String| Mismatch::new(&[table, name], message);
            let (range, choices) = (self.ranges.get(name), self.choices.get(name));
            if range.is_some() && choices.is_some() {
                return Err(refused("it has both a range and choices; keep one".into()));
            }
            if range.is_some_and(|range| range.min.zip(range.max).is_some_and(|(a, b)| a > b)) {
                return Err(refused("`min` is over `max`; swap them".into()));
            }
            if choices.is_some_and(Vec::is_empty) {
                return Err(refused("there is nothing to choose; list its values".into()));
            }
            let default = self.default_of(name).map_err(refused)?;
            self.check_setting(name, default).map_err(refused)?;
        }
        Ok(())
    }
}
