//! A loaded mod: its instance, its budget and its record.

use std::{sync::Arc, time::Duration};

use super::{budget::Share, faults::Standing, pacing::SlowCalls};
use crate::{
    mods::{Guest, Handler, Lane, ModSetup, Outcome},
    protocol::{ModInfo, ModState, Usage},
    state::State,
};

const HANDLERS: usize = Handler::ALL.len();

pub(super) struct Slot {
    pub setup: Arc<ModSetup>,
    /// A copy of `setup` that calls borrow, which spares them its atomic count.
    pub spare_setup: Option<Arc<ModSetup>>,
    /// None after a fault, until a fresh instance has started.
    pub instance: Option<Box<dyn Guest>>,
    /// A handler faulted, so a fresh instance starts as soon as the budget has room.
    pub restart_due: bool,
    pub standing: Standing,
    /// By [`Lane`].
    pub shares: [Share; 2],
    /// Whether this step's command has had its one call outside the share.
    pub was_asked: bool,
    pub slow_calls: SlowCalls,
    /// Events of this step that found its backlog full.
    pub missed: u64,
    fuel_total: u64,
    handles: [bool; HANDLERS],
    calls: [u64; HANDLERS],
    faults: u64,
    fuel: Usage,
    memory: Usage,
}

impl Slot {
    pub fn new(setup: Arc<ModSetup>) -> Self {
        Self {
            spare_setup: None,
            instance: None,
            restart_due: false,
            standing: Standing::default(),
            shares: Lane::ALL.map(|_| Share::new(&setup.limits)),
            was_asked: false,
            slow_calls: SlowCalls::default(),
            missed: 0,
            fuel_total: 0,
            handles: std::array::from_fn(|index| setup.program.handles(Handler::ALL[index])),
            calls: [0; HANDLERS],
            faults: 0,
            fuel: Usage { limit: setup.limits.fuel, ..Usage::default() },
            memory: Usage { limit: setup.limits.memory_bytes, ..Usage::default() },
            setup,
        }
    }

    /// A slot with new code that carries on this one's counts.
    pub fn successor(&self, setup: Arc<ModSetup>) -> Self {
        Self {
            calls: self.calls,
            faults: self.faults,
            fuel_total: self.fuel_total,
            ..Self::new(setup)
        }
    }

    #[inline]
    pub fn begin_step(&mut self, has_command: bool) {
        self.shares.iter_mut().for_each(Share::begin_step);
        self.was_asked = false;
        if has_command {
            self.slow_calls.asked = Duration::ZERO;
        }
    }

    #[inline]
    pub fn handles(&self, handler: Handler) -> bool {
        self.handles[handler as usize]
    }

    /// Stops raising these handlers, given as bits.
    pub fn forget(&mut self, handlers: u32) {
        for (at, handles) in self.handles.iter_mut().enumerate() {
            *handles &= handlers & (1 << at) == 0;
        }
    }

    #[inline]
    pub fn hears(&self, handler: Handler) -> bool {
        self.handles(handler) && !self.standing.is_disabled
    }

    pub fn calls(&self) -> u64 {
        self.calls.iter().sum()
    }

    #[inline]
    pub fn record(&mut self, handler: Handler, outcome: &Outcome) {
        let failed = outcome.result.is_err();
        // Making an instance of a mod that has no `start` is no call, unless it fails.
        self.calls[handler as usize] += u64::from(self.handles(handler) || failed);
        self.faults += u64::from(failed);
        if !failed {
            self.standing.succeeded(handler);
        }
        self.fuel_total += outcome.fuel_used;
        if handler != Handler::Start {
            self.fuel.record(outcome.fuel_used);
        }
        self.memory.record(outcome.memory_bytes);
    }

    pub fn info(&self, state: &State) -> ModInfo {
        let limits = &self.setup.limits;
        let data = state.tables.mods.get(&self.setup.name);
        let level = |used, limit| Usage { used, peak: used, limit };
        let called = Handler::ALL.iter().zip(self.calls).filter(|(_, calls)| *calls > 0);
        ModInfo {
            name: self.setup.name.clone(),
            state: if self.standing.is_disabled { ModState::Disabled } else { ModState::Running },
            calls: self.calls(),
            handlers: called.map(|(handler, calls)| (handler.as_str().into(), calls)).collect(),
            faults: self.faults,
            fuel: self.fuel,
            fuel_total: self.fuel_total,
            memory: self.memory,
            storage: level(data.map_or(0, |data| data.bytes), limits.storage_bytes),
            timers: level(data.map_or(0, |data| data.timers.len() as u64), limits.timers.into()),
            waiting: data.map_or(0, |data| {
                Lane::ALL.map(|lane| data.backlog(lane).events.len() as u64).iter().sum()
            }),
        }
    }
}
