//! Notices what is done to a live database's files. SQLite goes on writing to a file that has been
//! moved or deleted, and reports success for commits that no restart will find.

use std::{
    fs::{self, File, Metadata},
    io,
    time::SystemTime,
};

use rusqlite::Connection;

use super::{
    beside::{LOG, LOG_INDEX, beside, has_a_name, is_same_file},
    header::{Header, salt},
    lock::Lock,
    stamp::{Note, Stamp},
};

/// Before each page in the log.
const FRAME_HEADER_BYTES: u64 = 24;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum Harm {
    #[error("its file was moved, and lacks the latest commits without its {LOG}; move it back")]
    Moved,
    #[error("its file was deleted or replaced; stop the host, then use `bardo restore`")]
    Deleted,
    #[error("its file was emptied or overwritten; stop the host, then use `bardo restore`")]
    Overwritten,
    #[error("its {LOG} or {LOG_INDEX} file was moved, deleted or replaced; restart the host")]
    LogGone,
    #[error("its {LOG} file was cut short; stop the host, then use `bardo restore`")]
    LogCut,
    #[error("another writer has taken its lock; stop both, then start one")]
    Usurped,
}

pub(super) struct Watch {
    pub lock: Lock,
    log: File,
    log_bytes: u64,
    /// No handle: closing one would end SQLite's locks on the index.
    log_index: Metadata,
    /// The file when it was last found sound.
    stamp: Stamp,
    written: (u64, Option<SystemTime>),
    pub harm: Option<Harm>,
}

impl Watch {
    /// The connection has its log open.
    pub fn start(mut lock: Lock, world: &str) -> io::Result<Self> {
        let file = &lock.held.as_ref().ok_or(io::ErrorKind::NotFound)?.file;
        // So that the note is never ahead of the disk. Windows cannot, through this handle.
        let _ = file.sync_data();
        let (file, log) = (file.metadata()?, File::open(beside(&lock.path, LOG))?);
        let log_index = fs::metadata(beside(&lock.path, LOG_INDEX))?;
        let stamp = Stamp::read(&lock.path, false).filter(|stamp| stamp.world == world);
        let stamp = stamp.unwrap_or(Stamp { world: world.into(), seq: 0, now: 0 });
        lock.set_note(Some(Note::new(salt(&log), stamp.clone())));
        let written = (file.len(), file.modified().ok());
        Ok(Self { lock, log, log_bytes: 0, log_index, stamp, written, harm: None })
    }

    pub fn inspect(&mut self, connection: &Connection) -> Result<(), Harm> {
        // What is in memory no longer follows from what is on the disk, so these never heal.
        if let Some(harm @ (Harm::Usurped | Harm::LogCut)) = self.harm {
            return Err(harm);
        }
        let began_on = self.stamp.clone();
        self.inspect_file()?;
        self.inspect_log(connection)?;
        if !self.lock.renew() {
            return Err(Harm::Usurped);
        }
        let salt = salt(&self.log);
        if self.lock.note().is_none_or(|note| note.salt != salt) {
            self.lock.set_note(Some(Note::new(salt, began_on)));
            // A reader that cannot write the index needs the mark that a read leaves in it.
            let _ = connection.pragma_query(None, "user_version", |_| Ok(()));
        }
        Ok(())
    }

    fn inspect_file(&mut self) -> Result<(), Harm> {
        let file = &self.lock.held.as_ref().ok_or(Harm::Deleted)?.file;
        let own = file.metadata().or(Err(Harm::Deleted))?;
        if !fs::metadata(&self.lock.path).is_ok_and(|named| is_same_file(&named, &own)) {
            return Err(if has_a_name(&own) { Harm::Moved } else { Harm::Deleted });
        }
        // Any SQLite client may move the log into the file, so a change alone is no harm.
        let written = (own.len(), own.modified().ok());
        if written != self.written {
            let is_logged = Header::read(file).is_ok_and(|header| header == Header::Logged);
            let stamp = Stamp::read(&self.lock.path, own.len() < self.written.0);
            let stamp = stamp.filter(|stamp| is_logged && stamp.follows(&self.stamp));
            (self.stamp, self.written) = (stamp.ok_or(Harm::Overwritten)?, written);
        }
        Ok(())
    }

    fn inspect_log(&mut self, connection: &Connection) -> Result<(), Harm> {
        let log = self.log.metadata().or(Err(Harm::LogGone))?;
        for (suffix, own) in [(LOG, &log), (LOG_INDEX, &self.log_index)] {
            let named = fs::metadata(beside(&self.lock.path, suffix));
            if !named.is_ok_and(|named| is_same_file(&named, own)) {
                return Err(Harm::LogGone);
            }
        }
        if log.len() < self.log_bytes && bytes_in_use(connection).is_ok_and(|n| log.len() < n) {
            return Err(Harm::LogCut);
        }
        self.log_bytes = log.len();
        Ok(())
    }
}

/// How much of the log holds commits, by its index.
fn bytes_in_use(connection: &Connection) -> rusqlite::Result<u64> {
    let frames: u64 = connection.query_row("PRAGMA wal_checkpoint(NOOP)", [], |row| row.get(1))?;
    let page_bytes: u64 = connection.pragma_query_value(None, "page_size", |row| row.get(0))?;
    Ok(frames * (FRAME_HEADER_BYTES + page_bytes))
}
