//! The one vocabulary of the Rust API, the JSON Lines protocol, scenarios and recordings.

mod answer;
mod code;
mod combat;
pub mod command;
mod event;
mod history;
mod info;
mod json;
pub(crate) mod mend;
mod order;
mod parse;
mod raw_line;
mod reply;
mod text;
mod travel;
mod values;

pub(crate) use answer::TaggedAnswer;
pub use answer::{Answer, Ignored, LeftOut, WorldRules};
pub(crate) use code::refuse;
pub use code::{Code, Refusal};
pub use combat::{Abilities, Ability, ReportedAttacker, ReportedAttackers};
pub use command::{Command, Op};
pub use event::{Audience, AuditKind, Event, EventKind, FaultReason, GraveInfo, Level, SpawnCause};
pub use history::{
    DeathRecord, Fate, FateKind, Keeping, LossRule, LossTarget, RespawnRecord, StorageEntry, Tally,
};
pub use info::{Account, Blocked, LockInfo, ModInfo, ModState, PlayerInfo, Usage};
pub use json::Json;
pub(crate) use json::written_bytes;
pub use order::{ItemOrder, OrderCause, Short, Shorts};
pub use parse::BadCommand;
pub use raw_line::MAX_LINE_BYTES;
pub use reply::{Pause, Reply, Step};
pub use text::Text;
pub use travel::{Journey, JourneyKind, errands};
pub use values::{Equipment, GraveKind, MAX_QUANTITY, PlayerState, Spawn, Stack, Stacks, Vec3};

/// The version that `hello` reports.
pub const PROTOCOL_VERSION: u32 = 1;

/// Declares an enum of fixed names. They are written in lower case, and read in any.
#[doc(hidden)]
#[macro_export]
macro_rules! names {
    ($(#[$doc:meta])* $name:ident { $($(#[$case_doc:meta])* $case:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $(#[$doc])*
        #[non_exhaustive]
        pub enum $name {
            $($(#[$case_doc])* #[cfg_attr(feature = "schema", schemars(rename = $text))] $case,)*
        }

        impl $name {
            /// Every case.
            pub const ALL: &[Self] = &[$(Self::$case),*];

            /// The name in JSON and TOML.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$case => $text,)*
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let named = |case: &Self| case.as_str().eq_ignore_ascii_case(text.trim());
                (Self::ALL.iter().copied().find(named))
                    .ok_or_else(|| $crate::decode::unknown("value", text, &[$($text),*]))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use crate::names;
