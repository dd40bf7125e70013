//! The SDKs, the WIT, the templates and the Luanti adapter, which travel inside the binary: Bardo
//! is on no registry.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The files under `folder`, by their paths within it.
///
/// `cargo package` drops a folder that has a `Cargo.toml`, and may drop dot files, so those are
/// embedded as `Cargo.toml.in` and `dot-NAME`.
pub fn files(folder: &str) -> impl Iterator<Item = (String, &'static str)> {
    FILES.iter().filter_map(move |(path, text)| {
        let path = path.strip_prefix(folder)?.strip_prefix('/')?;
        let path = path.strip_suffix(".in").unwrap_or(path);
        Some((path.strip_prefix("dot-").map_or(path.to_owned(), |name| format!(".{name}")), *text))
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
