//! Worlds on the network, or on standard input. Each has a thread of its own, so the async threads
//! only move bytes. This API is the `bardo` command's own, and may change in any version.

mod access;
mod board;
mod client;
mod console;
mod delivery;
mod driver;
mod health;
mod hosted;
mod in_world;
mod input;
mod lines;
mod listener;
mod lock;
mod log;
mod metrics;
mod post;
mod problem;
mod remote;
mod repeat;
mod routes;
mod seat;
mod serve;
pub mod session;
mod settings;
mod socket;
mod stats;
pub mod stdio;
mod stopping;
mod wire;
mod worlds;

pub use access::read_token;
pub use hosted::Hosted;
pub use problem::Problem;
pub use remote::Remote;
pub use settings::Settings;
pub use stopping::{Unstored, told_to_stop};
pub use worlds::Server;
