//! A whole world as the bytes of a SQLite database.

use super::{Opening, World};
use crate::{
    Error,
    store::{Batch, sqlite},
};

impl World {
    /// The whole world as the bytes of a database, for
    /// [`WorldBuilder::snapshot`](crate::WorldBuilder::snapshot). Waits for the disk first.
    pub fn snapshot(&mut self) -> Result<Vec<u8>, Error> {
        self.flush();
        let ((events, events_floor), state) = (self.outbox.history(), self.engine.state());
        let batch = Batch::new(self.engine.id(), state, state.everything());
        sqlite::to_snapshot(&Batch { events, events_floor, ..batch })
    }
}

impl Opening<'_> {
    /// What it holds, for [`WorldBuilder::snapshot`](crate::WorldBuilder::snapshot).
    pub fn snapshot(&self) -> Result<Vec<u8>, Error> {
        sqlite::to_snapshot(&self.stored.to_batch())
    }
}
