//! A disk for tests and replays.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{Batch, CommitError, Database, Disk, Stored};
use crate::{Config, Error, mutex};

/// A database in memory that fails on demand, for testing how a game meets `storage-failed` and
/// restarts. It has no thread: it writes only in [`flush`](crate::World::flush),
/// [`execute`](crate::World::execute) and [`close`](crate::World::close), so runs repeat exactly.
/// Dropping its world is a crash; open another on a clone of the disk to recover.
#[derive(Clone)]
pub struct SimulatedDisk(Arc<Mutex<Platter>>);

struct Platter {
    database: Database,
    error: Option<String>,
    /// Whether a write that reports the error is stored all the same.
    lands: bool,
    /// Whether the next write ends without being waited for.
    hurried: bool,
}

impl SimulatedDisk {
    /// An empty disk, or one that holds a [`World::snapshot`](crate::World::snapshot).
    pub fn new(snapshot: Option<&[u8]>) -> Result<Self, Error> {
        let database = Database::in_memory(snapshot)?;
        Ok(Self(Arc::new(Mutex::new(Platter {
            database,
            error: None,
            lands: false,
            hurried: false,
        }))))
    }

    /// From now on, writes store nothing and report `error`.
    pub fn fail(&self, error: &str) {
        let mut platter = self.platter();
        (platter.error, platter.lands) = (Some(error.into()), false);
    }

    /// From now on, writes are stored but report `error`, as when only the sync fails.
    pub fn fail_after_writing(&self, error: &str) {
        let mut platter = self.platter();
        (platter.error, platter.lands) = (Some(error.into()), true);
    }

    /// From now on, writes succeed.
    pub fn heal(&self) {
        self.platter().error = None;
    }

    /// Lets the one write that is under way end at the next [`poll`](crate::World::poll), so that
    /// the writes after it can meet another fate.
    #[cfg(feature = "hooks")]
    #[doc(hidden)]
    pub fn finish_write(&self) {
        self.platter().hurried = true;
    }

    /// What the disk holds now, in the form of a [`World::snapshot`](crate::World::snapshot).
    pub fn snapshot(&self) -> Result<Vec<u8>, Error> {
        self.platter().database.image()
    }

    fn platter(&self) -> MutexGuard<'_, Platter> {
        mutex::lock(&self.0)
    }

    pub(crate) fn open(
        &self,
        id: &str,
        config: Arc<Config>,
    ) -> Result<(Box<dyn Disk>, Stored), Error> {
        let database = &self.platter().database;
        database.adopt_id(id)?;
        Ok((Box::new(Drive { disk: self.clone(), batch: None }), database.load(config, true)?))
    }
}

struct Drive {
    disk: SimulatedDisk,
    batch: Option<Arc<Batch>>,
}

impl Disk for Drive {
    fn works_alone(&self) -> bool {
        false
    }

    fn start(&mut self, batch: Arc<Batch>) {
        self.batch = Some(batch);
    }

    fn outcome(&mut self, wait: bool) -> Option<Result<(), CommitError>> {
        let Platter { database, error, lands, hurried } = &mut *self.disk.platter();
        let batch = self.batch.take_if(|_| std::mem::take(hurried) || wait)?;
        let written = if error.is_none() || *lands { database.write(&batch) } else { Ok(()) };
        let outcome = error.clone().map_or(written.map_err(|error| error.to_string()), Err);
        Some(outcome.map_err(CommitError::Failed))
    }
}
