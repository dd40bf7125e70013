//! One instance of a component, as the core's [`Guest`].

use std::{mem, sync::Arc};

use bardo_core::{
    config::ModLimits,
    mods::{Guest, Handler, JoinChoice, ModEvent, Outcome, Program},
    state::State,
};
use rand_pcg::{Pcg64Mcg, rand_core::SeedableRng};
use wasmtime::{
    Result, Store,
    component::{__internal::InstanceType, ComponentType, Lower, TypedFunc, types::ComponentFunc},
};

use super::{
    engine::TICK_MS,
    fault,
    fuel::{Extra, weight, weight_of_stacks},
    host::{Host, grant},
    link::Code,
    memory::MemoryCap,
    trace::{Trace, Tracer},
    wit::{
        grave_events::Grave,
        items::Stack,
        player_events::{self, SpawnCause},
        types::{Life, Spawn, Vec3},
    },
};
use crate::{Json, package::Sources};

const MAX_HANDLES: usize = 1024;
/// The most that one host call may copy out of the guest, unless `value_bytes` needs more.
const MAX_HOST_CALL_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct WasmProgram {
    pub code: Arc<Code>,
    pub sources: Arc<Sources>,
    pub tracer: Option<Tracer>,
}

impl Program for WasmProgram {
    fn handles(&self, handler: Handler) -> bool {
        self.code.handlers[handler as usize].is_some()
    }

    fn instance(&self, limits: &ModLimits) -> Box<dyn Guest> {
        let host = Host {
            state: State::spare(),
            memory: MemoryCap::new(limits.memory_bytes),
            extra: Extra::new(limits.fuel),
            sources: self.sources.clone(),
            script_position: String::new(),
            random: Pcg64Mcg::new(0),
            output: Default::default(),
            tracer: self.tracer.clone(),
        };
        let mut store = Store::new(self.code.pre.engine(), host);
        store.limiter(|host| &mut host.memory);
        store.set_max_component_handles(MAX_HANDLES);
        let (code, limits) = (self.code.clone(), limits.clone());
        Box::new(Instance { store, code, limits, functions: Functions::default() })
    }
}

/// The contract's `death`, borrowing its text: this is the hot path.
#[derive(ComponentType, Lower)]
#[component(record)]
struct Death<'a> {
    victim: Life,
    killer: Option<Life>,
    weapon: &'a str,
    #[component(name = "body-part")]
    body_part: &'a str,
    position: Vec3,
    interior: u32,
    #[component(name = "at-ms")]
    at_ms: u64,
}

/// States each handler's signature once, for both checking and calling it.
macro_rules! handlers {
    ($($case:ident $field:ident: $arguments:ty => $results:ty;)*) => {
        #[derive(Default)]
        struct Functions {
            $($field: Option<TypedFunc<$arguments, $results>>,)*
        }

        impl Functions {
            fn instantiate(code: &Code, store: &mut Store<Host>) -> Result<Self> {
                let instance = code.pre.instantiate(&mut *store)?;
                Ok(Self {$(
                    $field: code.handlers[Handler::$case as usize]
                        .map(|index| instance.get_typed_func(&mut *store, index))
                        .transpose()?,
                )*})
            }
        }

        pub(super) fn check_signature(
            handler: Handler,
            function: &ComponentFunc,
            types: &InstanceType,
        ) -> Result<()> {
            match handler {
                $(Handler::$case => function.typecheck::<$arguments, $results>(types),)*
                _ => Ok(()),
            }
        }
    };
}

type Str = &'static str;

handlers! {
    Start start: (Str,) => ();
    Death death: (Death<'static>,) => ();
    Join join: (Life, bool) => (player_events::JoinChoice,);
    Leave leave: (Life,) => ();
    Spawn spawn: (Life, Spawn, SpawnCause) => ();
    Timer timer: (Str, Option<Str>) => ();
    Game game: (Str, Option<Life>, Option<Str>) => ();
    GraveLooted looted: (Grave, Life, Vec<Stack>) => ();
    GraveExpired expired: (Grave,) => ();
}

struct Instance {
    store: Store<Host>,
    code: Arc<Code>,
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
        Outcome { fuel_used, memory_bytes: host.memory.used, result }
    }
}

impl Instance {
    #[inline]
    fn run(&mut self, event: &ModEvent, fuel: u64) -> Result<JoinChoice> {
        let Self { store, functions, .. } = self;
        store.set_fuel(store.data().extra.begin(fuel))?;
        let timeout_ms = store.data().state.call_timeout_ms();
        // The first tick may come at once.
        store.set_epoch_deadline(u64::from(timeout_ms.div_ceil(TICK_MS)) + 1);
        macro_rules! call {
            ($function:ident($($argument:expr),*)) => {
                functions.$function.map(|f| f.call(&mut *store, ($($argument,)*))).transpose()?
            };
        }
        fn text(data: &Option<Json>) -> Option<&str> {
            data.as_ref().map(Json::as_str)
        }
        match event {
            ModEvent::Death(death) => call!(death(Death {
                victim: death.victim.into(),
                killer: death.killer.map(Into::into),
                weapon: &death.weapon,
                body_part: &death.body_part,
                position: death.position.into(),
                interior: death.interior,
                at_ms: death.at,
            })),
            ModEvent::Start { settings, seed } => {
                let value_bytes = store.data().state.config().limits.value_bytes as usize;
                store.set_hostcall_fuel(MAX_HOST_CALL_BYTES.max(value_bytes.saturating_mul(2)));
                store.data_mut().random = Pcg64Mcg::seed_from_u64(*seed);
                grant(&mut *store, Extra::for_file, self.code.file_bytes)?;
                // Start functions are guest code too, so this is inside the call's limits.
                *functions = Functions::instantiate(&self.code, store)?;
                store.data_mut().extra.initial_memory = store.data().memory.used;
                grant(&mut *store, Extra::for_event, weight(Some(settings)))?;
                call!(start(settings.as_str()))
            }
            ModEvent::Join { player, returning } => {
                let choice = call!(join((*player).into(), *returning));
                return Ok(choice.map(|(choice,)| choice.into()).unwrap_or_default());
            }
            ModEvent::Leave { player } => call!(leave((*player).into())),
            ModEvent::Spawn { player, point, cause } => {
                if let Some(data) = text(&point.data) {
                    grant(&mut *store, Extra::for_event, data.len())?;
                }
                call!(spawn((*player).into(), point.into(), (*cause).into()))
            }
            ModEvent::Timer { name, data } => {
                grant(&mut *store, Extra::for_event, text(data).map_or(0, str::len))?;
                call!(timer(name.as_str(), text(data)))
            }
            ModEvent::Game { name, player, data } => {
                grant(&mut *store, Extra::for_event, weight(data.as_ref()))?;
                call!(game(name.as_str(), player.map(Into::into), text(data)))
            }
            ModEvent::GraveLooted { grave, looter, taken } => {
                grant(&mut *store, Extra::for_event, weight_of_stacks(taken.iter()))?;
                call!(looted(
                    grave.into(),
                    (*looter).into(),
                    taken.iter().map(Into::into).collect()
                ))
            }
            ModEvent::GraveExpired { grave } => call!(expired(grave.into())),
            _ => None,
        };
        Ok(JoinChoice::Usual)
    }
}
