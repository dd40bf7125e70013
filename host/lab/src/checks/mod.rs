//! Checks: what an author holds a gamemode to, judged after every step of a world.
//!
//! They are a Lua script that can read the world and change nothing, and the `conserve` and
//! `eventually` lists of the manifest.

mod breach;
mod judge;
mod promises;
mod script;

pub use breach::{Breach, Rule};
pub use judge::{Checks, Judge};
