//! A world that can be restarted, as scenarios, bots and the fuzzer need.

use std::{
    collections::BTreeMap,
    sync::mpsc::{self, Receiver},
};

use bardo::{
    Answer, BadCommand, Command, Error, EventKind, ModInfo, Op, Step, Text, World, WorldBuilder,
    command,
};

use crate::{
    Setup,
    checks::{Breach, Judge},
    driving::{drain, named_order},
};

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
        let Some((key, named, shorts)) = named_order(op) else { return };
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
