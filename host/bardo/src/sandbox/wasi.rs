//! As much of WASI 0.2 as lets a stock toolchain's output run, and no access to anything.
//!
//! Clocks tell world time, randomness is seeded, output becomes log lines and nothing ever waits.
//! wasmtime-wasi would do more, and would tie the host to tokio.

use rand_pcg::rand_core::Rng;
use wasmtime::{
    AsContextMut, Engine, Result,
    component::{
        ComponentType, LinkerInstance, Lower, Resource, ResourceType, Type, Val,
        types::{ComponentInstance, ComponentItem},
    },
};

use super::{
    charges::{charge, charge_bytes, cost},
    host::{Cx, Host},
    output::MAX_LINE_BYTES,
    stop::stop,
};
use crate::FaultReason;

const MAX_RANDOM_BYTES: u64 = 64 << 10;

/// Stands for every WASI resource. None has state, so only the two output streams are told apart.
struct Handle;
const STDOUT: u32 = 0;
const STDERR: u32 = 1;
const INERT: u32 = 2;

#[derive(ComponentType, Lower)]
#[component(variant)]
enum StreamError {
    #[component(name = "last-operation-failed")]
    #[allow(dead_code, reason = "the type must match WASI's")]
    Failed(Resource<Handle>),
    #[component(name = "closed")]
    Closed,
}

#[derive(ComponentType, Lower)]
#[component(record)]
struct Datetime {
    seconds: u64,
    nanoseconds: u32,
}

/// Defines all that one component imports from `interface`, such as `io/streams`. Going by its own
/// list serves every 0.2 version alike.
pub(super) fn define(
    interface: &str,
    imported: &ComponentInstance,
    engine: &Engine,
    instance: &mut LinkerInstance<Host>,
) -> Result<()> {
    for (name, item) in imported.exports(engine) {
        match item.ty {
            ComponentItem::Resource(_) => {
                let dropped = |mut cx: Cx, _| charge(&mut cx, cost::READ);
                instance.resource(name, ResourceType::host::<Handle>(), dropped)?;
            }
            ComponentItem::ComponentFunc(_) => define_function(interface, name, instance)?,
            _ => {}
        }
    }
    Ok(())
}

fn paid<T>(cx: &mut Cx, result: T) -> Result<(T,)> {
    charge(cx, cost::READ).map(|()| (result,))
}

fn define_function(interface: &str, name: &str, instance: &mut LinkerInstance<Host>) -> Result<()> {
    type This = (Resource<Handle>,);
    const DONE: Result<(), StreamError> = Ok(());
    let method = name.trim_start_matches("[method]");
    match (interface, method) {
        ("cli/stdout", "get-stdout") | ("cli/stderr", "get-stderr") => {
            let stream = if interface == "cli/stdout" { STDOUT } else { STDERR };
            instance.func_wrap(name, move |mut cx: Cx, (): ()| {
                paid(&mut cx, Resource::<Handle>::new_own(stream))
            })
        }
        ("io/streams", "output-stream.check-write") => instance
            .func_wrap(name, |mut cx: Cx, _: This| {
                paid(&mut cx, Ok::<u64, StreamError>(MAX_LINE_BYTES as u64))
            }),
        ("io/streams", "output-stream.write" | "output-stream.blocking-write-and-flush") => {
            instance.func_wrap(name, |mut cx: Cx, (stream, bytes): (Resource<Handle>, Vec<u8>)| {
                charge_bytes(&mut cx, bytes.len())?;
                let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
                charge(&mut cx, cost::LIST_ENTRY * lines as u64)?;
                if stream.rep() == INERT {
                    return paid(&mut cx, Err(StreamError::Closed));
                }
                if let Host { output, state, revising_at: None, .. } = cx.data_mut() {
                    output.write(state, stream.rep() as usize, &bytes);
                }
                paid(&mut cx, DONE)
            })
        }
        ("io/streams", "output-stream.flush" | "output-stream.blocking-flush") => {
            instance.func_wrap(name, |mut cx: Cx, _: This| paid(&mut cx, DONE))
        }
        // Everything is ready at once, so that a sleep cannot outwait the fuel.
        ("io/poll", "pollable.ready") => {
            instance.func_wrap(name, |mut cx: Cx, _: This| paid(&mut cx, true))
        }
        ("io/poll", "pollable.block") => {
            instance.func_wrap(name, |mut cx: Cx, _: This| charge(&mut cx, cost::READ))
        }
        ("io/poll", "poll") => {
            instance.func_wrap(name, |mut cx: Cx, (all,): (Vec<Resource<Handle>>,)| {
                charge(&mut cx, cost::LIST_ENTRY * all.len() as u64)?;
                paid(&mut cx, (0..all.len() as u32).collect::<Vec<_>>())
            })
        }
        ("clocks/monotonic-clock" | "clocks/wall-clock", "now" | "resolution") => {
            let is_now = method == "now";
            let read_ms = move |cx: &Cx| {
                let Host { revising_at, state, .. } = cx.data();
                if is_now { revising_at.unwrap_or(state.now()) } else { 1 }
            };
            if interface == "clocks/wall-clock" {
                return instance.func_wrap(name, move |mut cx: Cx, (): ()| {
                    let ms = read_ms(&cx);
                    paid(
                        &mut cx,
                        Datetime {
                            seconds: ms / 1000,
                            nanoseconds: (ms % 1000) as u32 * 1_000_000,
                        },
                    )
                });
            }
            instance.func_wrap(name, move |mut cx: Cx, (): ()| {
                let nanoseconds = read_ms(&cx).saturating_mul(1_000_000);
                paid(&mut cx, nanoseconds)
            })
        }
        ("random/random", "get-random-bytes")
        | ("random/insecure", "get-insecure-random-bytes") => {
            instance.func_wrap(name, random_bytes)
        }
        ("random/random", "get-random-u64") | ("random/insecure", "get-insecure-random-u64") => {
            instance.func_wrap(name, |mut cx: Cx, (): ()| {
                let bits = cx.data_mut().random.next_u64();
                paid(&mut cx, bits)
            })
        }
        ("random/insecure-seed", "insecure-seed") => {
            instance.func_wrap(name, |mut cx: Cx, (): ()| {
                let random = &mut cx.data_mut().random;
                let seed = (random.next_u64(), random.next_u64());
                paid(&mut cx, seed)
            })
        }
        _ => define_refusal(format!("wasi:{interface} `{method}`"), name, instance),
    }
}

fn random_bytes(mut cx: Cx, (length,): (u64,)) -> Result<(Vec<u8>,)> {
    if length > MAX_RANDOM_BYTES {
        let message = format!("asked for {length} random bytes; the limit is {MAX_RANDOM_BYTES}");
        return stop(FaultReason::OverLimit, message);
    }
    charge_bytes(&mut cx, length as usize)?;
    let mut bytes = vec![0; length as usize];
    cx.data_mut().random.fill_bytes(&mut bytes);
    paid(&mut cx, bytes)
}

/// Answers by the function's type: nothing there, access denied, or else a fault.
fn define_refusal(label: String, name: &str, instance: &mut LinkerInstance<Host>) -> Result<()> {
    instance.func_new(name, move |mut cx, function, arguments, results| {
        charge(&mut cx, cost::HEAVY + arguments.iter().map(cost_of_lifting).sum::<u64>())?;
        // A build has the author's folder, so it would get another answer.
        if cx.data().revising_at.is_some() && label.starts_with("wasi:filesystem/") {
            return stop(FaultReason::Error, "its top level looks at files".into());
        }
        for argument in arguments {
            if let Val::Resource(handle) = argument {
                handle.resource_drop(&mut cx)?;
            }
        }
        let answer = match function.results().next() {
            Some(Type::Option(_)) => Some(Val::Option(None)),
            Some(Type::List(_)) => Some(Val::List(Vec::new())),
            Some(Type::Own(_)) => {
                let handle = Resource::<Handle>::new_own(INERT);
                Some(Val::Resource(handle.try_into_resource_any(cx.as_context_mut())?))
            }
            Some(Type::Result(result)) => {
                result.err().and_then(denial).map(|error| Val::Result(Err(Some(error.into()))))
            }
            _ => None,
        };
        match (answer, results.first_mut()) {
            (Some(answer), Some(result)) => *result = answer,
            _ => {
                return stop(
                    FaultReason::Trap,
                    format!("called {label}, which a gamemode cannot use"),
                );
            }
        }
        Ok(())
    })
}

/// wasmtime has built a tree of each argument, with a node for every byte of a list.
fn cost_of_lifting(value: &Val) -> u64 {
    let within = match value {
        Val::String(text) => cost::BYTE * text.len() as u64,
        Val::List(values) | Val::Tuple(values) => values.iter().map(cost_of_lifting).sum(),
        Val::Record(fields) => fields.iter().map(|(_, value)| cost_of_lifting(value)).sum(),
        Val::Variant(_, value) | Val::Option(value) | Val::Result(Ok(value) | Err(value)) => {
            value.as_deref().map_or(0, cost_of_lifting)
        }
        _ => 0,
    };
    cost::LIST_ENTRY + within
}

fn denial(error: Type) -> Option<Val> {
    let means_no =
        |case: &&str| ["access", "access-denied", "HTTP-request-denied", "closed"].contains(case);
    match error {
        Type::Enum(cases) => Some(Val::Enum(cases.names().find(means_no)?.into())),
        Type::Variant(cases) => {
            Some(Val::Variant(cases.cases().map(|case| case.name).find(means_no)?.into(), None))
        }
        _ => None,
    }
}
