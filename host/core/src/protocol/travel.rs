//! Moving players between worlds: what the history tells of it, and what a courier carries. These
//! shapes are stored too.

use serde::{Deserialize, Serialize};

use super::{Equipment, Refusal, Stacks, Tally, Text, names};

/// A player's way into or out of this world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Journey {
    /// The player's key.
    pub player: Text,
    /// What happened.
    pub what: JourneyKind,
    /// The world time at which it did.
    pub at: u64,
    /// The name of the other world.
    pub world: Text,
    /// What they carried.
    #[serde(default, skip_serializing_if = "Tally::is_empty")]
    pub items: Tally,
    /// Why they came back, or why their arrival is unconfirmed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

names! {
    /// How a journey stands.
    JourneyKind {
        /// They have left, and the other world has not answered yet.
        InTransit = "in-transit",
        /// The other world took them.
        Sent = "sent",
        /// They came from the other world.
        Arrived = "arrived",
        /// The other world did not take them, so they are here as before.
        SentBack = "sent-back",
        /// The other world may have taken them, and can no longer say.
        Unconfirmed = "unconfirmed",
    }
}

/// What passes between a courier and the two worlds. `docs/moving-players.md` explains the steps.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod errands {
    use super::*;

    pub type BoxedErrand = Box<Errand>;

    /// In the order of one round.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case", deny_unknown_fields)]
    pub enum Errand {
        /// To the source: who waits to go to this world?
        List { to: Text },
        /// To the destination.
        Greet { origin: Text },
        /// To the source. With no `greeting`, there is no such world.
        Dispatch { to: Text, origin: Text, players: Vec<Text>, greeting: Option<Greeting> },
        /// To the destination.
        Receive { from: Text, address: u64, parcels: Vec<Parcel> },
        /// To the source.
        Settle { verdicts: Vec<(Label, Verdict)> },
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Report {
        Listed { world: Text, players: Vec<Text> },
        Greeted(Greeting),
        Dispatched(Vec<Parcel>),
        Received(Vec<(Label, Verdict)>),
        Settled,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Greeting {
        /// Unlike a world's id it outlasts a restore, and unlike its name it ends with the world.
        pub address: u64,
        /// The highest serial that it has seen from this origin.
        pub last_serial: u64,
    }

    /// Names one handover, for ever.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Label {
        pub player: Text,
        /// The source's name and id.
        pub origin: Text,
        pub serial: u64,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Parcel {
        pub label: Label,
        /// The source has stored the verdict of every lower serial.
        pub floor: u64,
        pub name: Text,
        pub skulled: bool,
        pub protect_item: bool,
        pub prayer: u32,
        pub grave_tier: Option<Text>,
        pub luggage: Luggage,
    }

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Luggage {
        pub revision: u64,
        pub inventory: Stacks,
        pub equipment: Equipment,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Verdict {
        Accepted,
        Refused(Refusal),
        /// The serial is below the floor, so its verdict is no longer kept.
        Forgotten,
        /// This delivery certainly did not reach the world that it was for.
        Missed,
    }
}
