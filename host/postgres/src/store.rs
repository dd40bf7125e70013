//! One world in PostgreSQL, as a [`Store`].

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use bardo::{
    internal::lock,
    store::{Batch, CommitError, LeaseCheck, LoadError, Loader, Store},
};

use crate::{
    catalog::check_world_name,
    database::Database,
    error::within,
    hold::Hold,
    parcel::{Parcel, Position},
    pool::PATIENCE,
    read::read_world,
    writers::TAKEN,
};

/// How soon a commit that hangs gives way to the loss of the lease.
const LEASE_INTERVAL: Duration = Duration::from_millis(100);
const LOST: &str = "this node no longer owns the world";

/// A handle on one world. Whichever loaded it last owns it, and every other is fenced.
pub struct PostgresStore {
    database: Database,
    name: String,
    hold: Option<Arc<Hold>>,
    /// None until the world is loaded.
    position: Option<Position>,
    /// The audit events that came before the last batch, should that one come again.
    audit_before: Option<i64>,
    /// Whether the last commit went wrong.
    is_suspect: bool,
}

impl Database {
    /// A store with no node or lease, for a game that embeds Bardo. Loading makes the world if need
    /// be, and fails while a node owns it.
    pub fn store(&self, name: &str) -> PostgresStore {
        PostgresStore::new(self.clone(), name, None)
    }
}

impl PostgresStore {
    pub(crate) fn new(database: Database, name: &str, hold: Option<Arc<Hold>>) -> Self {
        let name = name.into();
        Self { database, name, hold, position: None, audit_before: None, is_suspect: false }
    }

    /// The world's id and this handle's epoch.
    fn take(&self) -> Result<(i64, i64)> {
        let Some(hold) = &self.hold else {
            check_world_name(&self.name)?;
            self.database.query("SELECT FROM bardo.reap()", &[])?;
            let take = "INSERT INTO bardo.worlds AS w (name, epoch) VALUES ($1, 1)
                        ON CONFLICT (name) DO UPDATE SET epoch = w.epoch + 1 WHERE w.owner IS NULL
                        RETURNING id, epoch";
            let rows = self.database.query(take, &[&self.name])?;
            let row = rows.first().context("a node is serving this world; close it first")?;
            return Ok((row.try_get(0)?, row.try_get(1)?));
        };
        // The claim has raised the epoch for the first load.
        if std::mem::replace(&mut lock(&hold.standing).is_loaded, true) {
            let raise = "UPDATE bardo.worlds SET epoch = epoch + 1
                         WHERE id = $1 AND owner = $2 RETURNING epoch";
            let epoch = self.database.value(raise, &[&hold.world, &hold.lease.id])?;
            lock(&hold.standing).epoch = epoch.context(LOST)?;
        }
        Ok((hold.world, lock(&hold.standing).epoch))
    }

    fn try_load(&mut self, loader: &mut Loader) -> Result<()> {
        let (world, epoch) = self.take()?;
        let position = self.database.wait(async {
            let mut link = within(PATIENCE, self.database.pool.borrow()).await?;
            let position = read_world(&mut link, world, false, loader).await?;
            link.give_back();
            anyhow::Ok(position)
        })?;
        self.position = Some(Position { epoch, ..position });
        Ok(())
    }

    fn position(&self) -> Result<Position, CommitError> {
        if self.hold.as_ref().is_some_and(|hold| !hold.is_held()) {
            return Err(CommitError::Fenced(LOST.into()));
        }
        self.position.ok_or_else(|| CommitError::Failed("the world has not been loaded".into()))
    }
}

async fn until_lost(hold: Option<&Hold>) {
    while hold.is_none_or(Hold::is_held) {
        tokio::time::sleep(LEASE_INTERVAL).await;
    }
}

impl Store for PostgresStore {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        self.try_load(loader).map_err(|error| format!("{error:#}").into())
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
        let mut before = self.position()?;
        if batch.number() as i64 == before.batch {
            before.last_audit = self.audit_before.unwrap_or(before.last_audit);
        }
        let parcel = Arc::new(Parcel::new(before, batch));
        let outcome = self.database.wait(async {
            tokio::select! {
                biased;
                outcome = self.database.writers.commit(parcel.clone(), self.is_suspect) => outcome,
                () = until_lost(self.hold.as_deref()) => Err(CommitError::Fenced(LOST.into())),
            }
        });
        self.is_suspect = outcome.is_err();
        match (&outcome, &self.hold) {
            (Ok(()), _) => {
                (self.position, self.audit_before) = (Some(parcel.after), Some(before.last_audit));
            }
            (Err(CommitError::Fenced(_)), Some(hold)) => {
                let mut standing = lock(&hold.standing);
                standing.is_lost |= standing.epoch == before.epoch;
            }
            _ => {}
        }
        outcome
    }

    fn check(&mut self) -> Result<(), CommitError> {
        let Position { world, epoch, .. } = self.position()?;
        let current = match &self.hold {
            // The node's rounds ask the database, for all of its worlds at once.
            Some(hold) => {
                let trouble = lock(&hold.lease.trouble).clone();
                trouble.map_or(Ok(Some(lock(&hold.standing).epoch)), Err)
            }
            None => (self.database)
                .value("SELECT epoch FROM bardo.worlds WHERE id = $1", &[&world])
                .map_err(|error| format!("{error:#}")),
        };
        match current.map_err(CommitError::Unknown)? == Some(epoch) {
            true => Ok(()),
            false => Err(CommitError::Fenced(TAKEN.into())),
        }
    }

    fn lease(&self) -> Option<LeaseCheck> {
        let hold = self.hold.clone()?;
        Some(Box::new(move || hold.is_held()))
    }
}
