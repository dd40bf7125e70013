//! What a mod keeps in the core: its storage and its timers.

use std::ops::Bound;

use super::Api;
use crate::{
    config::Permission,
    protocol::{Code, Refusal, Text, refuse},
    rules::check_name,
    state::{Row, State, Timer},
};

const KEYS_PER_PAGE: usize = 1000;

impl State {
    /// Writes a row unless it grows the mod past a quota. What a roomier config allowed may stay.
    fn write_within_quota(&mut self, owner: &Text, row: Row) -> Result<(), Refusal> {
        let usage = |state: &Self| {
            let data = state.tables.mods.get(owner);
            data.map_or([0; 3], |data| {
                [data.storage.len() as u64, data.timers.len() as u64, data.bytes]
            })
        };
        let before = usage(self);
        self.write(row);
        let Some(limits) = self.call.as_ref().map(|call| &call.setup.limits) else { return Ok(()) };
        let quotas = [
            ("storage_keys", limits.storage_keys.into()),
            ("timers", limits.timers.into()),
            ("storage_bytes", limits.storage_bytes),
        ];
        for ((before, after), (name, limit)) in before.into_iter().zip(usage(self)).zip(quotas) {
            if after > before.max(limit) {
                return refuse!(
                    OverLimit,
                    "the mod is at its `{name}` limit of {limit}; remove some"
                );
            }
        }
        Ok(())
    }

    /// The version of what a mod has stored.
    pub(crate) fn storage_version(&self, owner: &str) -> u32 {
        let stored = self.tables.counters.get(format!("storage-version:{owner}").as_str());
        stored.map_or(1, |&version| version as u32)
    }

    pub fn raise_storage_version(&mut self, owner: &str, version: u32) {
        if version > self.storage_version(owner) {
            self.write(Row::Counter(
                format!("storage-version:{owner}").into(),
                Some(version.into()),
            ));
        }
    }
}

impl Api<'_> {
    pub fn storage_version(&mut self) -> Result<u32, Refusal> {
        self.guarded("storage.version", Permission::Storage, |state, owner| {
            Ok(state.storage_version(&owner))
        })
    }

    pub fn storage_get(&mut self, key: &str) -> Result<Option<Text>, Refusal> {
        self.guarded("storage.get", Permission::Storage, |state, owner| {
            Ok(state.tables.mods.get(&owner).and_then(|data| data.storage.get(key)).cloned())
        })
    }

    pub fn storage_set(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        self.guarded("storage.set", Permission::Storage, |state, owner| {
            check_name("storage key", key)?;
            state.check_value_text(value)?;
            state.write_within_quota(
                &owner,
                Row::Storage(owner.clone(), key.into(), Some(value.into())),
            )
        })
    }

    pub fn storage_remove(&mut self, key: &str) -> Result<(), Refusal> {
        self.guarded("storage.remove", Permission::Storage, |state, owner| {
            if state.tables.mods.get(&owner).is_some_and(|data| data.storage.contains_key(key)) {
                state.write(Row::Storage(owner, key.into(), None));
            }
            Ok(())
        })
    }

    pub fn storage_keys(
        &mut self,
        prefix: &str,
        after: Option<&str>,
    ) -> Result<Vec<Text>, Refusal> {
        self.guarded("storage.keys", Permission::Storage, |state, owner| {
            let Some(data) = state.tables.mods.get(&owner) else { return Ok(Vec::new()) };
            let from = after.filter(|&after| after >= prefix);
            let from = from.map_or(Bound::Included(prefix), Bound::Excluded);
            let keys = data.storage.range::<str, _>((from, Bound::Unbounded)).map(|(key, _)| key);
            Ok(keys
                .take_while(|key| key.starts_with(prefix))
                .take(KEYS_PER_PAGE)
                .cloned()
                .collect())
        })
    }

    pub fn set_timer(
        &mut self,
        name: &str,
        delay_ms: u32,
        data: Option<&str>,
    ) -> Result<(), Refusal> {
        self.guarded("timers.set", Permission::Timers, |state, owner| {
            check_name("timer name", name)?;
            let data = state.parse_data(data, Code::InvalidData)?;
            // A timer that sets itself again must let time move.
            let due_at = state.now() + u64::from(delay_ms.max(state.chain.from_timer.into()));
            state.clock.last_timer += 1;
            let timer = Timer { due_at, order: state.clock.last_timer, data };
            state.write_within_quota(&owner, Row::Timer(owner.clone(), name.into(), Some(timer)))
        })
    }

    pub fn cancel_timer(&mut self, name: &str) -> Result<(), Refusal> {
        self.guarded("timers.cancel", Permission::Timers, |state, owner| {
            if state.tables.mods.get(&owner).is_some_and(|data| data.timers.contains_key(name)) {
                state.write(Row::Timer(owner, name.into(), None));
            }
            Ok(())
        })
    }

    pub fn timer_remaining_ms(&mut self, name: &str) -> Result<Option<u32>, Refusal> {
        self.guarded("timers.remaining-ms", Permission::Timers, |state, owner| {
            let timer = state.tables.mods.get(&owner).and_then(|data| data.timers.get(name));
            Ok(timer.map(|timer| timer.due_at.saturating_sub(state.now()) as u32))
        })
    }
}
