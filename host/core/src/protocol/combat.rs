use serde::{Deserialize, Serialize};

use super::{Text, names};

/// Someone who hurt the victim, on a death's report. In JSON, just the key will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ReportedAttacker {
    /// Their key.
    pub attacker: Text,
    /// All that they dealt in this life, in the game's own units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damage: Option<f64>,
    /// What they last used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Text>,
}

impl ReportedAttacker {
    /// The player of this key, with no details.
    pub fn new(attacker: impl Into<Text>) -> Self {
        Self { attacker: attacker.into(), damage: None, weapon: None }
    }
}

/// The attackers of one death, the latest first.
pub type ReportedAttackers = Vec<ReportedAttacker>;

names! {
    /// Something that not every game does, and that a mod may need.
    Ability {
        /// It kills a player on `died` with `by_mod`.
        Kill = "kill",
        /// It sends `hit`, or a death's `attackers`.
        Hits = "hits",
        /// It sends the player's wish with `respawn`.
        Wishes = "wishes",
        /// It shows items that a mod has moved, and the piles that one has made.
        Transfers = "transfers",
    }
}

/// What a game can do, by the names of [`Ability`]. Names from a later version are passed over.
pub type Abilities = Vec<Text>;
