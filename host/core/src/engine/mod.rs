//! Runs steps: moves time, applies one command, and lets the mods hear what follows.
#![allow(missing_docs)]

mod backlog;
mod budget;
mod choosing;
mod deliver;
mod dispatch;
mod faults;
mod kills;
mod onlooker;
mod pacing;
mod roster;
mod schedule;
mod slot;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

pub use onlooker::Onlooker;
use pacing::Pacing;
use slot::Slot;

use crate::{
    mods::{Fault, ModSetup},
    protocol::{
        Answer, Audience, AuditKind, Command, EventKind, Level, Op, Refusal, Reply, Step, Text,
        refuse,
    },
    rules::Attempt,
    state::State,
};

/// The most that time may move at once.
pub const MAX_TIME_STEP_MS: u64 = 24 * 60 * 60 * 1000;

/// The core's state and the mods that run on it.
pub struct Engine {
    state: Box<State>,
    /// One for each mod in the state's roster.
    slots: Vec<Slot>,
    /// What `load` and `reload` would start, by name.
    offers: BTreeMap<Text, Arc<ModSetup>>,
    /// Faults that replace a mod's nth call, for a replay.
    planned_faults: BTreeMap<(Text, u64), Fault>,
    /// What those calls logged before they ended, by `seq`.
    planned_logs: BTreeMap<u64, (Level, String)>,
    pacing: Pacing,
    /// What the game last said that it can do.
    abilities: Option<Vec<Text>>,
    /// Whether the step has come to its command.
    is_in_command: bool,
    /// Whether any slot has `missed` events in this step.
    some_missed: bool,
}

impl Engine {
    pub fn new(mut state: Box<State>, id: Text) -> Self {
        state.world = id;
        Self {
            state,
            slots: Vec::new(),
            offers: BTreeMap::new(),
            planned_faults: BTreeMap::new(),
            planned_logs: BTreeMap::new(),
            pacing: Pacing::default(),
            abilities: None,
            is_in_command: false,
            some_missed: false,
        }
    }

    #[inline]
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn id(&self) -> &str {
        &self.state.world
    }

    pub fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// Moves time to `now`, then runs the command.
    pub fn step(&mut self, now: u64, command: &Command) -> Step {
        let Command { op, id, at, key } = command;
        let now = at.unwrap_or(now);
        let mut step = Step::default();
        // Written in place: copying an answer that was just built stalls the processor.
        let guarded = self.guard(|engine| {
            let result = match key {
                Some(key) => engine.run_once(now, Attempt::new(key.clone(), op), op),
                None => engine.move_time(now, true).and_then(|()| engine.run(op)),
            };
            step.reply = Some(Reply { id: id.clone(), result });
            Ok(())
        });
        if let Err(refusal) = guarded {
            step.reply = Some(Reply { id: id.clone(), result: Err(refusal) });
        }
        Step { events: step.events, pauses: step.pauses, .. } = self.finish();
        step
    }

    /// Moves time to `now`, with no command.
    pub fn advance(&mut self, now: u64) -> Result<Step, Refusal> {
        self.check_time(now)?;
        if let Err(refusal) = self.guard(|engine| engine.move_time(now, false)) {
            self.state.warn(refusal.to_string());
        }
        Ok(self.finish())
    }

    /// A step of one audit event about the store, which first skips `gap` sequence numbers.
    pub fn audit_storage(
        &mut self,
        name: AuditKind,
        message: String,
        error: String,
        gap: u64,
    ) -> Step {
        self.state.clock.last_seq += gap;
        let audit = EventKind::Audit {
            name,
            message,
            player: None,
            lock: None,
            error: Some(error),
            by: None,
        };
        self.state.raise(Audience::Operator, audit);
        self.finish()
    }

    fn run_once(&mut self, now: u64, attempt: Attempt, op: &Op) -> Result<Answer, Refusal> {
        if let Some(reply) = self.state.earlier_reply(&attempt, now) {
            // A retry may still name the first attempt's time.
            self.move_time(now.max(self.state.now()), true)?;
            return reply;
        }
        self.move_time(now, true)?;
        if op.is_query() {
            return self.run(op);
        }
        self.state.make_room_for(&attempt)?;
        let result = self.run(op);
        self.state.remember(attempt, op, &result);
        result
    }

    #[inline]
    fn check_time(&self, now: u64) -> Result<(), Refusal> {
        let present = self.state.now();
        match now.checked_sub(present) {
            None => refuse!(InvalidTime, "{now} is in the past: world time is {present}"),
            Some(ahead) if ahead > MAX_TIME_STEP_MS => {
                refuse!(
                    InvalidTime,
                    "{now} is over 24 hours past world time, {present}; tick up to it"
                )
            }
            Some(_) => Ok(()),
        }
    }

    #[inline]
    fn move_time(&mut self, now: u64, has_command: bool) -> Result<(), Refusal> {
        self.check_time(now)?;
        self.is_in_command = false;
        self.slots.iter_mut().for_each(|slot| slot.begin_step(has_command));
        self.pacing.begin_step(now);
        self.run_due(now);
        self.state.clock.now = now;
        Ok(())
    }

    /// If Bardo itself fails midway, the step is undone and the world goes on.
    #[inline]
    fn guard<T>(
        &mut self,
        act: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mark = self.state.mark();
        catch_unwind(AssertUnwindSafe(|| act(self))).unwrap_or_else(|_| {
            self.state.roll_back(mark);
            let State { call, dying, killing_for, leaving, choosing, chosen_point, .. } =
                &mut *self.state;
            (*call, *dying, *killing_for) = (None, None, None);
            (*leaving, *choosing, *chosen_point) = (None, None, None);
            self.drop_instances();
            refuse!(Internal, "Bardo failed and undid this step; please report it, with the log")
        })
    }

    #[inline]
    fn finish(&mut self) -> Step {
        if std::mem::take(&mut self.some_missed) {
            self.warn_of_missed();
        }
        let mut events = std::mem::take(&mut self.state.events);
        for event in &mut events {
            self.state.clock.last_seq += 1;
            event.seq = self.state.clock.last_seq;
        }
        self.state.end_step();
        Step { events, reply: None, pauses: self.pacing.end_step() }
    }
}
