//! Random play, in a world small enough to meet every limit.

use bardo::{Answer, Command, Config, PlayerInfo, World, command};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

pub const PLAYERS: [&str; 5] = ["a", "b", "c", "d", "e"];
pub const MAX_DELAY_MS: u64 = 20_000;

/// A config file's keys.
pub fn config_keys(preset: &str, seed: u64) -> Value {
    json!({
        "preset": preset,
        "seed": seed,
        "respawn": {"max_delay_ms": MAX_DELAY_MS},
        "death": {"default_zone": "safe", "lock_ms": 8000},
        "zones": [{"kind": "wilderness", "min": [3, -9], "max": [9, 9]}, {"kind": "none", "min": [-9, -9], "max": [-4, 9]}],
        "items": {"sword": {"value": 100, "max_stack": 1}, "lobster": {"value": 5, "max_stack": 10}},
        "graves": {"lifetime_ms": 40_000, "pile_lifetime_ms": 30_000, "bless_ms": 9000, "killer_window_ms": 3000, "max_per_player": 2},
        "limits": {"inventory_slots": 6, "events": 500, "audit_rows": 50, "queued_steps": 24},
    })
}

pub fn config(keys: Value) -> Config {
    Config::from_json(keys, "the simulation's config").unwrap()
}

pub fn look(world: &World, player: &str) -> Option<PlayerInfo> {
    match world.peek(command::Player::new(player)) {
        Ok(Answer::Player(info)) => Some(*info),
        _ => None,
    }
}

fn mend(mut fields: Value) -> Command {
    fields["by"] = json!("an admin");
    Command::from_value(fields).unwrap()
}

pub struct Play {
    pub rng: Pcg64Mcg,
    /// Each sword has a number of its own, so that a doubled one shows.
    swords: u64,
}

impl Play {
    pub fn new(seed: u64) -> Self {
        Self { rng: Pcg64Mcg::seed_from_u64(seed), swords: 0 }
    }

    fn stack(&mut self) -> Value {
        self.swords += 1;
        match self.rng.random_range(0..3) {
            0 => json!({"item": "sword", "quantity": 1, "data": self.swords}),
            1 => json!({"item": "lobster", "quantity": self.rng.random_range(1..=10)}),
            _ => json!({"item": "coins", "quantity": self.rng.random_range(1..1000)}),
        }
    }

    /// What a game with its own inventories would send: one stack used, and one found.
    fn changed_inventory(&mut self, info: Option<&PlayerInfo>) -> Value {
        let held = info
            .into_iter()
            .flat_map(|info| info.inventory.iter().skip(1).map(|stack| json!(stack)));
        held.chain([self.stack()]).collect()
    }

    /// Only a tick moves time, so that what a command finds is what was there before it.
    pub fn next(&mut self, world: &World) -> Command {
        let (player, other) =
            (*PLAYERS.choose(&mut self.rng).unwrap(), *PLAYERS.choose(&mut self.rng).unwrap());
        let info = look(world, player);
        let (life, revision) = info.as_ref().map_or((0, 0), |info| (info.life, info.revision));
        let stale = u64::from(self.rng.random_ratio(1, 6));
        let position = json!([self.rng.random_range(-7..=7), 0, 0]);
        let held = info
            .as_ref()
            .and_then(|info| info.inventory.choose(&mut self.rng))
            .map(|stack| json!(stack));
        let mut grave = || match world.peek(command::Graves::new()) {
            Ok(Answer::Graves { graves, .. }) if !graves.is_empty() => {
                json!(graves.choose(&mut self.rng).unwrap().grave)
            }
            _ => json!("gravestone_0"),
        };
        let grave = grave();
        let (op, mut fields) = match self.rng.random_range(0..100) {
            0..14 => {
                let at = world.now() + *[0, 1, 500, 2000, 9000].choose(&mut self.rng).unwrap();
                return Command::from_value(json!({"op": "tick", "at": at})).unwrap();
            }
            14..22 => ("join", json!({})),
            22..24 => ("leave", json!({})),
            24..34 => (
                "death",
                json!({"life": life.saturating_sub(stale), "killer": other, "position": position}),
            ),
            34..38 => ("death", json!({"position": position})),
            38..41 => {
                ("death", json!({"life": life, "inventory": self.changed_inventory(info.as_ref())}))
            }
            41..49 => ("respawn", json!({})),
            49..52 => ("confirm", json!({})),
            52..53 => ("spawn", json!({})),
            53..56 => ("move", json!({"position": position})),
            56..59 => (
                "set",
                json!({"duel": stale == 1, "skulled": self.rng.random_bool(0.3), "protect_item": true, "prayer": stale}),
            ),
            59..70 => ("give", self.stack()),
            70..73 => ("take", held.unwrap_or_else(|| self.stack())),
            73..77 => (
                "equip",
                json!({"slot": other, "item": held.map_or(json!("sword"), |held| held["item"].clone())}),
            ),
            77..79 => ("unequip", json!({"slot": other})),
            79..82 => {
                let equipment = info.as_ref().map(|info| &info.equipment);
                let inventory = self.changed_inventory(info.as_ref());
                (
                    "set-items",
                    json!({"revision": revision.saturating_sub(stale), "inventory": inventory, "equipment": equipment}),
                )
            }
            82..88 => ("loot", json!({"grave": grave})),
            88..90 => return mend(json!({"op": "return-grave", "grave": grave})),
            90..91 => {
                let position = (stale == 0).then_some(position);
                return mend(json!({"op": "move-grave", "grave": grave, "position": position}));
            }
            91..95 => ("loot", json!({"grave": grave, "item": "coins", "quantity": 7})),
            95..96 => ("bless", json!({"grave": grave})),
            96..97 => ("repair", json!({"grave": grave})),
            _ => ("event", json!({"name": "poke"})),
        };
        (fields["op"], fields["player"]) = (json!(op), json!(player));
        Command::from_value(fields).unwrap()
    }
}
