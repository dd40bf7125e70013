//! What a mod's manifest promises and demands, as far as the core holds it to that.

use std::{fmt, str::FromStr};

use semver::VersionReq;

use super::ModSetup;
use crate::{
    config::parse_version,
    protocol::{Ability, Text},
};

#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub version: Option<String>,
    pub subscribes: Vec<Text>,
    /// If any are declared, the only ones that it may make.
    pub emits: Option<Vec<Text>>,
    pub requires: Vec<Relation>,
    pub conflicts: Vec<Relation>,
    pub needs: Vec<Ability>,
    /// 0 counts as 1.
    pub storage_version: u32,
}

/// Whether `name` is listed, as itself or by a `prefix*`.
pub(crate) fn is_listed(patterns: &[Text], name: &str) -> bool {
    let fits = |pattern: &Text| {
        pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
    };
    patterns.iter().any(fits)
}

/// Another mod, by its name and perhaps a range of its versions: `gun-game >=1.2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Relation {
    pub name: Text,
    pub version: Option<String>,
}

impl FromStr for Relation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, range) =
            text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let version = Some(range.trim()).filter(|range| !range.is_empty());
        if name.is_empty() || version.is_some_and(|range| VersionReq::parse(range).is_err()) {
            return Err(
                "write a mod's name, and perhaps its versions, such as `gun-game >=1.2`".into()
            );
        }
        Ok(Self { name: name.into(), version: version.map(String::from) })
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        self.version.iter().try_for_each(|range| write!(f, " {range}"))
    }
}

impl Relation {
    fn is_met_by(&self, other: &ModSetup) -> bool {
        let is_within = |range: &String| {
            let (range, version) = (
                VersionReq::parse(range).ok(),
                other.terms.version.as_deref().and_then(parse_version),
            );
            range.zip(version).is_some_and(|(range, version)| range.matches(&version))
        };
        self.name == other.name && self.version.as_ref().is_none_or(is_within)
    }
}

/// Whether these mods can run together.
pub(crate) fn check_relations(roster: &[&ModSetup]) -> Result<(), String> {
    for ModSetup { name, terms, .. } in roster {
        let others = || roster.iter().filter(|other| other.name != *name);
        if let Some(needed) =
            terms.requires.iter().find(|it| !others().any(|other| it.is_met_by(other)))
        {
            return Err(match others().find(|other| other.name == needed.name) {
                None => format!("`{name}` requires `{needed}`; run that mod too, or not `{name}`"),
                Some(other) => format!(
                    "`{name}` requires `{needed}`, but its version is {}; use one that fits",
                    other.terms.version.as_deref().unwrap_or("not stated")
                ),
            });
        }
        if let Some(rival) =
            terms.conflicts.iter().find(|it| others().any(|other| it.is_met_by(other)))
        {
            return Err(format!("`{name}` conflicts with `{rival}`; run only one of the two"));
        }
    }
    Ok(())
}
