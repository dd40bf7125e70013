//! Opening a database, or refusing it untouched.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, config::DbConfig};

use super::{
    Batch, Stored,
    header::NOT_OURS,
    lock::Lock,
    pairing, read,
    schema::{self, APPLICATION_ID, MIGRATIONS},
    watch::Watch,
};
use crate::{Config, Error};

pub(crate) struct Database {
    pub(super) connection: Connection,
    path: PathBuf,
    /// For a world's own file. It has the lock, so it comes after the connection, and outlives it.
    pub(super) watch: Option<Watch>,
}

impl Database {
    /// Opens or creates the file and reads the world in it. A new or restored world takes `id`.
    pub fn open(path: &Path, id: &str, config: Arc<Config>) -> Result<(Self, Stored), Error> {
        let mut lock = Lock::take(path)?;
        pairing::prepare(path, &mut lock)?;
        // SQLite reads `:memory:` and `file:…` as instructions, but never an absolute path.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut database = Self::over(Connection::open_with_flags(&lock.path, flags), path)?;
        let run = |sql| database.connection.execute_batch(sql).map_err(|e| database.explain(&e));
        let checkpoint_on_close = |on: bool| {
            let option = DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
            database.connection.set_db_config(option, !on).map_err(|e| database.explain(&e))
        };
        // Until the world has been read whole, nothing reaches the file: a refusal rolls back.
        checkpoint_on_close(false)?;
        // A grave is over a kilobyte, and each page written costs two system calls.
        run("PRAGMA page_size = 8192; PRAGMA cache_size = -8000")?;
        run("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; BEGIN IMMEDIATE")?;
        database.bring_up_to_date()?;
        database.adopt_id(id)?;
        let stored = database.load(config, true)?;
        run("COMMIT; PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864")?;
        // The first read makes the log.
        database.check_ours()?;
        checkpoint_on_close(true)?;
        let watch = Watch::start(lock, &stored.id);
        database.watch = Some(watch.map_err(|e| database.error(format!("cannot be used: {e}")))?);
        Ok((database, stored))
    }

    /// `path` is for errors.
    pub(super) fn over(opened: rusqlite::Result<Connection>, path: &Path) -> Result<Self, Error> {
        let cannot = |error| Error::database(path, format!("cannot be opened: {error}"));
        let connection = opened.map_err(cannot)?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.busy_timeout(Duration::from_secs(1)).map_err(cannot)?;
        // A view in a table's place could make reading it go on for ever.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false).map_err(cannot)?;
        Ok(Self { connection, path: path.into(), watch: None })
    }

    /// Nothing that is done to a copy needs its triggers, which a stranger may have written.
    fn scratch(path: &Path) -> Result<Self, Error> {
        let database = Self::over(Connection::open_in_memory(), path)?;
        let off =
            database.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false);
        off.map_err(|error| database.explain(&error))?;
        Ok(database)
    }

    pub(super) fn in_memory(image: Option<&[u8]>) -> Result<Self, Error> {
        let mut database = Self::scratch(Path::new("the snapshot"))?;
        if let Some(image) = image {
            let read =
                database.connection.deserialize_read_exact(MAIN_DB, image, image.len(), false);
            read.map_err(|error| database.explain(&error))?;
            database.check_ours()?;
        }
        database.bring_up_to_date()?;
        Ok(database)
    }

    /// In memory, from a batch that holds a whole world.
    pub(super) fn of_whole(batch: &Batch) -> Result<Self, Error> {
        let mut database = Self::in_memory(None)?;
        database.adopt_id(&batch.world)?;
        database.write(batch).map_err(|error| database.error(error))?;
        Ok(database)
    }

    /// A private copy as of one instant, in today's format.
    pub(super) fn copy_to_memory(&self) -> Result<Self, Error> {
        let mut copy = Self::scratch(&self.path)?;
        self.copy_into(&mut copy.connection, |error| self.explain(error))?;
        copy.bring_up_to_date()?;
        Ok(copy)
    }

    /// One step is one read transaction, so a live writer is neither blocked nor half seen.
    pub(super) fn copy_into(
        &self,
        target: &mut Connection,
        explain: impl Fn(&rusqlite::Error) -> Error,
    ) -> Result<(), Error> {
        use rusqlite::backup::{Backup, StepResult};
        match Backup::new(&self.connection, target).and_then(|backup| backup.step(-1)) {
            Ok(StepResult::Done) => Ok(()),
            Ok(_) => Err(self.error("is locked by another program; try again")),
            Err(error) => Err(explain(&error)),
        }
    }

    pub(super) fn image(&mut self) -> Result<Vec<u8>, Error> {
        let image = self.connection.serialize(MAIN_DB).map(|image| image.to_vec());
        image.map_err(|error| self.explain(&error))
    }

    fn check_ours(&self) -> Result<(), Error> {
        match self.connection.pragma_query_value(None, "application_id", |row| row.get::<_, i64>(0))
        {
            Ok(id) if id == i64::from(APPLICATION_ID) => Ok(()),
            Ok(_) => Err(self.error(NOT_OURS)),
            Err(error) => Err(self.explain(&error)),
        }
    }

    fn bring_up_to_date(&self) -> Result<(), Error> {
        let (found, ours) = (schema::version(&self.connection), MIGRATIONS.len());
        let found = found.map_err(|error| self.explain(&error))?;
        if found > ours {
            let mend =
                format!("is from a newer Bardo (format {found}; this one reads {ours}); upgrade");
            return Err(self.error(mend));
        }
        self.check_pages()?;
        schema::migrate(&self.connection, MIGRATIONS).map_err(|error| self.explain(&error))
    }

    pub(super) fn check_pages(&self) -> Result<(), Error> {
        match self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))
        {
            Ok(verdict) if verdict == "ok" => Ok(()),
            Ok(verdict) => Err(self.damaged(verdict.replace('\n', " "))),
            Err(error) => Err(self.explain(&error)),
        }
    }

    pub(super) fn adopt_id(&self, id: &str) -> Result<(), Error> {
        let is_new = "NOT EXISTS (SELECT 1 FROM world UNION ALL SELECT 1 FROM events)";
        let new = format!("INSERT INTO world (id) SELECT ?1 WHERE {is_new}");
        let restored = "UPDATE world SET id = ?1, is_backup = 0 WHERE is_backup";
        let run = |sql| self.connection.execute(sql, [id]).map_err(|error| self.explain(&error));
        run(&new).and_then(|_| run(restored)).map(drop)
    }

    /// Reads the world, and refuses one whose items do not add up.
    pub(super) fn load(&self, config: Arc<Config>, durable: bool) -> Result<Stored, Error> {
        let stored =
            read::world(&self.connection, config, durable).map_err(|why| self.damaged(why))?;
        if !stored.state.ledger().0 {
            return Err(self.damaged("its ledger does not balance, as `bardo audit` shows"));
        }
        stored.state.check_mode(stored.inventories).map_err(|why| self.error(why))?;
        Ok(stored)
    }

    pub(super) fn error(&self, message: impl Display) -> Error {
        Error::database(&self.path, message)
    }

    pub(super) fn damaged(&self, why: impl Display) -> Error {
        self.error(format!("is damaged ({why}); restore it from a backup"))
    }

    pub(super) fn explain(&self, error: &rusqlite::Error) -> Error {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => self.error(NOT_OURS),
            Some(ErrorCode::DatabaseBusy) => self.error("is in use by another program; close it"),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => self.damaged(error),
            Some(_) => self.error(format!("cannot be used: {error}")),
        }
    }
}
