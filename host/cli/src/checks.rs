//! The flags that choose a gamemode's checks.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bardo_lab::checks::Checks;

use crate::{options::Plan, terminal::warn};

#[derive(clap::Args, Clone)]
pub struct CheckOptions {
    /// A Lua script that judges the gamemode after every step [default: its tests/checks.lua]
    #[arg(long, value_name = "FILE")]
    pub checks: Option<PathBuf>,
    /// Judge nothing by a script, `conserve` or `eventually`
    #[arg(long, conflicts_with = "checks")]
    no_checks: bool,
}

impl CheckOptions {
    /// Those of the mods that were `named` on the command line. `--checks` is for the last.
    pub fn load(&self, plan: &Plan, named: &[PathBuf]) -> Result<Vec<Checks>> {
        ensure!(
            self.checks.is_none() || !named.is_empty(),
            "--checks needs a mod to judge; name one"
        );
        let (runtime, mut all) = (plan.loader.runtime(), Vec::new());
        let mut given = self.checks.as_deref();
        let mods = plan.gamemodes.iter().rev().zip(named.iter().rev());
        for (gamemode, path) in mods.filter(|_| !self.no_checks) {
            all.push(match given.take() {
                None => Checks::in_folder(runtime, gamemode, path, warn)?,
                file => Checks::new(runtime, gamemode, file)?,
            });
        }
        all.retain(|checks| !checks.is_empty());
        Ok(all)
    }
}
