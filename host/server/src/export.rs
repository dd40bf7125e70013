//! From a stored definition back to a config file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bardo_postgres::Definition;

use crate::draft::Particulars;

const HEADING: &str = "\
# The world as it ran, with every default and flag written out. Its mods were checked as they were
# stored, so it has no pins or trusted keys.
";

/// A config that runs the same world with no flags, once each mod's code is at `path_of` its name.
pub fn config_to_serve(definition: &Definition, path_of: fn(&str) -> PathBuf) -> Result<String> {
    let particulars = Particulars::of(definition)?;
    let mut config = particulars.config()?;
    for stored in &definition.mods {
        let entry = config.mod_entry(&stored.name);
        entry.path = Some(path_of(&stored.name));
        entry.on_demand = !particulars.opens_with.contains(&stored.name);
    }
    // Mods load in the order of their entries.
    let turn = |name: &str| particulars.opens_with.iter().position(|it| it == name);
    config.mods.sort_by_key(|entry| turn(&entry.name).unwrap_or(usize::MAX));
    let keys = config.to_toml().context("it has a value that TOML cannot hold, such as null")?;
    Ok(format!("{HEADING}{keys}"))
}
