use serde::{Deserialize, Serialize};

use super::{Chain, Point};
use crate::{
    protocol::{GraveKind, Json, Spawn, SpawnCause, Stack, Stacks, Text, Vec3, names},
    state::{Grave, GraveId, Life, State},
};

names! {
    /// A function that a mod may export, by its WIT name.
    Handler {
        Start = "start",
        Death = "player-death",
        Join = "player-join",
        Leave = "player-leave",
        Spawn = "player-spawn",
        Timer = "timer",
        Game = "game-event",
        GraveLooted = "grave-looted",
        GraveExpired = "grave-expired",
    }
}

/// An event that has to wait is stored, so its JSON is part of the database's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModEvent {
    /// `seed` differs for each instance, and feeds the guest language's own randomness.
    Start {
        settings: Json,
        seed: u64,
    },
    Death(DeathEvent),
    Join {
        player: Life,
        returning: bool,
    },
    Leave {
        player: Life,
    },
    Spawn {
        player: Life,
        point: Spawn,
        cause: SpawnCause,
    },
    Timer {
        name: Text,
        data: Option<Json>,
    },
    Game {
        name: Text,
        player: Option<Life>,
        data: Option<Json>,
    },
    GraveLooted {
        grave: GraveEvent,
        looter: Life,
        taken: Stacks,
    },
    GraveExpired {
        grave: GraveEvent,
    },
}

impl ModEvent {
    #[inline]
    pub fn handler(&self) -> Handler {
        match self {
            Self::Start { .. } => Handler::Start,
            Self::Death(_) => Handler::Death,
            Self::Join { .. } => Handler::Join,
            Self::Leave { .. } => Handler::Leave,
            Self::Spawn { .. } => Handler::Spawn,
            Self::Timer { .. } => Handler::Timer,
            Self::Game { .. } => Handler::Game,
            Self::GraveLooted { .. } => Handler::GraveLooted,
            Self::GraveExpired { .. } => Handler::GraveExpired,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeathEvent {
    pub victim: Life,
    pub killer: Option<Life>,
    pub weapon: Text,
    pub body_part: Text,
    pub position: Vec3,
    pub interior: u32,
    pub at: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraveEvent {
    pub id: Text,
    pub kind: GraveKind,
    pub owner: Life,
    pub position: Vec3,
    pub interior: u32,
}

impl GraveEvent {
    pub(crate) fn of(id: GraveId, grave: &Grave) -> Self {
        let &Grave { kind, owner, position, interior, .. } = grave;
        Self { id: Grave::name(id), kind, owner, position, interior }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum JoinChoice {
    #[default]
    Usual,
    At(Box<Point>),
    Hold,
}

/// An event that waits until the running handler has returned.
pub(crate) struct Queued {
    pub event: ModEvent,
    /// The mod whose handler caused it, if the game did not.
    pub caused_by: Option<Text>,
}

/// Each mod has two shares of a step's budget, so that no other mod can spend its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lane {
    /// For what the game, its timers and its own calls cause.
    Own,
    /// For what other mods cause.
    Neighbours,
}

impl Lane {
    pub const ALL: [Self; 2] = [Self::Own, Self::Neighbours];
}

/// An event that one mod's budget had no room for, and that it hears in a later step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub lane: Lane,
    pub event: ModEvent,
    pub(crate) chain: Chain,
}

impl Waiting {
    /// About what it holds in memory.
    pub(crate) fn bytes(&self) -> u64 {
        let held = match &self.event {
            ModEvent::Spawn { point, .. } => {
                point.data.as_ref().map_or(0, |data| data.as_str().len())
            }
            ModEvent::GraveLooted { taken, .. } => taken.iter().map(Stack::weight).sum(),
            _ => 0,
        };
        256 + held as u64
    }
}

impl State {
    pub(crate) fn queue(&mut self, event: ModEvent) {
        let caused_by = self.call.as_ref().map(|call| call.setup.name.clone());
        self.queued.push_back(Queued { event, caused_by });
    }
}
