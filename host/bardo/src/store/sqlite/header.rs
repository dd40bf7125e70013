//! What the first bytes of a database and of its log say.

use std::{
    fs::File,
    io::{self, Read, Seek},
};

use super::schema::APPLICATION_ID;

pub(super) const NOT_OURS: &str =
    "is not a Bardo database; name one, or to start a new world, an unused name";

pub(super) fn first_bytes(mut file: &File, count: u64) -> io::Result<Vec<u8>> {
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
