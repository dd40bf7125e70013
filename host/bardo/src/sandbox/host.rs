//! What a Store holds for its guest, and the fuel that host functions cost.

use std::{panic::Location, sync::Arc};

use bardo_core::{mods::Api, state::State};
use rand_pcg::Pcg64Mcg;
use wasmtime::{AsContextMut, Result, StoreContextMut, Trap};

use super::{
    fuel::Extra,
    memory::MemoryCap,
    trace::{Trace, Tracer},
    wasi::Output,
};
use crate::package::Sources;

pub(super) struct Host {
    /// The world's state during a call, and a spare between calls.
    pub state: Box<State>,
    pub memory: MemoryCap,
    pub extra: Extra,
    pub sources: Arc<Sources>,
    /// Where an interpreter last said that its script was, in this call.
    pub script_position: String,
    /// Feeds WASI's random sources.
    pub random: Pcg64Mcg,
    pub output: Output,
    pub tracer: Option<Tracer>,
}

pub(super) type Cx<'a> = StoreContextMut<'a, Host>;

/// Host work burns no fuel by itself, so each function is charged about what its time would buy.
pub(super) mod cost {
    pub const READ: u64 = 500;
    /// Also bounds the undo log that one call can build.
    pub const WRITE: u64 = 2000;
    /// Raises events or moves items.
    pub const HEAVY: u64 = 10_000;
    pub const BYTE: u64 = 8;
    pub const LIST_ENTRY: u64 = 100;
    /// Parsing one value of JSON, sorting it into place and writing it again.
    pub const JSON_VALUE: u64 = 100;
}

#[inline]
pub(super) fn charge(cx: &mut Cx, fuel: u64) -> Result<()> {
    let left = cx.get_fuel()?.checked_sub(fuel);
    cx.set_fuel(left.unwrap_or(0))?;
    left.map(drop).ok_or_else(|| Trap::OutOfFuel.into())
}

pub(super) fn charge_bytes(cx: &mut Cx, bytes: usize) -> Result<()> {
    charge(cx, cost::BYTE * bytes as u64)
}

/// Charges for putting a mod's `data` in canonical form, which takes time by the value.
#[inline]
pub(super) fn charge_json(cx: &mut Cx, data: Option<&str>) -> Result<()> {
    let Some(data) = data else { return Ok(()) };
    let (mut values, mut in_text, mut escaped) = (0, false, false);
    for byte in data.bytes() {
        in_text ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        values += u64::from(!in_text && matches!(byte, b',' | b':' | b'[' | b'{'));
    }
    charge(cx, cost::JSON_VALUE * values)
}

/// Adds the fuel that the guest is due for this many bytes, by one of [`Extra`]'s rules.
pub(super) fn grant(
    mut store: impl AsContextMut<Data = Host>,
    rule: fn(&mut Extra, usize) -> u64,
    bytes: usize,
) -> Result<()> {
    let mut cx = store.as_context_mut();
    // A guest can overshoot between checks, and a grant must not hide that.
    let left = cx.get_fuel()?;
    if left == 0 {
        return Err(Trap::OutOfFuel.into());
    }
    let more = rule(&mut cx.data_mut().extra, bytes);
    cx.set_fuel(left.saturating_add(more))
}

/// Charges for a call with this much text, then opens the core to it.
#[inline]
#[track_caller]
pub(super) fn enter<'a>(cx: &'a mut Cx, fuel: u64, text: &[Option<&str>]) -> Result<Api<'a>> {
    let bytes: usize = text.iter().flatten().map(|text| text.len()).sum();
    charge(cx, fuel + cost::BYTE * bytes as u64)?;
    if let Some(tracer) = &cx.data().tracer {
        tracer(Trace::HostCall { function: Location::caller().line(), text });
    }
    Ok(cx.data_mut().state.api())
}
