//! Ending a guest's call from the host's side.

use crate::FaultReason;

/// A host function's way of ending the call with its own explanation.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Stop {
    pub reason: FaultReason,
    pub message: String,
    /// A script's own backtrace, which says more than its interpreter's.
    pub backtrace: String,
}

pub(super) fn stop<T>(reason: FaultReason, message: String) -> wasmtime::Result<T> {
    Err(Stop { reason, message, backtrace: String::new() }.into())
}
