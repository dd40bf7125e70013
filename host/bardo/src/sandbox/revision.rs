//! Newer sources for a draft: the build of a script that `bardo dev` makes for itself.

use std::mem;

use rand_pcg::Pcg64Mcg;
use wasmtime::{Result, Store, component::Instance, error::Context};

use super::{engine::TICK_MS, host::Host};

/// What a draft exports, beside the contract's handlers.
pub(super) const INTERFACE: &str = "revising";
/// A few seconds' worth. A top level that needs more is left to the build, which has no limit.
const FUEL: u64 = 10_000_000_000;
const TIMEOUT_MS: u32 = 60_000;

pub(crate) struct Revision {
    /// Each source file, by its `/`-separated path.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the clock tells their top level, in place of the time of the build.
    pub unix_ms: u64,
}

pub(super) fn lift_limits(store: &mut Store<Host>) -> Result<()> {
    store.set_epoch_deadline((TIMEOUT_MS / TICK_MS).into());
    store.set_fuel(FUEL)
}

impl Revision {
    /// This stands for a part of the build, so the mod pays no fuel for it. The inner error is the
    /// author's. The caller must set its own deadline again.
    pub(super) fn apply(
        &self,
        instance: &Instance,
        store: &mut Store<Host>,
    ) -> Result<Result<(), String>> {
        let interface = instance.get_export_index(&mut *store, None, INTERFACE);
        let [revise, explain] = ["revise", "explain"].map(|name| {
            instance
                .get_export_index(&mut *store, interface.as_ref(), name)
                .context("it is no draft")
        });
        let revise = instance.get_typed_func::<_, (bool,)>(&mut *store, revise?)?;
        let explain = instance.get_typed_func::<(), (String,)>(&mut *store, explain?)?;
        let own_fuel = store.get_fuel()?;
        lift_limits(store)?;
        // As after a build, every instance has the same picks, and the world's seed is untouched.
        let own_random =
            mem::replace(&mut store.data_mut().random, Pcg64Mcg::new(self.unix_ms.into()));
        store.data_mut().revising_at = Some(self.unix_ms);
        let outcome = revise.call(&mut *store, (self.files.as_slice(),));
        let host = store.data_mut();
        (host.revising_at, host.random) = (None, own_random);
        if !outcome?.0 {
            return Ok(Err(explain.call(store, ())?.0));
        }
        store.set_fuel(own_fuel).map(Ok)
    }
}
