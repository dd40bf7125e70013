//! Tools for trying gamemodes: scenarios, checks, bots, recordings, coverage and a fuzzer.
#![warn(missing_docs)]

pub mod bots;
pub mod checks;
pub mod coverage;
mod driving;
pub mod fuzz;
#[doc(hidden)]
pub mod game;
mod host;
pub mod recording;
pub mod scenario;
mod setup;

pub use host::Host;
pub use setup::Setup;
