use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Json, Text, names};

/// The most units in one stack.
pub const MAX_QUANTITY: u32 = i32::MAX as u32;

/// A position, `[x, y, z]` in JSON, where `null` is a coordinate that is not finite. y is up,
/// unless the config says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "[f64; 3]")]
#[allow(missing_docs)]
pub struct Vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Vec3 {
    /// Whether no coordinate is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// The straight distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        let (x, y, z) = (self.x - other.x, self.y - other.y, self.z - other.z);
        (x * x + y * y + z * z).sqrt()
    }
}

impl From<[f64; 3]> for Vec3 {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f64; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

impl<'de> Deserialize<'de> for Vec3 {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let coordinates = <[Option<f64>; 3]>::deserialize(deserializer)
            .map_err(|_| serde::de::Error::custom("a position is three numbers, [x, y, z]"))?;
        Ok(coordinates.map(|c| c.unwrap_or(f64::NAN)).into())
    }
}

impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:?}, {:?}, {:?}]", self.x, self.y, self.z)
    }
}

/// Where and how a life starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Spawn {
    /// Finite and within the world's bounds.
    pub position: Vec3,
    /// Degrees in [0, 360): 0 along +z, 90 along +x.
    pub heading: f64,
    /// The game's interior or dimension.
    pub interior: u32,
    /// Whatever a mod or the config attached for the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Json>,
}

/// Some units of one item. Stacks merge only when `item` and `data` are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stack {
    /// The item's id.
    pub item: Text,
    /// From 1 to 2147483647.
    pub quantity: u32,
    /// Wear, enchantments: whatever must survive every move.
    #[serde(default, deserialize_with = "filled_data", skip_serializing_if = "Option::is_none")]
    pub data: Option<Json>,
    /// The game's own name for the place where it was carried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<Text>,
}

fn filled_data<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Json>, D::Error> {
    Ok(Option::<Json>::deserialize(from)?.filter(Json::is_filled))
}

impl Stack {
    /// A stack with no data.
    pub fn new(item: impl Into<Text>, quantity: u32) -> Self {
        Self { item: item.into(), quantity, data: None, slot: None }
    }

    /// The same units with other data. Empty data is no data.
    #[must_use]
    pub fn with_data(self, data: Option<Json>) -> Self {
        Self { data: data.filter(Json::is_filled), ..self }
    }

    /// The same units, in this place of the game's.
    #[must_use]
    pub fn with_slot(self, slot: impl Into<Text>) -> Self {
        Self { slot: Some(slot.into()), ..self }
    }

    /// About its length as JSON.
    pub(crate) fn weight(&self) -> usize {
        40 + self.item.len() + self.data.as_ref().map_or(0, |data| data.as_str().len())
    }

    pub(crate) fn same_kind(&self, other: &Self) -> bool {
        self.item == other.item && self.data == other.data
    }

    pub(crate) fn part(&self, quantity: u32) -> Self {
        Self { quantity, ..self.clone() }
    }
}

/// A list of stacks, shared between the world and its events.
pub type Stacks = Arc<[Stack]>;

/// Stacks by equipment slot, shared between the world and its events.
pub type Equipment = Arc<BTreeMap<Text, Stack>>;

names! {
    /// Where a player is in the life cycle.
    PlayerState {
        /// Joined, but never spawned.
        Waiting = "waiting",
        /// In play.
        Alive = "alive",
        /// Waiting for a grant.
        Dead = "dead",
        /// Granted a life that the game has not confirmed.
        Respawning = "respawning",
    }
}

names! {
    /// What holds the items that a death dropped.
    GraveKind {
        /// Private; becomes a pile when its time is up.
        Grave = "grave",
        /// Destroyed when its time is up.
        Pile = "pile",
    }
}
