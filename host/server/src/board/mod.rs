//! What a world keeps for the console.

mod death;
mod logbook;
mod record;
mod screen;
mod view;

pub use record::{Board, Sight};
