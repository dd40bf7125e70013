//! What a replay and a check need of a world. It is free to change in any version.

use bardo_core::mods::Fault;

use super::{World, WorldBuilder};
use crate::{Event, EventKind, GraveInfo, Stacks, Text};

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

    /// Each timer's name, and when it is due.
    #[doc(hidden)]
    pub fn mod_timers(&self, name: &str) -> impl Iterator<Item = (&Text, u64)> + use<'_> {
        self.engine.state().mod_timers(name)
    }

    #[doc(hidden)]
    pub fn all_graves(&self) -> Vec<(GraveInfo, Stacks)> {
        self.engine.state().all_graves()
    }

    /// The id by which mods know the player of this key.
    #[doc(hidden)]
    pub fn player_id(&self, key: &str) -> Option<u64> {
        self.engine.state().player_id(key)
    }
}

impl WorldBuilder {
    /// Stores these keys and values for a mod before it starts.
    #[doc(hidden)]
    pub fn mod_storage(
        mut self,
        name: &str,
        entries: impl IntoIterator<Item = (impl Into<Text>, impl Into<Text>)>,
    ) -> Self {
        let entries =
            entries.into_iter().map(|(key, value)| [name.into(), key.into(), value.into()]);
        self.given_storage.extend(entries);
        self
    }
}
