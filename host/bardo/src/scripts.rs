//! Gathers a Lua gamemode's files at load, so that a running mod never touches the disk.

use std::{collections::BTreeMap, fs, path::Path};

use crate::{
    Error,
    package::{Sources, read_file},
};

pub(crate) const MAX_ENTRIES: usize = 20_000;
const MAX_SCRIPT_BYTES: usize = 8 << 20;
/// Folders of tools' output, which hold no script of the author's.
const SKIPPED: [&str; 3] = ["build", "node_modules", "target"];

pub(crate) fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// A loose script, with its folder's other scripts if it could `require` one.
pub(crate) fn beside(script: &Path) -> Result<Sources, Error> {
    let entry = script.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let text = read_file(script)?;
    let mut files = BTreeMap::new();
    if text.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word == b"require") {
        let folder = script.parent().filter(|folder| !folder.as_os_str().is_empty());
        files = gather(folder.unwrap_or(Path::new(".")))?;
    }
    files.insert(entry.clone(), text);
    Ok(Sources { entry, files })
}

/// Every script in a gamemode's folder.
pub(crate) fn within(folder: &Path, entry: &str) -> Result<Sources, Error> {
    let entry = entry.replace('\\', "/").trim_start_matches("./").to_owned();
    let files = gather(folder)?;
    if !files.contains_key(&entry) {
        let known: Vec<_> = files.keys().map(String::as_str).collect();
        let unknown = bardo_core::decode::unknown("entry script", &entry, &known);
        return Err(Error::gamemode(
            folder.display(),
            format!("{unknown} (`entry` in gamemode.toml)"),
        ));
    }
    Ok(Sources { entry, files })
}

/// Links are not followed: one could lead out of the folder.
fn gather(root: &Path) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let (mut files, mut entries, mut bytes) = (BTreeMap::new(), 0, 0);
    let mut folders = vec![String::new()];
    while let Some(prefix) = folders.pop() {
        // What cannot be listed cannot be required, and `require` says so if it matters.
        for entry in fs::read_dir(root.join(&prefix)).into_iter().flatten().flatten() {
            let (name, kind) =
                (entry.file_name().to_string_lossy().into_owned(), entry.file_type());
            let Some(kind) = kind.ok().filter(|_| !name.starts_with('.')) else { continue };
            if kind.is_dir() && !SKIPPED.contains(&name.as_str()) {
                folders.push(format!("{prefix}{name}/"));
            } else if kind.is_file() && is_lua(&entry.path()) {
                let text = read_file(&entry.path())?;
                bytes += text.len();
                files.insert(format!("{prefix}{name}"), text);
            }
            entries += 1;
            if entries > MAX_ENTRIES || bytes > MAX_SCRIPT_BYTES {
                let mend = format!(
                    "holds over {MAX_ENTRIES} files or {} MiB of Lua, all of which `require` could \
                     reach; give the gamemode a folder of its own",
                    MAX_SCRIPT_BYTES >> 20
                );
                return Err(Error::gamemode(root.display(), mend));
            }
        }
    }
    Ok(files)
}
