//! One writer to a database. The lock is on `FILE-lock`, which guards the name, and where the
//! system allows it on the file too, which holds when that one is deleted or this one is moved.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use super::{
    beside::{LOCK, beside, is_same_file, real_path},
    held::Held,
    stamp::Note,
};
use crate::Error;

pub(super) struct Lock {
    /// The database's path, with no link in it.
    pub path: PathBuf,
    /// None while there is no such file.
    pub held: Option<Held>,
    file: File,
    note: Option<Note>,
}

fn refusal(database: &Path, error: TryLockError) -> Error {
    let message = match error {
        TryLockError::WouldBlock => {
            "is in use by another Bardo; stop that one, or name another file".into()
        }
        TryLockError::Error(error) => {
            format!("cannot be opened: {error}; its folder must exist and be writable")
        }
    };
    Error::database(database, message)
}

fn lock_file(database: &Path) -> Result<File, TryLockError> {
    let mut options = File::options();
    // Windows locks only a handle that can read or write, which one that appends cannot.
    options.read(true).write(true).create(true).truncate(false);
    // FILE_SHARE_READ and FILE_SHARE_WRITE, but not FILE_SHARE_DELETE.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b11);
    let file = options.open(beside(database, LOCK)).map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

impl Lock {
    pub fn take(database: &Path) -> Result<Self, Error> {
        // Its lock would lie beside the link at first, and beside the file once that exists.
        if database.is_symlink() && !database.exists() {
            return Err(Error::database(database, "is a link to no file; name the file itself"));
        }
        if database.exists() && !database.is_file() {
            let what = if database.is_dir() { "is a folder" } else { "is not a plain file" };
            return Err(Error::database(
                database,
                format!("{what}; name a file, such as world.db"),
            ));
        }
        let (path, refused) = (real_path(database), |error| refusal(database, error));
        // First, so that whoever is refused never takes the place of a lock file that was deleted.
        let held = Held::take(&path).map_err(refused)?;
        let file = lock_file(&path).map_err(refused)?;
        Ok(Self { note: Note::read(&file), path, held, file })
    }

    /// Makes the database file, empty, if there is none.
    pub fn create(&mut self, database: &Path) -> Result<(), Error> {
        if self.held.is_none() {
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            // As SQLite would.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o644);
            let made = options.open(&self.path).map(drop).map_err(TryLockError::Error);
            let held = made.and_then(|()| Held::take(&self.path));
            self.held = held.map_err(|error| refusal(database, error))?;
        }
        Ok(())
    }

    /// Makes the lock file again if it was deleted. False if another writer has done so first.
    pub fn renew(&mut self) -> bool {
        let named = fs::metadata(beside(&self.path, LOCK));
        if named.is_ok_and(|named| self.file.metadata().is_ok_and(|own| is_same_file(&own, &named)))
        {
            return true;
        }
        match lock_file(&self.path) {
            Ok(file) => {
                tracing::warn!("{}{LOCK} was deleted, and is made again", self.path.display());
                self.file = file;
                self.set_note(self.note.clone());
                true
            }
            Err(error) => !matches!(error, TryLockError::WouldBlock),
        }
    }

    pub fn note(&self) -> Option<&Note> {
        self.note.as_ref()
    }

    /// A note only ever adds a check, so a full disk that takes none is no failure.
    pub fn set_note(&mut self, note: Option<Note>) {
        let mut write = || -> io::Result<()> {
            let text = note.as_ref().map(serde_json::to_vec).transpose()?.unwrap_or_default();
            self.file.rewind()?;
            self.file.write_all(&text)?;
            self.file.set_len(text.len() as u64)
        };
        let _ = write();
        self.note = note;
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // No world has lived here, so a refusal leaves nothing behind.
        if self.note.is_none() {
            let _ = fs::remove_file(beside(&self.path, LOCK));
        }
        // Closing is not enough: a child that another thread is starting shares the handle for a moment.
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_ends_while_a_copy_of_its_handle_lives() {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("world.db");
        let mut lock = Lock::take(&database).unwrap();
        lock.create(&database).unwrap();
        let _inherited = [&lock.file, &lock.held.as_ref().unwrap().file].map(File::try_clone);
        assert!(Lock::take(&database).is_err());
        drop(lock);
        assert!(Lock::take(&database).is_ok());
    }
}
