//! One instance of a component, as the core's [`Guest`].

use std::{mem, sync::Arc};

use bardo_core::{
    config::ModLimits,
    mods::{Guest, Handler, JoinChoice, ModEvent, Outcome, Program},
    state::State,
};
use rand_pcg::{Pcg64Mcg, rand_core::SeedableRng};
use wasmtime::{Result, Store};

use super::{
    charges::grant,
    convert::ToWire,
    engine::TICK_MS,
    exports::above_level,
    fault,
    fuel::{Extra, weight},
    function::Death,
    generated::handlers::{Functions, home_of},
    host::Host,
    link::Linked,
    memory::MemoryCap,
    revision::{self, Revision},
    trace::{Trace, Tracer},
};
use crate::package::Sources;

const MAX_HANDLES: usize = 1024;
/// The most that one host call may copy out of the guest, unless `value_bytes` needs more.
const MAX_HOST_CALL_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct WasmProgram {
    pub code: Arc<Linked>,
    pub sources: Arc<Sources>,
    /// The level of the API that it has asked for.
    pub level: u16,
    pub tracer: Option<Tracer>,
    pub revision: Option<Arc<Revision>>,
}

impl WasmProgram {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.code.warnings.iter().cloned().chain(above_level(&self.sources, self.level))
    }

    /// Applies a revision to an instance in no world. See [`Revision::apply`].
    pub fn try_revision(&self, revision: &Revision) -> Result<Result<(), String>> {
        let mut store = self.store(&ModLimits::default());
        revision::lift_limits(&mut store)?;
        let instance = self.code.pre.instantiate(&mut store)?;
        revision.apply(&instance, &mut store)
    }

    fn store(&self, limits: &ModLimits) -> Store<Host> {
        let host = Host {
            state: State::spare(),
            memory: MemoryCap::new(limits.memory_bytes),
            extra: Extra::new(limits.fuel),
            level: self.level,
            lacks: 0,
            sources: self.sources.clone(),
            script_position: String::new(),
            random: Pcg64Mcg::new(0),
            revising_at: None,
            output: Default::default(),
            tracer: self.tracer.clone(),
        };
        let mut store = Store::new(self.code.pre.engine(), host);
        store.limiter(|host| &mut host.memory);
        store.set_max_component_handles(MAX_HANDLES);
        store
    }
}

impl Program for WasmProgram {
    fn handles(&self, handler: Handler) -> bool {
        self.code.handlers[handler as usize].is_some()
            && home_of(handler).is_some_and(|(_, level)| level <= self.level)
    }

    fn instance(&self, limits: &ModLimits) -> Box<dyn Guest> {
        let (store, code, limits) = (self.store(limits), self.code.clone(), limits.clone());
        let revision = self.revision.clone();
        Box::new(Instance { store, code, revision, limits, functions: Functions::default() })
    }
}

struct Instance {
    store: Store<Host>,
    code: Arc<Linked>,
    revision: Option<Arc<Revision>>,
    limits: ModLimits,
    functions: Functions,
}

/// The world's state is in the Store for as long as this lives, even if the call unwinds.
struct Lent<'a> {
    instance: &'a mut Instance,
    owner: &'a mut Box<State>,
}

impl<'a> Lent<'a> {
    #[inline]
    fn new(instance: &'a mut Instance, owner: &'a mut Box<State>) -> Self {
        mem::swap(&mut instance.store.data_mut().state, owner);
        Self { instance, owner }
    }
}

impl Drop for Lent<'_> {
    #[inline]
    fn drop(&mut self) {
        mem::swap(&mut self.instance.store.data_mut().state, self.owner);
    }
}

impl Guest for Instance {
    fn call(&mut self, state: &mut Box<State>, event: &ModEvent, fuel: u64) -> Outcome {
        let result = Lent::new(self, state).instance.run(event, fuel);
        let left = self.store.get_fuel().unwrap_or(0);
        let host = self.store.data_mut();
        let fuel_used = host.extra.end(fuel, left, host.memory.used);
        if let Some(tracer) = &host.tracer {
            tracer(Trace::Ended { handler: event.handler().as_str(), fuel: fuel_used });
        }
        host.output.flush(state);
        let result =
            result.map_err(|error| fault::explain(&error, fuel, &self.limits, host).into());
        host.memory.refused = false;
        host.script_position.clear();
        let lacks = mem::take(&mut host.lacks);
        Outcome { fuel_used, memory_bytes: host.memory.used, lacks, result }
    }
}

impl Instance {
    #[inline]
    fn run(&mut self, event: &ModEvent, fuel: u64) -> Result<JoinChoice> {
        let Self { store, functions, .. } = self;
        store.set_fuel(store.data().extra.begin(fuel))?;
        let timeout_ms = store.data().state.call_timeout_ms();
        // The first tick may come at once.
        let ticks = u64::from(timeout_ms.div_ceil(TICK_MS)) + 1;
        store.set_epoch_deadline(ticks);
        match event {
            ModEvent::Death(death) => {
                let death = Death {
                    victim: death.victim.to_wire(),
                    killer: death.killer.to_wire(),
                    weapon: &death.weapon,
                    body_part: &death.body_part,
                    position: death.position.to_wire(),
                    interior: death.interior,
                    at_ms: death.at,
                };
                functions.player_death.map(|it| it.call(store, (death,))).transpose()?;
            }
            ModEvent::Start { settings, seed } => {
                let value_bytes = store.data().state.config().limits.value_bytes as usize;
                store.set_hostcall_fuel(MAX_HOST_CALL_BYTES.max(value_bytes.saturating_mul(2)));
                store.data_mut().random = Pcg64Mcg::seed_from_u64(*seed);
                grant(&mut *store, Extra::for_file, self.code.file_bytes)?;
                // Start functions are guest code too, so this is inside the call's limits.
                let instance = self.code.pre.instantiate(&mut *store)?;
                if let Some(revision) = &self.revision {
                    revision.apply(&instance, store)?.map_err(wasmtime::Error::msg)?;
                    store.set_epoch_deadline(ticks);
                }
                *functions = Functions::of(&instance, &self.code.handlers, store)?;
                store.data_mut().extra.initial_memory = store.data().memory.used;
                grant(&mut *store, Extra::for_event, weight(settings.as_str()))?;
                functions.start.map(|it| it.call(store, (settings.as_str(),))).transpose()?;
            }
            _ => return functions.raise(store, event),
        }
        Ok(JoinChoice::Usual)
    }
}
