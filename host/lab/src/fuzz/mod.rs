//! A fuzzer for gamemodes in any language, with no harness to write.
//!
//! It plays matches that no bot would, keeps those in which the gamemode did something new, and
//! builds on them. Each bug comes back as a small scenario.

mod binary;
mod campaign;
pub(crate) mod case;
mod corpus;
mod feedback;
mod finding;
mod growth;
mod invent;
mod invent_orders;
mod keeper;
mod mutate;
mod oracle;
mod parallel;
mod play;
mod shrink;
mod target;
mod values;
mod waiting;
mod words;
mod worker;

use std::{num::NonZeroUsize, thread, time::Duration};

pub use corpus::Corpus;
pub use finding::{Finding, Kind};
use serde::Serialize;
pub use target::Target;

use crate::coverage::Reach;

/// How a campaign runs. It ends at the first limit that it meets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The source of all its choices.
    pub seed: u64,
    /// The most matches to play.
    pub runs: Option<u64>,
    /// The longest to go on starting new ones.
    pub duration: Option<Duration>,
    /// The most findings, apart from accepted ones.
    pub max_findings: usize,
    /// How many matches are played at once.
    pub threads: NonZeroUsize,
    /// Whether it learns from the guest. Without, it is only a random tester, to compare with.
    pub feedback: bool,
    /// Whether it explores a script's copy with probes, which tell of every branch and line.
    pub probes: bool,
}

impl Default for Options {
    fn default() -> Self {
        let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self {
            seed: 0,
            runs: Some(10_000),
            duration: None,
            max_findings: 10,
            threads,
            feedback: true,
            probes: true,
        }
    }
}

/// How far a campaign has got.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// Matches played, each in a new world.
    pub runs: u64,
    /// The commands in them.
    pub commands: u64,
    /// The cases kept.
    pub corpus: usize,
    /// The distinct things that the gamemode has been seen to do.
    pub features: usize,
    /// The distinct bugs, apart from accepted ones.
    pub findings: usize,
    /// Those that the manifest accepts.
    pub accepted: usize,
}

/// What a campaign tells its caller as it runs.
#[non_exhaustive]
pub enum News<'a> {
    /// A batch of runs is done.
    Progress(&'a Progress),
    /// A bug has been found and shrunk.
    Finding(&'a Finding),
    /// Something that the author should know about the campaign itself.
    Note(&'a str),
}

/// A mod used three quarters of a limit, or more.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The mod.
    #[serde(rename = "mod")]
    pub name: String,
    /// `fuel` or `memory`.
    pub resource: &'static str,
    /// The most that it used.
    pub peak: u64,
    /// What it may use.
    pub limit: u64,
}

/// How a campaign ended.
#[non_exhaustive]
pub struct Report {
    /// How far it got.
    pub progress: Progress,
    /// The bugs, in the order in which they were found. Broken checks end a campaign, and come last.
    pub findings: Vec<Finding>,
    /// The near misses.
    pub warnings: Vec<Warning>,
    /// What the next campaign can start from.
    pub corpus: Corpus,
    /// What it reached of the gamemode.
    pub reach: Reach,
}
