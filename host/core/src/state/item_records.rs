//! The records that hold items, or speak of them.

use serde::{Deserialize, Serialize};

use super::{Life, PlayerId};
use crate::protocol::{Equipment, GraveInfo, GraveKind, OrderCause, Stack, Stacks, Text, Vec3};

pub type GraveId = u64;

/// A player's items. The lists are shared, so a copy for the undo log or an event is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Belongings {
    pub revision: u64,
    pub inventory: Stacks,
    pub equipment: Equipment,
    /// What waits in the death lock.
    pub kept: Stacks,
}

impl Belongings {
    /// The inventory and then the equipment, each stack with its slot.
    pub fn carried(&self) -> impl Iterator<Item = (Option<&Text>, &Stack)> {
        let equipped = self.equipment.iter().map(|(slot, stack)| (Some(slot), stack));
        self.inventory.iter().map(|stack| (None, stack)).chain(equipped)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grave {
    pub kind: GraveKind,
    pub owner: Life,
    pub owner_key: Text,
    pub position: Vec3,
    pub interior: u32,
    #[serde(skip)]
    pub items: Stacks,
    pub access: Access,
    /// The full lifetime, which a repair gives back.
    pub lifetime_ms: u64,
    pub expiry: Expiry,
    pub blessed: bool,
    pub repaired: bool,
    /// While the game has not saved the death: how many stacks it expects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<usize>,
    /// The mod that made this pile, which then has no owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_mod: Option<Text>,
    /// The life of the owner's whose death these items come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Everyone,
    Only(Vec<PlayerId>),
    FirstTo { killer: PlayerId, until: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expiry {
    /// The owner is still dead, or the grave is pending.
    Stopped {
        left_ms: u64,
    },
    At(u64),
}

impl Grave {
    const PREFIX: &str = "gravestone_";

    pub fn name(id: GraveId) -> Text {
        format!("{}{id}", Self::PREFIX).into()
    }

    pub fn id_of(name: &str) -> Option<GraveId> {
        name.strip_prefix(Self::PREFIX)?.parse().ok()
    }

    pub fn expires_at(&self) -> Option<u64> {
        match self.expiry {
            Expiry::Stopped { .. } => None,
            Expiry::At(at) => Some(at),
        }
    }

    pub fn info(&self, id: GraveId) -> GraveInfo {
        GraveInfo {
            grave: Self::name(id),
            kind: self.kind,
            owner: self.owner_key.clone(),
            position: self.position,
            interior: self.interior,
            count: self.pending.unwrap_or(self.items.len()),
            expires_at: self.expires_at(),
            pending: self.pending.is_some(),
            by_mod: self.by_mod.clone(),
        }
    }
}

/// What has crossed the world's edge, for one item.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub given: u64,
    pub taken: u64,
    pub destroyed: u64,
    pub sent: u64,
    pub received: u64,
}

/// What a player is thought to carry, in a game that keeps the inventories. It holds no items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub inventory: Stacks,
    pub equipment: Equipment,
    /// The last order that the game had applied when it reported this.
    pub reported_after: u64,
    /// The last order that has been laid over it since.
    pub laid: u64,
}

/// An item order that the game has not yet saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// The id of the world that gave it its number.
    pub world: Text,
    pub cause: OrderCause,
    /// Items on their way, if the order adds. If it removes, only a request.
    pub stacks: Stacks,
    pub grave: Option<GraveId>,
    /// The player and their place when it was issued, for a grave that may have to be dug.
    pub owner: Life,
    pub position: Vec3,
    pub interior: u32,
    /// The mod that gave it, which hears of a shortfall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_mod: Option<Text>,
    /// Where a transfer's items go once they are removed, unless that is a pending `grave`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub onward: Option<Onward>,
    /// The life of this player's whose death the items that it adds come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Onward {
    Player { key: Text, life: Life, slot: Option<Text> },
    Grave(GraveId),
}
