//! The ways to connect to a database that is only to be read.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, config::DbConfig};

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
