//! Players that live in the host, as `bardo dev`'s bots do.

use bardo::{Command, Step};

pub trait Players: Send {
    /// How often they act, in world time.
    fn tick_ms(&self) -> u64;
    fn commands(&mut self, now: u64) -> Vec<Command>;
    fn observe(&mut self, step: &Step);
}
