//! Coverage for `fuzz` and `test`: a gamemode's sources, its copy with probes, and the report.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bardo::Gamemode;
use bardo_author::{Project, has_extension};
use bardo_lab::coverage::{Probed, Reach};
use bardo_runner::mods::Loader;
use serde_json::json;

use crate::terminal::{say, say_json, warn};

const MAX_SOURCE_FILES: usize = 500;
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// For `--lcov`: a slip such as `--lcov main.lua` must not cost the author a file.
pub fn lcov_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_other = path.is_file()
        && fs::read(&path).is_ok_and(|bytes| !bytes.is_empty() && !bytes.starts_with(b"TN:"));
    if is_other { Err("that file exists and is no LCOV file; name another") } else { Ok(path) }
}

/// Not Lua's: those scripts are part of the gamemode.
pub fn sources_of(folder: &Path) -> Vec<String> {
    let sources = Project::open(folder).and_then(|project| project.sources()).unwrap_or_default();
    let is_code = |path: &PathBuf| !has_extension(path, &["lua", "toml", "json"]);
    let is_small = |path: &PathBuf| path.metadata().is_ok_and(|it| it.len() <= MAX_SOURCE_BYTES);
    let paths = sources.into_iter().filter(is_code).map(|path| folder.join(path));
    let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    paths.filter(is_small).take(MAX_SOURCE_FILES).map(read).collect()
}

/// None for a gamemode that is no script, or that has come without its folder.
pub fn probed(loader: &Loader, gamemode: &Gamemode, path: &Path) -> Result<Option<Probed>> {
    let of_lua = Probed::of_lua(loader.runtime(), gamemode);
    let has_own_build = gamemode.manifest().is_some_and(|manifest| manifest.build.is_some());
    if of_lua.is_some() || has_own_build || !path.is_dir() {
        return Ok(of_lua);
    }
    let built = bardo_author::build_with_probes(path, gamemode.sha256());
    let Some(built) = built.context("cannot build the gamemode with probes")? else {
        return Ok(None);
    };
    let copy = loader.runtime().for_many_starts()?.compile(&built.package)?.named(gamemode.name());
    Ok(Some(Probed::new(copy, serde_json::from_value(built.lines)?)))
}

/// Says what was never reached of the gamemode at `path`, and writes any `--lcov`.
pub fn report(mut reach: Reach, path: &Path, lcov: Option<&Path>, json: bool) -> Result<()> {
    if has_extension(path, &["lua"]) {
        reach.forget_unloaded_files();
    }
    let unreached = reach.unreached();
    // The verdict must not depend on whether anyone is still reading.
    let _ = match json {
        true => say_json(&json!({ "unreached": unreached })),
        false => say(unreached.to_string()),
    };
    let Some(file) = lcov else { return Ok(()) };
    if unreached.lines.is_none() {
        warn("the LCOV file is empty: only a script's lines are counted, with its sources at hand");
    }
    let folder = if path.is_dir() { path.into() } else { path.with_file_name("") };
    let made = file.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(file, reach.lcov(&folder)))
        .with_context(|| format!("cannot write {}", file.display()))
}
