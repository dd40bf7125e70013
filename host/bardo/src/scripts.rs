//! Gathers a Lua gamemode's files at load, so that a running mod never touches the disk.

use std::{collections::BTreeMap, path::Path};

use walkdir::{DirEntry, WalkDir};

use crate::{Error, files::read_file};

pub(crate) const MAX_ENTRIES: usize = 20_000;
const MAX_SCRIPT_BYTES: usize = 8 << 20;
/// The script that judges a gamemode, and is no part of it.
pub const CHECKS_PATH: &str = "tests/checks.lua";

/// The files that an interpreter runs, by `/`-separated path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    pub entry: String,
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Sources {
    /// Whether a script has this global function, written in the usual way.
    pub fn define_function(&self, name: &str) -> bool {
        let start = format!("function {name}(");
        let mut lines = self.files.values().flat_map(|text| text.split(|&byte| byte == b'\n'));
        lines.any(|line| line.starts_with(start.as_bytes()))
    }
}

pub(crate) fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

fn has_word(text: &[u8], wanted: &[&str]) -> bool {
    let mut words = text.split(|byte| !byte.is_ascii_alphanumeric());
    words.any(|word| wanted.iter().any(|wanted| word == wanted.as_bytes()))
}

/// The test for `dofile` is the narrower one: the folder's scripts become part of the digest, and a
/// script that only mentions the word must keep the digest that a host has pinned.
fn could_load_another(script: &[u8]) -> bool {
    let text = String::from_utf8_lossy(script);
    let mut code = text.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code));
    has_word(script, &["require"])
        || (code.clone().any(|line| has_word(line.as_bytes(), &["dofile", "loadfile"]))
            && code.any(|line| line.to_ascii_lowercase().contains(".lua")))
}

/// A loose script, with its folder's other scripts if it could load one.
pub(crate) fn beside(script: &Path) -> Result<Sources, Error> {
    let entry = script.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let text = read_file(script)?;
    let mut files = BTreeMap::new();
    if could_load_another(&text) {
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

/// Tools write `build` and `target` at the top. Further down those are the author's own names,
/// unless Cargo has tagged the folder.
fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let is_output = || entry.depth() == 1 || entry.path().join("CACHEDIR.TAG").exists();
    let is_of_a_tool =
        name == "node_modules" || ((name == "build" || name == "target") && is_output());
    is_of_a_tool || name.as_encoded_bytes().starts_with(b".")
}

/// Links are not followed: one could lead out of the folder.
fn gather(root: &Path) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let (mut files, mut bytes) = (BTreeMap::new(), 0);
    let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|it| !is_skipped(it));
    // What cannot be listed cannot be required, and `require` says so if it matters.
    for (entry, count) in entries.flatten().zip(1..) {
        if entry.file_type().is_file() && is_lua(entry.path()) {
            let text = read_file(entry.path())?;
            let within = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
            bytes += text.len();
            files.insert(parts.join("/"), text);
        }
        if count > MAX_ENTRIES || bytes > MAX_SCRIPT_BYTES {
            let mend = format!(
                "holds over {MAX_ENTRIES} files or {} MiB of Lua, all of which `require` could \
                 reach; give the gamemode a folder of its own",
                MAX_SCRIPT_BYTES >> 20
            );
            return Err(Error::gamemode(root.display(), mend));
        }
    }
    if !files.iter().any(|(path, text)| !path.starts_with("tests/") && requires_checks(text)) {
        files.remove(CHECKS_PATH);
    }
    Ok(files)
}

/// A gamemode may have a module of its own under the name that checks have.
fn requires_checks(script: &[u8]) -> bool {
    let names = ["tests.checks", "tests/checks", CHECKS_PATH];
    let mut quoted = script.split(|byte| b"\"'".contains(byte));
    quoted.any(|text| names.iter().any(|name| text == name.as_bytes()))
}
