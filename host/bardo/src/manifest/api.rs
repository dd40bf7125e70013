//! Which version of the API a gamemode was written for.

use std::{fmt, str::FromStr};

use bardo_core::decode::brief;
use serde::{Deserialize, Serialize};

/// A level of the gamemode API, such as `1.1`. Each has all that the earlier ones have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Api {
    minor: u16,
}

impl Api {
    /// What a gamemode that names no level was written for.
    pub const V1_0: Self = Self { minor: 0 };
    /// Adds transfers, kills, messages between mods and more.
    pub const V1_1: Self = Self { minor: 1 };
    /// The highest that this host has.
    pub const LATEST: Self = Self::V1_1;

    /// The number after the dot.
    pub fn minor(self) -> u16 {
        self.minor
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// Refuses a level that this host does not have.
impl FromStr for Api {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (latest, shown) = (Self::LATEST, brief(text, 20));
        let numbers =
            text.split_once('.').and_then(|(a, b)| a.parse::<u16>().ok().zip(b.parse().ok()));
        match numbers {
            Some((1, minor)) if minor <= latest.minor => Ok(Self { minor }),
            Some((1.., _)) => Err(format!(
                "it needs API {shown}, and this Bardo has {latest}; upgrade Bardo, or use an older \
                 release of the gamemode"
            )),
            _ => Err(format!("`{shown}` is no API level; use one such as \"{latest}\", in quotes")),
        }
    }
}

impl TryFrom<String> for Api {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Api> for String {
    fn from(api: Api) -> Self {
        api.to_string()
    }
}
