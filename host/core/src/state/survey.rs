//! The world as a console shows it. Staff of any rank may see this, so it has no secret team and
//! nobody's items.

use serde::Serialize;

use super::{Due, PlayerId, State};
use crate::protocol::{Blocked, Json, PlayerState, Text, Vec3};

#[derive(Clone, Default, Serialize)]
pub struct Census {
    pub online: usize,
    pub offline: usize,
    /// Of those who are online, as is `dead`.
    pub alive: usize,
    pub dead: usize,
    pub graves: usize,
    pub pending_graves: usize,
    /// Everyone whose grant is not done: the online first, and then by when their delay ends.
    #[serde(skip)]
    pub waiting: Vec<PlayerId>,
}

#[derive(Clone, Serialize)]
pub struct Glance {
    pub key: Text,
    pub name: Text,
    pub team: Option<Text>,
    pub online: bool,
    pub state: PlayerState,
    pub life: u64,
    pub position: Vec3,
    pub interior: u32,
    pub died_at: Option<u64>,
    pub ready_at: Option<u64>,
    /// The mod that set the delay.
    pub decided_by: Option<Text>,
    pub blocked: Option<Blocked>,
    pub held_by: Vec<Text>,
}

impl State {
    /// As of `now`, which an idle world has not caught up with. It looks at no offline player but
    /// those with a death lock.
    pub fn census(&self, now: u64) -> Census {
        let tables = &self.tables;
        let mut census = Census {
            online: tables.online.len(),
            offline: tables.players.len() - tables.online.len(),
            graves: tables.graves.len(),
            pending_graves: tables.graves.values().filter(|it| it.pending.is_some()).count(),
            ..Census::default()
        };
        let locked = tables.deadlines.iter().filter_map(|(_, due)| match due {
            Due::Player(id) if !tables.online.contains(id) => Some(*id),
            _ => None,
        });
        let mut waiting = Vec::new();
        for id in self.online_ids().chain(locked) {
            let Some(player) = tables.players.get(id) else { continue };
            let (state, is_online) = (player.state(now), player.is_online());
            let lives = matches!(state, PlayerState::Alive | PlayerState::Respawning);
            census.alive += usize::from(is_online && lives);
            census.dead += usize::from(is_online && state == PlayerState::Dead);
            if state != PlayerState::Alive {
                let ready_at = player.dead().map(|dead| dead.ready_at(&self.config.respawn));
                waiting.push((!is_online, ready_at, id));
            }
        }
        waiting.sort_unstable();
        Census { waiting: waiting.into_iter().map(|(.., id)| id).collect(), ..census }
    }

    pub fn player_id(&self, key: &str) -> Option<PlayerId> {
        self.tables.players.find(key).map(|(id, _)| id)
    }

    pub fn online_ids(&self) -> impl Iterator<Item = PlayerId> {
        self.tables.online.iter().copied()
    }

    pub fn glance(&self, id: PlayerId, now: u64) -> Option<Glance> {
        let (player, rules) = (self.tables.players.get(id)?, &self.config.respawn);
        let (dead, blocked) = (player.dead(), player.blocked(now, rules));
        let decision = dead.and_then(|dead| dead.decision.as_ref());
        let team = player.public_team.as_ref().or(player.team.as_ref());
        Some(Glance {
            key: player.key.clone(),
            name: player.name.clone(),
            team: team.filter(|team| !team.is_empty()).cloned(),
            online: player.is_online(),
            state: player.state(now),
            life: player.life,
            position: player.position,
            interior: player.interior,
            died_at: dead.map(|dead| dead.at),
            ready_at: dead.map(|dead| dead.ready_at(rules)),
            decided_by: decision.and_then(|it| it.delay_ms.map(|_| it.by.clone())),
            blocked,
            held_by: blocked.map(|_| player.holds().to_vec()).unwrap_or_default(),
        })
    }

    /// Those of a loaded mod.
    pub fn mod_settings(&self, name: &str) -> Option<&Json> {
        self.tables.roster.iter().find(|setup| setup.name == name).map(|setup| &setup.settings)
    }
}
