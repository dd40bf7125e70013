//! A world that can be restarted, as scenarios, bots and the fuzzer need.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::mpsc::{self, Receiver},
};

use bardo::{
    Answer, BadCommand, Command, Config, Error, EventKind, Gamemode, ModInfo, Op, PlayerInfo, Step,
    Text, World, WorldBuilder, command,
};

use crate::{
    checks::{Breach, Checks, Judge},
    recording::Recorder,
};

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
    /// What a [`Host`] holds the mods to.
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

    /// The world, ready to be opened. Its checks are left to a [`Judge`].
    pub fn builder(&self) -> WorldBuilder {
        let builder = World::builder(self.config.clone()).keep_events();
        let builder = self.gamemodes.iter().fold(builder, WorldBuilder::gamemode);
        let builder =
            self.recorder.iter().map(Recorder::observer).fold(builder, WorldBuilder::observer);
        self.database.iter().fold(builder, WorldBuilder::database)
    }
}

/// A world on a manual clock, run one command at a time.
pub struct Host {
    setup: Setup,
    world: World,
    /// The mods' records up to the last restart, which begins the world's own anew.
    earlier: Vec<ModInfo>,
    /// The number of each key's latest item order.
    last_orders: BTreeMap<Text, u64>,
    judge: Judge,
    breaches: Receiver<Breach>,
}

impl Host {
    /// Opens the world and starts its mods.
    pub fn open(setup: Setup) -> Result<Self, Error> {
        Self::open_with(setup.builder(), setup)
    }

    /// The same, with more in `builder` than a restart is to repeat.
    pub(crate) fn open_with(builder: WorldBuilder, setup: Setup) -> Result<Self, Error> {
        let ((earlier, last_orders), (sender, breaches)) = (Default::default(), mpsc::channel());
        let judge = Judge::new(&setup.checks, &setup.config, move |it| drop(sender.send(it)))?;
        let world = judge.watch(builder).open()?;
        Ok(Self { world, setup, earlier, last_orders, judge, breaches })
    }

    /// The checks that have failed for the first time since the last call.
    pub fn breaches(&self) -> Vec<Breach> {
        self.breaches.try_iter().collect()
    }

    pub(crate) fn judge(&self) -> &Judge {
        &self.judge
    }

    /// The world, to look at.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Runs a command at its `at`, or else at the present time.
    pub fn execute(&mut self, command: Command) -> Step {
        let step = self.world.execute(self.world.now(), command);
        self.note_orders(step)
    }

    fn note_orders(&mut self, step: Step) -> Step {
        for event in &step.events {
            if let EventKind::ItemOrder(order) = &event.kind {
                let last = self.last_orders.entry(order.player.clone()).or_default();
                *last = order.order.max(*last);
            }
        }
        step
    }

    /// Makes a command name the player's latest item order, if it names any. Shorts move with it.
    pub(crate) fn bind_order(&self, op: &mut Op) {
        use command::{Carrying, Death, Saved};
        let (key, named, shorts) = match op {
            Op::Death(Death { player, order: Some(order), .. })
            | Op::Carrying(Carrying { player, order: Some(order), .. }) => (player, order, None),
            Op::Orders(question) => (&mut question.player, &mut question.after, None),
            Op::Saved(Saved { player, order, short, .. }) => (player, order, short.as_mut()),
            _ => return,
        };
        let Some(&latest) = self.last_orders.get(key) else { return };
        for short in shorts.into_iter().flatten() {
            short.order = short.order.saturating_add(latest).saturating_sub(*named);
        }
        *named = latest;
    }

    /// Answers a line that is no command.
    pub fn reject(&mut self, bad: BadCommand) -> Step {
        self.world.reject(bad);
        self.drain()
    }

    /// All output that no command has returned, such as that of the mods' start.
    pub fn drain(&mut self) -> Step {
        let step = drain(&mut self.world);
        self.note_orders(step)
    }

    /// Stops the host and starts it again on what is stored. Without a database, a snapshot goes
    /// through the same tables.
    pub fn restart(mut self) -> Result<Self, Error> {
        let mut builder = self.setup.builder();
        if self.setup.database.is_none() {
            builder = builder.snapshot(self.world.snapshot()?);
        }
        let earlier = self.mods_across_restarts();
        self.world.close();
        self.world = self.judge.watch(builder).open()?;
        Ok(Self { earlier, ..self })
    }

    /// Each mod's record since the last start.
    pub fn mods(&self) -> Vec<ModInfo> {
        match self.world.peek(command::Mods::new()) {
            Ok(Answer::Mods { mods, .. }) => mods,
            _ => Vec::new(),
        }
    }

    /// Each mod's record since the host was first opened.
    pub fn mods_across_restarts(&self) -> Vec<ModInfo> {
        let mut mods = self.mods();
        for earlier in &self.earlier {
            let Some(info) = mods.iter_mut().find(|info| info.name == earlier.name) else {
                continue;
            };
            info.calls += earlier.calls;
            info.faults += earlier.faults;
            info.fuel_total += earlier.fuel_total;
            info.fuel.peak = info.fuel.peak.max(earlier.fuel.peak);
            info.memory.peak = info.memory.peak.max(earlier.memory.peak);
            for (handler, calls) in &earlier.handlers {
                *info.handlers.entry(handler.clone()).or_default() += calls;
            }
        }
        mods
    }

    /// Whether every item is accounted for.
    pub fn is_balanced(&self) -> bool {
        matches!(self.world.peek(command::Ledger::new()), Ok(Answer::Ledger { balanced: true, .. }))
    }
}

pub(crate) fn drain(world: &mut World) -> Step {
    world.flush();
    let mut whole = Step::default();
    while let Some(step) = world.poll() {
        whole.events.extend(step.events);
        whole.reply = step.reply.or(whole.reply);
    }
    whole
}

/// Keeps a busy machine from changing a run's outcome: fuel, which repeats, ends a call first.
pub(crate) fn relax_timeouts(config: &mut Config, at_least_ms: u32) {
    let own = config.mods.iter_mut().filter_map(|entry| entry.limits.as_mut());
    for limits in own.chain([&mut config.mod_limits]) {
        limits.timeout_ms = limits.timeout_ms.max(at_least_ms);
    }
}

pub(crate) fn player(world: &World, key: &Text) -> Option<Box<PlayerInfo>> {
    match world.peek(command::Player::new(key)) {
        Ok(Answer::Player(info)) => Some(info),
        _ => None,
    }
}

/// Makes a command name the player's present life or revision, if it names any.
pub(crate) fn bind(mut command: Command, world: &World) -> Command {
    let life = |key: &Text, named: &mut Option<u64>| {
        if let Some(named) = named.as_mut().filter(|named| **named != 0) {
            *named = player(world, key).map_or(*named, |info| info.life);
        }
    };
    match &mut command.op {
        Op::Death(death) => {
            life(&death.player, &mut death.life);
            if let Some(revision) = &mut death.revision {
                *revision = player(world, &death.player).map_or(0, |info| info.revision);
            }
        }
        Op::Confirm(confirm) => life(&confirm.player, &mut confirm.life),
        Op::Hit(hit) => life(&hit.player, &mut hit.life),
        Op::SetItems(set) => set.revision = player(world, &set.player).map_or(0, |p| p.revision),
        _ => {}
    }
    command
}
