//! A node's ownership of one world.

use std::sync::Arc;

use anyhow::{Context, Result};
use bardo::internal::lock;

use crate::{
    catalog::Definition,
    hold::{Hold, Summons},
    store::PostgresStore,
};

/// A world that this node owns. Dropping the claim, and the stores that it gave, releases the world.
/// If the world will not open, keep the claim and try again later, or it comes straight back.
pub struct Claim(pub(crate) Arc<Hold>);

impl Claim {
    /// The world's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What its writes are fenced by.
    pub fn epoch(&self) -> i64 {
        lock(&self.0.standing).epoch
    }

    /// That of the definition that was last read.
    pub fn revision(&self) -> i64 {
        lock(&self.0.standing).revision
    }

    /// Reads what the world should run now, which answers [`Summons::Redefined`].
    pub fn definition(&self) -> Result<Definition> {
        let get = "SELECT config, mod_names, mod_digests, extra, revision
                   FROM bardo.definitions JOIN bardo.worlds ON id = world WHERE id = $1";
        let rows = self.0.lease.database.query(get, &[&self.0.world])?;
        let row = rows.first().context("the world has no definition")?;
        lock(&self.0.standing).revision = row.try_get(4)?;
        Definition::of_row(row)
    }

    /// Leaves a note that every node sees, until it is changed or the world is redefined.
    pub fn set_note(&self, note: Option<&str>) -> Result<()> {
        let set = "UPDATE bardo.worlds SET note = $1
                   WHERE id = $2 AND owner = $3 AND note IS DISTINCT FROM $1";
        // A note may quote a mod, and `text` has no NUL.
        let (note, lease) = (note.map(|note| note.replace('\0', "\u{fffd}")), &self.0.lease);
        lease.database.query(set, &[&note, &self.0.world, &lease.id]).map(drop)
    }

    /// What to open the world with. Loading a second one fences the first.
    pub fn store(&self) -> PostgresStore {
        PostgresStore::new(self.0.lease.database.clone(), &self.0.name, Some(self.0.clone()))
    }

    /// Whether the world is surely still this node's. It asks nobody. A world does this itself
    /// before it answers a command.
    pub fn is_held(&self) -> bool {
        self.0.is_held()
    }

    /// What the owner should do about the world, if anything. It asks nobody.
    pub fn summons(&self) -> Option<Summons> {
        self.0.summons()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&self.0.standing).is_dropped = true;
    }
}
