//! Two copies of chaos.lua, and a world for them.

use bardo::{Config, Permission, SimulatedDisk, World, WorldBuilder};
use bardo_tests::guests::lua;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use super::play::{self, MAX_DELAY_MS};

pub const MODS: [&str; 2] = ["left", "right"];
pub const SCRIPT: &str = include_str!("chaos.lua");
pub const MAX_ELIMINATION_MS: u64 = 2 * MAX_DELAY_MS;

/// What every run must meet, whoever keeps the inventories.
pub const DEEDS: [&str; 14] = [
    "killed by a mod",
    "chosen point",
    "message",
    "team changed",
    "held",
    "released",
    "eliminated",
    "pile looted",
    "player to player",
    "player to pile",
    "player to grave",
    "grave to player",
    "grave to grave",
    "grave-moved",
];

/// A fault, a reload, an outage or a crash starts scripts afresh, which costs as much as dozens of
/// steps. So only the first worlds of each hundred have many. In the rest, mods and worlds grow old.
fn is_stormy(seed: u64) -> bool {
    seed % 100 < 8
}

/// Whether this step goes without the mishap that it might have had.
pub fn is_spared(seed: u64, rng: &mut Pcg64Mcg) -> bool {
    !is_stormy(seed) && rng.random_ratio(4, 5)
}

/// A config file's keys.
pub fn config_keys(seed: u64) -> Value {
    let mut keys = play::config_keys(["rpg", "arena"][seed as usize % 2], seed);
    keys["mod_limits"] = json!({"fuel": 1_000_000, "timeout_ms": 60_000, "faults_in_a_row": 2});
    keys["respawn"]["max_elimination_ms"] = json!(MAX_ELIMINATION_MS);
    let settings = json!({"calls_per_fault": if is_stormy(seed) { 20 } else { 500 }});
    let entry = |name| json!({"name": name, "allow": Permission::ALL, "settings": settings});
    keys["mods"] = MODS.map(entry).into();
    keys
}

pub fn builder(config: &Config, disk: &SimulatedDisk) -> WorldBuilder {
    let add = |world: WorldBuilder, name| world.gamemode(&lua(name, SCRIPT));
    MODS.into_iter().fold(World::builder(config.clone()), add).simulated_disk(disk)
}
