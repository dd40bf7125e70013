//! Reading a database that a world may be using, without making any file beside it.

use std::{
    fs::{self, File},
    path::Path,
};

use rusqlite::{Connection, OpenFlags, config::DbConfig};

use super::{
    Database,
    beside::{LOCK, LOG, LOG_INDEX, beside, real_path},
    held::header_unless_held,
    open::NOT_OURS,
    pairing::{Header, Note, has_stale_log},
};
use crate::Error;

const TRIES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// Under SQLite's locks. That would make a log and its index if they were not there.
    Shared,
    /// With no locks and no log.
    FileAlone,
    /// With no locks, and the log's index in memory.
    FileAndLog,
}

/// `path` is absolute.
pub(super) fn connect_to_read(path: &Path, access: Access) -> rusqlite::Result<Connection> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    let query = match access {
        Access::Shared => "",
        Access::FileAlone => "?immutable=1",
        Access::FileAndLog if cfg!(windows) => "?vfs=win32-none",
        Access::FileAndLog => "?vfs=unix-none",
    };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(format!("file:{escaped}{query}"), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if access == Access::FileAndLog {
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    Ok(connection)
}

fn choose_access(shown: &Path, path: &Path) -> Result<Access, Error> {
    let header = header_unless_held(path)
        .map_err(|error| Error::database(shown, format!("cannot be read: {error}")))?;
    let note = File::open(beside(path, LOCK)).ok().and_then(|file| Note::read(&file));
    let has = |suffix| beside(path, suffix).exists();
    Ok(match header {
        Some(Header::Empty) => {
            return Err(Error::database(shown, "is empty; name a Bardo database"));
        }
        Some(Header::Foreign) => return Err(Error::database(shown, NOT_OURS)),
        Some(header) if has_stale_log(path, header, note.as_ref()) => {
            tracing::warn!(
                "{}{LOG} was written for another file, and is not read",
                shown.display()
            );
            Access::FileAlone
        }
        Some(Header::Logged) if !has(LOG) => Access::FileAlone,
        Some(Header::Logged) if !has(LOG_INDEX) => Access::FileAndLog,
        _ => Access::Shared,
    })
}

/// Runs `read` on the database. With no locks, it runs again if a world has started meanwhile.
pub(super) fn look<T>(
    shown: &Path,
    mut read: impl FnMut(&Database) -> Result<T, Error>,
) -> Result<T, Error> {
    if !shown.is_file() {
        let why = if shown.is_dir() { "is a folder; name a file" } else { "there is no such file" };
        return Err(Error::database(shown, why));
    }
    let path = real_path(shown);
    let written = || {
        let metadata = ["", LOG].map(|suffix| fs::metadata(beside(&path, suffix)).ok());
        metadata.map(|file| file.map(|file| (file.len(), file.modified().ok())))
    };
    for _ in 0..TRIES {
        let before = written();
        let access = choose_access(shown, &path)?;
        let database = Database::over(connect_to_read(&path, access), shown);
        let result = database.and_then(|database| read(&database));
        if access == Access::Shared || written() == before {
            return result;
        }
    }
    Err(Error::database(shown, "keeps changing as it is read; stop whatever is writing it"))
}
