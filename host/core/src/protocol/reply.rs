use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize, Serializer};

use super::{
    DeathRecord, Equipment, Event, GraveInfo, ItemOrder, Journey, Json, PlayerState, Refusal,
    Spawn, Stacks, StorageEntry, Text, Vec3, errands::Report, names,
};
use crate::config::{Axis, Bounds, Inventories, Trigger};

/// The output of one command, or of time passing: events, then at most one reply.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The command's reply. None if no command ran.
    pub reply: Option<Reply>,
    /// Where the wall clock made work wait, which a replay must repeat.
    #[doc(hidden)]
    pub pauses: Vec<Pause>,
}

/// After the step's `call`th call, the mod's time was up. It had taken `ms`, or with 0, the game had
/// asked for that call, and the mod need not rest.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pause {
    pub call: u32,
    pub ms: u32,
}

impl Step {
    /// The step as the JSON Lines protocol sends it, one item a line.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let events = self.events.iter().map(serde_json::to_string);
        // Every map in these types has text keys, so writing JSON cannot fail.
        events.chain(self.reply.iter().map(serde_json::to_string)).flatten()
    }
}

/// The one reply that every command gets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The command's `id`.
    pub id: Option<Json>,
    /// What the command answered, or why it changed nothing.
    pub result: Result<Answer, Refusal>,
}

impl Reply {
    /// The reply to the command with this `id`.
    pub fn new(id: Option<Json>, result: Result<Answer, Refusal>) -> Self {
        Self { id, result }
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Line<'a, T> {
            reply: &'a Option<Json>,
            ok: bool,
            #[serde(flatten)]
            rest: T,
        }
        let reply = &self.id;
        match &self.result {
            Ok(rest) => Line { reply, ok: true, rest }.serialize(serializer),
            Err(rest) => Line { reply, ok: false, rest }.serialize(serializer),
        }
    }
}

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
