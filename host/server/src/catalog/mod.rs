//! Where the worlds that come and go are listed: in a folder for one machine, or in PostgreSQL for
//! several. Every call may block, unless it says otherwise.

mod books;
pub mod local;
mod shared;
mod shelf;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use bardo::WorldBuilder;
use bardo_postgres::{Definition, Deletion, Existing, Put, Summons, Survey};

pub trait Catalog: Send + Sync {
    /// The latest list of worlds and nodes. Never blocks.
    fn survey(&self) -> Arc<Survey>;
    /// A list that is newer than this call.
    fn refresh(&self) -> Result<Arc<Survey>>;
    /// How a survey names this process as an owner. None while it has no lease. Never blocks.
    fn own_id(&self) -> Option<i64>;
    /// Why the catalog cannot be relied on just now. Never blocks.
    fn trouble(&self) -> Option<String>;

    /// Whether worlds are given to this process. Without, it is asked to hand over those it has.
    fn set_accepting(&self, is_accepting: bool);
    /// The worlds that are newly this process's to run. It waits for some, up to `wait`.
    fn claims(&self, wait: Duration) -> Vec<Box<dyn Tenure>>;
    /// Once its worlds have closed.
    fn leave(&self);

    fn definition(&self, name: &str) -> Result<Option<Definition>>;
    /// Defines a world, and opens it.
    fn put_world(&self, name: &str, definition: &Definition, existing: Existing) -> Result<Put>;
    /// False if there is no such world, or nothing says what it runs.
    fn open_world(&self, name: &str) -> Result<bool>;
    /// False if there is no such world.
    fn close_world(&self, name: &str) -> Result<bool>;
    fn delete_world(&self, name: &str) -> Result<Deletion>;

    /// Keeps a mod's bytes under their SHA-256.
    fn put_mod(&self, bytes: &[u8]) -> Result<()>;
    fn get_mod(&self, digest: &str) -> Result<Option<Vec<u8>>>;
}

/// The right to run one world, which ends when this is dropped.
pub trait Tenure: Send {
    fn name(&self) -> &str;
    /// The latest, with its revision. It ends a [`Summons::Redefined`].
    fn definition(&self) -> Result<(Definition, i64)>;
    /// Adds the place where the world is kept.
    fn store(&self, builder: WorldBuilder) -> WorldBuilder;
    /// Why the world should stop running here. Never blocks.
    fn summons(&self) -> Option<Summons>;
    /// For every survey to show.
    fn set_note(&self, note: Option<&str>) -> Result<()>;
}
