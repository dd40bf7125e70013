//! The narrow seam between the core and a mod: one trait that hears events, and one API that acts.
#![allow(missing_docs)]

mod api;
mod api_combat;
mod api_items;
mod api_messages;
mod api_storage;
mod event;
mod terms;

use std::sync::{Arc, Mutex, PoisonError};

pub use api::{Api, PlayerView, To};
pub use api_items::{GraveView, NewPile, Place, RawStack};
pub use event::{DeathEvent, GraveEvent, Handler, JoinChoice, Lane, ModEvent, Waiting};
pub(crate) use event::{Kill, Queued, Task};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub use terms::{Relation, Terms};
pub(crate) use terms::{check_relations, is_listed};

use crate::{
    config::{ModLimits, Permission},
    protocol::{FaultReason, Json, Text, Vec3},
    state::{Life, PlayerId, State},
};

/// One instance of a mod. Its first event is [`ModEvent::Start`], and it is dropped after a fault.
pub trait Guest: Send {
    /// Runs one handler on at most `fuel`. The guest may swap `state` for a spare one while it
    /// runs, but must have swapped it back by the time that it returns or unwinds.
    fn call(&mut self, state: &mut Box<State>, event: &ModEvent, fuel: u64) -> Outcome;
}

/// A mod's code, from which instances are made.
pub trait Program: Send + Sync {
    fn handles(&self, handler: Handler) -> bool;
    fn instance(&self, limits: &ModLimits) -> Box<dyn Guest>;
}

/// A mod as one world runs it.
pub struct ModSetup {
    pub name: Text,
    pub program: Arc<dyn Program>,
    pub permissions: Vec<Permission>,
    pub settings: Json,
    pub limits: ModLimits,
    pub terms: Terms,
}

pub struct Outcome {
    pub fuel_used: u64,
    pub memory_bytes: u64,
    /// The handlers that the guest has said are empty, as bits by [`Handler`].
    pub lacks: u32,
    /// Only `player-join` and `choose-spawn` have a choice to make.
    pub result: Result<JoinChoice, Box<Fault>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub reason: FaultReason,
    pub message: String,
    pub backtrace: String,
}

/// One attacker's sum over one life of the victim.
#[derive(Clone, Debug, PartialEq)]
pub struct Attacker {
    /// Their own life, at their latest hit.
    pub life: Life,
    pub key: Text,
    pub damage: f64,
    pub weapon: Text,
    pub last_at_ms: u64,
}

/// A spawn point as a mod gives it: unchecked, with `data` still text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    pub position: Vec3,
    pub heading: f64,
    pub interior: u32,
    pub data: Option<String>,
}

/// The rule for what one death costs.
#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub keep: Keep,
    pub rest: Destination,
    pub position: Option<Vec3>,
    pub lifetime_ms: Option<u32>,
    pub looters: Looters,
}

impl Loss {
    #[inline]
    pub fn new(keep: Keep, rest: Destination) -> Self {
        Self { keep, rest, position: None, lifetime_ms: None, looters: Looters::Usual }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Keep {
    Everything,
    Top(u32),
    Stacks(Vec<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Grave,
    Pile,
    Destroy,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Looters {
    Usual,
    Everyone,
    Only(Vec<PlayerId>),
}

/// The handler that is running, and what it has used of its quotas.
pub(crate) struct Call {
    pub setup: Arc<ModSetup>,
    pub log_lines: u32,
    pub emits: u32,
    /// Bytes of logs and emits: so far, and the most that the mod's rate allows this call.
    pub output: u64,
    pub output_limit: u64,
    pub timeout_ms: u32,
}

/// One command or deadline, and all the events that follow from it, in this step or a later one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Chain {
    pub from_timer: bool,
    /// How many mods have answered one another to bring about the event that is being heard.
    pub depth: u32,
    /// How often each mod has done each thing. The chain's waiting events share it.
    #[serde(skip)]
    deeds: Option<Arc<Mutex<DeedCounts>>>,
}

/// What could keep a chain going for ever, if it were not counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Deed {
    /// Starting or ending one of this player's lives.
    Life(PlayerId),
    /// Telling other mods something.
    Word,
}

type DeedCounts = FxHashMap<(Text, Deed), u32>;

impl Chain {
    #[inline]
    pub fn new(from_timer: bool) -> Self {
        Self { from_timer, depth: 0, deeds: None }
    }

    /// Counts one more, and returns how many that makes.
    pub fn count(&mut self, by: Text, deed: Deed) -> u32 {
        let counts = self.deeds.get_or_insert_default();
        let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
        *counts.entry((by, deed)).and_modify(|times| *times += 1).or_insert(1)
    }
}
