//! The host functions that only SDKs and interpreters call. None of them reaches the core.

use bardo_core::mods::Handler;
use wasmtime::Result;

use super::{
    charges::{Visit, charge, charge_bytes, cost::READ, enter},
    host::Cx,
    stop::Stop,
};
use crate::FaultReason;

pub(super) fn fail(_: Cx, (message, backtrace): (String, String)) -> Result<()> {
    Err(Stop { reason: FaultReason::Error, message, backtrace }.into())
}

pub(super) fn api_level(mut cx: Cx, (): ()) -> Result<(u32,)> {
    charge(&mut cx, READ).map(|()| (cx.data().level.into(),))
}

/// A name that this host does not know is of a handler that it would never raise.
pub(super) fn lacks(mut cx: Cx, (name,): (String,)) -> Result<()> {
    charge(&mut cx, READ)?;
    charge_bytes(&mut cx, name.len())?;
    let handler = Handler::ALL.iter().position(|handler| handler.as_str() == name);
    cx.data_mut().lacks |= handler.map_or(0, |at| 1 << at);
    Ok(())
}

pub(super) fn entry(mut cx: Cx, (): ()) -> Result<(String,)> {
    let entry = cx.data().sources.entry.clone();
    enter(&mut cx, READ, |visit| visit.all(&entry))?;
    Ok((entry,))
}

pub(super) fn read(mut cx: Cx, (path,): (String,)) -> Result<(Option<Vec<u8>>,)> {
    let file = cx.data().sources.files.get(&path).cloned();
    let fuel = READ + file.as_ref().map_or(0, Vec::len) as u64;
    enter(&mut cx, fuel, |visit| visit.all(&path))?;
    Ok((file,))
}

pub(super) fn note_position(mut cx: Cx, (backtrace,): (String,)) -> Result<()> {
    charge(&mut cx, READ)?;
    charge_bytes(&mut cx, backtrace.len())?;
    cx.data_mut().script_position = backtrace;
    Ok(())
}
