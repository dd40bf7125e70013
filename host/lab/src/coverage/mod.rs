//! What of a gamemode has been reached: its handlers, its game events, its emits and its lines.

mod declared;
mod lua;
mod probed;
mod reach;
mod report;

pub(crate) use probed::MARK;
pub use probed::{Lines, Probed};
pub use reach::Reach;
pub(crate) use reach::Trail;
pub use report::Unreached;
