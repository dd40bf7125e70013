//! A death as the kill feed shows it.

use std::collections::BTreeMap;

use bardo::{DeathRecord, Event, EventKind, Text, Vec3, World};
use serde::Serialize;

/// A player as they were at a death, since the key may be someone else's later.
#[derive(Serialize)]
pub struct Party {
    key: Text,
    name: Text,
    team: Option<Text>,
    position: Vec3,
}

impl Party {
    fn of(key: &Text, world: &World) -> Self {
        match world.state().player_id(key).and_then(|id| world.state().glance(id, world.now())) {
            Some(it) => Self { key: it.key, name: it.name, team: it.team, position: it.position },
            None => {
                Self { key: key.clone(), name: key.clone(), team: None, position: Vec3::default() }
            }
        }
    }
}

#[derive(Serialize)]
pub struct Death {
    /// 0 for one from before the world was opened.
    pub seq: u64,
    life: u64,
    at: u64,
    victim: Party,
    killer: Option<Party>,
    killed_by: Text,
    weapon: Text,
    body_part: Text,
}

impl Death {
    pub fn of(event: &Event, world: &World) -> Option<Self> {
        let EventKind::Died {
            player, life, killer, killed_by, weapon, body_part, position, ..
        } = &event.kind
        else {
            return None;
        };
        Some(Self {
            seq: event.seq,
            life: *life,
            at: event.at,
            victim: Party { position: *position, ..Party::of(player, world) },
            killer: killer.as_ref().map(|killer| Party::of(killer, world)),
            killed_by: killed_by.clone(),
            weapon: weapon.clone(),
            body_part: body_part.clone(),
        })
    }

    fn recalled(record: &DeathRecord, world: &World) -> Self {
        let (name, position) = (record.name.clone(), record.position);
        Self {
            seq: 0,
            life: record.life,
            at: record.at,
            victim: Party { name, position, ..Party::of(&record.player, world) },
            killer: record.killer.as_ref().map(|killer| Party::of(killer, world)),
            killed_by: record.killed_by.clone(),
            weapon: record.weapon.clone(),
            body_part: Text::default(),
        }
    }

    /// The latest from before the events from `first_seq` on, oldest first. Chatter can push a
    /// death out of the kept events, and the history may be off or younger, so both are read.
    pub fn stored(world: &World, first_seq: u64, most: usize) -> Vec<Self> {
        let told = world.kept_events().rev().filter_map(|event| Self::of(event, world)).take(most);
        let filed = world.state().latest_deaths(most);
        let mut all: BTreeMap<_, _> = told.map(|death| ((death.at, death.life), death)).collect();
        for record in filed {
            let seq = all.get(&(record.at, record.life)).map_or(0, |told| told.seq);
            all.insert((record.at, record.life), Self { seq, ..Self::recalled(&record, world) });
        }
        let earlier = all.into_values().filter(|death| death.seq < first_seq);
        let mut all: Vec<_> = earlier.map(|death| Self { seq: 0, ..death }).collect();
        all.split_off(all.len().saturating_sub(most))
    }
}
