//! The table of past deaths, by the victim's key. It outlives the players themselves.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use crate::protocol::{DeathRecord, Text};

/// A record, with what filing the next one needs of it. Old records have left the processor's
/// cache, and looking into them was most of a respawn's time.
pub(crate) struct Filed {
    pub life: u64,
    pub number: u64,
    at: u64,
    pub record: Arc<DeathRecord>,
}

#[derive(Default)]
pub(crate) struct History {
    /// Oldest first. Players choose their keys, so the hasher is seeded at random.
    by_key: HashMap<Text, Vec<Filed>, foldhash::fast::RandomState>,
    /// By time and life.
    by_age: BTreeMap<(u64, u64), Arc<DeathRecord>>,
}

/// A new death comes after all the others, and the one that makes room for it is the first.
fn place_of(own: &[Filed], life: u64) -> Result<usize, usize> {
    match own {
        [.., last] if last.life < life => Err(own.len()),
        [first, ..] if first.life == life => Ok(0),
        _ => own.binary_search_by_key(&life, |filed| filed.life),
    }
}

impl History {
    pub fn len(&self) -> usize {
        self.by_age.len()
    }

    /// Oldest first, as is [`Self::of`].
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<DeathRecord>> {
        self.by_age.values()
    }

    pub fn of(&self, key: &str) -> &[Filed] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, key: &str, life: u64) -> Option<&Arc<DeathRecord>> {
        let own = self.of(key);
        place_of(own, life).ok().map(|at| &own[at].record)
    }

    pub(super) fn swap(
        &mut self,
        key: &Text,
        life: u64,
        new: Option<Arc<DeathRecord>>,
    ) -> Option<Arc<DeathRecord>> {
        let own = self.by_key.entry(key.clone()).or_default();
        let found = place_of(own, life);
        let (Ok(place) | Err(place)) = found;
        let old = found.ok().map(|_| own.remove(place));
        if let Some(old) = &old {
            self.by_age.remove(&(old.at, life));
        }
        if let Some(record) = new {
            self.by_age.insert((record.at, life), record.clone());
            own.insert(place, Filed { life, number: record.number, at: record.at, record });
        } else if own.is_empty() {
            self.by_key.remove(key);
        }
        old.map(|old| old.record)
    }
}
