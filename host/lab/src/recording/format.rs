//! The lines of a recording. This is a stored format: add fields and kinds, and change none.

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

pub(super) const FORMAT: u64 = 1;
const MAGIC: &str = "bardo";

/// The first line.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    recording: String,
    pub format: u64,
    /// The version of Bardo that began the file.
    pub bardo: String,
}

impl Header {
    pub fn current() -> Self {
        Self { recording: MAGIC.into(), format: FORMAT, bardo: env!("CARGO_PKG_VERSION").into() }
    }

    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        serde_json::from_slice(line).ok().filter(|header: &Self| header.recording == MAGIC)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    /// A gamemode's bytes, before the first line that names them.
    Mod,
    /// A world opens: the first, or one after a restart.
    Open,
    /// What the mods did as they started.
    Start,
    Command,
    Advance,
    Rejection,
    Offer,
    WriteFailure,
    Recovery,
    /// The world closed in order. Without this line, its host crashed or is still running.
    #[default]
    Close,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ModName {
    pub name: String,
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct WorldStart {
    /// The version that ran this world, which after a restart may not be the header's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bardo: Option<String>,
    pub id: String,
    pub config: Value,
    pub keeps_events: bool,
    /// It holds what the world before it held when that closed.
    pub continues: bool,
    /// Otherwise its snapshot in base 64, unless it is empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
}

/// Every other line. Which fields it has depends on its kind.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Entry {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Box<RawValue>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<ModName>,
    /// In base 64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// The SHA-256 of `component`, which for scripts is not the mod's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub world: Option<WorldStart>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The step ran, and the write failure that follows undid it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undone: bool,
    /// Where the wall clock made a mod's work wait for a later step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pauses: Vec<bardo::Pause>,
    /// The step's events and reply, as the protocol sends them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<Box<RawValue>>,
}

impl Entry {
    pub fn of(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }
}
