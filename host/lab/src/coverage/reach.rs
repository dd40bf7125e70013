//! Adding up what matches have reached.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic::{RefUnwindSafe, UnwindSafe},
    sync::{Arc, Mutex},
};

use bardo::{
    Error, EventKind, Gamemode, Op, Step, Text,
    internal::{Trace, lock},
};

use super::{
    declared::Declared,
    probed::{MARK, Probed},
};
use crate::{Setup, driving::relax_timeouts, scenario::Scenario};

/// What one match reached.
#[derive(Default)]
pub(crate) struct Trail {
    probes: BTreeSet<u32>,
    handlers: BTreeSet<&'static str>,
    events: BTreeSet<Text>,
    /// Each with its mod.
    emits: BTreeSet<(Text, Text)>,
}

impl Trail {
    pub fn trace(&mut self, trace: Trace) {
        match trace {
            Trace::HostCall { text: [Some(text)], .. } => {
                self.probes.extend(text.strip_prefix(MARK).and_then(|it| it.parse::<u32>().ok()));
            }
            Trace::Ended { handler, .. } => {
                self.handlers.insert(handler);
                self.probes.insert(0);
            }
            _ => {}
        }
    }

    pub fn step(&mut self, op: Option<&Op>, step: &Step) {
        if let Some(Op::GameEvent(event)) = op
            && step.reply.as_ref().is_some_and(|reply| reply.result.is_ok())
        {
            self.events.insert(event.name.clone());
        }
        for event in &step.events {
            if let EventKind::Emitted { r#mod, name, .. } = &event.kind {
                self.emits.insert((r#mod.clone(), name.clone()));
            }
        }
    }
}

/// What a gamemode has, and how much of it has been reached.
pub struct Reach {
    gamemode: Gamemode,
    pub(super) probed: Option<Probed>,
    /// What has not been reached yet.
    pub(super) left: Declared,
    /// In how many matches each probe has run.
    pub(super) hits: BTreeMap<u32, u64>,
}

// A campaign's report has always been, and holds this. A panic cannot leave its gamemodes half changed.
impl UnwindSafe for Reach {}
impl RefUnwindSafe for Reach {}

impl Reach {
    /// Nothing yet. `sources` are the texts of a gamemode that does not carry them, as Lua's does.
    /// Lines are counted only with a `probed` copy.
    pub fn new(gamemode: &Gamemode, sources: &[String], probed: Option<Probed>) -> Self {
        let left = Declared::of(gamemode, sources);
        Self { gamemode: gamemode.clone(), probed, left, hits: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, trail: Trail) {
        let Declared { handlers, events, emits } = &mut self.left;
        handlers.retain(|handler| !trail.handlers.contains(handler));
        events.retain(|event| !trail.events.contains(event.as_str()));
        for (_, name) in trail.emits.iter().filter(|(by, _)| by == self.gamemode.name()) {
            emits.retain(|emit| {
                !emit.strip_suffix('*').map_or(**emit == **name, |start| name.starts_with(start))
            });
        }
        trail.probes.into_iter().for_each(|probe| *self.hits.entry(probe).or_default() += 1);
    }

    /// Plays a scenario for what it reaches, with the gamemode as the last mod of `world`.
    pub fn play(&mut self, scenario: &Scenario, world: &Setup) -> Result<(), Error> {
        let trail = Arc::new(Mutex::new(Trail::default()));
        let (sink, mut world) =
            (trail.clone(), Setup::new(world.config.clone(), world.gamemodes.clone()));
        let copy = self.probed.as_ref().map_or(&self.gamemode, |probed| &probed.gamemode).clone();
        world.gamemodes.pop();
        world.gamemodes.push(copy.traced(move |trace| {
            lock(&sink).trace(trace);
        }));
        world.config.forget_origins();
        relax_timeouts(&mut world.config, 10_000);
        scenario.run_watching(world, |command, step| {
            lock(&trail).step(command.map(|it| &it.op), step)
        })?;
        self.add(std::mem::take(&mut *lock(&trail)));
        Ok(())
    }

    /// Leaves out the files that were never loaded: those beside a loose script may be anything.
    pub fn forget_unloaded_files(&mut self) {
        for probed in self.probed.iter_mut() {
            probed.lines.retain(|_, lines| lines.values().any(|it| self.hits.contains_key(it)));
        }
    }
}
