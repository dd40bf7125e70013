//! Bardo's worlds in PostgreSQL, and the leases of the nodes that share them.
//!
//! A [`Database`] holds the catalog of worlds, their mods and their rows. A [`Node`] is one process
//! that serves some of them: it keeps a lease, and gets a [`Claim`] on each world of its share. A
//! claim gives the [`PostgresStore`] that the world is opened with.
//!
//! Every call that asks the database blocks, for a limited time. It may be made from any thread but
//! that of a single-threaded tokio runtime. No error, log line or `Debug` output has the password.
#![warn(missing_docs)]

mod address;
mod catalog;
mod claim;
mod copies;
mod database;
mod error;
mod hold;
mod keeper;
mod lease;
mod lock;
mod node;
mod parameters;
mod parcel;
mod password;
mod pool;
mod read;
mod rounds;
mod schema;
mod share;
mod store;
mod survey;
mod tls;
mod url;
mod writers;

pub use address::Address;
pub use catalog::{Definition, Deletion, Existing, Put, StoredMod, check_world_name, digest_of};
pub use claim::Claim;
pub use database::Database;
pub use error::Unreachable;
pub use hold::Summons;
pub use lease::Identity;
pub use node::Node;
pub use store::PostgresStore;
pub use survey::{NodeInfo, Survey, WorldInfo};
