//! Lua: the built-in engine with the folder's scripts beside it.

use anyhow::Result;
use bardo::{Config, Package, World};
use bardo_runner::mods::{Loader, Role};

use crate::project::Project;

/// Nothing compiles Lua, so it is loaded once in the sandbox: a script with a syntax error or a
/// mistyped handler should fail the build, not the server.
pub fn package(project: &Project) -> Result<Package> {
    let mut loader = Loader::new(None, Role::Host, |_, _| Ok(()))?;
    let (gamemode, mut config) = (loader.load(&project.dir, None)?, Config::default());
    let needs = gamemode.manifest().into_iter().flat_map(|manifest| &manifest.permissions);
    config.mod_entry(gamemode.name()).allow.extend(needs);
    World::builder(config).gamemode(&gamemode.tried_alone()).open()?;
    Ok(Package::read(&project.dir)?)
}
