//! What the fuzzer plays: moves that keep their meaning when others are added or taken away.

use bardo::{Command, Op};
use serde::{Deserialize, Serialize};

/// The most that time may move at once.
pub(super) const DAY_MS: u64 = bardo::internal::MAX_TIME_STEP_MS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Move {
    /// The time since the move before.
    pub wait_ms: u64,
    /// None for a restart. Its life or revision stands for the present one; see [`bind`](crate::driving::bind).
    pub command: Option<Command>,
}

impl Move {
    pub fn now(op: impl Into<Op>) -> Self {
        Self::after(0, op)
    }

    pub fn after(wait_ms: u64, op: impl Into<Op>) -> Self {
        Self { wait_ms: wait_ms.min(DAY_MS), command: Some(op.into().into()) }
    }

    pub fn op(&self) -> Option<&Op> {
        self.command.as_ref().map(|command| &command.op)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Case {
    /// Which of the target's worlds it is played in.
    pub world: usize,
    /// That world's seed.
    pub seed: u64,
    pub moves: Vec<Move>,
}

impl Case {
    pub fn with_moves(&self, moves: Vec<Move>) -> Self {
        Self { world: self.world, seed: self.seed, moves }
    }

    pub fn up_to(&self, moves: usize) -> Self {
        self.with_moves(self.moves.iter().take(moves).cloned().collect())
    }
}

/// A `life` that [`bind`](crate::driving::bind) replaces. Only 0, which is always stale, stays as it is.
pub(super) const CURRENT_LIFE: u64 = 1;

/// An `order` that the run's game replaces with its own number, once it has had every order.
pub(super) const CURRENT_ORDER: u64 = 1;
/// An `order` for a view that lacks the orders on their way, or for word of an earlier save.
pub(super) const STALE: u64 = 0;
