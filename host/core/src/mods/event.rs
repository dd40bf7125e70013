use serde::{Deserialize, Serialize};

use super::{Chain, ModSetup, Point, is_listed};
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
        DeathSettled = "death-settled",
        ChooseSpawn = "choose-spawn",
        TeamChanged = "team-changed",
        Message = "message",
        PileLooted = "pile-looted",
        PileExpired = "pile-expired",
        OrderShort = "order-short",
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
    DeathSettled {
        victim: Life,
        grave: Option<Text>,
    },
    ChooseSpawn {
        victim: Life,
        wish: Option<Json>,
    },
    TeamChanged {
        player: Life,
        old_team: Option<Text>,
        new_team: Option<Text>,
    },
    Message {
        sender: Text,
        topic: Text,
        player: Option<Life>,
        data: Option<Json>,
    },
    PileLooted {
        pile: Text,
        looter: Life,
        taken: Stacks,
    },
    PileExpired {
        pile: Text,
    },
    /// Only for the mod that gave the order.
    OrderShort {
        by: Text,
        player: Life,
        stacks: Stacks,
        adding: bool,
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
            Self::DeathSettled { .. } => Handler::DeathSettled,
            Self::ChooseSpawn { .. } => Handler::ChooseSpawn,
            Self::TeamChanged { .. } => Handler::TeamChanged,
            Self::Message { .. } => Handler::Message,
            Self::PileLooted { .. } => Handler::PileLooted,
            Self::PileExpired { .. } => Handler::PileExpired,
            Self::OrderShort { .. } => Handler::OrderShort,
        }
    }

    /// Whether it is meant for this mod, which may have `caused` it.
    #[inline]
    pub(crate) fn is_for(&self, listener: &ModSetup, caused: bool) -> bool {
        match self {
            Self::TeamChanged { .. } => !caused,
            Self::Message { topic, .. } => !caused && is_listed(&listener.terms.subscribes, topic),
            Self::OrderShort { by, .. } => *by == listener.name,
            _ => true,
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

/// A mod's `kill`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Kill {
    pub by: Text,
    pub victim: Life,
    pub killer: Option<Life>,
    pub weapon: Text,
}

/// What needs a call of the mods, and so cannot be done while one runs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Task {
    Tell(ModEvent),
    Kill(Kill),
}

/// A task that waits until the running handler has returned.
pub(crate) struct Queued {
    pub task: Task,
    /// The mod that caused it, if the game did not.
    pub caused_by: Option<Text>,
    pub depth: u32,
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

/// A task that one mod's budget had no room for, and that is done in a later step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub lane: Lane,
    pub(crate) task: Task,
    pub(crate) chain: Chain,
}

impl Waiting {
    /// About what it holds in memory.
    pub(crate) fn bytes(&self) -> u64 {
        let length = |data: &Option<Json>| data.as_ref().map_or(0, |data| data.as_str().len());
        let held = match &self.task {
            Task::Tell(ModEvent::Spawn { point, .. }) => length(&point.data),
            Task::Tell(ModEvent::Message { topic, data, .. }) => topic.len() + length(data),
            Task::Tell(
                ModEvent::GraveLooted { taken: stacks, .. }
                | ModEvent::PileLooted { taken: stacks, .. }
                | ModEvent::OrderShort { stacks, .. },
            ) => stacks.iter().map(Stack::weight).sum(),
            _ => 0,
        };
        256 + held as u64
    }
}

impl State {
    /// Whether any loaded mod has this handler.
    #[inline]
    pub(crate) fn is_heard(&self, handler: Handler) -> bool {
        self.tables.heard[handler as usize] || self.is_opening
    }

    #[inline]
    pub(crate) fn queue(&mut self, event: ModEvent) {
        if self.is_heard(event.handler()) {
            self.queue_task(Task::Tell(event), self.chain.depth);
        }
    }

    pub(crate) fn queue_task(&mut self, task: Task, depth: u32) {
        let caused_by = self.acting_mod().cloned();
        self.queued.push_back(Queued { task, caused_by, depth });
    }

    /// The mod whose handler is running, or whose `kill` is being carried out.
    pub(crate) fn acting_mod(&self) -> Option<&Text> {
        self.call.as_ref().map(|call| &call.setup.name).or(self.killing_for.as_ref())
    }
}
