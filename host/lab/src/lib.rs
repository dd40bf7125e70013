//! Tools for trying gamemodes: scenarios, bots, recordings and a fuzzer.
#![warn(missing_docs)]

pub mod bots;
pub mod fuzz;
pub mod game;
mod host;
pub mod recording;
pub mod scenario;

pub use host::{Host, Setup};
