//! The folder of `--worlds`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use bardo_author::has_extension;
use bardo_postgres::check_world_name;

/// Each world's name and config file.
pub fn list_worlds(folder: &Path) -> Result<Vec<(String, Option<PathBuf>)>> {
    let unreadable = || format!("cannot read {}, the folder of worlds", folder.display());
    let mut worlds = Vec::new();
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if name.starts_with('.') || !has_extension(&path, &["toml"]) {
            continue;
        }
        check_world_name(&name)
            .map_err(|why| anyhow!("{}: {why}; rename the file", path.display()))?;
        ensure!(
            worlds.iter().all(|(other, _)| *other != name),
            "{}: two files name the world `{name}`; rename one",
            path.display()
        );
        worlds.push((name, Some(path)));
    }
    worlds.sort();
    Ok(worlds)
}
