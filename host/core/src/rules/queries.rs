//! Read-only views of the world.

use std::{collections::BTreeMap, ops::Bound};

use serde::Serialize;

use super::{check_name, search::Search};
use crate::{
    decode,
    protocol::{
        Answer, LockInfo, MAX_LINE_BYTES, PlayerInfo, Refusal, StorageEntry, Text, WorldRules,
        command::{Graves, Players, Storage},
        refuse, written_bytes,
    },
    state::{GraveId, PlayerId, State},
};

const MAX_PAGE: u32 = 1000;
/// A search holds up the world, so one page of it looks at no more players than this.
const MAX_SEARCHED: usize = 10_000;

fn past(after: Option<u64>) -> (Bound<u64>, Bound<u64>) {
    (after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)
}

/// The first entries, and the `after` for the next page if there is one. A page that `is_weighed`
/// also ends once it has passed the length of a command's line.
pub(super) fn page<K, T: Serialize>(
    mut all: impl Iterator<Item = (K, T)>,
    limit: Option<u32>,
    is_weighed: bool,
) -> (Vec<T>, Option<K>) {
    let limit = limit.unwrap_or(MAX_PAGE).clamp(1, MAX_PAGE) as usize;
    let (mut entries, mut last, mut bytes) = (Vec::new(), None, 0);
    while entries.len() < limit
        && bytes < MAX_LINE_BYTES
        && let Some((key, entry)) = all.next()
    {
        bytes += if is_weighed { written_bytes(&entry) } else { 0 };
        entries.push(entry);
        last = Some(key);
    }
    (entries, all.next().and(last))
}

impl State {
    pub(crate) fn world_rules(&self) -> WorldRules {
        let config = &*self.config;
        let mut limits: BTreeMap<Text, u64> = serde_json::to_value(&config.limits)
            .and_then(serde_json::from_value)
            .unwrap_or_default();
        limits.insert("line_bytes".into(), MAX_LINE_BYTES as u64);
        limits.insert("reported_stacks".into(), config.limits.reported_stacks().into());
        WorldRules {
            trigger: config.respawn.trigger,
            confirm_ms: config.respawn.confirm_ms,
            inventories: config.inventories,
            up: config.up,
            bounds: config.bounds,
            reach: config.graves.reach,
            limits,
        }
    }

    pub(crate) fn player_info(&self, id: PlayerId) -> Result<PlayerInfo, Refusal> {
        let (player, items) = (self.player(id)?, self.belongings(id));
        let (now, rules) = (self.now(), &self.config.respawn);
        let blocked = player.blocked(now, rules);
        Ok(PlayerInfo {
            player: player.key.clone(),
            name: player.name.clone(),
            team: player.team.clone(),
            public_team: player.public_team.clone(),
            online: player.is_online(),
            state: player.state(now),
            life: player.life,
            position: player.position,
            interior: player.interior,
            wait_ms: player.dead().map(|dead| dead.ready_at(rules).saturating_sub(now)),
            blocked,
            held_by: blocked.map(|_| player.holds().to_vec()).unwrap_or_default(),
            duel: player.duel,
            skulled: player.skulled,
            protect_item: player.protect_item,
            prayer: player.prayer,
            grave_tier: player.grave_tier.clone(),
            revision: items.revision,
            inventory: items.inventory,
            equipment: items.equipment,
            kept: items.kept,
        })
    }

    pub(crate) fn lock_info(&self, id: PlayerId) -> Option<LockInfo> {
        let player = self.tables.players.get(id)?;
        let dead = player.lock()?;
        let decision = dead.decision.as_ref();
        Some(LockInfo {
            player: player.key.clone(),
            life: player.life,
            position: dead.position,
            interior: dead.interior,
            kept: self.belongings(id).kept,
            created_at: dead.at,
            expires_at: player.lock_expires_at(&self.config),
            decided_by: decision.map(|decision| decision.by.clone()),
            delay_ms: dead.decided_delay_ms(),
            point: decision.and_then(|decision| decision.point.clone()),
        })
    }

    pub(crate) fn players_page(&self, ask: &Players) -> Result<Answer, Refusal> {
        check_name("search", ask.search.as_deref().unwrap_or_default())?;
        let (tables, search) = (&self.tables, ask.search.as_ref().and_then(Search::new));
        let ids = if ask.online == Some(true) { &tables.online } else { &tables.player_ids };
        let is_wanted = |id: &PlayerId| {
            tables.players.get(*id).is_some_and(|player| {
                ask.online.is_none_or(|online| online == player.is_online())
                    && search.as_ref().is_none_or(|search| search.finds(player))
            })
        };
        let (mut ids, mut last_seen) = (ids.range(past(ask.after)).copied(), None);
        let seen = ids.by_ref().take(MAX_SEARCHED).inspect(|&id| last_seen = Some(id));
        let found = seen.filter(is_wanted).filter_map(|id| Some((id, self.player_info(id).ok()?)));
        let (players, next) = page(found, ask.limit, false);
        Ok(Answer::Players { players, next: next.or(ids.next().and(last_seen)) })
    }

    pub(crate) fn locks_page(&self, after: Option<u64>, limit: Option<u32>) -> Answer {
        let ids = self.tables.player_ids.range(past(after));
        let (locks, next) =
            page(ids.filter_map(|&id| Some((id, self.lock_info(id)?))), limit, false);
        Answer::Locks { locks, next }
    }

    pub(crate) fn graves_page(&self, ask: &Graves) -> Answer {
        let all = &self.tables.graves;
        let ids: Box<dyn Iterator<Item = GraveId>> = match &ask.owner {
            Some(owner) => Box::new(self.graves_of_key(owner, ask.after.unwrap_or(0))),
            None => Box::new(all.range(past(ask.after)).map(|(id, _)| *id)),
        };
        let (graves, next) = page(ids.map(|id| (id, all[&id].info(id))), ask.limit, false);
        Answer::Graves { graves, next }
    }

    /// A mod that is not loaded keeps its storage, so it can be asked about too.
    pub(crate) fn storage_page(&self, ask: &Storage) -> Result<Answer, Refusal> {
        let (tables, name, none) = (&self.tables, &ask.r#mod, BTreeMap::new());
        let storage = tables.mods.get(name).map_or(&none, |data| &data.storage);
        if storage.is_empty() && self.mod_settings(name).is_none() {
            let known: Vec<_> = tables.roster.iter().map(|setup| setup.name.as_str()).collect();
            return refuse!(UnknownMod, "{}", decode::unknown("mod", name, &known));
        }
        let prefix = ask.prefix.as_deref().unwrap_or_default();
        let after = ask.after.as_deref().filter(|&after| after >= prefix);
        let from = after.map_or(Bound::Included(prefix), Bound::Excluded);
        let all = storage.range::<str, _>((from, Bound::Unbounded));
        let all = all.take_while(|(key, _)| key.starts_with(prefix)).map(|(key, value)| {
            (key.clone(), StorageEntry { key: key.clone(), value: value.clone() })
        });
        let (entries, next) = page(all, ask.limit, true);
        Ok(Answer::Storage { entries, next, keys: storage.len() as u64 })
    }
}
