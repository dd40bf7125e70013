//! `bardo backup` and `bardo restore`.

use std::{
    fmt::Display,
    fs, io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, ErrorCode, ffi};
use tempfile::{NamedTempFile, TempDir};

use super::{
    Database,
    beside::{
        JOURNAL, LOG, beside, identity, move_log, real_path, sync_names, unless_missing,
        unused_name,
    },
    lock::Lock,
    look::look,
};
use crate::Error;

/// Copies a database as of one instant, even while a world is writing it. `to` must not exist, and
/// appears only once it is whole. A world that opens the copy takes a new id.
pub fn backup(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<(), Error> {
    let to = to.as_ref();
    let draft = look(from.as_ref(), |source| {
        if to.exists() {
            return Err(Error::database(to, "exists already; a backup needs a new name"));
        }
        source.check_pages()?;
        source.draft_copy(to)
    });
    draft?.keep()
}

/// Puts a copy of `backup` in the place of `database`, which no world may have open. Nothing is
/// destroyed: the file that was there, with its log, gets the name that is returned. The world
/// takes a new id when it is opened.
pub fn restore(
    backup: impl AsRef<Path>,
    database: impl AsRef<Path>,
) -> Result<Option<PathBuf>, Error> {
    let (backup, database) = (backup.as_ref(), database.as_ref());
    let identity_of =
        |path| fs::metadata(path).ok().map(|file| identity(&file).ok_or(real_path(path)));
    if backup.exists() && identity_of(backup) == identity_of(database) {
        return Err(Error::database(database, "is the backup itself; name the file to replace"));
    }
    let mut lock = Lock::take(database)?;
    let draft = look(backup, |source| {
        if !source.archive()?.is_balanced() {
            return Err(source.damaged("its ledger does not balance, as `bardo audit` shows"));
        }
        source.draft_copy(database)
    })?;
    let replaced = draft.replace(&lock.path).map_err(|error| unwritable(database, &error))?;
    lock.set_note(None);
    Ok(replaced)
}

fn unwritable(path: &Path, error: &dyn Display) -> Error {
    let mend = "its folder must exist, be writable and have room";
    Error::database(path, format!("cannot be written: {error}; {mend}"))
}

/// A whole copy, beside where it will go and under no name of its own yet.
pub(super) struct Draft {
    file: NamedTempFile,
    to: PathBuf,
    /// It takes whatever SQLite leaves beside the file with it.
    _folder: TempDir,
}

impl Database {
    pub(super) fn draft_copy(&self, to: &Path) -> Result<Draft, Error> {
        self.draft(to, true)
    }

    pub(super) fn draft(&self, to: &Path, is_backup: bool) -> Result<Draft, Error> {
        let (real, cannot) = (real_path(to), |error: &dyn Display| unwritable(to, error));
        let folder = TempDir::new_in(real.parent().unwrap_or(&real));
        // Not the error itself, which names a temporary file.
        let folder = folder.map_err(|error| cannot(&error.kind()))?;
        let file = NamedTempFile::new_in(&folder).map_err(|error| cannot(&error.kind()))?;
        let mut copy = Connection::open(file.path()).map_err(|error| cannot(&error))?;
        self.copy_into(&mut copy, |error| match is_of_reading(error) {
            true => self.explain(error),
            false => cannot(error),
        })?;
        // One file that stands alone, with no log beside it.
        copy.execute_batch("PRAGMA journal_mode = DELETE")
            .and_then(|()| copy.execute("UPDATE world SET is_backup = ?", [is_backup]))
            .map_err(|error| cannot(&error))?;
        drop(copy);
        file.as_file().sync_all().map_err(|error| cannot(&error))?;
        Ok(Draft { file, to: to.into(), _folder: folder })
    }
}

/// SQLite does not say which of a copy's two files an error is about.
fn is_of_reading(error: &rusqlite::Error) -> bool {
    error.sqlite_error().is_some_and(|error| {
        matches!(error.code, ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
            || [ffi::SQLITE_IOERR_READ, ffi::SQLITE_IOERR_SHORT_READ]
                .contains(&error.extended_code.get())
    })
}

impl Draft {
    pub fn keep(self) -> Result<(), Error> {
        self.file.persist_noclobber(&self.to).map_err(|e| unwritable(&self.to, &e.error))?;
        sync_names(&real_path(&self.to));
        Ok(())
    }

    /// A crash at any point leaves the old world whole, or the copy with a log that is known to be
    /// stale.
    fn replace(self, database: &Path) -> io::Result<Option<PathBuf>> {
        let (old, aside) = (fs::metadata(database).ok(), unused_name(database, "replaced"));
        // A restore by root must leave a file that the server's own user can open.
        #[cfg(unix)]
        if let Some(owner) = old.clone().or_else(|| fs::metadata(database.parent()?).ok()) {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(self.file.as_file(), Some(owner.uid()), Some(owner.gid()));
        }
        if let Some(old) = &old {
            self.file.as_file().set_permissions(old.permissions())?;
            let linked = cfg!(unix) && fs::hard_link(database, &aside).is_ok();
            if !linked {
                fs::rename(database, &aside)?;
            }
        }
        unless_missing(fs::rename(beside(database, JOURNAL), beside(&aside, JOURNAL)))?;
        self.file.persist(database)?;
        sync_names(database);
        move_log(database, &beside(&aside, LOG))?;
        Ok([aside.clone(), beside(&aside, LOG)].into_iter().find(|kept| kept.exists()))
    }
}
