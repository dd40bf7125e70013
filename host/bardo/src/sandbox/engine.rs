//! How wasmtime is set up, and the one door through which machine code enters.

use std::{io, num::NonZeroUsize, panic::AssertUnwindSafe, thread, time::Duration};

use sha2::{Digest, Sha256};
use wasmtime::{Collector, Config, Engine, OperatorCost, WasmFeatures, component::Component};

/// The grain of the wall-clock backstop.
pub(super) const TICK_MS: u32 = 20;

/// How an instance gets its module's data.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Data {
    /// Copying costs fuel, and mapping does not. Only Linux can map, so a recording that was made
    /// that way would replay nowhere else.
    #[default]
    Copied,
    /// Copy-on-write where the system can, which starts a large instance far sooner.
    Mapped,
}

pub(super) fn new(data: Data) -> wasmtime::Result<Engine> {
    // Listed in full, so that an upgrade of wasmtime turns nothing on. Lua's errors need exceptions.
    let features = WasmFeatures::WASM2
        | WasmFeatures::COMPONENT_MODEL
        | WasmFeatures::EXCEPTIONS
        | WasmFeatures::EXTENDED_CONST
        | WasmFeatures::MULTI_MEMORY
        | WasmFeatures::RELAXED_SIMD
        | WasmFeatures::TAIL_CALL;
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(features, true)
        .collector(Collector::DeferredReferenceCounting)
        .consume_fuel(true)
        .operator_cost(operator_cost())
        .memory_init_cow(data == Data::Mapped)
        .epoch_interruption(true)
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .max_wasm_stack(512 << 10)
        .wasm_backtrace_max_frames(NonZeroUsize::new(24));
    Engine::new(&config)
}

/// An instruction costs 1, unless it leaves compiled code for wasmtime's runtime.
fn operator_cost() -> OperatorCost {
    /// Allocates, walks the stack or may ask the system for memory.
    const LONG_DETOUR: u8 = u8::MAX;
    /// Looks something up. `memory.copy` and `memory.fill` more than pay their way by the byte.
    const SHORT_DETOUR: u8 = 40;
    /// May be initialised lazily, or have references to count.
    const TABLE_ELEMENT: u8 = 16;
    let mut cost = OperatorCost::new();
    [cost.Throw, cost.ThrowRef, cost.MemoryGrow, cost.TableGrow] = [LONG_DETOUR; 4];
    [cost.RefFunc, cost.ElemDrop, cost.TryTable] = [SHORT_DETOUR; 3];
    [cost.TableCopy, cost.TableFill, cost.TableInit, cost.MemoryInit] = [SHORT_DETOUR; 4];
    let each = &mut cost.variable;
    each.memory_grow_per_page = LONG_DETOUR;
    [each.table_copy_per_element, each.table_init_per_element] = [TABLE_ELEMENT; 2];
    [each.table_fill_per_element, each.table_grow_per_element] = [TABLE_ELEMENT / 4; 2];
    cost
}

/// The thread ends with the last user of the engine.
pub(super) fn start_clock(engine: &Engine) -> io::Result<()> {
    let engine = engine.weak();
    let tick = move || {
        while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            thread::sleep(Duration::from_millis(TICK_MS.into()));
        }
    };
    thread::Builder::new().name("bardo-clock".into()).spawn(tick).map(drop)
}

/// wasmtime's own output, behind its SHA-256. It never comes from a gamemode.
pub(super) struct Compiled(Vec<u8>);

const DIGEST_BYTES: usize = 32;

impl Compiled {
    pub fn from_wasm(engine: &Engine, wasm: &[u8]) -> Result<Self, String> {
        let code = std::panic::catch_unwind(AssertUnwindSafe(|| engine.precompile_component(wasm)))
            .map_err(|_| "made the compiler fail; please report it, with the file".to_owned())?
            .map_err(|error| format!("is not a valid component: {error:#}; build it again"))?;
        Ok(Self([Sha256::digest(&code).as_slice(), &code].concat()))
    }

    /// For [`Self::bytes`] that come back from the cache or the compiling child. None if they
    /// were cut off or damaged on the way.
    pub fn from_own_bytes(bytes: Vec<u8>) -> Option<Self> {
        let (digest, code) = bytes.split_at_checked(DIGEST_BYTES)?;
        (Sha256::digest(code).as_slice() == digest).then_some(Self(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[allow(unsafe_code)]
    pub fn load(&self, engine: &Engine) -> Result<Component, String> {
        // SAFETY: `deserialize` needs bytes that wasmtime produced, unchanged. These were compiled
        // here, by the host's own child, or read from the host's private cache, and match their
        // digest. wasmtime itself refuses the output of another version or configuration.
        unsafe { Component::deserialize(engine, &self.0[DIGEST_BYTES..]) }.map_err(|error| {
            format!("cannot be loaded: {error:#}; have this same version of Bardo compile it")
        })
    }
}
