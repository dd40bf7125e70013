//! From a config and its mods' files to a definition that runs the same anywhere, and back.

use anyhow::{Context, Result, anyhow, ensure};
use bardo::{Config, Gamemode, World, WorldBuilder};
use bardo_postgres::{Definition, StoredMod, digest_of};
use bardo_runner::clock::ClockKind;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{catalog::Catalog, driver};

const FORMAT: u64 = 1;

/// A world as one machine's files and flags describe it.
pub struct Draft {
    /// The config as it was written.
    pub text: String,
    /// The same, with the flags laid over it.
    pub config: Config,
    /// The mods that it opens with, in load order.
    pub gamemodes: Vec<Gamemode>,
    pub on_demand: Vec<Gamemode>,
    pub clock: ClockKind,
}

/// What a definition holds beside its text and its mods.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct Particulars {
    format: u64,
    /// With every key, so that no node's own flags or defaults count.
    config: Value,
    /// The others of its mods wait for a `load`.
    pub opens_with: Vec<String>,
    is_lockstep: bool,
    /// The digest of the definition that a start last gave. While its files stay the same, a
    /// restart then undoes no change that was made over the network.
    pub from_start: Option<String>,
}

impl Draft {
    /// Opens it aside, so that a world which runs outlasts a mistake.
    pub fn try_out(&self) -> Result<()> {
        let builder = World::builder(self.config.clone());
        let builder = self.gamemodes.iter().fold(builder, WorldBuilder::gamemode);
        let trial = driver::thread().spawn(move || builder.open().map(drop))?;
        Ok(trial.join().map_err(|_| anyhow!("it panicked as it opened"))??)
    }

    fn mods(&self) -> impl Iterator<Item = &Gamemode> {
        self.gamemodes.iter().chain(&self.on_demand)
    }

    pub(crate) fn definition(&self, from_start: Option<String>) -> Result<Definition> {
        let mut config = self.config.clone();
        // They were checked against the files. From here on, the digests say what runs.
        config.forget_origins();
        config.mods.iter_mut().for_each(|entry| entry.path = None);
        let particulars = Particulars {
            format: FORMAT,
            config: serde_json::to_value(config)?,
            opens_with: self.gamemodes.iter().map(|gamemode| gamemode.name().into()).collect(),
            is_lockstep: self.clock == ClockKind::Manual,
            from_start,
        };
        let mods = self.mods().map(|gamemode| StoredMod {
            name: gamemode.name().into(),
            digest: digest_of(gamemode.package().to_bytes()),
        });
        let extra = serde_json::to_string(&particulars)?;
        Ok(Definition { config: self.text.clone(), mods: mods.collect(), extra })
    }

    /// The same for two drafts that differ only in how they were written.
    pub(crate) fn digest(&self) -> Result<String> {
        let Definition { mods, extra, .. } = self.definition(None)?;
        let mods: Vec<_> = mods.iter().map(|stored| (&stored.name, &stored.digest)).collect();
        Ok(digest_of(serde_json::to_vec(&(mods, extra))?))
    }

    pub(crate) fn store_mods(&self, catalog: &dyn Catalog) -> Result<()> {
        self.mods().try_for_each(|gamemode| catalog.put_mod(&gamemode.package().to_bytes()))
    }
}

impl Particulars {
    pub fn of(definition: &Definition) -> Result<Self> {
        let damaged = "its definition is damaged; put its config again";
        let keys: Value = serde_json::from_str(&definition.extra).context(damaged)?;
        let is_newer = keys["format"].as_u64().is_some_and(|format| format > FORMAT);
        ensure!(!is_newer, "a newer Bardo defined it; upgrade this one");
        serde_json::from_value(keys).context(damaged)
    }

    pub fn config(&self) -> Result<Config> {
        Ok(Config::from_json(self.config.clone(), "its config")?)
    }

    pub fn clock(&self) -> ClockKind {
        if self.is_lockstep { ClockKind::Manual } else { ClockKind::Real }
    }
}

/// Whether two definitions run the same, whatever their comments and spacing.
pub fn run_alike(one: &Definition, other: &Definition) -> bool {
    let meaning = |it| Particulars::of(it).ok().map(|it| Particulars { from_start: None, ..it });
    one.mods == other.mods && meaning(one).is_some_and(|one| Some(one) == meaning(other))
}
