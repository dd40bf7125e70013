//! What a replay, a check and the console need of a world. It is free to change in any version.

use bardo_core::{
    config::ModLimits,
    engine::Onlooker,
    mods::{Fault, ModSetup},
    state::{Made, State},
};

use super::{World, WorldBuilder};
use crate::{Command, Config, Error, Event, EventKind, Gamemode, Permission, Step, Text};

impl World {
    /// For replays: makes the call that this `mod-fault` event names end the same way, unrun. Only
    /// timeouts and stack overflows need it. Pass the `log` events just before it too, and the
    /// call logs them again. Any other event is ignored.
    #[doc(hidden)]
    pub fn plan_fault(&mut self, event: &Event) {
        match event.kind.clone() {
            EventKind::ModFault { r#mod, reason, call, message, backtrace, .. } => {
                self.engine.plan_fault(r#mod, call, Fault { reason, message, backtrace });
            }
            EventKind::Log { level, message, .. } => {
                self.engine.plan_log(event.seq, level, message)
            }
            _ => {}
        }
    }

    /// For replays: makes the next step pause where a recorded one did.
    #[doc(hidden)]
    pub fn plan_pauses(&mut self, pauses: Vec<crate::Pause>) {
        self.engine.plan_pauses(pauses);
    }

    #[doc(hidden)]
    pub fn mod_storage(&self, name: &str) -> impl Iterator<Item = (&Text, &Text)> + use<'_> {
        self.engine.state().mod_storage(name)
    }

    #[doc(hidden)]
    pub fn is_mod_behind(&self, name: &str) -> bool {
        self.engine.state().is_mod_behind(name)
    }

    /// The items that mods have made and removed since the last call, under
    /// [`WorldBuilder::after_each_step`].
    #[doc(hidden)]
    pub fn take_made(&mut self) -> Vec<Made> {
        std::mem::take(&mut self.engine.state_mut().tally.entries)
    }

    /// For the console, which counts and lists more than the protocol does.
    #[doc(hidden)]
    pub fn state(&self) -> &State {
        self.engine.state()
    }

    /// All that `hello` could repeat, oldest first.
    #[doc(hidden)]
    pub fn kept_events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.outbox.kept()
    }

    /// Lets the onlooker read the world, and returns what it logged or why it faulted.
    #[doc(hidden)]
    pub fn show(
        &mut self,
        onlooker: &mut Onlooker,
        text: &str,
        fuel: u64,
    ) -> Result<Vec<String>, Box<Fault>> {
        self.engine.show(onlooker, text.into(), fuel)
    }
}

impl Gamemode {
    /// An instance that sees the settings, storage and timers which `watched` has under `config`.
    #[doc(hidden)]
    pub fn onlooker(
        &self,
        watched: &Self,
        config: &Config,
        limits: ModLimits,
    ) -> Result<Onlooker, Error> {
        let ModSetup { name, settings, .. } = watched.setup(config)?;
        let permissions = vec![Permission::Players, Permission::Storage, Permission::Timers];
        let own = self.setup(&Config::default())?;
        Ok(Onlooker::new(ModSetup { name, settings, permissions, limits, ..own }))
    }
}

impl WorldBuilder {
    /// Stores these keys and values for a mod before it starts, as this version of its storage.
    #[doc(hidden)]
    pub fn mod_storage(mut self, name: &str, version: u32, entries: Vec<(Text, Text)>) -> Self {
        self.given_storage = Some((name.into(), version, entries));
        self
    }

    /// Calls `look` straight after every step, from that of the mods' start on.
    #[doc(hidden)]
    pub fn after_each_step(
        mut self,
        look: impl FnMut(&mut World, Option<&Command>, &Step) + Send + 'static,
    ) -> Self {
        self.after_step = Some(Box::new(look));
        self
    }
}
