//! The table of past deaths, by the victim's key. It outlives the players themselves.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use crate::protocol::{DeathRecord, Text};

#[derive(Default)]
pub(crate) struct History {
    /// Oldest first. Players choose their keys, so the hasher is seeded at random.
    by_key: HashMap<Text, Vec<Arc<DeathRecord>>, foldhash::fast::RandomState>,
    /// By time and life.
    by_age: BTreeMap<(u64, u64), Arc<DeathRecord>>,
}

impl History {
    pub fn len(&self) -> usize {
        self.by_age.len()
    }

    /// Oldest first, as is [`Self::of`].
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<DeathRecord>> {
        self.by_age.values()
    }

    pub fn of(&self, key: &str) -> &[Arc<DeathRecord>] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, key: &str, life: u64) -> Option<&Arc<DeathRecord>> {
        let own = self.of(key);
        own.binary_search_by_key(&life, |death| death.life).ok().map(|at| &own[at])
    }

    pub(super) fn swap(
        &mut self,
        key: &Text,
        life: u64,
        new: Option<Arc<DeathRecord>>,
    ) -> Option<Arc<DeathRecord>> {
        let own = self.by_key.entry(key.clone()).or_default();
        let found = own.binary_search_by_key(&life, |death| death.life);
        let (Ok(place) | Err(place)) = found;
        let old = found.ok().map(|_| own.remove(place));
        if let Some(old) = &old {
            self.by_age.remove(&(old.at, life));
        }
        if let Some(new) = new {
            self.by_age.insert((new.at, life), new.clone());
            own.insert(place, new);
        } else if own.is_empty() {
            self.by_key.remove(key);
        }
        old
    }
}
