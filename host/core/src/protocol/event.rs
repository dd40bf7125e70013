use serde::{Deserialize, Serialize};

use super::{Code, Equipment, GraveKind, ItemOrder, Json, Spawn, Stacks, Text, Vec3, names};

/// Something that happened in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
    /// Its place among the world's events: always rising, and with gaps only after a failure.
    pub seq: u64,
    /// The world time at which it happened.
    pub at: u64,
    /// Who may be shown it.
    #[serde(flatten)]
    pub audience: Audience,
}

impl Event {
    /// The length of its line, as it is sent and stored.
    #[doc(hidden)]
    pub fn written_bytes(&self) -> usize {
        super::json::written_bytes(self) + 1
    }
}

/// Who may be shown an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "audience", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Audience {
    /// Every player.
    All,
    /// One player.
    #[non_exhaustive]
    Player {
        /// The player's key.
        to: Text,
    },
    /// The game server alone.
    Server,
    /// Whoever runs the host.
    Operator,
}

/// What happened. Players are named by their keys; `docs/protocol.md` describes the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EventKind {
    /// A death committed.
    #[non_exhaustive]
    Died {
        player: Text,
        life: u64,
        killer: Option<Text>,
        killed_by: Text,
        weapon: Text,
        body_part: Text,
        position: Vec3,
        interior: u32,
        /// The keys of the attackers other than the killer, the latest first.
        #[serde(default)]
        assists: Vec<Text>,
        /// The mod that ended the life. The game must kill the player, and report no death.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by_mod: Option<Text>,
    },
    /// A life started: put the player at this point, unless they are `placed` there already.
    #[non_exhaustive]
    Spawned {
        player: Text,
        life: u64,
        cause: SpawnCause,
        #[serde(flatten)]
        point: Spawn,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        placed: bool,
    },
    /// A mod moved a player to another team.
    #[non_exhaustive]
    TeamChanged { player: Text, team: Option<Text> },
    /// A mod set or cleared a player's skull.
    #[non_exhaustive]
    SkullChanged { player: Text, skulled: bool },
    /// A grave or pile appeared or changed.
    Grave(GraveInfo),
    /// A grave or pile was emptied or destroyed.
    GraveRemoved(GraveInfo),
    /// All that a player now carries.
    #[non_exhaustive]
    ItemsChanged { revision: u64, inventory: Stacks, equipment: Equipment },
    /// A mod's message for the game.
    #[non_exhaustive]
    Emitted { r#mod: Text, name: Text, data: Option<Json> },
    /// A line from a mod or, with no `mod`, from Bardo.
    #[non_exhaustive]
    Log { r#mod: Option<Text>, level: Level, message: String },
    /// A handler failed and its effects were discarded. It was the mod's `call`th.
    #[non_exhaustive]
    ModFault {
        r#mod: Text,
        reason: FaultReason,
        handler: Text,
        call: u64,
        message: String,
        backtrace: String,
    },
    /// A mod kept failing, and hears nothing more until `retry_at` or a reload.
    #[non_exhaustive]
    ModDisabled {
        r#mod: Text,
        message: String,
        #[serde(default)]
        retry_at: Option<u64>,
    },
    /// Something that an operator may have to account for. `lock` is the life whose death it is.
    #[non_exhaustive]
    Audit {
        name: AuditKind,
        message: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        player: Option<Text>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        lock: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<String>,
        /// Who made a mend.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<Text>,
    },
    /// A `respawn` that came too early would now be granted.
    #[non_exhaustive]
    RespawnReady { player: Text, life: u64 },
    /// The game is to change an inventory that it keeps.
    ItemOrder(ItemOrder),
    /// A player who was sent away has arrived in the other world.
    #[non_exhaustive]
    PlayerSent { player: Text, destination: Text },
    /// A `send-player` has failed. With `back`, the player is here as before.
    #[non_exhaustive]
    SendFailed { player: Text, destination: Text, error: Code, message: String, back: bool },
    /// A player has come from another world, and waits for their `join`.
    #[non_exhaustive]
    PlayerArrived { player: Text, from: Text },
}

/// What everyone may know of a grave or pile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GraveInfo {
    /// Its id, `gravestone_<n>`, which is never reused.
    pub grave: Text,
    /// Whether it is a grave or a pile.
    pub kind: GraveKind,
    /// The key of the player who died.
    pub owner: Text,
    /// Where it lies.
    pub position: Vec3,
    /// The interior that it lies in.
    pub interior: u32,
    /// How many stacks it holds.
    pub count: usize,
    /// When its time is up; none until its clock starts.
    pub expires_at: Option<u64>,
    /// Whether its items wait for the game to save the death. `count` is then what it expects.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    /// The mod that made this pile, whose `owner` is then empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_mod: Option<Text>,
}

names! {
    /// Why a life started.
    SpawnCause {
        /// A player's first life.
        Join = "join",
        /// The grant after a death.
        Respawn = "respawn",
        /// A mod's `spawn-now` or the game's `spawn`.
        Forced = "forced",
    }
}

names! {
    /// How much a log line matters.
    Level {
        /// For the author.
        Debug = "debug",
        /// Ordinary news.
        Info = "info",
        /// Something was refused or set aside.
        Warn = "warn",
        /// Something failed.
        Error = "error",
    }
}

names! {
    /// Why a handler failed.
    FaultReason {
        /// The guest reported an uncaught error or a panic.
        Error = "error",
        /// The guest trapped.
        Trap = "trap",
        /// The call used all its fuel.
        OutOfFuel = "out-of-fuel",
        /// The guest was refused memory, and did not recover.
        OutOfMemory = "out-of-memory",
        /// The guest recursed too deeply.
        StackOverflow = "stack-overflow",
        /// The wall-clock backstop ended the call.
        Timeout = "timeout",
        /// The guest asked too much of the host in one call.
        OverLimit = "over-limit",
    }
}

names! {
    /// The kinds of audit event.
    AuditKind {
        /// A player came back to an unfinished death.
        ReconnectWithDeathLock = "reconnect-with-death-lock",
        /// A dead player stayed offline, and their kept items went back to their inventory.
        DeathLockSettled = "death-lock-settled",
        /// A player had too many graves, so the oldest became a pile.
        GraveExpiredEarly = "grave-expired-early",
        /// A write failed twice, and every unstored step was undone.
        DeathPersistRetryFailed = "death-persist-retry-failed",
        /// The database takes writes again.
        StorageRecovered = "storage-recovered",
        /// Some stacks of a death's report could not be used.
        ItemsLeftOut = "items-left-out",
        /// The game could not remove all that a `take` or a transfer asked for.
        OrderShort = "order-short",
        /// A death cost nothing, since the game has not saved too many of the player's orders.
        TooManyOrders = "too-many-orders",
        /// The game's order numbers and Bardo's disagree: one side was restored from a backup.
        SaveMismatch = "save-mismatch",
        /// Somebody gave a grave's items back to its owner.
        GraveReturned = "grave-returned",
        /// Somebody moved a grave or pile.
        GraveMoved = "grave-moved",
        /// A player was handed to a world that can no longer say whether it took them.
        SendUnconfirmed = "send-unconfirmed",
    }
}

impl FaultReason {
    /// Whether the same seed and commands always give this fault at the same point.
    pub fn is_deterministic(self) -> bool {
        !matches!(self, Self::Timeout | Self::StackOverflow)
    }
}
