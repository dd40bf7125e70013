use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Config, ModLimits};
use crate::protocol::{Text, names};

names! {
    /// A part of the API that a host can give to or take from a mod.
    Permission {
        /// Decide, hold and release respawns.
        Respawn = "respawn",
        /// Start a life at once.
        SpawnNow = "spawn-now",
        /// Read players and what they carry, and set teams.
        Players = "players",
        /// Keep its own keys.
        Storage = "storage",
        /// Set timers.
        Timers = "timers",
        /// Send the game events.
        Emit = "emit",
        /// Choose what a death costs, and set skulls.
        ItemLoss = "item-loss",
        /// Create items.
        GiveItems = "give-items",
        /// Remove items.
        TakeItems = "take-items",
        /// Send other mods messages.
        Publish = "publish",
        /// End a life.
        Kill = "kill",
        /// Move items between players, graves and piles.
        MoveItems = "move-items",
        /// Keep a player dead for a whole round, past the maximum delay.
        Eliminate = "eliminate",
    }
}

impl Permission {
    /// Whether every mod has it unless the config takes it away.
    pub fn is_default(self) -> bool {
        use Permission::*;
        matches!(self, Respawn | SpawnNow | Players | Storage | Timers | Emit | Publish)
    }
}

/// One `[[mods]]` entry. It applies to the mod of that name, however the mod gets loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModConfig {
    /// The mod's name.
    pub name: Text,
    /// Where the `bardo` command finds it, from the config's folder.
    pub path: Option<PathBuf>,
    /// Whether the `bardo` command waits for a `load`, instead of loading it at the start.
    #[serde(default)]
    pub on_demand: bool,
    /// The only SHA-256 that may load under this name, in hex.
    pub sha256: Option<String>,
    /// Minisign public keys, of which one must have signed the mod's file.
    pub trusted_keys: Option<Vec<String>>,
    /// The name in its signature, if that is not this entry's.
    pub signed_as: Option<Text>,
    /// The only version that may load, such as `1.2.0`, or a range, such as `>=1.2, <2`.
    pub version: Option<String>,
    /// Where `bardo pull` gets it, such as `registry.example.com/mods/arena`.
    pub source: Option<String>,
    /// Permissions beyond the default ones.
    #[serde(default)]
    pub allow: Vec<Permission>,
    /// Permissions taken away. Denying wins.
    #[serde(default)]
    pub deny: Vec<Permission>,
    /// Laid over the defaults in the mod's manifest.
    #[serde(default)]
    pub settings: Map<String, Value>,
    /// In place of the world's `mod_limits`. In a file, just the keys that differ.
    pub limits: Option<ModLimits>,
}

impl ModConfig {
    /// Whether the mod has `permission`.
    pub fn permits(&self, permission: Permission) -> bool {
        (permission.is_default() || self.allow.contains(&permission))
            && !self.deny.contains(&permission)
    }
}

impl Config {
    /// The entry for the mod of this name, which is added if there is none.
    pub fn mod_entry(&mut self, name: &str) -> &mut ModConfig {
        let index = self.mods.iter().position(|entry| entry.name == name).unwrap_or_else(|| {
            self.mods.push(ModConfig { name: name.into(), ..ModConfig::default() });
            self.mods.len() - 1
        });
        &mut self.mods[index]
    }
}
