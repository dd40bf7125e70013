//! The config as a file has it: laid over a preset.

use serde_json::{Value, json};

use super::Document;
use crate::config::{Config, Preset};

impl Document {
    /// The schema of a config's keys.
    pub fn config(&mut self) -> Value {
        let mut config = self.describe::<Config>();
        let presets: Vec<_> =
            Preset::ALL.iter().map(|&preset| json!(Config::preset(preset))).collect();
        self.lay_over(&mut config, &presets.iter().collect::<Vec<_>>());
        let keys = &mut config["properties"];
        keys["format"]["const"] = Config::default().format.into();
        keys["preset"]["description"] = "The preset that the other values start from.".into();
        keys["preset"]["default"] = json!(Config::default().preset);
        config
    }

    /// No key of a table that the presets have is required, and their values are its defaults.
    fn lay_over(&mut self, table: &mut Value, presets: &[&Value]) {
        let Some(table) = table.as_object_mut() else { return };
        table.remove("required");
        let keys = table.get_mut("properties").and_then(Value::as_object_mut);
        for (name, key) in keys.into_iter().flatten() {
            let values: Vec<_> = presets.iter().map(|preset| &preset[name]).collect();
            if let Some(mut inner) = self.target(key).filter(|_| values[0].is_object()).cloned() {
                self.lay_over(&mut inner, &values);
                self.target(key).into_iter().for_each(|target| *target = inner.take());
            } else if values.iter().all(|value| *value == values[0]) {
                key["default"] = values[0].clone();
            } else {
                let each = values.iter().zip(Preset::ALL);
                let each: Vec<_> = each.map(|(value, of)| format!("{value} under {of}")).collect();
                let about = key["description"].as_str().unwrap_or_default();
                key["description"] = format!("{about} By default {}.", each.join(", ")).into();
            }
        }
    }
}
