//! Trying an add-on: its folder's `bardo.toml` says where the mods that it `requires` are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bardo::{Config, Gamemode, internal::read_text};
use bardo_runner::mods::Loader;

/// The config that a gamemode's folder suggests for trying it.
pub const SUGGESTED_CONFIG: &str = "bardo.toml";

/// Loads what `named` require and lack. Each came from the path at its place in `paths`.
pub fn load(paths: &[PathBuf], named: &[Gamemode], loader: &mut Loader) -> Result<Vec<Gamemode>> {
    let mut added: Vec<Gamemode> = Vec::new();
    for (folder, gamemode) in paths.iter().zip(named) {
        let mut wanted = required_by(gamemode);
        while let Some(name) = wanted.pop() {
            if named.iter().chain(&added).all(|loaded| loaded.name() != name)
                && let Some(path) = listed_in(folder, &name)?
            {
                let found = loader.load(&path, Some(&name))?;
                wanted.extend(required_by(&found));
                added.insert(0, found);
            }
        }
    }
    Ok(added)
}

fn required_by(gamemode: &Gamemode) -> Vec<String> {
    let written = gamemode.manifest().into_iter().flat_map(|manifest| &manifest.requires);
    written.filter_map(|relation| relation.split_whitespace().next()).map(String::from).collect()
}

fn listed_in(folder: &Path, name: &str) -> Result<Option<PathBuf>> {
    let path = folder.join(SUGGESTED_CONFIG);
    if !path.is_file() {
        return Ok(None);
    }
    let file = path.display().to_string();
    let text = read_text(&path).with_context(|| format!("{file}: cannot be read"))?;
    let mut entries = Config::from_toml(&text, &file, None)?.mods.into_iter();
    Ok(entries.find(|entry| entry.name == *name).and_then(|entry| Some(folder.join(entry.path?))))
}
