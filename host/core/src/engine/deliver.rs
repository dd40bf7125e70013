//! Calling mods: each handler is all or nothing, and none is entered while another runs.

use super::{Engine, budget::Cost};
use crate::{
    mods::{Call, Chain, Fault, Guest, Handler, Lane, ModEvent, Outcome, Queued, Task},
    protocol::{Text, written_bytes},
    state::ModData,
};

/// `start` may have a script to compile, so it gets the fuel of this many calls.
const START_CALLS: u64 = 5;

/// Why a mod is called, and so which of its shares pays.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub lane: Lane,
    /// No mod caused the event.
    pub from_game: bool,
    /// A command needs this call, which runs even if the share is spent.
    pub is_asked: bool,
}

impl Turn {
    pub const ASKED: Self = Self { lane: Lane::Own, from_game: true, is_asked: true };

    pub fn unasked(lane: Lane) -> Self {
        Self { lane, from_game: false, is_asked: false }
    }
}

impl Engine {
    #[inline]
    pub(super) fn begin_chain(&mut self, from_timer: bool) {
        self.state.chain = Chain::new(from_timer);
    }

    /// Delivers what is queued, replaces the instances that faulted and announces changed items.
    #[inline]
    pub(super) fn end_chain(&mut self) {
        self.deliver_queued();
        for index in 0..self.slots.len() {
            if self.slots[index].restart_due && self.has_room(index, Lane::Own) {
                self.ensure_started(index, Turn::unasked(Lane::Own));
                self.deliver_queued();
            }
        }
        if !self.state.items_touched.is_empty() {
            self.state.announce_items();
        }
    }

    #[inline]
    pub(super) fn deliver_queued(&mut self) {
        while let Some(Queued { task, caused_by, depth }) = self.state.queued.pop_front() {
            self.state.chain.depth = depth;
            match task {
                Task::Tell(event) => self.spread(&event, caused_by.as_ref()),
                Task::Kill(kill) => self.kill_or_defer(kill),
            }
        }
    }

    fn spread(&mut self, event: &ModEvent, caused_by: Option<&Text>) {
        for index in 0..self.slots.len() {
            let setup = &self.slots[index].setup;
            let caused = caused_by == Some(&setup.name);
            if event.is_for(setup, caused) {
                let lane = if caused || caused_by.is_none() { Lane::Own } else { Lane::Neighbours };
                self.tell_or_defer(
                    index,
                    event,
                    Turn { from_game: caused_by.is_none(), ..Turn::unasked(lane) },
                );
            }
        }
    }

    /// For the event that a command is about, which cannot wait.
    #[inline]
    pub(super) fn tell_all(&mut self, event: &ModEvent) {
        for index in 0..self.slots.len() {
            self.tell(index, event, Turn::ASKED);
        }
    }

    #[inline]
    pub(super) fn tell(&mut self, index: usize, event: &ModEvent, turn: Turn) {
        if self.slots[index].handles(event.handler())
            && self.ensure_started(index, turn)
            && let Some(instance) = self.slots[index].instance.take()
            && let Err(fault) = self.call(index, instance, event, turn)
        {
            self.slots[index].restart_due = true;
            self.report(index, event.handler(), *fault);
        }
    }

    /// Whether the mod has an instance that can hear events.
    #[inline]
    pub(super) fn ensure_started(&mut self, index: usize, turn: Turn) -> bool {
        let slot = &mut self.slots[index];
        slot.restart_due = false;
        if slot.instance.is_none()
            && !slot.standing.is_disabled
            && let Err(fault) = self.start(index, turn)
        {
            self.report(index, Handler::Start, *fault);
        }
        self.slots[index].instance.is_some()
    }

    pub(super) fn start(&mut self, index: usize, turn: Turn) -> Result<(), Box<Fault>> {
        let setup = self.slots[index].setup.clone();
        // Drawn outside the call, so that a fault cannot give the next instance the same seed.
        let seed = self.state.draw(format!("instance:{}", setup.name).into());
        let start = ModEvent::Start { settings: setup.settings.clone(), seed };
        // With nothing stored there is nothing to migrate.
        let is_blank = |data: &ModData| data.storage.is_empty() && data.timers.is_empty();
        if self.state.tables.mods.get(&setup.name).is_none_or(is_blank) {
            self.state.raise_storage_version(&setup.name, setup.terms.storage_version);
        }
        self.call(index, setup.program.instance(&setup.limits), &start, turn)?;
        self.state.raise_storage_version(&setup.name, setup.terms.storage_version);
        Ok(())
    }

    /// The instance goes back into its slot only if the handler succeeds.
    #[inline]
    fn call(
        &mut self,
        index: usize,
        mut instance: Box<dyn Guest>,
        event: &ModEvent,
        turn: Turn,
    ) -> Result<(), Box<Fault>> {
        let paced = self.pacing.is_on().then(|| self.begin_paced_call(index));
        let (slot, handler, now) = (&mut self.slots[index], event.handler(), self.state.now());
        let limits = &slot.setup.limits;
        let fuel = if handler == Handler::Start { limits.fuel * START_CALLS } else { limits.fuel };
        let timeout_ms = paced.map_or(limits.timeout_ms, |(_, timeout_ms)| timeout_ms);
        let output_limit = slot.shares[turn.lane as usize].output_limit(now, turn.from_game);
        let planned = match self.planned_faults.is_empty() {
            true => None,
            false => self.planned_faults.remove(&(slot.setup.name.clone(), slot.calls() + 1)),
        };
        let mark = self.state.mark();
        let setup = slot.spare_setup.take().unwrap_or_else(|| slot.setup.clone());
        self.state.call =
            Some(Call { setup, log_lines: 0, emits: 0, output: 0, output_limit, timeout_ms });
        let mut outcome = match planned {
            Some(fault) => {
                let next_seq = self.state.last_seq() + self.state.events.len() as u64 + 1;
                self.planned_logs.retain(|&seq, _| seq >= next_seq);
                for (level, line) in (next_seq..).map_while(|seq| self.planned_logs.remove(&seq)) {
                    self.state.api().log(level, &line);
                }
                Outcome { fuel_used: fuel, memory_bytes: 0, lacks: 0, result: Err(fault.into()) }
            }
            None => instance.call(&mut self.state, event, fuel),
        };
        // Where the wall clock or the stack ended a call varies, and must not steer the budget.
        if outcome.result.as_ref().is_err_and(|fault| !fault.reason.is_deterministic()) {
            outcome.fuel_used = fuel;
        }
        slot.record(handler, &outcome);
        let result = outcome.result.map(|choice| {
            slot.instance = Some(instance);
            self.state.api().apply_returned(event, choice);
        });
        slot.spare_setup = self.state.call.take().map(|call| call.setup);
        let mut output = 0;
        if let Err(fault) = &result {
            self.state.roll_back(mark);
            output = written_bytes(&(&fault.message, &fault.backtrace));
        }
        let output = (output + self.state.output_since(mark)) as u64;
        let (from_timer, from_game) = (self.state.chain.from_timer, turn.from_game);
        let cost = Cost { fuel: outcome.fuel_used, output, from_timer, from_game };
        slot.shares[turn.lane as usize].pay(now, cost);
        if let Some((began, _)) = paced {
            self.pace(index, turn, began);
        }
        if outcome.lacks != 0 && result.is_ok() {
            self.slots[index].forget(outcome.lacks);
            self.list_heard();
        }
        result
    }
}
