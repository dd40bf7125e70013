//! What `bardo fuzz` can learn of a gamemode from its folder and the flags.

use std::{
    fs,
    path::{Path, PathBuf},
    slice,
};

use anyhow::Result;
use bardo::Preset;
use bardo_author::{Project, has_extension};
use bardo_lab::{Setup, fuzz::Target, scenario::Scenario};
use bardo_runner::mods::Role;

use crate::{
    options::{Plan, WorldOptions},
    terminal::safe,
    test::scenarios_of,
};

const MAX_SOURCE_FILES: usize = 500;
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// The target, and its name.
pub fn gather(path: &PathBuf, options: &WorldOptions) -> Result<(Target, String)> {
    let mods = slice::from_ref(path);
    let plan = options.plan(mods, Role::Author)?;
    let first = plan.setup();
    let mut target = Target::new(plan.loader.runtime(), first.clone());
    let is_open = options.config.is_none() && options.preset.is_none();
    let suggested = options.or_suggested_config(mods);
    if is_open {
        target.add_world(plan.setup_under(Preset::Rpg));
    }
    if options.config.is_none() && suggested.config.is_some() {
        let own = suggested.plan(mods, Role::Author)?.setup();
        // A finding could not bring that config's other mods with it.
        target.add_world(Setup::new(own.config, first.gamemodes.clone()));
    }
    for file in scenarios_of(path) {
        match Scenario::read(&file) {
            Ok(scenario) => {
                let own = plan.setup_for(&scenario).ok().filter(|_| is_open);
                target.add_scenario(&scenario, own.map(|own| with_scenery(&plan, own)));
            }
            Err(error) => eprintln!("note: skipping {}", safe(&error.to_string())),
        }
    }
    for file in sources_of(path) {
        target.add_source(&String::from_utf8_lossy(&fs::read(file).unwrap_or_default()));
    }
    Ok((target, first.gamemodes.last().map_or("", |gamemode| gamemode.name()).into()))
}

/// A scenario's map, inventory mode and settings on its plain preset. Its limits and denials may be there to make
/// the gamemode fail.
fn with_scenery(plan: &Plan, own: Setup) -> Setup {
    let mut setup = plan.setup_under(own.config.preset);
    let (config, own) = (&mut setup.config, own.config);
    (config.seed, config.spawns, config.zones, config.items) =
        (own.seed, own.spawns, own.zones, own.items);
    config.inventories = own.inventories;
    if config.up != own.up {
        (config.up, config.bounds) = (own.up, own.bounds);
    }
    for entry in own.mods {
        config.mod_entry(&entry.name).settings = entry.settings;
    }
    setup
}

/// Not Lua's: those scripts are part of the gamemode.
fn sources_of(folder: &Path) -> Vec<PathBuf> {
    let sources = Project::open(folder).and_then(|project| project.sources()).unwrap_or_default();
    let is_code = |path: &PathBuf| !has_extension(path, &["lua", "toml", "json"]);
    let is_small = |path: &PathBuf| path.metadata().is_ok_and(|it| it.len() <= MAX_SOURCE_BYTES);
    let paths = sources.into_iter().filter(is_code).map(|path| folder.join(path));
    paths.filter(is_small).take(MAX_SOURCE_FILES).collect()
}
