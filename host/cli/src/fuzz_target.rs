//! What `bardo fuzz` can learn of a gamemode from its folder and the flags.

use std::{path::PathBuf, slice};

use anyhow::Result;
use bardo::Preset;
use bardo_lab::{Setup, fuzz::Target};
use bardo_runner::mods::Role;

use crate::{
    checks::CheckOptions,
    coverage::sources_of,
    options::{Plan, WorldOptions},
    terminal::safe,
    test::scenarios_of,
};

/// The target, and the plan that it was made from.
pub fn gather(
    path: &PathBuf,
    options: &WorldOptions,
    checks: &CheckOptions,
) -> Result<(Target, Plan)> {
    let mods = slice::from_ref(path);
    let plan = options.plan(mods, Role::Author)?;
    let mut first = plan.setup();
    first.checks = checks.load(&plan, mods)?;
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
        match plan.read_scenario(&file, mods) {
            Ok(scenario) => {
                let own = plan.setup_for(&scenario).ok().filter(|_| is_open);
                target.add_scenario(&scenario, own.map(|own| with_scenery(&plan, own)));
            }
            Err(error) => eprintln!("note: skipping {}", safe(&error.to_string())),
        }
    }
    sources_of(path).iter().for_each(|text| target.add_source(text));
    Ok((target, plan))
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
