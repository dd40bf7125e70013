//! Worlds on the network, or on standard input. Each has a thread of its own, so the async threads
//! only move bytes. This API is the `bardo` command's own, and may change in any version.

mod access;
mod ask;
mod board;
mod catalog;
mod client;
mod cluster;
mod console;
mod courier;
mod delivery;
mod draft;
mod driver;
mod export;
mod exposition;
mod fleet;
mod founding;
mod health;
mod held;
mod hosted;
mod in_world;
mod input;
mod keeper;
mod library;
mod lines;
mod listener;
mod listing;
mod locate;
mod log;
mod manage;
mod metrics;
mod node_metrics;
mod node_tls;
mod origins;
mod peers;
mod pem;
mod post;
mod problem;
mod proxy;
mod remote;
mod renewed;
mod repeat;
mod routes;
mod scope;
mod seat;
mod sending;
mod serve;
pub mod session;
mod settings;
mod socket;
mod standing;
mod stats;
pub mod stdio;
mod stopping;
mod tenancy;
mod tls;
mod tokens;
mod tunnel;
mod wire;
mod world_token;
mod worlds;

pub use access::Rights;
pub use cluster::Membership;
pub use draft::Draft;
pub use export::config_to_serve;
pub use fleet::Drafter;
pub use founding::Replacing;
pub use hosted::Hosted;
pub use node_tls::NodeConnector;
pub use problem::Problem;
pub use remote::Remote;
pub use scope::{Reach, Scope};
pub use settings::{Settings, TlsFiles};
pub use stopping::{Unstored, on_signals, told_to_stop};
pub use tokens::read_token;
pub use world_token::{Issuer, WorldToken};
pub use worlds::Server;

/// Readers that the tests fuzz with no server around them.
#[doc(hidden)]
pub mod readers {
    pub use crate::{
        cluster::parse_advertised, peers::Peers, pem::identity, renewed::Content,
        world_token::Revoked,
    };
}
