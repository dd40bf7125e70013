//! What is kept of each death, so that a loss can be explained. These shapes are stored too.

use std::{collections::BTreeMap, ops::Not, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{SpawnCause, Text, Vec3, names};
use crate::config::ZoneKind;

/// Units by item id. It is a note of what happened, and holds no items.
pub type Tally = BTreeMap<Text, u64>;

/// One death, and all that followed from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DeathRecord {
    /// The victim's key.
    pub player: Text,
    /// Their name at the time.
    pub name: Text,
    /// The life that ended.
    pub life: u64,
    /// Its place among this key's deaths since the history began, from 1.
    pub number: u64,
    /// The world time of the death.
    pub at: u64,
    /// The killer's key, if that was a player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub killer: Option<Text>,
    /// The killer's name, or the game's words for the cause.
    pub killed_by: Text,
    /// As the game or a mod named it.
    pub weapon: Text,
    /// The keys of the other attackers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assists: Vec<Text>,
    /// The mod that ended the life.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_mod: Option<Text>,
    /// Where they died.
    pub position: Vec3,
    /// The interior that they died in.
    pub interior: u32,
    /// What the death was to cost, and why.
    pub rule: LossRule,
    /// What stayed the player's.
    #[serde(default, skip_serializing_if = "Tally::is_empty")]
    pub kept: Tally,
    /// What went to the grave or pile, or was destroyed.
    #[serde(default, skip_serializing_if = "Tally::is_empty")]
    pub lost: Tally,
    /// The game has not yet saved the loss, so `lost` is what it was told to remove.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pending: bool,
    /// What the game was told to remove, and did not.
    #[serde(default, skip_serializing_if = "Tally::is_empty")]
    pub short: Tally,
    /// The grave or pile that the loss went to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grave: Option<Text>,
    /// What became of the death's graves, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fates: Vec<Arc<Fate>>,
    /// How many earlier fates are no longer kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fates_dropped: Option<u64>,
    /// The mod that decided the respawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<Text>,
    /// The delay that it set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay_ms: Option<u32>,
    /// None while the player waits, or if they were forgotten first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub respawn: Option<RespawnRecord>,
}

/// The rule that a death's items were split by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LossRule {
    /// The mod that chose it. With none, it follows from the config and the facts below.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Text>,
    /// What is kept.
    pub keep: Keeping,
    /// For `top`, how many units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub units: Option<u32>,
    /// Where the rest goes.
    pub rest: LossTarget,
    /// The kind of zone that the player died in.
    pub zone: ZoneKind,
    /// They were in a duel.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub duel: bool,
    /// They had a skull.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub skulled: bool,
    /// They protected an item, and had the prayer for it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub protected: bool,
}

/// The grant that ended a death.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct RespawnRecord {
    pub at: u64,
    pub cause: SpawnCause,
    /// The mod that forced it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_mod: Option<Text>,
    pub position: Vec3,
    pub interior: u32,
}

/// Something that happened to a death's grave or pile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fate {
    /// What happened.
    pub what: FateKind,
    /// The world time at which it did.
    pub at: u64,
    /// To which grave or pile.
    pub grave: Text,
    /// The looter's key, the mod's name, or whoever made the mend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Text>,
    /// The looter's name at the time, unless that is their key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_name: Option<Text>,
    /// The player's key or the grave's id that a mod moved the items to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Text>,
    /// The items that moved.
    #[serde(default, skip_serializing_if = "Tally::is_empty")]
    pub items: Tally,
    /// Where the grave was put.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Vec3>,
    /// The reason that was given for a mend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Text>,
}

/// One key of a mod's storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct StorageEntry {
    pub key: Text,
    pub value: Text,
}

names! {
    /// What a death leaves to the player.
    Keeping {
        /// All that they carried.
        Everything = "everything",
        /// Their most valuable units.
        Top = "top",
        /// The stacks that a mod picked.
        Stacks = "stacks",
    }
}

names! {
    /// Where the rest goes.
    LossTarget {
        /// To a grave.
        Grave = "grave",
        /// To a pile.
        Pile = "pile",
        /// Nowhere.
        Destroy = "destroy",
    }
}

names! {
    /// What can happen to a grave or pile.
    FateKind {
        /// A player took items from it.
        Looted = "looted",
        /// The grave's time was up, and it became a public pile.
        Expired = "expired",
        /// Its owner had too many graves, so it became a public pile.
        ExpiredEarly = "expired-early",
        /// The pile's time was up, and its items were destroyed.
        Destroyed = "destroyed",
        /// `return-grave` gave items to its owner.
        Returned = "returned",
        /// `move-grave` put it elsewhere.
        Moved = "moved",
        /// A mod moved items out of it.
        Taken = "taken",
        /// A mod moved items into it.
        Added = "added",
        /// It got items that a player had no room for.
        NoRoom = "no-room",
    }
}
