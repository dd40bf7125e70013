use serde::{Deserialize, Serialize};

use super::{Stacks, Text, names};

/// A numbered change to an inventory that the game keeps. `docs/item-orders.md` has the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ItemOrder {
    /// The key of the player whose inventory changes.
    pub player: Text,
    /// Its place among that key's orders, from 1.
    pub order: u64,
    /// The id of the world that gave it this number.
    pub world: Text,
    /// What brought it about.
    pub cause: OrderCause,
    /// What to take away. An order has this or `add`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remove: Option<Stacks>,
    /// What to hand over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub add: Option<Stacks>,
    /// For a death, the life that ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub life: Option<u64>,
    /// The grave that the items go to or come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grave: Option<Text>,
}

names! {
    /// Why an order was issued.
    OrderCause {
        /// A death's loss.
        Death = "death",
        /// A `loot`.
        Loot = "loot",
        /// A `give`, from the game or a mod.
        Give = "give",
        /// A `take`, from the game or a mod.
        Take = "take",
        /// A mod moves items away from the player.
        TransferOut = "transfer-out",
        /// A mod moves items to the player.
        TransferIn = "transfer-in",
        /// A `return-grave`.
        Return = "return",
    }
}

impl OrderCause {
    /// Whether such an order hands items over.
    pub fn adds(self) -> bool {
        matches!(self, Self::Loot | Self::Give | Self::TransferIn | Self::Return)
    }
}

/// The part of an order that the game could not do: not there to remove, or no room to add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Short {
    /// The order's number.
    pub order: u64,
    /// Units of the order's own stacks.
    pub stacks: Stacks,
}

impl Short {
    /// These stacks of that order were not done.
    pub fn new(order: u64, stacks: impl Into<Stacks>) -> Self {
        Self { order, stacks: stacks.into() }
    }
}

/// The shorts of one `saved`.
pub type Shorts = Vec<Short>;
