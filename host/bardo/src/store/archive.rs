//! A whole world, taken out of its store to be counted or copied.

use super::{Batch, LoadError, Loader, Stored};
use crate::{Config, Error, Event};

/// All that a store held of a world at one instant. Making one takes the world from nobody.
pub struct Archive {
    pub(super) stored: Stored,
    pub(super) audit: Vec<Event>,
    pub(super) is_backup: bool,
}

impl Archive {
    /// Of what `read` gives a loader, as [`Store::load`](super::Store::load) would. The config
    /// only says when death locks are settled.
    pub fn gather(
        config: Config,
        read: impl FnOnce(&mut Loader) -> Result<(), LoadError>,
    ) -> Result<Self, Error> {
        let mut loader = Loader::new("", config.into());
        loader.fill(read)?;
        let (mut audit, is_backup) = (std::mem::take(&mut loader.audit), loader.is_restored);
        audit.sort_by_key(|event| event.seq);
        let empty = || Error::database(super::loader::NAME, "holds nothing; serve the world first");
        Ok(Self { stored: loader.assemble()?.ok_or_else(empty)?, audit, is_backup })
    }

    /// The world's id.
    pub fn id(&self) -> &str {
        &self.stored.id
    }

    /// Whether a world that is opened from it must take a new id: a game may have seen a later state.
    pub fn is_backup(&self) -> bool {
        self.is_backup
    }

    /// Makes it so.
    pub fn into_backup(self) -> Self {
        Self { is_backup: true, ..self }
    }

    /// Whether every item's account adds up. A world in which one does not is never opened.
    pub fn is_balanced(&self) -> bool {
        self.stored.state.ledger().0
    }

    /// Every row and event, for an empty store.
    pub fn batch(&self) -> Batch {
        let mut batch = self.stored.to_batch();
        batch.changes.inventories = self.stored.inventories;
        Batch { audit: Some(self.audit.clone()), audit_rows: u32::MAX, ..batch }
    }
}
