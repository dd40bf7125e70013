//! Presets, and laying a file's values over one.

use serde_json::Value;

use super::*;
use crate::decode::{self, Mismatch};

pub(super) const FORMAT: u32 = 1;
const MINUTE_MS: u32 = 60_000;

impl Default for Config {
    fn default() -> Self {
        Self::preset(Preset::Arena)
    }
}

impl Config {
    /// A preset with nothing changed.
    pub fn preset(preset: Preset) -> Self {
        let rpg = preset == Preset::Rpg;
        Self {
            format: FORMAT,
            preset,
            seed: 0,
            inventories: Inventories::Bardo,
            up: Axis::Y,
            respawn: RespawnRules {
                trigger: if rpg { Trigger::Timer } else { Trigger::Request },
                delay_ms: if rpg { 10_000 } else { 3000 },
                max_delay_ms: 60 * MINUTE_MS,
                max_elimination_ms: default_max_elimination_ms(),
                confirm_ms: if rpg { 0 } else { 5000 },
                cooldown_ms: if rpg { 2000 } else { 0 },
                on_leave: if rpg { OnLeave::Keep } else { OnLeave::Forget },
                pick: Pick::RoundRobin,
            },
            bounds: Bounds {
                min: [-10_000.0, -50.0, -10_000.0].into(),
                max: [10_000.0, 500.0, 10_000.0].into(),
            },
            spawns: Vec::new(),
            death: DeathRules {
                default_zone: if rpg { ZoneKind::Safe } else { ZoneKind::None },
                keep: 3,
                lock_ms: 5 * MINUTE_MS,
            },
            zones: Vec::new(),
            items: BTreeMap::new(),
            graves: GraveRules {
                lifetime_ms: 15 * MINUTE_MS,
                tiers: BTreeMap::new(),
                bless_ms: 60 * MINUTE_MS,
                pile_lifetime_ms: 60 * MINUTE_MS,
                killer_window_ms: MINUTE_MS,
                max_lifetime_ms: 24 * 60 * MINUTE_MS,
                max_per_player: 20,
                reach: 10.0,
            },
            limits: Limits::default(),
            mod_limits: ModLimits::default(),
            trusted_keys: None,
            mods: Vec::new(),
        }
    }

    /// Reads a TOML config, calling it `file` in errors. A `preset` replaces the file's own.
    pub fn from_toml(text: &str, file: &str, preset: Option<Preset>) -> Result<Self, FileError> {
        decode::from_toml(text, file, |value| Self::over_preset(value, preset))
    }

    /// Reads the same keys from JSON, as scenarios and recordings hold them.
    pub fn from_json(mut value: Value, file: &str) -> Result<Self, FileError> {
        decode::tidy_numbers(&mut value);
        Self::over_preset(value, None).map_err(|mismatch| FileError::new(file, None, mismatch))
    }

    /// Every key, as text that reads back as this very config. None if there is no such text.
    #[doc(hidden)]
    pub fn to_toml(&self) -> Option<String> {
        let mut keys = serde_json::to_value(self).ok()?;
        drop_nulls(&mut keys);
        let text = toml::to_string(&keys).ok()?;
        (Self::from_toml(&text, "", None).ok()? == *self).then_some(text)
    }

    fn over_preset(mut overrides: Value, preset: Option<Preset>) -> Result<Self, Mismatch> {
        let named = overrides.as_object_mut().and_then(|keys| keys.remove("preset"));
        let named: Option<Preset> = decode::from_value(named.unwrap_or_default())
            .map_err(|mismatch| Mismatch::new(&["preset"], mismatch.message))?;
        // A newer format's keys would otherwise be reported as typing errors.
        if let Some(format) = overrides.get("format").and_then(Value::as_u64) {
            validate::check_format(format)?;
        }
        let mut base = Self::preset(preset.or(named).unwrap_or(Preset::Arena));
        if let Some(up) = overrides.get("up").and_then(|up| Axis::deserialize(up).ok()) {
            base.bounds = Bounds { min: up.turn(base.bounds.min), max: up.turn(base.bounds.max) };
        }
        let mut whole = serde_json::to_value(base).unwrap_or_default();
        decode::merge(&mut whole, overrides);
        complete_mod_limits(&mut whole);
        let config: Self = decode::from_value(whole)?;
        config.check().map(|()| config)
    }
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

/// A mod's `limits` name only the keys that differ from `mod_limits`.
fn complete_mod_limits(config: &mut Value) {
    let shared = config.get("mod_limits").cloned().unwrap_or_default();
    let mods = config.get_mut("mods").and_then(Value::as_array_mut).into_iter().flatten();
    for own in mods.filter_map(|entry| entry.get_mut("limits")).filter(|own| own.is_object()) {
        let differences = std::mem::replace(own, shared.clone());
        decode::merge(own, differences);
    }
}
