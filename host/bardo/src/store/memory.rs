//! The smallest store there is.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use super::{Batch, CommitError, LoadError, Loader, Store};
use crate::mutex;

/// Keeps a world for as long as any clone of it lives: for tests, and as a model for other stores.
/// A clone is another handle on the same world, and the one that loaded last owns it.
#[derive(Default)]
pub struct MemoryStore {
    kept: Arc<Mutex<Kept>>,
    epoch: Option<u64>,
}

#[derive(Default)]
struct Kept {
    /// Each load raises it, which fences every earlier handle.
    epoch: u64,
    last_batch: u64,
    rows: BTreeMap<(&'static str, Vec<u8>), Vec<u8>>,
    events: BTreeMap<u64, Vec<u8>>,
}

impl Clone for MemoryStore {
    fn clone(&self) -> Self {
        Self { kept: self.kept.clone(), epoch: None }
    }
}

impl MemoryStore {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    fn owned(&self) -> Result<MutexGuard<'_, Kept>, CommitError> {
        let kept = mutex::lock(&self.kept);
        match self.epoch == Some(kept.epoch) {
            true => Ok(kept),
            false => Err(CommitError::Fenced("another handle has loaded the world".into())),
        }
    }
}

impl Store for MemoryStore {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        let mut kept = mutex::lock(&self.kept);
        kept.epoch += 1;
        self.epoch = Some(kept.epoch);
        loader.last_batch(kept.last_batch);
        kept.rows.iter().for_each(|((kind, key), value)| loader.row(kind, key, value));
        kept.events.values().for_each(|line| loader.event(line));
        Ok(())
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
        let mut kept = self.owned()?;
        if batch.number() == kept.last_batch {
            return Ok(());
        }
        if batch.number() != kept.last_batch + 1 {
            return Err(CommitError::Fenced("a batch has come out of turn".into()));
        }
        for row in batch.rows() {
            match row.value {
                Some(value) => kept.rows.insert((row.kind, row.key), value),
                None => kept.rows.remove(&(row.kind, row.key)),
            };
        }
        kept.events.extend(batch.events());
        kept.events = kept.events.split_off(&(batch.events_floor() + 1));
        kept.last_batch = batch.number();
        Ok(())
    }

    fn check(&mut self) -> Result<(), CommitError> {
        self.owned().map(drop)
    }
}
