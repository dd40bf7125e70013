//! The SDKs, the WIT and the templates, which travel inside the binary: Bardo is on no registry. The
//! first two are links to the only copies, which `cargo package` follows.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, File, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded");

fn all_under(folder: &'static Dir) -> Vec<&'static File<'static>> {
    let within = |entry: &'static DirEntry| match entry {
        DirEntry::File(file) => vec![file],
        DirEntry::Dir(folder) if folder.path().ends_with("__pycache__") => Vec::new(),
        DirEntry::Dir(folder) => all_under(folder),
    };
    folder.entries().iter().flat_map(within).collect()
}

/// The files under `folder`, by their paths within it.
///
/// `cargo package` drops a folder that has a `Cargo.toml`, and may drop dot files, so those are
/// embedded as `Cargo.toml.in` and `dot-NAME`.
pub fn files(folder: &str) -> impl Iterator<Item = (String, &'static str)> {
    FILES.get_dir(folder).into_iter().flat_map(all_under).filter_map(move |file| {
        let path = file.path().to_str()?.strip_prefix(folder)?.strip_prefix('/')?;
        let path = path.strip_suffix(".in").unwrap_or(path);
        let path = path.strip_prefix("dot-").map_or(path.to_owned(), |name| format!(".{name}"));
        Some((path, file.contents_utf8()?))
    })
}

/// Writes a file, but leaves an equal one alone, so that toolchains do not take it for changed.
pub fn write_if_changed(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == bytes.as_ref()) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}
