//! Bardo's worlds in PostgreSQL, and the leases of the nodes that share them.
//!
//! A game connects a [`Database`], and opens each world with the [`PostgresStore`] that
//! [`Database::store`] gives. The catalog of worlds, the nodes and their claims are hidden: they are
//! the `bardo` command's own, and may change in any version.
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
#[doc(hidden)]
pub use catalog::{Definition, Deletion, Existing, Put, StoredMod, check_world_name, digest_of};
#[doc(hidden)]
pub use claim::Claim;
pub use database::Database;
pub use error::Unreachable;
#[doc(hidden)]
pub use hold::Summons;
#[doc(hidden)]
pub use lease::Identity;
#[doc(hidden)]
pub use node::Node;
pub use store::PostgresStore;
#[doc(hidden)]
pub use survey::{NodeInfo, Survey, WorldInfo};
