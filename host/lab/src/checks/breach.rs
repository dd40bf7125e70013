//! A rule that did not hold.

use std::fmt;

use bardo::{Error, FileError};
use serde::Serialize;

/// What sort of rule a [`Breach`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// The script called `assert` or `error`.
    Check,
    /// The total of an item under `conserve` changed.
    Conserve,
    /// An emit under `eventually` did not come.
    Eventually,
    /// The script itself went wrong, which says nothing about the gamemode.
    BrokenChecks,
}

/// The first time that one rule failed in a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Breach {
    /// What sort of rule it is.
    pub kind: Rule,
    /// The world time.
    pub at: u64,
    /// What went wrong. For a script, it begins with the file and the line.
    pub message: String,
    /// The lines of the script that led there, and what it had printed.
    pub backtrace: String,
    /// The same wherever the same rule fails.
    #[serde(skip)]
    pub(crate) key: String,
}

impl Breach {
    pub(super) fn new(kind: Rule, at: u64, key: &str, message: String) -> Self {
        Self { kind, at, message, backtrace: String::new(), key: key.into() }
    }

    /// An error if the checks are at fault, and not the gamemode.
    pub fn blame(self) -> Result<Self, Error> {
        match self.kind {
            Rule::BrokenChecks => Err(FileError::new("the checks are broken", None, &self).into()),
            _ => Ok(self),
        }
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.backtrace.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}
