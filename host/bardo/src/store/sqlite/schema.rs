//! The database's format, and the steps from each version to the next.

use rusqlite::Connection;

/// "Brdo", in the file's header.
pub(super) const APPLICATION_ID: u32 = u32::from_be_bytes(*b"Brdo");

/// Entry n takes a database from version n to n + 1. A released entry never changes.
pub(super) const MIGRATIONS: &[&str] =
    &[include_str!("schema-1.sql"), include_str!("schema-2.sql")];

pub(super) fn version(connection: &Connection) -> rusqlite::Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Runs the missing steps. The caller's transaction makes them all or nothing.
pub(super) fn migrate(connection: &Connection, migrations: &[&str]) -> rusqlite::Result<()> {
    for (done, migration) in migrations.iter().enumerate().skip(version(connection)?) {
        connection.execute_batch(migration)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", done + 1)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_version_migrates_what_is_stored_once() {
        let connection = Connection::open_in_memory().unwrap();
        migrate(&connection, MIGRATIONS).unwrap();
        connection.execute("INSERT INTO counters VALUES ('n', 1)", []).unwrap();
        let later = [MIGRATIONS, &["UPDATE counters SET value = value + 1"]].concat();
        migrate(&connection, &later).unwrap();
        migrate(&connection, &later).unwrap();
        let value: u32 =
            connection.query_row("SELECT value FROM counters", [], |r| r.get(0)).unwrap();
        assert_eq!((value, version(&connection).unwrap()), (2, later.len()));
    }
}
