//! The config of a world that Luanti plays in: the user's, over the adapter's.

use anyhow::{Context, Result};
use bardo::{Config, FileError, internal::decode};
use serde_json::{Value, json};

use crate::{options::WorldOptions, terminal::safe};

/// In the adapter's folder.
pub const FILE: &str = "bardo.toml";

/// The config, and the keys that it was read from.
pub fn read(options: &WorldOptions) -> Result<(Config, Value)> {
    let adapters = super::adapter::FILES.get_file(FILE).and_then(|file| file.contents_utf8());
    let mut keys = decode::from_toml(adapters.context("the adapter has no config")?, FILE, Ok)?;
    let (file, text) = options.config_text()?.unwrap_or_else(|| (FILE.into(), String::new()));
    let own = decode::from_toml(&text, &file, Ok)?;
    let has_own_spawns = own.get("spawns").is_some();
    decode::merge(&mut keys, own);
    for (key, needed) in [("inventories", "game"), ("up", "y")] {
        if keys.get(key).is_some_and(|value| value != needed) {
            tracing::warn!("{}: Luanti needs `{key} = \"{needed}\"`, so that is used", safe(&file));
        }
        keys[key] = json!(needed);
    }
    if let Some(preset) = options.preset {
        keys["preset"] = json!(preset);
    }
    // The adapter's spawn point stands for Luanti's own, so any place within the bounds will do.
    if !has_own_spawns && let Some(point) = nearest_to_origin(&keys["bounds"]) {
        keys["spawns"][0]["position"] = json!(point);
    }
    let config = Config::from_json(keys.clone(), &file).map_err(|error| {
        // Only the text knows the line.
        let is_same = |located: &FileError| located.message == error.message;
        Config::from_toml(&text, &file, options.preset).err().filter(is_same).unwrap_or(error)
    })?;
    Ok((config, keys))
}

fn nearest_to_origin(bounds: &Value) -> Option<Vec<f64>> {
    let limit = |side, axis| bounds.get(side)?.get(axis)?.as_f64();
    (0..3_usize).map(|axis| Some(limit("min", axis)?.max(0.0).min(limit("max", axis)?))).collect()
}
