//! What a guest can be seen to do from outside, in any language.

#![cfg_attr(not(feature = "hooks"), allow(dead_code))]

use std::sync::Arc;

/// One thing that a [traced](crate::Gamemode::traced) gamemode did.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Trace<'a> {
    /// It called the host.
    #[non_exhaustive]
    HostCall {
        /// Tells host functions apart, within one version of Bardo.
        function: u32,
        /// The text that it passed: names, keys, values, messages.
        text: &'a [Option<&'a str>],
    },
    /// A handler returned or faulted.
    #[non_exhaustive]
    Ended {
        /// The handler's name in the WIT.
        handler: &'static str,
        /// The fuel that it used.
        fuel: u64,
    },
}

pub(crate) type Tracer = Arc<dyn Fn(Trace) + Send + Sync>;
