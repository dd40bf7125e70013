//! Recordings: all that went into and came out of a world, to be run again.

mod additions;
mod cast;
mod fates;
mod follow;
mod format;
mod reader;
mod recorder;
mod replay;
mod stage;
mod writer;

pub use cast::Replacement;
pub use fates::{Change, Changes, Counts, Loss, Respawn};
pub use recorder::Recorder;
pub use replay::{Difference, Recording, Replay};
