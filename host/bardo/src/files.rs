//! Reading a whole file that may be huge, or have no end.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::Error;

pub(crate) const MAX_GAMEMODE_BYTES: usize = 64 << 20;
/// For configs, scenarios and corpora.
const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// None if there are more than `most` bytes.
pub(crate) fn read_up_to(path: &Path, most: usize) -> io::Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > most as u64 {
        return Ok(None);
    }
    file.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= most).then_some(bytes))
}

/// As [`std::fs::read_to_string`], within a limit.
pub fn read_text(path: impl AsRef<Path>) -> io::Result<String> {
    let bytes = read_up_to(path.as_ref(), MAX_DOCUMENT_BYTES)?.ok_or_else(|| {
        let message = format!("it is over {} MiB; name a smaller file", MAX_DOCUMENT_BYTES >> 20);
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    })?;
    String::from_utf8(bytes).map_err(|_| {
        io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8")
    })
}

pub(crate) fn too_large() -> String {
    format!(
        "is over the limit of {} MiB; build it without debug information",
        MAX_GAMEMODE_BYTES >> 20
    )
}

/// One of a gamemode's files.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    read_up_to(path, MAX_GAMEMODE_BYTES)
        .map_err(|error| Error::gamemode(path.display(), format!("cannot be read: {error}")))?
        .ok_or_else(|| Error::gamemode(path.display(), too_large()))
}
