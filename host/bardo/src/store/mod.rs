//! The world in SQLite. Nothing outside this folder names a rusqlite type.

mod beside;
mod copies;
mod held;
mod inspect;
mod lock;
mod look;
mod open;
mod pairing;
mod read;
mod schema;
mod simulated;
mod watch;
mod write;
mod writer;

use std::sync::Arc;

use bardo_core::state::{Changes, State};
pub use copies::{backup, restore};
pub use inspect::{AuditReport, audit};
pub(crate) use open::Database;
pub use simulated::SimulatedDisk;
pub(crate) use writer::{Waker, Writer};

use crate::{Config, Error, Event, Text};

/// Whole steps, to be stored in one transaction.
pub(crate) struct Batch {
    pub changes: Changes,
    pub events: Vec<Event>,
    /// Events up to this `seq` may go.
    pub events_floor: u64,
    pub audit_rows: u32,
    /// Set on the probe after a failure: the last `seq` that is known to be stored. The failed
    /// commit may have reached the disk all the same, so anything later is removed.
    pub repairs_after: Option<u64>,
}

/// All that a database holds of a world.
pub(crate) struct Stored {
    pub id: Text,
    pub state: Box<State>,
    pub events: Vec<Event>,
    pub events_floor: u64,
    /// The mode that it was last stored in.
    pub inventories: crate::config::Inventories,
}

/// Where batches go. At most one is under way.
pub(crate) trait Disk: Send {
    /// Whether a write that is started now would go on without the caller.
    fn works_alone(&self) -> bool;
    fn start(&mut self, batch: Arc<Batch>);
    /// The outcome of the batch, once there is one. A write that failed has been retried.
    fn outcome(&mut self, wait: bool) -> Option<Result<(), String>>;
    /// Why the next write will fail, if that is known already.
    fn harm(&self) -> Option<String> {
        None
    }
}

/// A whole world as the image of a database.
pub(crate) fn to_snapshot(id: &str, batch: &Batch) -> Result<Vec<u8>, Error> {
    let mut database = Database::in_memory(None)?;
    database.adopt_id(id)?;
    database.write(batch).map_err(|error| database.error(error))?;
    database.image()
}

pub(crate) fn from_snapshot(image: &[u8], config: Arc<Config>) -> Result<Stored, Error> {
    Database::in_memory(Some(image))?.load(config, false)
}
