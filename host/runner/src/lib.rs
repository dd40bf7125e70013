//! What every host of the `bardo` command needs around a world: its mods, its clock and its share of
//! the machine. It has no async runtime. Its API is the command's own, and may change in any version.

pub mod cache;
pub mod clock;
pub mod line;
pub mod mods;
pub mod players;
pub mod priority;
pub mod progress;
pub mod shown;
pub mod swaps;
pub mod text;
