//! Whether a log belongs to the file that it lies beside. SQLite cannot tell: it replays any log
//! onto any file, which mixes two moments of a world or wrecks it.

use std::{
    fs::{self, File},
    io::{self, Read, Seek},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{
    beside::{LOG, beside, move_log, unused_name},
    lock::Lock,
    look::{Access, connect_to_read},
    open::NOT_OURS,
    schema::APPLICATION_ID,
};
use crate::Error;

const NOTE_FORMAT: u32 = 1;

fn first_bytes(mut file: &File, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(count).read_to_end(&mut bytes).map(|_| bytes)
}

/// What a file's first bytes say, read before SQLite can change anything.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Header {
    Empty,
    Foreign,
    /// A backup, which has never had a log.
    Alone,
    Logged,
}

impl Header {
    pub fn read(file: &File) -> io::Result<Self> {
        // The offsets are from sqlite.org/fileformat2.html.
        Ok(match first_bytes(file, 72)? {
            bytes if bytes.is_empty() => Self::Empty,
            bytes if bytes.get(68..) != Some(&APPLICATION_ID.to_be_bytes()) => Self::Foreign,
            bytes if bytes[18] == 2 => Self::Logged,
            _ => Self::Alone,
        })
    }
}

/// SQLite draws a new salt each time that it begins the log again.
pub(super) fn salt(log: &File) -> Option<u64> {
    Some(u64::from_be_bytes(first_bytes(log, 24).ok()?.get(16..)?.try_into().ok()?))
}

/// How far the file itself has got, without its log. It never goes back.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub world: String,
    pub seq: u64,
    pub now: u64,
}

impl Stamp {
    /// A file that is taking in its log may be shorter than its header says, unless `is_whole`.
    pub fn read(database: &Path, is_whole: bool) -> Option<Self> {
        Self::read_through(Access::FileAlone, database, is_whole)
    }

    fn read_through(access: Access, database: &Path, is_whole: bool) -> Option<Self> {
        let connection = connect_to_read(database, access).ok()?;
        // Among other things, this turns off SQLite's check of the length.
        connection.pragma_update(None, "writable_schema", !is_whole).ok()?;
        let stamp = connection.query_row("SELECT id, last_seq, now FROM world", [], |row| {
            Ok(Self { world: row.get(0)?, seq: row.get(1)?, now: row.get(2)? })
        });
        stamp.ok()
    }

    pub fn follows(&self, earlier: &Self) -> bool {
        self.world == earlier.world && self.seq >= earlier.seq && self.now >= earlier.now
    }
}

/// In the lock file: a world lives here, and the log with this salt began on a file at this stamp.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Note {
    format: u32,
    pub salt: Option<u64>,
    stamp: Stamp,
}

impl Note {
    pub fn new(salt: Option<u64>, stamp: Stamp) -> Self {
        Self { format: NOTE_FORMAT, salt, stamp }
    }

    pub fn read(lock_file: &File) -> Option<Self> {
        let note = serde_json::from_slice(&first_bytes(lock_file, 1 << 16).ok()?).ok();
        note.filter(|note: &Self| note.format == NOTE_FORMAT)
    }
}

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
