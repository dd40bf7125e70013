//! Explaining why a call failed.

use bardo_core::{config::ModLimits, decode::brief, mods::Fault};
use wasmtime::{Trap, WasmBacktrace};

use super::{host::Host, stop::Stop};
use crate::FaultReason;

const MAX_MESSAGE_CHARS: usize = 2000;
const MAX_BACKTRACE_CHARS: usize = 4000;

#[cold]
pub(super) fn explain(
    error: &wasmtime::Error,
    fuel: u64,
    limits: &ModLimits,
    host: &Host,
) -> Fault {
    let (stop, cause) = (error.downcast_ref::<Stop>(), error.root_cause().to_string());
    let (reason, message) = match (stop, error.downcast_ref::<Trap>()) {
        (_, Some(Trap::Interrupt)) => {
            let limit = limits.timeout_ms;
            (
                FaultReason::Timeout,
                format!("ran for over {limit} ms (`timeout_ms`), with any calls just before it"),
            )
        }
        _ if host.memory.refused => {
            let limit = limits.memory_bytes;
            (
                FaultReason::OutOfMemory,
                format!("needed over {limit} bytes (`memory_bytes`): {cause}"),
            )
        }
        (Some(stop), _) => (stop.reason, cause),
        (_, Some(Trap::OutOfFuel)) => (
            FaultReason::OutOfFuel,
            format!("used all {fuel} fuel (`fuel`); is there an endless loop?"),
        ),
        (_, Some(Trap::StackOverflow)) => {
            (FaultReason::StackOverflow, "overflowed the stack; is there endless recursion?".into())
        }
        (_, None) if is_about_a_limit(&cause) => (FaultReason::OverLimit, cause),
        _ => (FaultReason::Trap, cause),
    };
    let own = stop.map(|stop| stop.backtrace.clone()).filter(|own| !own.is_empty());
    let backtrace = own.or_else(|| match host.sources.files.is_empty() {
        true => error.downcast_ref::<WasmBacktrace>().map(frames),
        // An interpreter's own frames tell a script's author nothing.
        false => (reason != FaultReason::Error).then(|| host.script_position.clone()),
    });
    Fault {
        reason,
        message: brief(&message, MAX_MESSAGE_CHARS),
        backtrace: brief(&backtrace.unwrap_or_default(), MAX_BACKTRACE_CHARS),
    }
}

/// wasmtime's errors for its own caps have no public type. The tests pin these words.
fn is_about_a_limit(cause: &str) -> bool {
    ["too much data", "handle limit", "resource limit"].iter().any(|words| cause.contains(words))
}

/// One demangled function a line, without wasmtime's heading.
fn frames(backtrace: &WasmBacktrace) -> String {
    backtrace.to_string().lines().skip(1).map(str::trim).collect::<Vec<_>>().join("\n")
}
