//! Players, locks, accounts and mods, as the queries show them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Equipment, PlayerState, Spawn, Stacks, Text, Vec3, names};

names! {
    /// What stands between a player and their grant.
    Blocked {
        /// A mod's hold.
        Hold = "hold",
        /// An active duel.
        Duel = "duel",
        /// A mod has put them out of the round.
        Eliminated = "eliminated",
    }
}

names! {
    /// Whether a mod hears events.
    ModState {
        /// It does.
        Running = "running",
        /// It kept failing, and waits to be tried again or reloaded.
        Disabled = "disabled",
    }
}

/// A player, as `player` and `players` show them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct PlayerInfo {
    pub player: Text,
    pub name: Text,
    pub team: Option<Text>,
    /// Only while `team` is secret: the one that everybody was last told of, or empty for none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_team: Option<Text>,
    pub online: bool,
    pub state: PlayerState,
    pub life: u64,
    pub position: Vec3,
    pub interior: u32,
    /// What is left of a dead player's delay.
    pub wait_ms: Option<u64>,
    pub blocked: Option<Blocked>,
    /// The mods that hold the player.
    pub held_by: Vec<Text>,
    pub duel: bool,
    pub skulled: bool,
    pub protect_item: bool,
    pub prayer: u32,
    pub grave_tier: Option<Text>,
    pub revision: u64,
    pub inventory: Stacks,
    pub equipment: Equipment,
    /// What waits in the death lock.
    pub kept: Stacks,
}

/// An unfinished death.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct LockInfo {
    pub player: Text,
    pub life: u64,
    pub position: Vec3,
    pub interior: u32,
    pub kept: Stacks,
    pub created_at: u64,
    /// When it is settled if the player stays offline; none while they are online.
    pub expires_at: Option<u64>,
    /// The mod that decided the respawn, and its delay and point.
    pub decided_by: Option<Text>,
    pub delay_ms: Option<u32>,
    pub point: Option<Spawn>,
}

/// One item's line in the ledger, which balances when
/// `given + received - taken - destroyed - sent = held`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Account {
    pub given: u64,
    pub taken: u64,
    pub destroyed: u64,
    /// Counted afresh from inventories, equipment, locks, graves, piles and unsettled `add` orders.
    pub held: u64,
    /// The part of `given` that mods made as piles, which no order tells a game of.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub dropped: u64,
    /// What players have carried away to other worlds.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub sent: u64,
    /// What players have brought from other worlds, or back when they were not taken.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub received: u64,
}

impl Account {
    /// How many more units are held than the totals say. It is 0 where the account balances.
    pub fn unaccounted(&self) -> i128 {
        let sum = |parts: &[u64]| parts.iter().copied().map(i128::from).sum::<i128>();
        sum(&[self.held, self.taken, self.destroyed, self.sent]) - sum(&[self.given, self.received])
    }
}

fn is_zero(units: &u64) -> bool {
    *units == 0
}

/// A mod's record since the world was opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ModInfo {
    /// The name that its storage, timers and holds are under.
    pub name: Text,
    /// Whether it hears events.
    pub state: ModState,
    /// Handler calls, faulted ones included.
    pub calls: u64,
    /// The same, by handler.
    pub handlers: BTreeMap<Text, u64>,
    /// Calls that failed.
    pub faults: u64,
    /// Fuel of the latest and the dearest call but `start`, against the limit for one.
    pub fuel: Usage,
    /// Fuel of all calls.
    pub fuel_total: u64,
    /// Bytes of memory.
    pub memory: Usage,
    /// Bytes of storage and timer data.
    pub storage: Usage,
    /// Timers that are set.
    pub timers: Usage,
    /// Events that wait for a later step.
    #[serde(default)]
    pub waiting: u64,
}

/// Use against a limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Usage {
    pub used: u64,
    pub peak: u64,
    pub limit: u64,
}

impl Usage {
    #[inline]
    pub(crate) fn record(&mut self, used: u64) {
        self.used = used;
        self.peak = self.peak.max(used);
    }
}
