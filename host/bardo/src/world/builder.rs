use std::{sync::Arc, time::Instant};

use bardo_core::engine::Engine;

use super::{AfterStep, Cause, Committer, Observer, Opening, Outbox, World};
use crate::{
    Config, Error, Gamemode, Text,
    random_id::random_id,
    store::{self, Disk, Store, Stored, Waker, Writer},
};

/// What a [`World`] is opened with.
#[must_use]
pub struct WorldBuilder {
    config: Config,
    gamemodes: Vec<Gamemode>,
    storage: Storage,
    id: Option<String>,
    keep_events: bool,
    real_time: bool,
    pub(super) given_storage: Option<GivenStorage>,
    pub(super) after_step: Option<AfterStep>,
    waker: Option<Waker>,
    observer: Option<Box<dyn Observer>>,
}

/// A mod's name, the version of its storage, and the keys and values.
type GivenStorage = (Text, u32, Vec<(Text, Text)>);

enum Storage {
    None,
    Store(Box<dyn Store>),
    #[cfg(feature = "sqlite")]
    Snapshot(Vec<u8>),
    #[cfg(feature = "sqlite")]
    Simulated(crate::SimulatedDisk),
}

impl WorldBuilder {
    pub(super) fn new(config: Config) -> Self {
        let (gamemodes, storage) = (Vec::new(), Storage::None);
        Self {
            config,
            gamemodes,
            storage,
            id: None,
            keep_events: false,
            real_time: false,
            given_storage: None,
            after_step: None,
            waker: None,
            observer: None,
        }
    }

    /// Adds a mod. Mods hear events in the order in which they were added.
    pub fn gamemode(mut self, gamemode: &Gamemode) -> Self {
        self.gamemodes.push(gamemode.clone());
        self
    }

    /// Keeps the world in `store`, which is loaded as the world opens and dropped as it closes.
    pub fn store(self, store: impl Store + 'static) -> Self {
        Self { storage: Storage::Store(Box::new(store)), ..self }
    }

    /// Stores the world in this SQLite file, which is created if it does not exist.
    #[cfg(feature = "sqlite")]
    pub fn database(self, path: impl Into<std::path::PathBuf>) -> Self {
        self.store(store::SqliteStore::new(path))
    }

    /// Stores the world on a disk that a test controls, in place of a file.
    #[cfg(feature = "sqlite")]
    pub fn simulated_disk(self, disk: &crate::SimulatedDisk) -> Self {
        Self { storage: Storage::Simulated(disk.clone()), ..self }
    }

    /// Starts from a [`World::snapshot`] and stores nothing, in place of a file.
    #[cfg(feature = "sqlite")]
    pub fn snapshot(self, snapshot: impl Into<Vec<u8>>) -> Self {
        Self { storage: Storage::Snapshot(snapshot.into()), ..self }
    }

    /// The id that `hello` reports for a new world or a restored backup, by which a game tells it
    /// from the one that it knew. Any other stored world keeps its own. The default is random with
    /// a store or [`Self::real_time`], and else `unstored`, so that the output repeats.
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Keeps recent events in memory for `hello` with `since`. A world with a database always does.
    pub fn keep_events(self) -> Self {
        Self { keep_events: true, ..self }
    }

    /// Says that world time follows the wall clock. A mod that takes over `limits.step_ms` in one step
    /// then leaves the rest of its work for a later one, so a slow mod cannot keep commands waiting.
    /// The same commands may then give other output, though a recording still replays exactly.
    pub fn real_time(self) -> Self {
        Self { real_time: true, ..self }
    }

    /// Calls `wake` from the writer's thread whenever [`World::poll`] may have something new, so
    /// that a caller can sleep instead of looking again. It must not block.
    pub fn on_stored(self, wake: impl Fn() + Send + 'static) -> Self {
        Self { waker: Some(Box::new(wake)), ..self }
    }

    /// Shows `observer` every step with its cause, as a recorder needs.
    pub fn observer(self, observer: impl Observer + 'static) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// Loads what is stored and starts the mods. What they log and emit is the first step.
    pub fn open(mut self) -> Result<World, Error> {
        self.config.validate()?;
        let config = Arc::new(self.config);
        let setups = self.gamemodes.iter().map(|gamemode| gamemode.setup(&config));
        let setups = setups.collect::<Result<Vec<_>, _>>()?;
        let repeats = !self.real_time && !matches!(self.storage, Storage::Store(_));
        let id = self.id.unwrap_or_else(|| if repeats { "unstored".into() } else { random_id() });
        let wakes = self.waker.is_some();
        let is_loaded = !matches!(self.storage, Storage::None) || self.given_storage.is_some();
        let (disk, mut stored): (Option<Box<dyn Disk>>, _) = match self.storage {
            Storage::None => (None, Stored::empty(&id, config.clone(), false)),
            Storage::Store(mut store) => {
                let stored = store::open(&mut store, &id, config.clone())?;
                (Some(Box::new(Writer::spawn(store, self.waker)?)), stored)
            }
            #[cfg(feature = "sqlite")]
            Storage::Snapshot(image) => {
                (None, store::sqlite::from_snapshot(&image, config.clone())?)
            }
            #[cfg(feature = "sqlite")]
            Storage::Simulated(disk) => {
                disk.open(&id, config.clone()).map(|(disk, stored)| (Some(disk), stored))?
            }
        };

        if let Some((name, version, entries)) = self.given_storage {
            stored.state.raise_storage_version(&name, version);
            for (key, value) in entries {
                stored.state.set_mod_storage(name.clone(), key, value);
            }
        }
        stored.state.tally.is_kept = self.after_step.is_some();
        let kept_events = if self.keep_events || disk.is_some() { config.limits.events } else { 0 };
        if let Some(observer) = &mut self.observer {
            observer.opening(&Opening {
                id: &stored.id,
                config: &config,
                gamemodes: &self.gamemodes,
                keeps_events: kept_events > 0,
                is_loaded,
                stored: &stored,
            })?;
        }
        let last_seq = stored.state.last_seq();
        let mut outbox = Outbox::new(kept_events, stored.events, stored.events_floor, last_seq);
        outbox.observer = self.observer;
        let mut engine = Engine::new(stored.state, stored.id);
        let names: Vec<Text> = setups.iter().map(|setup| setup.name.clone()).collect();
        setups.into_iter().for_each(|setup| engine.offer(setup));
        let first_step = engine.open(&names)?;
        if self.real_time {
            let opened = Instant::now();
            engine.pace_by(Box::new(move || opened.elapsed()));
        }
        let committer = disk.map(|disk| Committer::new(disk, wakes, stored.last_batch));
        let after_step = self.after_step;
        let mut world = World { engine, committer, outbox, caller_now: 0, after_step };
        world.look_back(None, &first_step);
        world.send(world.outbox.caused(first_step, || Cause::Start));
        Ok(world)
    }
}
