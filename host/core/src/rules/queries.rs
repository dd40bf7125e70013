//! Read-only views of the world.

use std::{collections::BTreeMap, ops::Bound};

use crate::{
    protocol::{Answer, LockInfo, MAX_LINE_BYTES, PlayerInfo, Refusal, Text, WorldRules},
    state::{PlayerId, State},
};

const MAX_PAGE: u32 = 1000;

fn past(after: Option<u64>) -> (Bound<u64>, Bound<u64>) {
    (after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)
}

/// The first entries, and the `after` for the next page if there is one.
fn page<T>(mut all: impl Iterator<Item = (u64, T)>, limit: Option<u32>) -> (Vec<T>, Option<u64>) {
    let limit = limit.unwrap_or(MAX_PAGE).clamp(1, MAX_PAGE) as usize;
    let (ids, entries): (Vec<u64>, Vec<T>) = all.by_ref().take(limit).unzip();
    (entries, all.next().and(ids.last().copied()))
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

    pub(crate) fn players_page(&self, after: Option<u64>, limit: Option<u32>) -> Answer {
        let ids = self.tables.player_ids.range(past(after));
        let (players, next) =
            page(ids.filter_map(|&id| Some((id, self.player_info(id).ok()?))), limit);
        Answer::Players { players, next }
    }

    pub(crate) fn locks_page(&self, after: Option<u64>, limit: Option<u32>) -> Answer {
        let ids = self.tables.player_ids.range(past(after));
        let (locks, next) = page(ids.filter_map(|&id| Some((id, self.lock_info(id)?))), limit);
        Answer::Locks { locks, next }
    }

    pub(crate) fn graves_page(&self, after: Option<u64>, limit: Option<u32>) -> Answer {
        let all = self.tables.graves.range(past(after));
        let (graves, next) = page(all.map(|(&id, grave)| (id, grave.info(id))), limit);
        Answer::Graves { graves, next }
    }
}
