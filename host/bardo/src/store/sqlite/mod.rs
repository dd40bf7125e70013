//! The world in SQLite. Nothing outside this folder names a rusqlite type.

mod access;
mod archives;
mod beside;
mod copies;
mod header;
mod held;
mod inspect;
mod lock;
mod look;
mod open;
mod pairing;
mod read;
mod rescue;
mod schema;
mod simulated;
mod stamp;
mod watch;
mod write;

use std::{path::PathBuf, sync::Arc};

pub use copies::{backup, restore};
pub use inspect::{AuditReport, audit};
use open::Database;
pub use simulated::SimulatedDisk;
use watch::Harm;

use super::{Batch, CommitError, Disk, LoadError, Loader, Store, Stored};
use crate::{Config, Error};

/// A world in a SQLite file, which is created if it does not exist. A second handle is refused.
/// This is what [`WorldBuilder::database`](crate::WorldBuilder::database) uses.
///
/// It keeps rows in tables that people can query, so it reads them for what they are. It also bends
/// one rule: a commit that it calls failed may be in the file, until the next one overwrites it.
/// That is safe because no other world reads the file.
pub struct SqliteStore {
    path: PathBuf,
    database: Option<Database>,
}

impl SqliteStore {
    /// The file is not touched until a world opens.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), database: None }
    }

    fn sound_database(&mut self) -> Result<&mut Database, CommitError> {
        let unloaded = || CommitError::Failed("the world has not been loaded".into());
        let database = self.database.as_mut().ok_or_else(unloaded)?;
        match database.check_files() {
            Ok(()) => Ok(database),
            Err(harm @ Harm::Usurped) => Err(CommitError::Fenced(harm.to_string())),
            Err(harm) => Err(CommitError::Failed(harm.to_string())),
        }
    }
}

impl Store for SqliteStore {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        let (database, stored) = Database::open(&self.path, &loader.new_id, loader.config.clone())?;
        (self.database, loader.ready) = (Some(database), Some(stored));
        Ok(())
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
        // Before, to spare a file that is no longer this world's; after, to acknowledge nothing lost.
        let written = self.sound_database()?.write(batch);
        written.map_err(|error| CommitError::Failed(error.to_string()))?;
        self.check()
    }

    fn check(&mut self) -> Result<(), CommitError> {
        self.sound_database().map(drop)
    }
}

impl Drop for SqliteStore {
    /// Closing writes to the file, unless it is known to be no longer this world's.
    fn drop(&mut self) {
        let _ = self.check();
    }
}

/// A whole world as the image of a database.
pub(crate) fn to_snapshot(batch: &Batch) -> Result<Vec<u8>, Error> {
    Database::of_whole(batch)?.image()
}

pub(crate) fn from_snapshot(image: &[u8], config: Arc<Config>) -> Result<Stored, Error> {
    Database::in_memory(Some(image))?.load(config, false)
}
