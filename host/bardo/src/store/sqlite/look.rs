//! Reading a database that a world may be using, without making any file beside it.

use std::{
    fs::{self, File},
    path::Path,
};

use super::{
    Database,
    access::{Access, connect_to_read},
    beside::{LOCK, LOG, LOG_INDEX, beside, real_path},
    header::{Header, NOT_OURS},
    held::header_unless_held,
    pairing::has_stale_log,
    stamp::Note,
};
use crate::Error;

const TRIES: usize = 5;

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
        let why = if shown.is_dir() {
            "is a folder; name a file"
        } else {
            "there is no such file; name the one that was given to `--db`, or a backup"
        };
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
