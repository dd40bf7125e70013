//! Bardo's own handle on a database file, and the lock on it that no `rm` can undo.
//!
//! Closing any handle of a file ends all of this process's SQLite locks on it. So a file that is
//! held here is never opened a second time, and its handle outlives the connection.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::Path,
    sync::{Mutex, MutexGuard},
};

use super::{
    beside::{Identity, identity},
    header::Header,
};
use crate::mutex;

static HELD: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());

fn held() -> MutexGuard<'static, BTreeSet<Identity>> {
    mutex::lock(&HELD)
}

fn is_among(held: &BTreeSet<Identity>, path: &Path) -> io::Result<bool> {
    Ok(identity(&fs::metadata(path)?).is_some_and(|identity| held.contains(&identity)))
}

/// None if a world of this process has the file.
pub(super) fn header_unless_held(path: &Path) -> io::Result<Option<Header>> {
    let held = held();
    if is_among(&held, path)? { Ok(None) } else { Header::read(&File::open(path)?).map(Some) }
}

pub(super) struct Held {
    pub file: File,
    /// After `file`, which must be closed first.
    _entry: Entry,
}

struct Entry(Option<Identity>);

impl Held {
    /// None if there is no such file.
    pub fn take(path: &Path) -> Result<Option<Self>, TryLockError> {
        let mut held = held();
        match is_among(&held, path) {
            Ok(true) => return Err(TryLockError::WouldBlock),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            _ => {}
        }
        let file = File::open(path).map_err(TryLockError::Error)?;
        let identity = identity(&file.metadata().map_err(TryLockError::Error)?);
        if locks_apart_from_sqlite(&file) {
            file.try_lock()?;
        }
        held.extend(identity);
        Ok(Some(Self { file, _entry: Entry(identity) }))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.0.inspect(|identity| _ = held().remove(identity));
    }
}

/// Linux keeps `flock` and SQLite's `fcntl` locks apart, but for network file systems.
#[cfg(target_os = "linux")]
fn locks_apart_from_sqlite(file: &File) -> bool {
    // NFS, SMB, CIFS, SMB2 and 9P, from statfs(2).
    const NETWORKED: [u32; 5] = [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x0102_1997];
    rustix::fs::fstatfs(file).is_ok_and(|system| !NETWORKED.contains(&(system.f_type as u32)))
}

/// A lock on the whole file would shut SQLite itself out.
#[cfg(not(target_os = "linux"))]
fn locks_apart_from_sqlite(_: &File) -> bool {
    false
}
