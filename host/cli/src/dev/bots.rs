//! The lab's bots, as players of a served world.

use bardo::{Command, Step};
use bardo_lab::bots::{Bots, TICK_MS};
use bardo_runner::players::Players;

pub struct ServedBots(pub Bots);

impl Players for ServedBots {
    fn tick_ms(&self) -> u64 {
        TICK_MS
    }

    fn commands(&mut self, now: u64) -> Vec<Command> {
        self.0.commands(now)
    }

    fn observe(&mut self, step: &Step) {
        self.0.observe(step);
    }
}
