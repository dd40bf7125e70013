//! What the lab's worlds are opened from.

use std::path::PathBuf;

use bardo::{Config, Gamemode, World, WorldBuilder};

use crate::{checks::Checks, recording::Recorder};

/// All that is needed to open a world, and to open it again.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The world's config.
    pub config: Config,
    /// The mods, in load order.
    pub gamemodes: Vec<Gamemode>,
    /// The file to store the world in, if any.
    pub database: Option<PathBuf>,
    /// What records the world, if anything.
    pub recorder: Option<Recorder>,
    /// What a [`Host`](crate::Host) holds the mods to.
    pub checks: Vec<Checks>,
}

impl Setup {
    /// A world that stores nothing.
    pub fn new(config: Config, gamemodes: Vec<Gamemode>) -> Self {
        Self { config, gamemodes, database: None, recorder: None, checks: Vec::new() }
    }

    /// Gives each mod the permissions that its manifest needs. Only for a world with nothing at stake.
    pub fn grant_needs(&mut self) {
        for gamemode in &self.gamemodes {
            let needs = gamemode.manifest().into_iter().flat_map(|manifest| &manifest.permissions);
            self.config.mod_entry(gamemode.name()).allow.extend(needs);
        }
    }

    /// The same world with no checks, which is quicker to play.
    pub(crate) fn unchecked(&self) -> Self {
        Self { checks: Vec::new(), ..self.clone() }
    }

    /// The world, ready to be opened. Its checks are left to a [`Judge`](crate::checks::Judge).
    pub fn builder(&self) -> WorldBuilder {
        let builder = World::builder(self.config.clone()).keep_events();
        let builder = self.gamemodes.iter().fold(builder, WorldBuilder::gamemode);
        let builder =
            self.recorder.iter().map(Recorder::observer).fold(builder, WorldBuilder::observer);
        self.database.iter().fold(builder, WorldBuilder::database)
    }
}
