//! Between an [`Archive`] and a file.

use std::{path::Path, sync::Arc};

use rusqlite::{Connection, OpenFlags};

use super::{AuditReport, Database, lock::Lock, look::look, pairing, read};
use crate::{Error, store::Archive};

impl Archive {
    /// Of a database, even while a world is writing it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        look(path.as_ref(), Database::archive)
    }

    /// Gives the world in a database that is not in use to `receive`. If that succeeds, the world's
    /// id has gone with it: the file stays as a backup, and takes a new id if it is opened again.
    pub fn hand_over<T, E: From<Error>>(
        path: impl AsRef<Path>,
        receive: impl FnOnce(Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let path = path.as_ref();
        // First, so that no lock is made beside what is no database.
        look(path, |_| Ok(()))?;
        let mut lock = Lock::take(path)?;
        pairing::prepare(path, &mut lock)?;
        let opened = Connection::open_with_flags(&lock.path, OpenFlags::SQLITE_OPEN_READ_WRITE);
        let database = Database::over(opened, path)?;
        let archive = database.archive()?;
        let run = |sql| database.connection.execute_batch(sql);
        run("BEGIN IMMEDIATE; UPDATE world SET is_backup = 1").map_err(|e| database.explain(&e))?;
        let received = receive(archive)?;
        run("COMMIT").map_err(|why| {
            database.error(format!("is copied, but has the same id still ({why}); serve only one"))
        })?;
        Ok(received)
    }

    /// Makes a database of it. `to` must not exist, and appears only once it is whole.
    pub fn write(&self, to: impl AsRef<Path>) -> Result<(), Error> {
        let to = to.as_ref();
        if to.exists() {
            return Err(Error::database(to, "exists already; a copy needs a new name"));
        }
        self.in_memory()?.draft(to, self.is_backup)?.keep()
    }

    /// Counts every item afresh.
    pub fn audit(&self) -> Result<AuditReport, Error> {
        self.in_memory()?.audit()
    }

    fn in_memory(&self) -> Result<Database, Error> {
        Database::of_whole(&self.batch())
    }
}

impl Database {
    pub(super) fn archive(&self) -> Result<Archive, Error> {
        let copy = self.copy_to_memory()?;
        let stored = read::world(&copy.connection, Arc::default(), false);
        let stored = stored.map_err(|why| self.damaged(why))?;
        let is_backup = copy.connection.query_row("SELECT is_backup FROM world", [], |r| r.get(0));
        let is_backup = is_backup.map_err(|error| self.explain(&error))?;
        Ok(Archive { stored, audit: copy.audit_events()?, is_backup })
    }
}
