//! Whether a log belongs to the file that it lies beside. SQLite cannot tell: it replays any log
//! onto any file, which mixes two moments of a world or wrecks it.

use std::{
    fs::{self, File},
    path::Path,
};

use super::{
    access::Access,
    beside::{LOG, beside, move_log, unused_name},
    header::{Header, NOT_OURS, salt},
    lock::Lock,
    stamp::{Note, Stamp},
};
use crate::Error;

fn has_log(database: &Path) -> bool {
    fs::metadata(beside(database, LOG)).is_ok_and(|log| log.len() > 0)
}

/// Whether the log was written for another file, over which this one has been copied.
pub(super) fn has_stale_log(database: &Path, header: Header, note: Option<&Note>) -> bool {
    let began_later = |note: &Note| {
        File::open(beside(database, LOG)).is_ok_and(|log| salt(&log) == note.salt)
            && Stamp::read(database, false).is_some_and(|stamp| !stamp.follows(&note.stamp))
    };
    has_log(database) && (header != Header::Logged || note.is_some_and(began_later))
}

/// Whether the log would take the file back in time, or into another world. Not for a live file.
fn log_leads_astray(database: &Path) -> bool {
    let stamp = |access| Stamp::read_through(access, database, false);
    let stamps = stamp(Access::FileAlone).zip(stamp(Access::FileAndLog));
    stamps.is_some_and(|(alone, with_log)| !with_log.follows(&alone))
}

/// Before SQLite opens `shown` for writing: refuses it, or leaves a file with no log but its own.
pub(super) fn prepare(shown: &Path, lock: &mut Lock) -> Result<(), Error> {
    let header = lock.held.as_ref().map(|held| Header::read(&held.file)).transpose();
    let header = header.map_err(|e| Error::database(shown, format!("cannot be read: {e}")))?;
    let (name, had_world) = (shown.display(), lock.note().is_some() || has_log(&lock.path));
    match header {
        Some(Header::Foreign) => return Err(Error::database(shown, NOT_OURS)),
        Some(Header::Empty) if had_world => {
            let mend = "is empty, but it held a world; put a backup in its place with `bardo \
                        restore`, or delete it to start a new world";
            return Err(Error::database(shown, mend));
        }
        Some(Header::Empty) => tracing::warn!("{name} is empty, so a new world starts in it"),
        None if had_world => tracing::warn!("{name} is gone, so a new world starts in its place"),
        _ => {}
    }
    if has_stale_log(&lock.path, header.unwrap_or(Header::Empty), lock.note())
        || (has_log(&lock.path) && log_leads_astray(&lock.path))
    {
        let aside = unused_name(&lock.path, "stale-wal");
        move_log(&lock.path, &aside).map_err(|error| {
            let mend = format!("has another file's {LOG} beside it ({error}); move that away");
            Error::database(shown, mend)
        })?;
        let aside = aside.display();
        tracing::warn!("{name}{LOG} was written for another file; it is unused, and now {aside}");
    }
    if header.is_none() {
        lock.set_note(None);
    }
    lock.create(shown)
}
