use std::{mem::swap, ops::Not};

use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, RespawnRules, Trigger},
    protocol::{Answer, Blocked, Json, PlayerState, Refusal, Spawn, TaggedAnswer, Text, Vec3},
};

pub type PlayerId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Life {
    pub player: PlayerId,
    pub number: u64,
}

/// Laid out as written, which keeps what a death reads of the killer together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Player {
    pub name: Text,
    /// When a kept player went offline.
    pub left_at: Option<u64>,
    pub life: u64,
    pub phase: Phase,
    pub position: Vec3,
    pub interior: u32,
    pub duel: bool,
    pub skulled: bool,
    pub protect_item: bool,
    pub prayer: u32,
    pub last_death: Option<LastDeath>,
    /// From a death until it is filed in the history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub key: Text,
    pub team: Option<Text>,
    pub grave_tier: Option<Text>,
    /// The mods whose hold is for the whole round.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub eliminators: Vec<Text>,
    /// While `team` is secret: the one that everybody was last told of, or empty for none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_team: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Waiting {
        since: u64,
        point: Option<Spawn>,
        holds: Vec<Text>,
        /// The game has the player in its world already, so their first life moves nobody.
        #[serde(default, skip_serializing_if = "Not::not")]
        placed: bool,
        /// They have come from another world, and have yet to join this one.
        #[serde(default, skip_serializing_if = "Not::not")]
        arrived: bool,
    },
    Alive,
    Dead(Dead),
    /// Alive in all but name once `until` has passed; nothing needs to happen then.
    Respawning {
        until: u64,
        grant: Spawn,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dead {
    pub at: u64,
    pub position: Vec3,
    pub interior: u32,
    pub decision: Option<Decision>,
    /// The names of the mods that hold the respawn.
    pub holds: Vec<Text>,
    /// The kept items have gone back to the inventory, though the wait goes on.
    pub lock_settled: bool,
    /// A `respawn` came too early, so the game is owed a `respawn-ready`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub asked: bool,
    /// That request's `data`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wish: Option<Json>,
    /// The grant is not made unasked before this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub put_off: Option<Box<PutOff>>,
}

/// What the history needs of a death, and the player's other fields do not say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub killer: Option<Text>,
    pub weapon: Text,
    pub duel: bool,
    pub skulled: bool,
    pub protected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PutOff {
    pub since: u64,
    pub until: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub by: Text,
    pub delay_ms: Option<u32>,
    pub point: Option<Spawn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastDeath {
    pub life: u64,
    pub at: u64,
    pub killed_by: Text,
}

/// The part of a player that a death changes, so that the undo log need not copy the rest.
#[derive(Clone)]
pub struct Vitals {
    pub phase: Phase,
    pub position: Vec3,
    pub interior: u32,
    pub prayer: u32,
    pub last_death: Option<LastDeath>,
}

impl Dead {
    pub fn decided_delay_ms(&self) -> Option<u32> {
        self.decision.as_ref()?.delay_ms
    }

    pub fn ready_at(&self, rules: &RespawnRules) -> u64 {
        let delay_ms = self.decided_delay_ms().unwrap_or(rules.delay_ms);
        self.at + u64::from(delay_ms.min(rules.max_delay_ms))
    }

    /// From when a request is granted. Under the timer trigger, it skips the default delay.
    pub fn granted_on_request_at(&self, rules: &RespawnRules) -> u64 {
        let skips = rules.trigger == Trigger::Timer && self.decided_delay_ms().is_none();
        if skips { self.at } else { self.ready_at(rules) }
    }
}

impl Player {
    #[inline]
    pub fn is_online(&self) -> bool {
        self.left_at.is_none()
    }

    pub fn has_just_arrived(&self) -> bool {
        matches!(self.phase, Phase::Waiting { arrived: true, .. })
    }

    #[inline]
    pub fn dead(&self) -> Option<&Dead> {
        match &self.phase {
            Phase::Dead(dead) => Some(dead),
            _ => None,
        }
    }

    /// The death that has a lock: one that is neither granted nor settled.
    pub fn lock(&self) -> Option<&Dead> {
        self.dead().filter(|dead| !dead.lock_settled)
    }

    #[inline]
    pub fn state(&self, now: u64) -> PlayerState {
        match self.phase {
            Phase::Waiting { .. } => PlayerState::Waiting,
            Phase::Dead(_) => PlayerState::Dead,
            Phase::Respawning { until, .. } if now < until => PlayerState::Respawning,
            Phase::Alive | Phase::Respawning { .. } => PlayerState::Alive,
        }
    }

    #[inline]
    pub(super) fn swap_vitals(&mut self, vitals: &mut Vitals) {
        swap(&mut self.phase, &mut vitals.phase);
        swap(&mut self.position, &mut vitals.position);
        swap(&mut self.interior, &mut vitals.interior);
        swap(&mut self.prayer, &mut vitals.prayer);
        swap(&mut self.last_death, &mut vitals.last_death);
    }

    #[inline]
    pub(super) fn set_decision(&mut self, decision: Option<Decision>) {
        if let Phase::Dead(dead) = &mut self.phase {
            dead.decision = decision;
        }
    }

    /// The latest moment that this record says has passed.
    pub(super) fn latest_time(&self) -> u64 {
        let since = match self.phase {
            Phase::Waiting { since, .. } | Phase::Dead(Dead { at: since, .. }) => since,
            Phase::Alive | Phase::Respawning { .. } => 0,
        };
        since.max(self.left_at.unwrap_or(0)).max(self.last_death.as_ref().map_or(0, |last| last.at))
    }

    pub fn holds(&self) -> &[Text] {
        match &self.phase {
            Phase::Waiting { holds, .. } | Phase::Dead(Dead { holds, .. }) => holds,
            Phase::Alive | Phase::Respawning { .. } => &[],
        }
    }

    /// Adds `holder`'s hold, if any, after ending every hold that `is_gone`.
    pub fn change_holds(&mut self, is_gone: impl Fn(&Text) -> bool, holder: Option<Text>) {
        if let Phase::Waiting { holds, .. } | Phase::Dead(Dead { holds, .. }) = &mut self.phase {
            holds.retain(|other| !is_gone(other));
            holds.extend(holder);
        }
        self.eliminators.retain(|other| !is_gone(other));
    }

    /// What blocks the grant, and when it stops doing so at the latest.
    fn block(&self, rules: &RespawnRules) -> Option<(Blocked, u64)> {
        let (Phase::Waiting { since, .. } | Phase::Dead(Dead { at: since, .. })) = self.phase
        else {
            return None;
        };
        if !self.eliminators.is_empty() {
            let most = rules.max_elimination_ms.max(rules.max_delay_ms);
            return Some((Blocked::Eliminated, since + u64::from(most)));
        }
        let held = (!self.holds().is_empty()).then_some(Blocked::Hold);
        let blocked = self.duel.then_some(Blocked::Duel).or(held)?;
        Some((blocked, since + u64::from(rules.max_delay_ms)))
    }

    pub fn blocked(&self, now: u64, rules: &RespawnRules) -> Option<Blocked> {
        self.block(rules).filter(|&(_, until)| now < until).map(|(blocked, _)| blocked)
    }

    pub fn lock_expires_at(&self, config: &Config) -> Option<u64> {
        self.lock().and(self.left_at).map(|left_at| left_at + u64::from(config.death.lock_ms))
    }

    /// When the core must next act unasked: to grant or answer an early request if they are online,
    /// else to settle their lock.
    #[inline]
    pub(super) fn due_at(&self, config: &Config) -> Option<u64> {
        let rules = &config.respawn;
        let ready_at = match &self.phase {
            _ if !self.is_online() => return self.lock_expires_at(config),
            Phase::Waiting { since, .. } => *since,
            Phase::Dead(dead) if dead.asked => dead.granted_on_request_at(rules),
            Phase::Dead(dead) if rules.trigger == Trigger::Timer => dead.ready_at(rules),
            _ => return None,
        };
        let due_at = self.block(rules).map_or(ready_at, |(_, until)| until);
        Some(
            self.dead()
                .and_then(|dead| dead.put_off.as_ref())
                .map_or(due_at, |it| it.until.max(due_at)),
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timer {
    pub due_at: u64,
    /// Timers that are due together fire in the order in which they were set.
    pub order: u64,
    pub data: Option<Json>,
}

/// The first reply to a command with a retry key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retry {
    pub at: u64,
    pub fingerprint: u64,
    pub reply: FirstReply,
    /// Running the command again would do no harm, so its key gives way to others.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fleeting: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FirstReply {
    Answer(#[serde(with = "TaggedAnswer")] Answer),
    Refusal(Refusal),
}
