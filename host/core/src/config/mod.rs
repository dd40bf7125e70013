//! The host's settings for one world. Start from a preset, or read TOML.

mod limits;
mod load;
mod mods;
mod origin;
mod validate;

use std::collections::BTreeMap;

pub use limits::{Limits, ModLimits};
pub use mods::{ModConfig, Permission};
pub(crate) use origin::parse_version;
use serde::{Deserialize, Serialize};

pub use crate::decode::FileError;
use crate::protocol::{Json, MAX_QUANTITY, Spawn, Text, Vec3, names};

/// Everything that a host can set. `docs/config.md` lists the keys and their defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The version of the config format.
    pub format: u32,
    /// The preset that the other values started from.
    pub preset: Preset,
    /// The source of all chance in the world.
    pub seed: u64,
    /// Who keeps what players carry.
    #[serde(default)]
    pub inventories: Inventories,
    /// The axis that points up. In a file, it turns the default `bounds` with it.
    #[serde(default)]
    pub up: Axis,
    /// When and how players come back.
    pub respawn: RespawnRules,
    /// The box that holds every position.
    pub bounds: Bounds,
    /// The points that the spawn policy picks from.
    pub spawns: Vec<SpawnPoint>,
    /// What a death costs.
    pub death: DeathRules,
    /// Areas with their own cost of death.
    pub zones: Vec<Zone>,
    /// The item manifest.
    pub items: BTreeMap<Text, Item>,
    /// How graves and piles behave.
    pub graves: GraveRules,
    /// Caps on what the game can make grow.
    pub limits: Limits,
    /// Caps for each mod that has none of its own.
    pub mod_limits: ModLimits,
    /// Minisign public keys. Each mod with no keys or `sha256` of its own must be signed by one.
    pub trusted_keys: Option<Vec<String>>,
    /// Permissions, settings and limits by mod, in load order.
    pub mods: Vec<ModConfig>,
}

names! {
    /// A starting point for a config.
    Preset {
        /// A shooter: clients ask to respawn, leavers are forgotten and nothing is lost.
        Arena = "arena",
        /// A persistent world: timed respawns, kept players, graves.
        Rpg = "rpg",
    }
}

names! {
    /// Who keeps what players carry.
    #[derive(Default)]
    Inventories {
        /// Bardo, which sends the game whole inventories.
        #[default]
        Bardo = "bardo",
        /// The game, in its own save. Bardo sends it numbered orders.
        Game = "game",
    }
}

names! {
    /// An axis that can point up.
    #[derive(Default)]
    Axis {
        /// The ground is x and z.
        #[default]
        Y = "y",
        /// The ground is x and y.
        Z = "z",
    }
}

impl Axis {
    /// Turns a position between a world where y is up and one where this axis is, either way.
    #[inline]
    pub fn turn(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        match self {
            Self::Y => Vec3 { x, y, z },
            Self::Z => Vec3 { x, y: z, z: y },
        }
    }
}

names! {
    /// What starts a respawn.
    Trigger {
        /// The first request after the delay.
        Request = "request",
        /// Time reaching the deadline.
        Timer = "timer",
    }
}

names! {
    /// What becomes of a player who leaves.
    OnLeave {
        /// Their state goes, and their items leave through the ledger.
        Forget = "forget",
        /// They come back as they left.
        Keep = "keep",
    }
}

names! {
    /// How the policy picks among spawn points.
    Pick {
        /// Always the first.
        First = "first",
        /// Each in turn.
        RoundRobin = "round-robin",
        /// By the world's seed.
        Random = "random",
    }
}

names! {
    /// What a death in an area costs.
    ZoneKind {
        /// Nothing.
        None = "none",
        /// All but the most valuable units, to a grave.
        Safe = "safe",
        /// Everything, to a pile.
        Wilderness = "wilderness",
    }
}

/// The `[respawn]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RespawnRules {
    /// What starts a respawn.
    pub trigger: Trigger,
    /// The wait when no mod sets one.
    pub delay_ms: u32,
    /// The longest delay, hold or duel block.
    pub max_delay_ms: u32,
    /// The longest that a mod with the `eliminate` permission can keep a player out of a round.
    #[serde(default = "default_max_elimination_ms")]
    pub max_elimination_ms: u32,
    /// How long a grant waits for `confirm`. With 0, players are alive at once.
    pub confirm_ms: u32,
    /// How soon after a death a report that names no life is ignored.
    pub cooldown_ms: u32,
    /// What becomes of a player who leaves.
    pub on_leave: OnLeave,
    /// How the policy picks a point.
    pub pick: Pick,
}

fn default_max_elimination_ms() -> u32 {
    6 * 60 * 60 * 1000
}

/// The `[bounds]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The nearest position within the bounds.
    #[inline]
    pub fn clamp(&self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        let Self { min, max } = self;
        Vec3 { x: x.max(min.x).min(max.x), y: y.max(min.y).min(max.y), z: z.max(min.z).min(max.z) }
    }

    /// Whether a position is finite and within the bounds.
    #[inline]
    pub fn contains(&self, position: Vec3) -> bool {
        self.clamp(position) == position
    }
}

/// One `[[spawns]]` entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// Where.
    pub position: Vec3,
    /// Which way the player faces, in degrees.
    #[serde(default)]
    pub heading: f64,
    /// The game's interior.
    #[serde(default)]
    pub interior: u32,
    /// The team that it is for; none for everyone.
    pub team: Option<Text>,
    /// Rides the grant to the game.
    pub data: Option<Json>,
}

impl SpawnPoint {
    /// The point as a grant carries it.
    pub fn spawn(&self) -> Spawn {
        let heading = crate::rules::normal_heading(self.heading);
        Spawn { position: self.position, heading, interior: self.interior, data: self.data.clone() }
    }
}

/// The `[death]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DeathRules {
    /// The rule outside every zone.
    pub default_zone: ZoneKind,
    /// The units kept in a safe zone.
    pub keep: u32,
    /// How long a dead player is offline before their lock is settled.
    pub lock_ms: u32,
}

/// One `[[zones]]` entry: a rectangle on the ground. The smallest that holds a death wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Zone {
    /// What a death here costs.
    pub kind: ZoneKind,
    /// The lowest x and z.
    #[serde(deserialize_with = "corner")]
    pub min: [f64; 2],
    /// The highest x and z.
    #[serde(deserialize_with = "corner")]
    pub max: [f64; 2],
    /// A label for maps.
    pub name: Option<Text>,
}

impl Zone {
    /// A zone with no name, from its lowest x and z to its highest.
    pub fn new(kind: ZoneKind, min: [f64; 2], max: [f64; 2]) -> Self {
        Self { kind, min, max, name: None }
    }
}

fn corner<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<[f64; 2], D::Error> {
    Deserialize::deserialize(deserializer)
        .map_err(|_| serde::de::Error::custom("a zone's corner is two numbers, [x, z]"))
}

/// One `[items.ID]` entry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Item {
    /// What one unit is worth.
    pub value: u64,
    /// The most units in one inventory stack.
    pub max_stack: u32,
}

impl Default for Item {
    fn default() -> Self {
        Self { value: 0, max_stack: MAX_QUANTITY }
    }
}

/// The `[graves]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GraveRules {
    /// How long a grave stays private.
    pub lifetime_ms: u32,
    /// Longer lifetimes, by the name of a tier that the game can give a player.
    pub tiers: BTreeMap<Text, u32>,
    /// What a blessing adds.
    pub bless_ms: u32,
    /// How long a pile lasts.
    pub pile_lifetime_ms: u32,
    /// How long a pile is the killer's alone.
    pub killer_window_ms: u32,
    /// The longest lifetime that a mod can choose.
    pub max_lifetime_ms: u32,
    /// Past this many graves, a player's oldest becomes a pile.
    pub max_per_player: u32,
    /// How near a player must be to touch one.
    pub reach: f64,
}

impl Config {
    /// An item's manifest entry. An unlisted item is worth nothing and has no stack limit.
    pub fn item(&self, id: &str) -> Item {
        self.items.get(id).copied().unwrap_or_default()
    }

    /// The rule for a death at `position`.
    #[inline]
    pub fn zone_at(&self, position: Vec3) -> ZoneKind {
        let Vec3 { x, z, .. } = self.up.turn(position);
        let holds = |zone: &&Zone| {
            (zone.min[0]..=zone.max[0]).contains(&x) && (zone.min[1]..=zone.max[1]).contains(&z)
        };
        let area = |zone: &Zone| (zone.max[0] - zone.min[0]) * (zone.max[1] - zone.min[1]);
        let smallest = self.zones.iter().filter(holds).min_by(|a, b| area(a).total_cmp(&area(b)));
        smallest.map_or(self.death.default_zone, |zone| zone.kind)
    }
}
