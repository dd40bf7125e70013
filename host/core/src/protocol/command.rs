//! What a game tells Bardo. Each op is a struct: `new` takes the required fields, and each optional
//! one has a setter of its own name.
//!
//! ```
//! use bardo_core::protocol::{Command, command::Death};
//!
//! let command = Command::from(Death::new("ada").life(7).killer("bo").position([1.0, 0.0, 2.0]));
//! ```

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Abilities, Equipment, Json, ReportedAttackers, Shorts, Stacks, Text, Vec3, errands::BoxedErrand,
};
use crate::decode::{self, Mismatch};

/// An op, and the fields that any op may have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Command {
    /// What to do.
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub op: Op,
    /// Echoed in the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Json>,
    /// The world time to run at, in place of the caller's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<u64>,
    /// A retry under the same key gets the first reply and changes nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Text>,
}

impl Command {
    /// Sets the id that the reply echoes.
    #[must_use]
    pub fn id(self, id: impl Into<Json>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Sets the retry key.
    #[must_use]
    pub fn key(self, key: impl Into<Text>) -> Self {
        Self { key: Some(key.into()), ..self }
    }
}

impl<T: Into<Op>> From<T> for Command {
    #[inline]
    fn from(op: T) -> Self {
        Self { op: op.into(), id: None, at: None, key: None }
    }
}

/// Numbers are taken as they are, so that a literal needs no suffix.
macro_rules! argument {
    (u32) => { u32 };
    (u64) => { u64 };
    ($other:ident) => { impl Into<$other> };
}

macro_rules! ops {
    ($(
        $(#[$doc:meta])*
        $text:literal $name:ident ($($required:ident: $required_type:ident),*)
            $([$($optional:ident: $optional_type:ident),*])?
            $({$unread:ident for $unread_name:literal})?
            -> $($answer:ident)|+;
    )*) => {
        /// What a command does.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "op")]
        #[non_exhaustive]
        pub enum Op {
            $($(#[$doc])* #[serde(rename = $text)] $name($name),)*
        }

        impl Op {
            /// The op's name in JSON.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $text,)*
                }
            }

            #[doc(hidden)]
            pub const NAMES: &[&str] = &[$($text),*];

            /// The cases of [`Answer`](super::Answer) that each op can get.
            #[cfg(feature = "schema")]
            pub(crate) const ANSWERS: &[(&str, &[&str])] = &[$(($text, &[$(stringify!($answer)),+])),*];

            #[cfg(feature = "schema")]
            pub(crate) fn schemas(into: &mut crate::schema::Document) -> Vec<(&'static str, Value)> {
                vec![$(($text, into.describe::<$name>())),*]
            }

            pub(super) fn decode(name: &str, fields: Value) -> Option<Result<Self, Mismatch>> {
                match name {
                    $($text => Some(decode::from_value(fields).map(Self::$name)),)*
                    _ => None,
                }
            }

            pub(super) fn fields(name: &str) -> &'static [&'static str] {
                match name {
                    $($text => &[$(stringify!($required),)* $($(stringify!($optional),)*)?],)*
                    _ => &[],
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
            #[non_exhaustive]
            #[allow(missing_docs)]
            pub struct $name {
                $(pub $required: $required_type,)*
                $($(
                    #[serde(default, skip_serializing_if = "Option::is_none")]
                    pub $optional: Option<$optional_type>,
                )*)?
                $(
                    /// What stood in a field that could not be read. It is written back there, so
                    /// that a recording warns of it again.
                    #[serde(rename(serialize = $unread_name), skip_deserializing)]
                    #[serde(skip_serializing_if = "Option::is_none")]
                    pub(crate) $unread: Option<Json>,
                )?
            }

            #[allow(clippy::new_without_default)]
            impl $name {
                /// The op with just its required fields.
                #[inline]
                pub fn new($($required: argument!($required_type)),*) -> Self {
                    Self { $($required: $required.into(),)* $($($optional: None,)*)? $($unread: None,)? }
                }

                $($(
                    #[doc = concat!("Sets `", stringify!($optional), "`.")]
                    #[inline]
                    #[must_use]
                    pub fn $optional(mut self, $optional: argument!($optional_type)) -> Self {
                        self.$optional = Some($optional.into());
                        self
                    }
                )*)?
            }

            impl From<$name> for Op {
                #[inline]
                fn from(op: $name) -> Self {
                    Self::$name(op)
                }
            }
        )*
    };
}

ops! {
    /// Asks who the host is. With `since`, the events after that `seq` are repeated first. A game
    /// says what it `can` do, so that the operator hears if a mod needs more.
    "hello" Hello() [since: u64, can: Abilities] -> Hello;
    /// Brings a player online. A `placed` one is in the game's world already, at `position`.
    "join" Join(player: Text) [name: Text, team: Text, position: Vec3, interior: u32, placed: bool]
        -> Joined;
    /// Takes a player offline.
    "leave" Leave(player: Text) -> Done;
    /// Updates a player's last known position.
    "move" Move(player: Text, position: Vec3) [interior: u32] -> Done;
    /// Reports a death. Name the `life`, so that a late or repeated report cannot end another.
    "death" Death(player: Text) [
        life: u64, killer: Text, killed_by: Text, weapon: Text, body_part: Text, position: Vec3,
        interior: u32, inventory: Stacks, equipment: Equipment, revision: u64, order: u64,
        attackers: ReportedAttackers
    ] {unread_interior for "interior"} -> Death;
    /// Asks for a dead player's grant. `data` is their wish, for a mod that chooses the point.
    "respawn" Respawn(player: Text) [data: Json] -> Granted | NotYet;
    /// Says that the game has carried out a grant.
    "confirm" Confirm(player: Text) [life: u64] -> Done;
    /// Starts a player's next life at once, over any decision, hold or duel.
    "spawn" ForceSpawn(player: Text) [position: Vec3, heading: f64, interior: u32] -> Spawned;
    /// Sets facts about a player. An empty `team` or `grave_tier` clears it.
    "set" Set(player: Text) [
        team: Text, duel: bool, skulled: bool, protect_item: bool, prayer: u32, grave_tier: Text
    ] -> Done;
    /// Adds to a player's inventory: all of it, or an error.
    "give" Give(player: Text, item: Text, quantity: u32) [data: Json] -> Done | Ordered;
    /// Removes from a player's inventory: all of it, or an error.
    "take" Take(player: Text, item: Text, quantity: u32) [data: Json] -> Done | Ordered;
    /// Moves the first stack of `item` into an equipment slot, and what was there out of it.
    "equip" Equip(player: Text, slot: Text, item: Text) [data: Json] -> Done;
    /// Moves an equipment slot's stack into the inventory.
    "unequip" Unequip(player: Text, slot: Text) -> Done;
    /// Replaces all that a player carries, for games that keep their own inventories.
    "set-items" SetItems(player: Text, revision: u64, inventory: Stacks, equipment: Equipment)
        -> ItemsSet;
    /// Shows a grave's contents to a player who may loot it.
    "open" Open(player: Text, grave: Text) [position: Vec3, interior: u32] -> Opened;
    /// Adds time to another player's grave, once.
    "bless" Bless(player: Text, grave: Text) [position: Vec3, interior: u32] -> Done;
    /// Gives a grave its full lifetime back, once.
    "repair" Repair(player: Text, grave: Text) [position: Vec3, interior: u32] -> Done;
    /// Takes what fits from a grave: everything, or up to `quantity` of `item`.
    "loot" Loot(player: Text, grave: Text) [
        item: Text, quantity: u32, position: Vec3, interior: u32
    ] -> Looted;
    /// Passes anything else to the mods: a checkpoint, a chat command.
    "event" GameEvent(name: Text) [player: Text, data: Json] -> Done;
    /// Only lets time move.
    "tick" Tick() -> Done;
    /// Asks about one player.
    "player" Player(player: Text) -> Player;
    /// Asks for a page of players. `after` is the previous page's `next`. With `search`, a part of a
    /// key or a name, a page may be short or empty, and yet have a `next`.
    "players" Players() [after: u64, limit: u32, search: Text, online: bool] -> Players;
    /// Asks for a page of unfinished deaths. `after` is the previous page's `next`.
    "locks" Locks() [after: u64, limit: u32] -> Locks;
    /// Asks for a page of graves and piles, or of one `owner`'s. `after` is the previous page's `next`.
    "graves" Graves() [after: u64, limit: u32, owner: Text] -> Graves;
    /// Counts every item and checks that the books balance.
    "ledger" Ledger() -> Ledger;
    /// Asks for each mod's use against its limits.
    "mods" Mods() -> Mods;
    /// Starts a mod that is on offer, after the loaded ones.
    "load" Load(r#mod: Text) -> Done;
    /// Stops a mod and ends its holds. Its storage and timers stay.
    "unload" Unload(r#mod: Text) -> Done;
    /// Replaces a mod with its latest offer. If that fails to start, the running one stays.
    "reload" Reload(r#mod: Text) -> Done;
    /// Takes every player offline, for a game that has restarted.
    "leave-all" LeaveAll() -> AllLeft;
    /// Asks for a player's unsettled item orders above the last one that the game has applied.
    "orders" Orders(player: Text, after: u64) [world: Text] -> Orders;
    /// Says that the game's disk holds the effect of a player's orders up to `order`.
    "saved" Saved(player: Text, order: u64) [world: Text, short: Shorts] -> Saved;
    /// Refreshes the view of what a player carries, in a game that keeps the inventories.
    "carrying" Carrying(player: Text) [inventory: Stacks, equipment: Equipment, order: u64]
        -> Viewed;
    /// Notes that one player hurt another. It runs no mod, and is not stored.
    "hit" Hit(player: Text, attacker: Text) [damage: f64, weapon: Text, life: u64] -> Done;
    /// Asks for a player's latest deaths, the latest first. `after` is the previous page's `next`.
    "history" History(player: Text) [after: u64, limit: u32] -> History;
    /// Asks for a page of a mod's keys and values. `after` is the previous page's `next`.
    "storage" Storage(r#mod: Text) [prefix: Text, after: Text, limit: u32] -> Storage;
    /// Asks about one grave or pile and what it holds, from any distance.
    "grave" InspectGrave(grave: Text) -> Grave;
    /// Gives a grave's items to its owner. `by` and `reason` are for the audit event.
    "return-grave" ReturnGrave(grave: Text) [by: Text, reason: Text] -> Returned;
    /// Puts a grave or pile at `position`, or else where its owner stands.
    "move-grave" MoveGrave(grave: Text) [position: Vec3, interior: u32, by: Text, reason: Text]
        -> Moved;
    /// Moves a player and their items to the world named `to`. It is `ok` once a `join` there finds
    /// them, and `in-transit` until then.
    "send-player" SendPlayer(player: Text, to: Text) -> Sent;
    /// For Bardo's own courier. A server takes it from no client.
    #[doc(hidden)]
    "courier" RunErrand(errand: BoxedErrand) -> Errand;
}

impl Op {
    /// The op that no schema and no hint names.
    pub(crate) const INTERNAL: &str = "courier";

    /// Whether the op only reads the world.
    pub fn is_query(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Hello(_)
                | Open(_)
                | Player(_)
                | Players(_)
                | Locks(_)
                | Graves(_)
                | Ledger(_)
                | Mods(_)
                | History(_)
                | Storage(_)
                | InspectGrave(_)
        )
    }
}
