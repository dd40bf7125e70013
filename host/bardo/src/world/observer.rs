//! Watching all that goes into and comes out of a world, which is what a recording is made of.

use crate::{Command, Config, Error, Gamemode, Step, store::Stored};

/// Sees every step of a world with its cause, in order. It runs on the caller's thread, so it must
/// not wait for anything. It is dropped when the world closes.
pub trait Observer: Send {
    /// The world is loaded, and its mods are about to start. An error keeps it from opening.
    fn opening(&mut self, _opening: &Opening) -> Result<(), Error> {
        Ok(())
    }

    /// A step is final. It may be empty, as when time passes and nothing shows.
    fn step(&mut self, cause: Cause, step: &Step);

    /// A step ran, but could not be stored: the game never sees it, and its command is answered
    /// `storage-failed`. The [`Cause::WriteFailure`] follows.
    fn undone(&mut self, _cause: Cause, _step: &Step) {}
}

/// What brought a step about.
#[derive(Clone)]
#[non_exhaustive]
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "its fields were released unboxed")]
pub enum Cause {
    /// The world opened and started its mods.
    Start,
    /// [`World::submit`](crate::World::submit).
    #[non_exhaustive]
    Command { now: u64, command: Command },
    /// [`World::advance`](crate::World::advance).
    #[non_exhaustive]
    Advance { now: u64 },
    /// Something was refused before it could run: a bad line, or a command that found the disk
    /// behind or failing. Not even time moved.
    Rejection,
    /// [`World::offer`](crate::World::offer).
    #[non_exhaustive]
    Offer { gamemode: Gamemode },
    /// A write failed with this error.
    #[non_exhaustive]
    WriteFailure { error: String },
    /// The database took a write again.
    Recovery,
}

/// A world as it is before its mods start.
#[non_exhaustive]
pub struct Opening<'a> {
    /// The id that `hello` reports.
    pub id: &'a str,
    /// The config.
    pub config: &'a Config,
    /// The mods, in load order.
    pub gamemodes: &'a [Gamemode],
    /// Whether it keeps events for `hello` with `since`.
    pub keeps_events: bool,
    /// Whether it comes from a store or a snapshot, and so may hold something already.
    pub is_loaded: bool,
    #[cfg_attr(not(feature = "sqlite"), expect(dead_code))]
    pub(super) stored: &'a Stored,
}
