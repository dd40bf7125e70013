use serde::{Deserialize, Serialize};

use super::names;

names! {
    /// The rule that a refused command or call broke.
    Code {
        /// The line is not a JSON object.
        InvalidJson = "invalid-json",
        /// An op or field is unknown, missing or of the wrong type.
        InvalidCommand = "invalid-command",
        /// The time is in the past, or more than 24 hours ahead.
        InvalidTime = "invalid-time",
        /// A point is not finite or is out of bounds.
        InvalidPoint = "invalid-point",
        /// A delay is over the maximum.
        InvalidDelay = "invalid-delay",
        /// A stack's id, quantity or data is not valid.
        InvalidItem = "invalid-item",
        /// A mod's `data` is not JSON.
        InvalidData = "invalid-data",
        /// No such player is known, or online where that matters.
        UnknownPlayer = "unknown-player",
        /// No such grave or pile exists.
        UnknownGrave = "unknown-grave",
        /// The config has no such grave tier.
        UnknownTier = "unknown-tier",
        /// No such mod is loaded or on offer.
        UnknownMod = "unknown-mod",
        /// That life is not waiting for a respawn.
        PlayerNotDead = "player-not-dead",
        /// The player is not alive.
        PlayerDead = "player-dead",
        /// A mod has already made this decision.
        AlreadyDecided = "already-decided",
        /// That life is not the player's current one.
        StaleLife = "stale-life",
        /// The player's items have changed since that revision.
        StaleRevision = "stale-revision",
        /// The player is in a duel.
        InDuel = "in-duel",
        /// The inventory has no room.
        InventoryFull = "inventory-full",
        /// There are fewer units than that.
        NotEnoughItems = "not-enough-items",
        /// The grave is too far away, or in another interior.
        OutOfReach = "out-of-reach",
        /// A pile cannot be blessed or repaired.
        NotAGrave = "not-a-grave",
        /// A grave is blessed once.
        AlreadyBlessed = "already-blessed",
        /// A grave is repaired once.
        AlreadyRepaired = "already-repaired",
        /// A mod of that name is loaded.
        AlreadyLoaded = "already-loaded",
        /// The mod could not be read, compiled or started.
        LoadFailed = "load-failed",
        /// The mod, player or client may not do that.
        Denied = "denied",
        /// A stated limit would be passed.
        OverLimit = "over-limit",
        /// The retry key belongs to another command.
        KeyReused = "key-reused",
        /// Too many steps wait for the disk. Nothing changed; try again.
        Busy = "busy",
        /// The step could not be stored. Retry with the same key.
        StorageFailed = "storage-failed",
        /// Bardo itself failed, and undid the step.
        Internal = "internal",
        /// The grave is pending: the game has not yet saved the death that left it.
        NotSaved = "not-saved",
        /// The command is for the other value of `inventories`.
        WrongMode = "wrong-mode",
        /// The player is on their way to another world. It is no final answer: ask again.
        InTransit = "in-transit",
        /// No such world exists.
        UnknownWorld = "unknown-world",
        /// The other world has a player of that key in play.
        PlayerExists = "player-exists",
        /// The other world may have taken the player, and can no longer say.
        Unconfirmed = "unconfirmed",
    }
}

/// Why a command or call changed nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{code}: {message}")]
#[non_exhaustive]
pub struct Refusal {
    /// For programs.
    #[serde(rename = "error")]
    pub code: Code,
    /// For people: the cause and the mend.
    pub message: String,
}

impl Refusal {
    /// A refusal with this code and message.
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// `Err` of a [`Refusal`], from a code and a format string.
macro_rules! refuse {
    ($code:ident, $($message:tt)*) => {
        Err($crate::protocol::Refusal::new($crate::protocol::Code::$code, format!($($message)*)))
    };
}
pub(crate) use refuse;
