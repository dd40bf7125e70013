//! The catalog's mods, compiled. A node compiles those of every open world, whoever owns it, so that
//! taking one over costs no more than loading its rows.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use bardo::{
    Gamemode, Package, World, WorldBuilder,
    internal::{lock, random_id},
};
use bardo_postgres::{Definition, StoredMod, Unreachable};
use bardo_runner::{clock::ClockKind, mods::Loader};

use crate::{catalog::Catalog, draft::Particulars};

pub struct Library {
    /// It knows no path.
    loader: Loader,
    /// By digest. Each has a lock of its own, so that worlds which share a mod compile it once.
    compiled: Mutex<BTreeMap<String, Arc<Mutex<Option<Gamemode>>>>>,
    /// The digests of each open world, by its name, its id and its revision.
    stocked: Mutex<BTreeMap<(String, i64, i64), Vec<String>>>,
}

impl Library {
    pub fn new(loader: Loader) -> Self {
        Self { loader, compiled: Mutex::default(), stocked: Mutex::default() }
    }

    /// All that a world opens with, but for its store.
    pub fn assemble(
        &self,
        definition: &Definition,
        catalog: &dyn Catalog,
    ) -> Result<(WorldBuilder, ClockKind, Loader)> {
        let (particulars, mut loader) = (Particulars::of(definition)?, self.loader.clone());
        // Even with no store, a world that is made again must not pass for the last.
        let mut builder = World::builder(particulars.config()?).keep_events().id(random_id());
        for stored in &definition.mods {
            let gamemode = self.gamemode(stored, catalog)?;
            if particulars.opens_with.contains(&stored.name) {
                builder = builder.gamemode(&gamemode);
            }
            loader.fix(gamemode);
        }
        let clock = particulars.clock();
        Ok((clock.prepare(builder), clock, loader))
    }

    /// Compiles the mods of the worlds that are new, and lets go of those that none runs.
    pub fn restock(&self, catalog: &dyn Catalog) {
        let survey = catalog.survey();
        let open = survey.worlds.iter().filter(|world| world.is_open);
        let open: BTreeSet<_> = open.map(|it| (it.name.clone(), it.id, it.revision)).collect();
        let mut stocked = lock(&self.stocked);
        if stocked.keys().eq(&open) || catalog.trouble().is_some() {
            return;
        }
        stocked.retain(|world, _| open.contains(world));
        for world in open {
            if stocked.contains_key(&world) {
                continue;
            }
            let digests = match self.compile_mods(&world.0, catalog) {
                Err(error) if error.is::<Unreachable>() => return,
                // Its owner will say what is wrong with it.
                digests => digests.unwrap_or_default(),
            };
            stocked.insert(world, digests);
        }
        let needed: BTreeSet<_> = stocked.values().flatten().collect();
        lock(&self.compiled).retain(|digest, _| needed.contains(digest));
    }

    fn compile_mods(&self, world: &str, catalog: &dyn Catalog) -> Result<Vec<String>> {
        let mods = catalog.definition(world)?.unwrap_or_default().mods;
        mods.into_iter().map(|it| self.gamemode(&it, catalog).map(|_| it.digest)).collect()
    }

    fn gamemode(&self, stored: &StoredMod, catalog: &dyn Catalog) -> Result<Gamemode> {
        let StoredMod { name, digest } = stored;
        let slot = lock(&self.compiled).entry(digest.clone()).or_default().clone();
        let mut slot = lock(&slot);
        if let Some(gamemode) = &*slot {
            return Ok(gamemode.clone().named(name));
        }
        let lost = || format!("the code of `{name}` is gone; put the world's config again");
        let package = Package::from_component(name, catalog.get_mod(digest)?.with_context(lost)?)?;
        Ok(slot.insert(self.loader.runtime().compile(&package)?).clone().named(name))
    }
}
