//! What a Store holds for its guest.

use std::sync::Arc;

use bardo_core::state::State;
use rand_pcg::Pcg64Mcg;
use wasmtime::{Result, StoreContextMut};

use super::{fuel::Extra, memory::MemoryCap, output::Output, stop::stop, trace::Tracer};
use crate::{FaultReason, package::Sources};

pub(super) struct Host {
    /// The world's state during a call, and a spare between calls.
    pub state: Box<State>,
    pub memory: MemoryCap,
    pub extra: Extra,
    /// The level of the API that the gamemode has asked for.
    pub level: u16,
    /// The handlers that the guest has called empty in this call, as bits.
    pub lacks: u32,
    pub sources: Arc<Sources>,
    /// Where an interpreter last said that its script was, in this call.
    pub script_position: String,
    /// Feeds WASI's random sources.
    pub random: Pcg64Mcg,
    /// While a revision stands for the build: the time to tell, in milliseconds.
    pub revising_at: Option<u64>,
    pub output: Output,
    pub tracer: Option<Tracer>,
}

pub(super) type Cx<'a> = StoreContextMut<'a, Host>;

/// A manifest that a host has read must not understate what its gamemode calls.
#[inline]
pub(super) fn require_level(cx: &Cx, level: u16, function: &str) -> Result<()> {
    if cx.data().level >= level {
        return Ok(());
    }
    let message =
        format!("`{function}` came with API 1.{level}; add `api = \"1.{level}\"` to the manifest");
    stop(FaultReason::Error, message)
}
