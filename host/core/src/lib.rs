//! Bardo's rules: one death per life, one grant per death, every item in exactly one place.
//!
//! This crate has no I/O, clock, wasm or SQL. Games embed the `bardo` crate, which re-exports
//! [`protocol`] and [`config`]; the rest is shared with it alone and may change in any version.
#![warn(missing_docs)]

pub mod config;
#[doc(hidden)]
pub mod decode;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod mods;
pub mod protocol;
mod rules;
mod sanitise;
#[cfg(feature = "schema")]
pub mod schema;
#[doc(hidden)]
pub mod state;
