//! How far a database file has got, and the note of it that the lock file keeps.

use std::{fs::File, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    access::{Access, connect_to_read},
    header::first_bytes,
};

const NOTE_FORMAT: u32 = 1;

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

    pub fn read_through(access: Access, database: &Path, is_whole: bool) -> Option<Self> {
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
    pub stamp: Stamp,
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
