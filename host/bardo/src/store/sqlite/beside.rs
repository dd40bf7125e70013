//! The files that lie beside a database, and moving them out of the way.

use std::{
    fs::{self, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

/// SQLite's log of recent commits, its index, and the journal of a file that has no log yet.
pub(super) const LOG: &str = "-wal";
pub(super) const LOG_INDEX: &str = "-shm";
pub(super) const JOURNAL: &str = "-journal";
pub(super) const LOCK: &str = "-lock";

/// They lie beside the file itself, not beside a link to it.
pub(super) fn real_path(database: &Path) -> PathBuf {
    let real = fs::canonicalize(database).or_else(|_| std::path::absolute(database));
    real.unwrap_or_else(|_| database.into())
}

pub(super) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// `DATABASE.WORD-N`, with nothing of that name or beside it.
pub(super) fn unused_name(database: &Path, word: &str) -> PathBuf {
    let is_used = |name: &Path| {
        ["", LOG, JOURNAL].iter().any(|suffix| beside(name, suffix).symlink_metadata().is_ok())
    };
    let mut names = (1u64..).map(|number| beside(database, &format!(".{word}-{number}")));
    names.find(|name| !is_used(name)).unwrap_or_default()
}

pub(super) fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Gives the log another name. Its index holds nothing of its own.
pub(super) fn move_log(database: &Path, to: &Path) -> io::Result<()> {
    unless_missing(fs::rename(beside(database, LOG), to))?;
    unless_missing(fs::remove_file(beside(database, LOG_INDEX)))?;
    sync_names(database);
    Ok(())
}

/// Makes the names in a file's folder outlast a power cut, where the system has a way to.
pub(super) fn sync_names(file: &Path) {
    let _ = file.parent().map(|folder| fs::File::open(folder).and_then(|folder| folder.sync_all()));
}

/// What tells a file from another that has taken its name.
pub(super) type Identity = (u64, u64);

#[cfg(unix)]
pub(super) fn identity(metadata: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;

    Some((metadata.dev(), metadata.ino()))
}

/// Windows lets nobody move or delete a file that SQLite has open.
#[cfg(not(unix))]
pub(super) fn identity(_: &Metadata) -> Option<Identity> {
    None
}

pub(super) fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    identity(a) == identity(b)
}

/// Whether an open file can still be found under some name.
#[cfg(unix)]
pub(super) fn has_a_name(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 0
}

#[cfg(not(unix))]
pub(super) fn has_a_name(_: &Metadata) -> bool {
    true
}
