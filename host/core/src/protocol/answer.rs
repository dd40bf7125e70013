//! What each command answers.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Account, Blocked, DeathRecord, GraveInfo, ItemOrder, Journey, LockInfo, ModInfo, PlayerInfo,
    PlayerState, Spawn, Stacks, StorageEntry, Text, errands::Report, names,
};
use crate::config::{Axis, Bounds, Inventories, Trigger};

/// Declares [`Answer`], and the form that it is stored in. On the wire an answer has no tag, since
/// the game knows what it asked. A stored one has, so that it can never be taken for another.
macro_rules! answers {
    ($($cases:tt)*) => {
        /// What a reply adds to `ok`. `docs/protocol.md` describes the fields.
        // Deserializing goes by the fields, so a case must come before any with fewer.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(untagged)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum Answer { $($cases)* }

        /// The cases' names are part of the database's format.
        #[derive(Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(remote = "Answer", rename_all = "kebab-case")]
        pub(crate) enum TaggedAnswer { $($cases)* }
    };
}

answers! {
    /// To `hello`.
    #[non_exhaustive]
    Hello {
        protocol: u32,
        world: Text,
        seq: u64,
        at: u64,
        resync: bool,
        /// None only when read from an earlier Bardo.
        #[serde(flatten)]
        #[cfg_attr(feature = "schema", schemars(with = "WorldRules"))]
        rules: Option<Box<WorldRules>>,
    },
    /// To `player`.
    Player(Box<PlayerInfo>),
    /// To `join`.
    #[non_exhaustive]
    Joined { life: u64, state: PlayerState },
    /// To `death`. `life` is the life that ended or, if nothing did, the current one.
    #[non_exhaustive]
    Death {
        committed: bool,
        life: u64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<Ignored>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        left_out: Vec<LeftOut>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        stale_revision: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        order: Option<u64>,
    },
    /// To a `respawn` that is granted.
    #[non_exhaustive]
    Granted {
        granted: bool,
        life: u64,
        #[serde(flatten)]
        point: Spawn,
    },
    /// To a `respawn` that is not granted yet.
    #[non_exhaustive]
    NotYet {
        granted: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        wait_ms: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        blocked: Option<Blocked>,
    },
    /// To `spawn`.
    #[non_exhaustive]
    Spawned { life: u64 },
    /// To `set-items`: the revision to send next.
    #[non_exhaustive]
    ItemsSet { revision: u64 },
    /// To `ledger`.
    #[non_exhaustive]
    Ledger { balanced: bool, items: BTreeMap<Text, Account> },
    /// To `history`, which is whole from the world time `since`, but for this player's `dropped`
    /// deaths. `at` is the present.
    #[non_exhaustive]
    History {
        deaths: Box<[Arc<DeathRecord>]>,
        next: Option<u64>,
        dropped: u64,
        since: u64,
        at: u64,
        /// On the first page: their ways into and out of this world, the latest first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        journeys: Option<Arc<Vec<Journey>>>,
    },
    /// To `storage`. `keys` is how many the mod has in all.
    #[non_exhaustive]
    Storage { entries: Vec<StorageEntry>, next: Option<Text>, keys: u64 },
    /// To `grave`.
    #[non_exhaustive]
    Grave { grave: Box<GraveInfo>, items: Stacks },
    /// To `move-grave`: the grave as it is now.
    #[non_exhaustive]
    Moved { grave: Box<GraveInfo> },
    /// To `return-grave`. `left` is the grave, if not everything fitted.
    #[non_exhaustive]
    Returned {
        returned: Stacks,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        order: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        left: Option<Box<GraveInfo>>,
    },
    /// To `open`.
    #[non_exhaustive]
    Opened { items: Stacks },
    /// To `loot`.
    #[non_exhaustive]
    Looted {
        taken: Stacks,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        order: Option<u64>,
    },
    /// To `players`.
    #[non_exhaustive]
    Players { players: Vec<PlayerInfo>, next: Option<u64> },
    /// To `locks`.
    #[non_exhaustive]
    Locks { locks: Vec<LockInfo>, next: Option<u64> },
    /// To `graves`.
    #[non_exhaustive]
    Graves { graves: Vec<GraveInfo>, next: Option<u64> },
    /// To `mods`.
    #[non_exhaustive]
    Mods { mods: Vec<ModInfo> },
    /// To `leave-all`: how many players were online.
    #[non_exhaustive]
    AllLeft { left: u64 },
    /// To `orders`.
    #[non_exhaustive]
    Orders { orders: Vec<ItemOrder>, from: u64, world: Text, settled: u64, mismatch: bool },
    /// To `saved`.
    #[non_exhaustive]
    Saved { settled: u64, mismatch: bool },
    /// To `give` and `take`, in a game that keeps the inventories.
    #[non_exhaustive]
    Ordered { order: u64 },
    /// To `carrying`.
    #[non_exhaustive]
    Viewed { left_out: Vec<LeftOut> },
    /// To `send-player`: the world that has the player now.
    #[non_exhaustive]
    Sent { to: Text },
    /// To Bardo's own courier.
    #[doc(hidden)]
    Errand { report: Box<Report> },
    /// To every other command.
    #[non_exhaustive]
    Done {},
}

impl Answer {
    /// For a host that holds the reply to `send-player` until the event `player-sent`.
    #[doc(hidden)]
    pub fn sent(to: &Text) -> Self {
        Self::Sent { to: to.clone() }
    }
}

names! {
    /// Why a death report changed nothing.
    Ignored {
        /// It names a life that is not the current one.
        StaleLife = "stale-life",
        /// The life has already ended.
        AlreadyDead = "already-dead",
        /// The player has never spawned.
        Waiting = "waiting",
        /// It names no life, and the last grant is not confirmed.
        Respawning = "respawning",
        /// It names no life, and came too soon after the last death.
        Cooldown = "cooldown",
    }
}

/// What a game must know of the config, as `hello` tells it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct WorldRules {
    pub trigger: Trigger,
    pub confirm_ms: u32,
    pub inventories: Inventories,
    pub up: Axis,
    pub bounds: Bounds,
    /// How near a player must be to touch a grave.
    pub reach: f64,
    /// The config's `[limits]`, with `line_bytes` and `reported_stacks`.
    pub limits: BTreeMap<Text, u64>,
}

/// A stack of a report that Bardo could not use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LeftOut {
    /// Where it stood in the report, such as `inventory.3` or `equipment.head`.
    pub place: String,
    /// Its id, or nothing if that could not be read.
    pub item: Text,
    /// Its quantity, or 0 if that could not be read.
    pub quantity: u32,
    /// The cause and the mend.
    pub reason: String,
}
