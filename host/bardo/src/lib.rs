//! A WebAssembly gamemode sandbox for multiplayer game servers.
//!
//! The game reports deaths; sandboxed gamemodes decide when and where players come back and what
//! they lose. Whatever a gamemode does, the server goes on, no item is doubled and nobody stays dead.
//!
//! ```
//! use bardo::{Answer, Config, Package, Runtime, World, command};
//!
//! let script = "function player_death(victim) victim:set_respawn{ delay_ms = 10000 } end";
//! let gamemode = Runtime::new()?.compile(&Package::from_lua("slow.lua", script))?;
//! let mut world = World::builder(Config::default()).gamemode(&gamemode).open()?;
//!
//! world.execute(0, command::Join::new("ada"));
//! world.execute(500, command::Death::new("ada").life(1));
//! let reply = world.execute(4000, command::Respawn::new("ada")).reply.unwrap();
//! assert!(matches!(reply.result?, Answer::NotYet { wait_ms: Some(6500), .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game loop uses [`World::submit`] and [`World::poll`] instead, which never wait for a disk.
#![warn(missing_docs)]

mod admission;
mod courier;
mod error;
mod files;
mod fuzz_rules;
mod gamemode;
mod manifest;
mod mutex;
mod nesting;
mod oversights;
mod package;
mod random_id;
mod sandbox;
mod scripts;
mod shell;
mod signature;
pub mod store;
mod world;

#[cfg(feature = "schema")]
pub use bardo_core::schema;
pub use bardo_core::{
    config::{self, Config, FileError, Permission, Preset},
    protocol::*,
};
pub use courier::{Courier, Party, Unanswered};
pub use error::Error;
pub use fuzz_rules::{Accepted, Eventually, FuzzRules};
pub use gamemode::Gamemode;
pub use manifest::{Api, BuildCommand, GameEventInfo, Language, Manifest, SettingRange};
pub use package::Package;
pub use sandbox::{Runtime, RuntimeBuilder, WIT_VERSION};
/// Its `Value` and `Map` appear in settings and configs.
pub use serde_json;
pub use signature::Signed;
#[cfg(feature = "sqlite")]
pub use store::sqlite::{AuditReport, SimulatedDisk, audit, backup, restore};
pub use world::{Cause, Observer, Opening, World, WorldBuilder};

/// Shared with Bardo's own tools, and free to change in any version.
#[doc(hidden)]
pub mod internal {
    pub use bardo_core::{
        decode,
        engine::{MAX_TIME_STEP_MS, Onlooker},
        mods::Handler,
        state::{Census, Glance, State},
    };

    #[cfg(feature = "hooks")]
    pub use crate::sandbox::Trace;
    pub use crate::{
        files::read_text,
        gamemode::Revised,
        mutex::lock,
        random_id::random_id,
        scripts::CHECKS_PATH,
        shell::quoted,
        signature::{signature_path, trusted_comment},
    };
}
