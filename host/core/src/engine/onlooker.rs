//! A guest that reads a world between its steps, as one of the mods would, and leaves no trace.

use std::sync::Arc;

use super::Engine;
use crate::{
    mods::{Call, Fault, Guest, ModEvent, ModSetup},
    protocol::{EventKind, Text},
};

/// It reads the storage and timers of the mod whose name its setup has.
pub struct Onlooker {
    setup: Arc<ModSetup>,
    guest: Box<dyn Guest>,
    is_started: bool,
}

impl Onlooker {
    pub fn new(setup: ModSetup) -> Self {
        let guest = setup.program.instance(&setup.limits);
        Self { setup: setup.into(), guest, is_started: false }
    }
}

impl Engine {
    /// Hands `text` to the onlooker as the name of a timer, and returns what it logged. After a
    /// fault it is of no more use.
    pub fn show(
        &mut self,
        onlooker: &mut Onlooker,
        text: Text,
        fuel: u64,
    ) -> Result<Vec<String>, Box<Fault>> {
        let (mark, setup) = (self.state.mark(), &onlooker.setup);
        let start = (!std::mem::replace(&mut onlooker.is_started, true))
            .then(|| ModEvent::Start { settings: setup.settings.clone(), seed: 0 });
        let mut events = start.into_iter().chain([ModEvent::Timer { name: text, data: None }]);
        self.state.call = Some(Call {
            setup: setup.clone(),
            log_lines: 0,
            emits: 0,
            output: 0,
            output_limit: setup.limits.output_bytes,
            timeout_ms: setup.limits.timeout_ms,
        });
        let (earlier, clock) = (self.state.events.len(), self.state.clock);
        let result = events.try_for_each(|event| {
            onlooker.guest.call(&mut self.state, &event, fuel).result.map(drop)
        });
        self.state.call = None;
        self.state.roll_back(mark);
        self.state.clock = clock;
        let logged = self.state.events.drain(earlier..).filter_map(|event| match event.kind {
            EventKind::Log { message, .. } => Some(message),
            _ => None,
        });
        let logged = logged.collect();
        result.map(|()| logged)
    }
}
